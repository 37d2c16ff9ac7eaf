package dev.tailrace.mysql.apply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.Connector;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.spi.tables.Reshape;
import dev.tailrace.spi.tables.TableChange;
import dev.tailrace.spi.tables.TableChange.Added;
import dev.tailrace.spi.tables.TableChange.Dropped;
import dev.tailrace.spi.tables.TableChange.Loosened;
import dev.tailrace.spi.tables.TableChange.Rekeyed;
import dev.tailrace.spi.tables.TableChange.Renamed;
import dev.tailrace.spi.tables.TableChange.Retyped;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TargetCatalog;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.Database;
import java.util.HexFormat;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Execution(ExecutionMode.CONCURRENT)
class AlterationTest {
    /** A source's table {@code t} and its copy, which starts as it was prepared. */
    private static final class Pair implements AutoCloseable {
        final Bench bench;
        final Database origin;
        final TableName copy;
        private final TableName table;
        private final Source source;

        Pair(Database origin, MysqlRelease release, String columns, String values) {
            this.origin = origin;
            bench = new Bench(MysqlServer.shared(release));
            copy = bench.database.table("t");
            table = origin instanceof MysqlDatabase mysql ? mysql.table("t") : new TableName("public", "t");
            Connector connector = ServiceLoader.load(Connector.class).stream()
                    .map(ServiceLoader.Provider::get)
                    .filter(each -> each.descriptor()
                            .name()
                            .equals(origin.connectionSpec("any").engine()))
                    .findFirst()
                    .orElseThrow();
            String mode = connector.descriptor().modes().get(0).name();
            source = connector.source(origin.endpoint("source"), new SourceSettings(mode, null, null));
            origin.execute("CREATE TABLE t (" + columns + ")");
            prepare(copy);
            bench.sql.execute("INSERT INTO t " + values);
        }

        static Pair ofMysql(MysqlRelease release, String columns, String values) {
            return new Pair(MysqlServer.shared(release).newDatabase(), release, columns, values);
        }

        Reshape change(String clauses, TableChange... changes) {
            TableLayout was = describe().layout();
            origin.execute("ALTER TABLE t " + clauses);
            return new Reshape(was, describe(), List.of(changes));
        }

        /** Alters the copy, after which nothing must be left to do. */
        List<String> follow(String clauses, TableChange... changes) {
            Reshape reshape = change(clauses, changes);
            List<String> statements = bench.session.alter(reshape, copy);
            assertThat(bench.session.alter(reshape, copy))
                    .as("after " + clauses)
                    .isEmpty();
            return statements;
        }

        void followAsPrepared(String clauses, TableChange... changes) {
            follow(clauses, changes);
            prepare(bench.database.table("prepared"));
            assertThat(definition("t")).as(clauses).containsExactlyElementsOf(definition("prepared"));
            bench.sql.execute("DROP TABLE prepared");
        }

        List<String> definition(String name) {
            String shown = requireNonNull(
                    bench.sql.rows("SHOW CREATE TABLE " + name).get(0).get(1));
            return shown.lines().filter(line -> line.startsWith(" ")).toList();
        }

        private TableDefinition describe() {
            return source.catalog().describe(List.of(table)).get(0);
        }

        private void prepare(TableName name) {
            TargetCatalog catalog = bench.target.catalog();
            catalog.create(catalog.review("0", List.of(new TargetCatalog.Placement(describe(), name)))
                    .statements());
        }

