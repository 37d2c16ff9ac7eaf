-- Each row is written in another layout, and the table ends in none of them.
-- setup
CREATE TABLE parcel (id INT PRIMARY KEY, grams SMALLINT, sender VARCHAR(4), receiver VARCHAR(4));
INSERT INTO parcel VALUES (1, 250, 'Ada', 'Bo'), (2, NULL, 'Cy', NULL);
-- stream
UPDATE parcel SET grams = 90 WHERE id = 2;
ALTER TABLE parcel ADD due DATE NOT NULL DEFAULT '2028-02-29' AFTER id, ADD fee DECIMAL(5,2) DEFAULT 4.9 FIRST;
INSERT INTO parcel VALUES (0.05, 3, '2028-03-01', 10, 'Di', 'Ed');
ALTER TABLE parcel ALTER due SET DEFAULT '2030-01-01';
ALTER TABLE parcel RENAME COLUMN sender TO receiver, RENAME COLUMN receiver TO sender;
INSERT INTO parcel (id, sender) VALUES (4, 'Flo');
ALTER TABLE parcel MODIFY id BIGINT, CHANGE grams weight INT, MODIFY sender VARCHAR(300) AFTER id;
INSERT INTO parcel (id, weight, sender) VALUES (5000000000, 70000, 'Gustav');
ALTER TABLE parcel DROP fee;
UPDATE parcel SET weight = weight + 1 WHERE id > 1;
ALTER TABLE parcel ADD fee VARCHAR(5) NOT NULL DEFAULT 'paid', MODIFY due DATE NULL;
INSERT INTO parcel (id, due, fee) VALUES (6, NULL, 'owed');
DELETE FROM parcel WHERE id = 3;
ALTER TABLE parcel ADD state ENUM('sent', 'lost') NOT NULL;
