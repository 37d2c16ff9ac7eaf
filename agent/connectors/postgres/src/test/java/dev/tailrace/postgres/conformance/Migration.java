package dev.tailrace.postgres.conformance;

import java.util.List;

/**
 * Changes to a table of its own, and what must come of them. The at sign stands for the table's name.
 *
 * @param steps a pipeline that is live has caught up after each
 * @param live what it takes then
 * @param paused what it takes when all the steps happen in one pause
 */
record Migration(String table, List<String> steps, Outcome live, Outcome paused) {
    enum Outcome {
        /** With no second copy, which would hide what the stream got wrong. */
        CARRIED,
        RESYNCED,
        REVIEWED
    }

    private static final String PLAIN =
            "CREATE TABLE @ (id int PRIMARY KEY, a varchar(5), b varchar(5)); INSERT INTO @ VALUES (1, 'a', 'b'), (2, NULL, 'B')";
    private static final String WHOLE = PLAIN + "; ALTER TABLE @ REPLICA IDENTITY FULL";
    private static final String COMPUTED = PLAIN + "; ALTER TABLE @ ADD g text GENERATED ALWAYS AS (a || '!') STORED";
    private static final String SPLIT = """
            CREATE TABLE @ (id int PRIMARY KEY, a text) PARTITION BY LIST (id); CREATE TABLE @_1 PARTITION OF @ FOR VALUES IN (1, 9);
            CREATE TABLE @_2 PARTITION OF @ FOR VALUES IN (2); INSERT INTO @ VALUES (1, 'a'), (2, 'b')""";
    private static final String ROW = "INSERT INTO @ (id) VALUES (9)";

