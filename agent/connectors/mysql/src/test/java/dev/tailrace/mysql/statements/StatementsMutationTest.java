package dev.tailrace.mysql.statements;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.mutation.Mutations;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementsMutationTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLoggedStatementHasItsEffectsOrIsRefused(boolean ansi) {
        Mutations.ofText(
                        "/* app */ ALTER ONLINE TABLE `a``b`.t ADD COLUMN (c DECIMAL(9,2) DEFAULT '\\'x'), DROP PARTITION p0, RENAME TO u",
                        "ALTER TABLE t EXCHANGE PARTITION p WITH TABLE s.u, MODIFY c INT AFTER d -- why\n",
                        "SET STATEMENT max_statement_time=1 FOR TRUNCATE TABLE \"t\"",
                        "/*!40000 DROP TABLE IF EXISTS a, s.b */ # gone",
                        "RENAME TABLE a TO b, s.c TO d",
                        "CREATE OR REPLACE TABLE t (id INT) SELECT 1",
                        "CREATE UNIQUE INDEX i ON s.t (a)",
                        "DROP DATABASE IF EXISTS s",
                        "WITH w AS (SELECT 1) UPDATE t JOIN u SET a = 'x'",
                        "ROLLBACK TO `Point`")
                .feed(sql -> {
                    LoggedStatement statement =
                            Statements.of(sql, ansi ? SessionState.ANSI_QUOTES | SessionState.NO_BACKSLASH_ESCAPES : 0);
                    assertThat(Effects.of(statement)).doesNotContainNull();
                    assertThat(statement.savepoint()).isNotNull();
                });
    }
}
