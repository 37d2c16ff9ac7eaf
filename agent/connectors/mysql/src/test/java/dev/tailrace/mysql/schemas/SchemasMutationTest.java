package dev.tailrace.mysql.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.mutation.Mutations;
import dev.tailrace.mysql.statements.SessionState;
import dev.tailrace.spi.tables.Shape;
import org.junit.jupiter.api.Test;

class SchemasMutationTest {
    private static final String COLUMNS = "a INT, b VARCHAR(9) CHARSET latin1, e ENUM('x'), v INT AS (a), s TEXT";

    private final Shape shape = Paper.shape(COLUMNS);
    private final Explainer explainer = new Explainer(new Paper(COLUMNS));

    @Test
    void anAlterationIsExplainedOrRefused() {
        Mutations.ofText(
                        "ALTER TABLE t ADD c DECIMAL(9,2) UNSIGNED NOT NULL DEFAULT 1.50 AFTER a, DROP COLUMN b, RENAME COLUMN a TO b",
                        "ALTER TABLE t ADD (c BIT(9) DEFAULT b'101', d BINARY(3) DEFAULT 0x01, f FLOAT(7,2) DEFAULT -1e2, y YEAR NOT NULL)",
                        "ALTER TABLE t ADD c DATETIME(3) DEFAULT '2024-02-29 10:00:00.5', ADD d TIME DEFAULT '-838:00:00' FIRST",
                        "ALTER TABLE t ADD c SET('p','q\\n') DEFAULT _utf8mb4'p', CHANGE e f ENUM('x','y') COLLATE utf8mb4_bin NOT NULL",
                        "ALTER TABLE t /*!80000 MODIFY a BIGINT */, DROP PRIMARY KEY, ADD CONSTRAINT k PRIMARY KEY (a, b(3))",
                        "ALTER TABLE t CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, MODIFY v TEXT(70000) AS (a) STORED")
                .feed(sql -> assertThat(Paper.told(explainer.explain(shape, Paper.account(sql, 0))))
                        .isNotEmpty());
    }

    @Test
    void anAccountIsReadOrRefused() {
        Mutations.ofText(
                        Paper.account("ALTER IGNORE TABLE t ADD c CHAR(2) DEFAULT 'é'", SessionState.STRICT)
                                .text(),
                        Paper.account("RENAME TABLE t TO u", 0).text())
                .feed(text -> assertThat(Paper.told(explainer.explain(shape, Account.parse(text))))
                        .isNotEmpty());
    }

    @Test
    void aLineageIsReadOrRefused() {
        Account account = Paper.account("ALTER TABLE t CONVERT TO CHARACTER SET utf8mb4, ADD c INT", 0);
        Mutations.ofText(shape.lineage())
                .feed(text -> assertThat(Paper.told(
                                explainer.explain(new Shape(shape.layout(), shape.required(), text), account)))
                        .isNotEmpty());
    }
}
