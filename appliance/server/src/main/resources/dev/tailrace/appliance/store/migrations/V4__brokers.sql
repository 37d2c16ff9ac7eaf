-- A code lets in one kind of member: what is typed on a database's host must not make an agent, which is given passwords.
ALTER TABLE join_codes ADD COLUMN kind VARCHAR DEFAULT 'agent' NOT NULL;

-- IP addresses, here and below, are separated by spaces.
ALTER TABLE agents ADD COLUMN addresses VARCHAR DEFAULT '' NOT NULL;

CREATE TABLE brokers (
    name         VARCHAR PRIMARY KEY,
    standing     VARCHAR NOT NULL,
    fingerprint  VARCHAR NOT NULL UNIQUE,
    certificate  VARCHAR NOT NULL,
    valid_until  TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    host         VARCHAR NOT NULL,
    version      VARCHAR NOT NULL,
    -- Null until its first report.
    report_json  VARCHAR,
    -- Null unless a user has set one.
    dial_address VARCHAR,
    last_seen_at TIMESTAMP(9) WITH TIME ZONE NOT NULL
);

-- What a source's host last stood for on an agent, so that its broker is found without asking again.
CREATE TABLE resolved_hosts (
    agent     VARCHAR NOT NULL REFERENCES agents ON DELETE CASCADE,
    host      VARCHAR NOT NULL,
    addresses VARCHAR NOT NULL,
    PRIMARY KEY (agent, host)
);