    static List<Migration> all() {
        return List.of(
                carried(
                        PLAIN,
                        "INSERT INTO @ VALUES (3, 'a', 'b')",
                        "BEGIN; ALTER TABLE @ ADD c int NOT NULL DEFAULT 10; ALTER TABLE @ ALTER c SET DEFAULT 20; COMMIT",
                        ROW,
                        "ALTER TABLE @ DROP a",
                        "INSERT INTO @ VALUES (4, 'b', 40)"),
                carried(PLAIN, "ALTER TABLE @ ADD c int", "ALTER TABLE @ ALTER c SET DEFAULT 1", ROW),
                carried(PLAIN, "ALTER TABLE @ ADD c timestamptz DEFAULT now()"),
                carried(
                        PLAIN,
                        "CREATE TYPE @_mood AS ENUM ('so', 'so so'); ALTER TABLE @ ADD c @_mood DEFAULT 'so so', ADD d jsonb DEFAULT '{\"it''s\": 1.0}', "
                                + "ADD e int[] DEFAULT '{1,NULL}', ADD f numeric(5,2) DEFAULT 1.5, ADD g text DEFAULT '', ADD h char(3) DEFAULT 'é', ADD i point DEFAULT '(1,2)'",
                        ROW),
                carried(
                        PLAIN,
                        "ALTER TABLE @ ADD c int DEFAULT 1",
                        "INSERT INTO @ (id, c) VALUES (9, NULL)",
                        "UPDATE @ SET c = 2 WHERE id = 9",
                        "ALTER TABLE @ ALTER c SET NOT NULL"),
                carried(
                        PLAIN,
                        "BEGIN; UPDATE @ SET a = 'x'; ALTER TABLE @ ADD c int DEFAULT 1; UPDATE @ SET c = 2 WHERE id = 1; COMMIT"),
                carried(
                        PLAIN,
                        "ALTER TABLE @ RENAME b TO c",
                        ROW,
                        "ALTER TABLE @ ADD b text DEFAULT 'new'",
                        "UPDATE @ SET c = 'c' WHERE id = 9"),
                carried(
                        PLAIN,
                        "ALTER TABLE @ RENAME a TO t; ALTER TABLE @ RENAME b TO a; ALTER TABLE @ RENAME t TO b",
                        "UPDATE @ SET a = 'x' WHERE id = 1"),
                carried(PLAIN, "ALTER TABLE @ DROP a, ADD c varchar(5)", "INSERT INTO @ VALUES (9, 'b', 'c')"),
                carried(PLAIN, "ALTER TABLE @ DROP b, ADD b int DEFAULT 7", ROW),
                carried(
                        PLAIN,
                        "ALTER TABLE @ ALTER a TYPE varchar(9)",
                        "UPDATE @ SET a = 'ninechars'",
                        "ALTER TABLE @ ALTER a TYPE text"),
                carried(PLAIN + "; ALTER TABLE @ ALTER b SET NOT NULL", "ALTER TABLE @ ALTER b DROP NOT NULL; " + ROW),
                carried(PLAIN, "ALTER TABLE @ DROP CONSTRAINT @_pkey, ADD PRIMARY KEY (b)", "UPDATE @ SET id = 1"),
                carried(
                        WHOLE,
                        "ALTER TABLE @ RENAME id TO code",
                        "UPDATE @ SET code = code + 5",
                        "DELETE FROM @ WHERE code = 6"),
                carried(
                        WHOLE + "; ALTER TABLE @ DROP CONSTRAINT @_pkey",
                        "ALTER TABLE @ ADD c int DEFAULT 3",
                        "UPDATE @ SET a = 'x' WHERE id = 1",
                        "ALTER TABLE @ ADD PRIMARY KEY (id)",
                        "DELETE FROM @ WHERE id = 2"),
                carried(PLAIN, "ALTER TABLE @ ADD g text GENERATED ALWAYS AS (a || b) STORED", "UPDATE @ SET a = 'x'"),
                carried(COMPUTED, "ALTER TABLE @ RENAME g TO h", ROW),
                carried(COMPUTED, "ALTER TABLE @ DROP a CASCADE", ROW),
                carried(
                        SPLIT,
                        "ALTER TABLE @ ADD c int DEFAULT 5",
                        "CREATE TABLE @_3 PARTITION OF @ DEFAULT; INSERT INTO @ VALUES (3, 'c', 6)"),
                resynced(PLAIN, "ALTER TABLE @ ADD c float DEFAULT random()", ROW),
                resynced(PLAIN, "ALTER TABLE @ ADD c serial"),
                resynced(
                        PLAIN,
                        "ALTER TABLE @ ALTER id TYPE bigint USING id + 100",
                        "INSERT INTO @ (id) VALUES (5000000000)"),
                resynced(
                        PLAIN,
                        "ALTER TABLE @ DROP b, ADD b varchar(5) DEFAULT 'new'; INSERT INTO @ VALUES (9, 'a', 'own')"),
                resynced(COMPUTED, "ALTER TABLE @ ALTER g DROP EXPRESSION", "UPDATE @ SET g = 'own' WHERE id = 1"),
                lateProof(
                        PLAIN,
                        "ALTER TABLE @ ADD c int DEFAULT 1; ALTER TABLE @ ALTER c SET DEFAULT 2",
                        ROW,
                        "VACUUM FULL @"),
                lateProof(
                        PLAIN,
                        "ALTER TABLE @ ADD c int DEFAULT 1",
                        ROW,
                        "ALTER TABLE @ DROP c",
                        "UPDATE @ SET a = 'x'"),
                resynced(
                        PLAIN,
                        "ALTER TABLE @ RENAME b TO c",
                        "INSERT INTO @ VALUES (9, 'a', 'old')",
                        "ALTER TABLE @ DROP c, ADD c varchar(5)"),
                new Migration(
                        PLAIN, List.of("ALTER TABLE @ ALTER b TYPE char(1)", ROW), Outcome.REVIEWED, Outcome.REVIEWED));
    }

    private static Migration carried(String table, String... steps) {
        return new Migration(table, List.of(steps), Outcome.CARRIED, Outcome.CARRIED);
    }

    private static Migration resynced(String table, String... steps) {
        return new Migration(table, List.of(steps), Outcome.RESYNCED, Outcome.RESYNCED);
    }

    /** The catalog has the proof only until a later step. */
    private static Migration lateProof(String table, String... steps) {
        return new Migration(table, List.of(steps), Outcome.CARRIED, Outcome.RESYNCED);
    }
}