        @Override
        public void close() {
            source.close();
            origin.drop();
            bench.close();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCopyOfMysqlBecomesWhatWouldBePrepared(MysqlRelease release) {
        try (Pair pair = Pair.ofMysql(
                release,
                "id INT AUTO_INCREMENT PRIMARY KEY, n SMALLINT NOT NULL, e ENUM('a','b'), s VARCHAR(5) CHARACTER SET latin1, d DECIMAL(6,2), p POINT, f FLOAT",
                "VALUES (1, 2, 'b', 'ä', 1.50, POINT(1, 2), 0.1)")) {
            pair.followAsPrepared(
                    "ADD a INT NOT NULL DEFAULT 5 FIRST, ADD b INT AFTER n, ADD c TEXT AFTER b, ADD z DATE",
                    new Added("a", "00000005"),
                    new Added("b", "00000006"),
                    new Added("c", hex("?")),
                    new Added("z", null));
            pair.followAsPrepared(
                    "ADD twice INT AS (n * 2) STORED, ADD thrice INT AS (n * 3) VIRTUAL AFTER n",
                    new Added("twice", null),
                    new Added("thrice", null));
            pair.followAsPrepared(
                    "CHANGE n m INT NULL, MODIFY twice INT AS (m * 2) STORED, MODIFY thrice INT AS (m * 3) VIRTUAL",
                    new Renamed("n", "m"),
                    new Retyped("m"),
                    new Loosened("m"));
            pair.followAsPrepared(
                    "MODIFY id BIGINT AUTO_INCREMENT, MODIFY e ENUM('c','b'), MODIFY s TEXT CHARACTER SET utf8mb4, MODIFY d DECIMAL(5,1), MODIFY p GEOMETRY, MODIFY f DOUBLE",
                    new Retyped("id"),
                    new Retyped("e"),
                    new Retyped("s"),
                    new Retyped("d"),
                    new Retyped("p"),
                    new Retyped("f"));
            assertThat(pair.bench.rows("SELECT a, id, m, thrice, b, c, e, s, d, ST_AsText(p), f, z, twice FROM t"))
                    .containsExactly("[5, 1, 2, 6, 6, ?, b, ä, 1.5, POINT(1 2), 0.10000000149011612, null, 4]");
            pair.followAsPrepared(
                    "DROP thrice, DROP z, RENAME COLUMN b TO B",
                    new Dropped("thrice"),
                    new Dropped("z"),
                    new Renamed("b", "B"));
            pair.followAsPrepared("MODIFY id BIGINT NOT NULL, DROP PRIMARY KEY, ADD PRIMARY KEY (a, B)", new Rekeyed());
            pair.followAsPrepared("DROP PRIMARY KEY", new Rekeyed());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_8_4", "MARIADB"})
    void aCopyOfPostgresBecomesWhatWouldBePrepared(MysqlRelease release) {
        try (Pair pair = new Pair(
                PostgresServer.shared().newDatabase(),
                release,
                "name text, n int, wide varchar(9000), j jsonb NOT NULL, at timestamp(3), a int, b int, PRIMARY KEY (name, n), UNIQUE (a, b)",
                "VALUES ('x', 1, 'w', '[1]', '2020-01-02 03:04:05.600', 1, 2)")) {
            pair.followAsPrepared(
                    "ADD ok boolean NOT NULL DEFAULT true, ADD doc jsonb DEFAULT '{\"a\": \"😀\"}', ADD ref uuid, ADD more varchar(8000)",
                    new Added("ok", "01"),
                    new Added("doc", hex("{\"a\": \"😀\"}")),
                    new Added("ref", "00".repeat(15) + "0a"),
                    new Added("more", null));
            pair.followAsPrepared(
                    "ALTER n TYPE bigint, ALTER at TYPE timestamp(1), ALTER j DROP NOT NULL, DROP b",
                    new Retyped("n"),
                    new Retyped("at"),
                    new Loosened("j"),
                    new Dropped("b"));
            pair.followAsPrepared("RENAME doc TO paper", new Renamed("doc", "paper"));
            pair.followAsPrepared("ALTER j TYPE text", new Retyped("j"));
            pair.follow(
                    "ALTER name TYPE varchar(9), DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (j)",
                    new Retyped("name"),
                    new Rekeyed());
            // A length that a key dictated cannot be told from an owner's choice, and stays while it holds every value.
            assertThat(String.join("", pair.definition("t")))
                    .contains("`name` varchar(766)", "`j` varchar(768)", "PRIMARY KEY (`j`)");
            assertThat(pair.bench.rows("SELECT name, n, wide, j, CAST(at AS CHAR), a, ok, paper, ref, more FROM t"))
                    .containsExactly(
                            "[x, 1, w, [1], 2020-01-02 03:04:05.6, 1, 1, {\"a\": \"😀\"}, 00000000-0000-0000-0000-00000000000a, null]");

            Reshape unbounded = pair.change("ADD price numeric", new Added("price", null));
            assertThat(pair.bench
                            .refusal(() -> pair.bench.session.alteration(unbounded, pair.copy))
                            .code())
                    .isEqualTo("COLUMN_DOES_NOT_FIT");
            pair.bench.sql.execute("ALTER TABLE t ADD price DECIMAL(65, 30)");
            assertThat(pair.bench.session.alter(unbounded, pair.copy)).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_8_0", "MARIADB"})
    void aColumnKeepsWhatItsOwnerGaveIt(MysqlRelease release) {
        try (Pair pair = Pair.ofMysql(
                release,
                "id INT PRIMARY KEY, s VARCHAR(5) CHARACTER SET latin1 NOT NULL, at DATETIME, n INT",
                "VALUES (1, 'a', '2001-02-03', 1)")) {
            pair.bench.sql.execute("""
                    ALTER TABLE t MODIFY s VARCHAR(8) COLLATE utf8mb4_bin NOT NULL DEFAULT 'NOT NULL' COMMENT 'it''s NOT NULL',
                    MODIFY at DATETIME DEFAULT NOW() ON UPDATE NOW() INVISIBLE, MODIFY n DECIMAL(30)""");

            pair.follow(
                    "MODIFY s TEXT CHARACTER SET latin1, MODIFY at DATETIME(3), MODIFY n BIGINT, ADD large LONGTEXT",
                    new Retyped("s"),
                    new Retyped("at"),
                    new Retyped("n"),
                    new Added("large", hex("ä".repeat(50_000))));

            assertThat(String.join("", pair.definition("t")))
                    .containsPattern(
                            "`s` text .*utf8mb4_bin DEFAULT \\(?(_utf8mb4)?'NOT NULL'\\)? COMMENT 'it''s NOT NULL'")
                    .containsPattern("(?i)DEFAULT current_timestamp\\(3\\) ON UPDATE current_timestamp\\(3\\)")
                    .contains("INVISIBLE", "`n` decimal(30,0)");
            assertThat(pair.bench.rows("SELECT YEAR(at), large = REPEAT('ä', 50000) FROM t"))
                    .containsExactly("[2001, 1]");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_9", "MARIADB"})
    void noConversionChangesAValue(MysqlRelease release) {
        List<List<String>> cases = List.of(
                List.of("DATETIME(3)", "'2020-01-01 00:00:00.4'", "DATETIME"),
                List.of("DATETIME", "'2020-01-01 00:00:01'", "DATE"),
                List.of("DOUBLE", "0.1", "FLOAT"),
                List.of("BIGINT", "9007199254740993", "DOUBLE"),
                List.of("DECIMAL(3,1)", "1.5", "INT"),
                List.of("INT", "70000", "SMALLINT"),
                List.of("VARCHAR(5)", "'a '", "CHAR(5)"),
                List.of("VARCHAR(5)", "'007'", "INT"),
                List.of("VARCHAR(5)", "'A'", "ENUM('a')"),
                List.of("VARCHAR(5) CHARACTER SET utf8mb4", "'表'", "VARCHAR(5) CHARACTER SET latin1"),
                List.of("BINARY(2)", "'ab'", "BINARY(3)"));
        List<Integer> all = IntStream.range(0, cases.size()).boxed().toList();
        try (Pair pair = Pair.ofMysql(
                release,
                all.stream().map(at -> "c" + at + " " + cases.get(at).get(0)).collect(joining(", ")),
                cases.stream().map(each -> each.get(1)).collect(joining(", ", "VALUES (", ")")))) {
            Reshape whole = pair.change(
                    all.stream()
                            .map(at -> "MODIFY c" + at + " " + cases.get(at).get(2))
                            .collect(joining(", ")),
                    all.stream().map(at -> new Retyped("c" + at)).toArray(TableChange[]::new));
            for (TableChange change : whole.changes()) {
                Reshape one = new Reshape(whole.was(), whole.now(), List.of(change));
                assertThat(pair.bench
                                .refusal(() -> pair.bench.session.alter(one, pair.copy))
                                .code())
                        .as(change.toString())
                        .isEqualTo("VALUE_DOES_NOT_FIT");
            }

            pair.bench.commit(() -> pair.bench.session.clear(pair.copy));
            assertThat(pair.bench.session.alter(whole, pair.copy)).hasSize(1);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_8_4", "MARIADB"})
    void aReaderOrAMissingGrantPutsItOffAndATornAlterationIsFinished(MysqlRelease release) {
        try (Pair pair = Pair.ofMysql(release, "id INT PRIMARY KEY", "VALUES (1)")) {
            Bench bench = pair.bench;
            Reshape reshape = pair.change("ADD n INT NOT NULL", new Added("n", "00000007"));
            bench.sql.execute("START TRANSACTION", "SELECT * FROM t");
            assertThat(bench.refusal(() -> bench.session.alter(reshape, pair.copy))
                            .code())
                    .isEqualTo("SERVER_BUSY");

            bench.sql.execute(
                    "COMMIT", "REVOKE ALTER ON " + bench.database.name() + ".* FROM " + bench.database.user());
            Fault denied = bench.refusal(() -> bench.session.alter(reshape, pair.copy));
            assertThat(denied.code()).isEqualTo("ALTER_NOT_PERMITTED");
            assertThat(bench.target.catalog().check())
                    .noneMatch(Check::blocks)
                    .anyMatch(check -> check.statements().stream().anyMatch(denied.remedy()::contains));
            bench.sql.execute(denied.remedy().replaceAll("^Run | on the target.$", ""));

            bench.sql.execute(bench.session.alteration(reshape, pair.copy).get(0));
            assertThat(bench.session.alter(reshape, pair.copy)).hasSize(1);
            assertThat(String.join("", pair.definition("t"))).doesNotContain("DEFAULT");
            assertThat(bench.rows("SELECT * FROM t")).containsExactly("[1, 7]");
        }
    }

    @Test
    void aKeyOnAColumnThatIsYetToBeFilledIsNotPrimary() {
        try (Pair pair = Pair.ofMysql(MysqlRelease.MYSQL_8_4, "n INT", "VALUES (1), (1)")) {
            pair.follow("ADD id INT AUTO_INCREMENT PRIMARY KEY", new Added("id", null), new Rekeyed());

            assertThat(pair.definition("t")).last().asString().contains("UNIQUE KEY `id` (`id`)");
        }
    }

    private static String hex(String text) {
        return HexFormat.of().formatHex(text.getBytes(UTF_8));
    }
}
