package dev.tailrace.mysql.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.mysql.statements.SessionState;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How much is taken as proven, and how much is not. {@link ServersAgreeTest} shows that what is proven is so. */
class ProofsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            a INT           | ADD b INT                                  | EXACT Added[b, null]
            a INT           | ADD b SMALLINT NOT NULL DEFAULT -2 FIRST   | EXACT Added[b, fffe]
            a INT           | ADD (b CHAR(3) DEFAULT 'é ', KEY (b), c INT NOT NULL) | EXACT Added[b, c3a9] Added[c, 00000000]
            a INT           | ADD b DATETIME DEFAULT NOW()               | COLUMNS_ONLY Added[b, null]
            a INT           | ADD b INT DEFAULT (a + 1)                  | COLUMNS_ONLY Added[b, null]
            a INT           | ADD b INT AUTO_INCREMENT UNIQUE            | COLUMNS_ONLY Added[b, null]
            a INT           | ADD b INT AS (a) STORED                    | COLUMNS_ONLY Added[b, null]
            a INT           | ADD b INT DEFAULT 1.5                      | COLUMNS_ONLY Added[b, null]
            a INT           | ADD b TINYINT DEFAULT (300)                | COLUMNS_ONLY Added[b, null]
            a INT           | ADD b TIME DEFAULT '10:00:00.5'            | COLUMNS_ONLY Added[b, null]
            a INT           | ADD b TIMESTAMP DEFAULT '2020-01-01 00:00:00' | COLUMNS_ONLY Added[b, null]
            a INT           | ADD b ENUM('x') DEFAULT 'X'                | COLUMNS_ONLY Added[b, null]
            a INT           | ADD b CHAR(1) CHARSET koi8r DEFAULT 'é'    | COLUMNS_ONLY Added[b, null]
            a INT           | ADD b JSON NOT NULL                        | COLUMNS_ONLY Added[b, null]
            a INT           | ADD b INT, ALTER b SET DEFAULT 5           | COLUMNS_ONLY Added[b, null]
            a INT           | ADD v INT AS (a)                           | EXACT
            a INT           | DROP a                                     | EXACT Dropped[a]
            a INT           | DROP a, ADD a INT                          | COLUMNS_ONLY Dropped[a] Added[a, null]
            a INT           | RENAME COLUMN A TO b, ADD a INT            | EXACT Renamed[a, b] Added[a, null]
            a INT, b INT    | CHANGE a b INT, CHANGE b a INT             | EXACT Renamed[a, b] Renamed[b, a]
            a INT           | MODIFY a INT COMMENT 'x' FIRST             | EXACT
            a INT           | MODIFY id INT                              | EXACT
            a INT NOT NULL  | MODIFY a INT                               | EXACT Loosened[a]
            a INT           | MODIFY a INT NOT NULL                      | EXACT
            a TIMESTAMP     | MODIFY a TIMESTAMP NOT NULL                | COLUMNS_ONLY
            a INT           | MODIFY id INT AUTO_INCREMENT               | COLUMNS_ONLY
            a SERIAL        | CHANGE a b SERIAL                          | EXACT Renamed[a, b]
            a INT UNSIGNED  | MODIFY a BIGINT                            | EXACT Retyped[a]
            a INT           | MODIFY a BIGINT UNSIGNED                   | NONE Retyped[a]
            a INT UNSIGNED  | MODIFY a INT                               | NONE Retyped[a]
            a INT           | MODIFY a DECIMAL(11,2)                     | NONE Retyped[a]
            a DECIMAL(5,2)  | MODIFY a DECIMAL(5,3)                      | NONE Retyped[a]
            a DECIMAL(5,2)  | MODIFY a DECIMAL(9,1)                      | NONE Retyped[a]
            a DOUBLE        | MODIFY a DOUBLE(9,2)                       | NONE Retyped[a]
            a DOUBLE        | MODIFY a FLOAT                             | NONE Retyped[a]
            a VARCHAR(9)    | MODIFY a VARCHAR(8)                        | NONE Retyped[a]
            a VARCHAR(9)    | MODIFY a CHAR(9)                           | NONE Retyped[a]
            a VARCHAR(99)   | MODIFY a TINYTEXT                          | NONE Retyped[a]
            a VARCHAR(9)    | MODIFY a VARCHAR(9) CHARSET latin1         | NONE Retyped[a]
            a VARCHAR(9)    | MODIFY a VARCHAR(9) COLLATE utf8mb4_bin    | EXACT Retyped[a]
            a BINARY(2)     | MODIFY a BINARY(3)                         | NONE Retyped[a]
            a BIT(2)        | MODIFY a BIT(3)                            | NONE Retyped[a]
            a TIME(3)       | MODIFY a TIME                              | NONE Retyped[a]
            a DATETIME      | MODIFY a TIMESTAMP                         | NONE Retyped[a]
            a ENUM('x','y') | MODIFY a ENUM('x','z','y')                 | NONE Retyped[a]
            a INT           | MODIFY a TEXT                              | NONE Retyped[a]
            a INT, s INT AS (a) STORED | MODIFY s INT AS (a + 1) STORED  | NONE Retyped[s]
            a INT, s TEXT AS (a) STORED | MODIFY a DECIMAL(20,2)         | COLUMNS_ONLY Retyped[a]
            a INT           | DROP PRIMARY KEY, ADD PRIMARY KEY (id)     | EXACT
            a INT           | DROP PRIMARY KEY, ADD PRIMARY KEY (a, id)  | NONE Rekeyed[]
            a INT           | DROP id                                    | NONE Dropped[id] Rekeyed[]
            a INT           | ADD b INT DEFAULT 1 + 1                    | NONE
            a INT           | ADD b BLOB COMPRESSED, DROP a              | NONE Dropped[a]
            a INT           | ADD b QUATERNION                           | NONE
            a INT           | ADD a INT                                  | NONE
            a INT           | DROP b                                     | NONE
            a INT           | ADD b INT AFTER c                          | NONE Added[b, null]
            a TEXT          | CONVERT TO CHARACTER SET DEFAULT           | NONE
            a TEXT          | CONVERT TO CHARACTER SET binary            | NONE
            a INT           | TRUNCATE PARTITION p                       | Unlogged
            a INT           | ADD b INT, ENGINE = MyISAM                 | COLUMNS_ONLY Added[b, null]
            """)
    void judgesAStatement(String columns, String clauses, String expected) {
        assertThat(explain(new Paper(), columns, "ALTER TABLE t " + clauses, SessionState.STRICT))
                .isEqualTo(expected);
    }

    @Test
    void outsideStrictModeTheServerMayHaveReplacedOrCutValues() {
        assertThat(explain(new Paper(), "a INT", "ALTER TABLE t MODIFY a INT NOT NULL", 0))
                .isEqualTo("COLUMNS_ONLY");
        assertThat(explain(new Paper(), "a TEXT CHARSET latin1", "ALTER TABLE t MODIFY a TEXT", 0))
                .isEqualTo("NONE Retyped[a]");
    }

    @Test
    void aTableThatLeftIsFollowedOnlyByASuccessorInTheSameStatement() {
        assertThat(explain(new Paper(), "a INT", "RENAME TABLE t TO old, fresh TO t", 0))
                .isEqualTo("Unlogged");
        for (String sql : List.of("DROP TABLE t", "RENAME TABLE t TO old", "ALTER TABLE t ADD b INT, RENAME old")) {
            assertThat(explain(new Paper(), "a INT", sql, 0)).as(sql).isEqualTo("Detached");
        }
        assertThatThrownBy(() -> explain(new Paper(), "a INT", "CREATE TEMPORARY TABLE t (a INT)", 0))
                .hasMessageContaining("TABLE_REPLACED");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ADD FOREIGN KEY (a) REFERENCES p (a) ON DELETE CASCADE | TABLE_NOT_LOGGED
            ADD SYSTEM VERSIONING                                  | TABLE_STORAGE_UNSUPPORTED
            """)
    void refusesWhatTheLogWillNotCarry(String clause, String code) {
        assertThatThrownBy(() -> explain(new Paper(), "a INT", "ALTER TABLE t " + clause, 0))
                .hasMessageContaining(code);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a INT, b TEXT   | a INT(4) ZEROFILL, b TEXT    | NONE Retyped[a]
            a TINYINT, b TEXT | a BOOL, b TEXT             | EXACT
            a INT, b TEXT   | v INT AS (1), a INT, b TEXT  | EXACT Added[v, null]
            a INT, b TEXT   | a INT                        | COLUMNS_ONLY Dropped[b]
            a INT, b TEXT   | c INT NOT NULL, a INT, b TEXT | COLUMNS_ONLY Added[c, null]
            a INT, b INT    | b INT, a INT                 | COLUMNS_ONLY
            a INT, b TEXT   | a BIGINT, b TEXT             | COLUMNS_ONLY Retyped[a]
            a INT, b TEXT   | a INT, c TEXT                | NONE Renamed[b, c]
            a INT, b TEXT   | a INT, c DATE                | NONE Dropped[b] Added[c, null]
            a INT           | a INT, b INT PRIMARY KEY     | NONE Added[b, null] Rekeyed[]
            """)
    void judgesALayoutThatNoStatementLedTo(String was, String now, String expected) {
        TableLayout layout = Paper.shape(now).layout();

        Evolution evolution = new Explainer(new Paper(now)).explain(Paper.shape(was), layout);

        assertThat(Paper.told(evolution)).isEqualTo(expected);
        assertThat(((Evolution.Reshaped) evolution).reshape().now().layout()).isEqualTo(layout);
    }

    @Test
    void aNewColumnHasTheCatalogsAttributesOnlyWhileItHasThatTypeThere() {
        TableLayout layout = Paper.shape("a INT, b TEXT").layout();
        Function<String, TableDefinition.Attribute> under =
                today -> ((Evolution.Reshaped) new Explainer(new Paper(today)).explain(Paper.shape("a INT"), layout))
                        .reshape()
                        .now()
                        .attributes()
                        .get(2);

        assertThat(under.apply("b TEXT COLLATE utf8mb4_bin NOT NULL"))
                .extracting(TableDefinition.Attribute::collation, TableDefinition.Attribute::nullable)
                .containsExactly("utf8mb4_bin", false);
        assertThat(under.apply("b CHAR(1) COLLATE utf8mb4_bin NOT NULL"))
                .extracting(TableDefinition.Attribute::collation, TableDefinition.Attribute::nullable)
                .containsExactly(null, true);
    }

    @Test
    void refusesAnAccountOfAnotherVersion() {
        assertThatThrownBy(() -> Account.parse("2   false")).hasMessageContaining("later release");
    }

    private static String explain(Paper present, String columns, String sql, long mode) {
        return Paper.told(new Explainer(present).explain(Paper.shape(columns), Paper.account(sql, mode)));
    }
}
