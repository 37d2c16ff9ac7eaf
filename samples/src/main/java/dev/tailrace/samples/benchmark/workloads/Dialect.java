package dev.tailrace.samples.benchmark.workloads;

import dev.tailrace.testkit.sql.Sql;

/** The little that the workloads need beyond standard SQL. */
public enum Dialect {
    POSTGRES {
        @Override
        void insert(Sql source, String statement) {
            source.execute(statement);
        }

        @Override
        String series(long rows) {
            return "generate_series(1::bigint, " + rows + ") AS series (i)";
        }

        @Override
        void repeat(Sql source, long transactions, int seed, String statements) {
            source.execute("SELECT setseed(1.0 / " + (seed + 1) + ")", """
                    DO $$ DECLARE r1 bigint; r2 bigint; r3 bigint; BEGIN
                      FOR n IN 1..%d LOOP
                        r1 := floor(random() * 1e9); r2 := floor(random() * 1e9); r3 := floor(random() * 1e9);
                        %s
                        COMMIT;
                      END LOOP;
                    END $$
                    """.formatted(transactions, statements));
        }
    },
    MYSQL {
        @Override
        void insert(Sql source, String statement) {
            source.execute(UNBOUNDED_SERIES, statement);
        }

        @Override
        String series(long rows) {
            return "(WITH RECURSIVE s (i) AS (SELECT CAST(1 AS SIGNED) UNION ALL SELECT i + 1 FROM s WHERE i < " + rows
                    + ") SELECT i FROM s) AS series";
        }

        @Override
        void repeat(Sql source, long transactions, int seed, String statements) {
            source.execute(
                    UNBOUNDED_SERIES,
                    "SET sql_log_bin = 0, rand_seed1 = " + (seed + 1) * 1_000_003L + ", rand_seed2 = 7919",
                    "DROP PROCEDURE IF EXISTS backlog",
                    """
                    CREATE PROCEDURE backlog() BEGIN
                      DECLARE n, r1, r2, r3 bigint DEFAULT 0;
                      WHILE n < %d DO
                        SET n = n + 1, r1 = floor(rand() * 1e9), r2 = floor(rand() * 1e9), r3 = floor(rand() * 1e9);
                        START TRANSACTION;
                        %s
                        COMMIT;
                      END WHILE;
                    END
                    """.formatted(transactions, statements),
                    "SET sql_log_bin = 1",
                    "CALL backlog()");
        }
    };

    private static final String UNBOUNDED_SERIES = "SET cte_max_recursion_depth = 1000000000";

    /** Runs a statement that reads a {@link #series}. */
    abstract void insert(Sql source, String statement);

    /** A table whose column {@code i} counts from 1. */
    abstract String series(long rows);

    /** Commits the statements over and over. They may use {@code n}, which counts from 1, and the random {@code r1} to {@code r3}. */
    abstract void repeat(Sql source, long transactions, int seed, String statements);
}
