package dev.tailrace.mysql.cutover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.cutover.CounterMove;
import dev.tailrace.api.cutover.CutoverTask;
import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.cutover.TargetFindings;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import dev.tailrace.testkit.pipelines.TestAgent;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.SqlSession;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MysqlCutoverTest {
    private static final String ALTERING = MysqlDatabase.TARGET_PRIVILEGES + ", REFERENCES";

    private final TestAgent agent = new TestAgent();
    private final List<Database> databases = new ArrayList<>();

    @AfterEach
    void cleanUp() {
        agent.close();
        databases.forEach(Database::drop);
    }

    @ParameterizedTest
    @CsvSource({"MYSQL_8_4, MYSQL_8_4", "MARIADB, MARIADB", "MYSQL_8_4, MARIADB", "MARIADB, MYSQL_8_4"})
    void createsWhatPrepareLeftOutOnceAndTheStreamGoesOn(MysqlRelease from, MysqlRelease to) {
        MysqlDatabase source = database(from);
        MysqlDatabase target = database(to).newLogin("", ALTERING);
        source.execute("""
                CREATE TABLE customer (id int AUTO_INCREMENT PRIMARY KEY, email varchar(40) NOT NULL DEFAULT 'é ''DEFAULT\\\\b', credit decimal(8, 2) DEFAULT -1.5,
                    state enum('new', 'ON UPDATE') DEFAULT 'new', seen timestamp(3) NULL DEFAULT current_timestamp(3) ON UPDATE current_timestamp(3) COMMENT 'DEFAULT 1',
                    token char(36) DEFAULT (uuid()), flag bit(1) DEFAULT b'1', about text, extra json,
                    UNIQUE KEY by_email (email(10)), FULLTEXT KEY words (about), CONSTRAINT solvent CHECK (credit > -100 AND email <> 'x y'));
                CREATE TABLE `or``der (x` (code int PRIMARY KEY, `n o` bigint unsigned NOT NULL AUTO_INCREMENT, `cus,tomer` int, KEY `KEY` (`n o`), KEY `in``dex` (`cus,tomer` DESC, code),
                    CONSTRAINT `to ``customer` FOREIGN KEY (`cus,tomer`) REFERENCES customer (id));
                INSERT INTO customer (email, seen) VALUES ('x', '2020-01-01'), ('y', '2020-01-01'); INSERT INTO `or``der (x` (code, `cus,tomer`) VALUES (1, 1), (2, 2);
                UPDATE `or``der (x` SET `n o` = 0 WHERE code = 1""");
        TestPipeline pipeline = agent.pipeline(source, target).run();

        TargetFindings before = pipeline.findings(CutoverTask.SURVEY);
        assertThat(before.gaps()).extracting(Gap::item).containsExactly("routine:unseen", "grant:unseen");
        assertThat(before.creatable())
                .extracting(gap -> gap.item().replace(source.name() + ".", ""))
                .contains(
                        "index:customer.by_email",
                        "check:customer.solvent",
                        "default:customer.seen",
                        "default:or`der (x.n o",
                        "foreign_key:or`der (x.to `customer")
                .doesNotContain("index:customer.PRIMARY", "default:customer.id");

        TargetFindings created = pipeline.findings(CutoverTask.CREATE);
        assertThat(created.refusals()).isEmpty();
        assertThat(created.creatable()).isEmpty();
        assertThat(created.gaps()).isEqualTo(before.gaps());
        assertThat(created.created()).isEqualTo(before.creatable().size());

        source.execute(
                "INSERT INTO customer (email) VALUES ('z'), ('w'); UPDATE customer SET credit = 3, seen = seen; DELETE FROM customer WHERE email = 'w'");
        pipeline.awaitCaughtUp().pause().resume();
        source.execute("UPDATE customer SET credit = 4, seen = seen; ALTER TABLE customer AUTO_INCREMENT = 90");
        pipeline.awaitCaughtUp();
        for (String rows : List.of(
                "SELECT id, email, credit, unix_timestamp(seen) FROM customer ORDER BY 1",
                "SELECT * FROM `or``der (x` ORDER BY 1")) {
            assertThat(target.rows(rows)).isEqualTo(source.rows(rows));
        }
        assertThat(pipeline.plan().problems()).noneMatch(Check::blocks);

        assertThat(pipeline.findings(CutoverTask.ADVANCE).gaps()).isEmpty();
        pipeline.stop();
        target.execute(
                "INSERT INTO customer () VALUES (); INSERT INTO `or``der (x` (code) VALUES (3); UPDATE customer SET credit = 5 WHERE id = 1");
        assertThat(target.rows("SELECT id, email, credit, state, length(token), flag + 0 FROM customer WHERE id > 3"))
                .containsExactly(List.of("90", "é 'DEFAULT\\b", "-1.50", "new", "36", "1"));
        assertThat(target.column("SELECT id FROM customer WHERE id < 3 AND seen > '2021-01-01'"))
                .containsExactly("1");
        assertThat(target.number("SELECT `n o` FROM `or``der (x` WHERE code = 3"))
                .isGreaterThan(2);
        assertThatThrownBy(() -> target.execute("DELETE FROM customer")).hasMessageContaining("foreign key");
        assertThatThrownBy(() -> target.execute("UPDATE customer SET credit = -200"))
                .hasMessageContaining("solvent");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_8_4", "MARIADB"})
    void judgesByDefinitionAndSaysWhatItsLoginCannotSee(MysqlRelease release) {
        MysqlDatabase source = database(release);
        MysqlDatabase target = database(release);
        String reader = source.newLogin("", "").user();
        source.execute("""
                CREATE TABLE outside (id int PRIMARY KEY);
                CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, a int DEFAULT 1, b int, mood varchar(9) CHARACTER SET utf8mb4 DEFAULT '😀', KEY on_a (a), KEY on_b (b),
                    CONSTRAINT away FOREIGN KEY (b) REFERENCES outside (id), CONSTRAINT glad CHECK (mood <> 'so 😞'));
                CREATE VIEW had AS SELECT 1; CREATE VIEW lacked AS SELECT 1; CREATE PROCEDURE tidy() DO 1;
                CREATE TRIGGER touched BEFORE UPDATE ON t FOR EACH ROW DO 1; GRANT SELECT, INSERT ON t TO %s;
                INSERT INTO t () VALUES ()""".formatted(reader));
        target.execute("""
                CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, a int DEFAULT 2, b int, mood varchar(9) CHARACTER SET utf8mb4, KEY otherwise_named (a), KEY on_b (a, b));
                CREATE VIEW had AS SELECT 1; GRANT SELECT ON %s.* TO %s""".formatted(target.name(), reader));
        MysqlDatabase modest = source.newLogin(MysqlDatabase.SOURCE_PRIVILEGES, "SELECT");
        TestPipeline pipeline = agent.pipeline(modest, target).tables("*.t").run();

        TargetFindings unseeing = pipeline.findings(CutoverTask.SURVEY);
        assertThat(unseeing.gaps())
                .extracting(Gap::item)
                .filteredOn(item -> item.matches("(routine|grant):.*"))
                .containsExactly("routine:unseen", "grant:unseen");
        assertThat(unseeing.gaps().toString())
                .contains("GRANT TRIGGER ON", "GRANT EXECUTE, EVENT ON", "GRANT SELECT ON `mysql`.*");
        assertThat(((JobResult.CutoverHeard) pipeline.cutover(CutoverTask.LISTEN)).unseen())
                .contains("GRANT PROCESS");

        source.execute(
                "GRANT PROCESS ON *.* TO %1$s; GRANT TRIGGER, EXECUTE, EVENT ON %2$s.* TO %1$s; GRANT SELECT ON mysql.* TO %1$s, %3$s; GRANT ALTER, EXECUTE, EVENT ON %4$s.* TO %3$s"
                        .formatted(modest.user(), source.name(), target.user(), target.name()));
        TargetFindings found = pipeline.findings(CutoverTask.CREATE);

        assertThat(found.gaps())
                .extracting(gap -> gap.item().replace(source.name() + ".", "")
                        + (gap.kind() == Gap.Kind.GRANT ? " " + gap.detail() : ""))
                .contains(
                        "table:outside",
                        "default:t.a",
                        "foreign_key:t.away",
                        "view:lacked",
                        "routine:tidy",
                        "trigger:t.touched",
                        "grant:t to " + reader + "@% INSERT")
                .doesNotContain("view:had")
                .noneMatch(item -> item.contains(Gap.UNSEEN));
        assertThat(found.notes()).isEmpty();
        assertThat(target.rows("SHOW INDEX FROM t"))
                .extracting(row -> row.get(2))
                .containsOnly("PRIMARY", "otherwise_named", "on_b", "on_b_2");

        try (SqlSession session = source.session()) {
            session.execute("BEGIN", "INSERT INTO t () VALUES ()");
            String writer =
                    "session " + session.text("SELECT CONNECTION_ID()") + " of user " + MysqlServer.ADMINISTRATOR;
            // InnoDB renews its list of transactions only after a tenth of a second in which nobody has read it.
            Waiting.until(
                    "the writer to be heard",
                    () -> ((JobResult.CutoverHeard) pipeline.cutover(CutoverTask.LISTEN))
                            .writers()
                            .contains(writer));
        }
    }

    @Test
    void anAutoIncrementIsReadPastTheStatisticsAndNeverMovedBack() {
        MysqlDatabase source = database(MysqlRelease.MYSQL_8_4);
        MysqlDatabase target = database(MysqlRelease.MYSQL_8_4)
                .newLogin("", "SELECT, INSERT, UPDATE, DELETE, CREATE, TRIGGER, CREATE TEMPORARY TABLES");
        source.execute(
                "CREATE TABLE ahead (id int AUTO_INCREMENT PRIMARY KEY); CREATE TABLE t (id bigint unsigned AUTO_INCREMENT PRIMARY KEY); INSERT INTO t VALUES (1)");
        target.execute("CREATE TABLE ahead (id int AUTO_INCREMENT PRIMARY KEY) AUTO_INCREMENT = 500");
        TestPipeline pipeline = agent.pipeline(source, target).run();
        source.rows("SELECT AUTO_INCREMENT FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE()");
        source.execute("BEGIN; INSERT INTO t VALUES (10000000000000000000); ROLLBACK");

        assertThat(pipeline.findings(CutoverTask.ADVANCE).refusals().values())
                .singleElement()
                .asString()
                .contains("ALTER command denied");

        target.execute("GRANT ALTER ON " + target.name() + ".* TO " + target.user());
        assertThat(pipeline.findings(CutoverTask.ADVANCE).counters())
                .containsExactly(
                        new CounterMove(target.name() + ".ahead.id", "500", "500"),
                        new CounterMove(target.name() + ".t.id", "2", "10000000000000000001"));
        target.execute("INSERT INTO t () VALUES (); INSERT INTO ahead () VALUES ()");
        assertThat(target.column("SELECT max(id) FROM t UNION ALL SELECT id FROM ahead"))
                .containsExactly("10000000000000000001", "500");
    }

    @Test
    void mariadbsSequencesAreCreatedForDefaultsAndMovedPastTheirCaches() {
        MysqlDatabase source = database(MysqlRelease.MARIADB);
        MysqlDatabase target = database(MysqlRelease.MARIADB).newLogin("", ALTERING);
        source.execute("""
                CREATE SEQUENCE `do``wn` INCREMENT BY -2 CACHE 10; CREATE SEQUENCE ticket CACHE 100; CREATE SEQUENCE lacked;
                CREATE TABLE t (id int PRIMARY KEY DEFAULT nextval(`do``wn`)); INSERT INTO t () VALUES (); DO nextval(ticket), nextval(ticket)""");
        target.execute("CREATE SEQUENCE ticket CACHE 100; DO nextval(ticket)");
        TestPipeline pipeline = agent.pipeline(source, target).run();

        TargetFindings created = pipeline.findings(CutoverTask.CREATE);
        assertThat(created.refusals()).isEmpty();
        assertThat(created.gaps())
                .extracting(Gap::item)
                .startsWith("sequence:" + source.name() + ".lacked")
                .endsWith("routine:unseen", "grant:unseen")
                .hasSize(3);
        assertThat(pipeline.findings(CutoverTask.ADVANCE).gaps()).isEmpty();

        assertThat(target.rows("INSERT INTO t () VALUES () RETURNING id, nextval(ticket)"))
                .containsExactly(List.of("-21", "101"));
    }

    @Test
    void acrossEnginesItJudgesByLikenessAndMovesWhatTheTargetNumbers() {
        PostgresDatabase source = PostgresServer.shared().newDatabase();
        databases.add(source);
        MysqlDatabase target = database(MysqlRelease.MYSQL_8_4).newLogin("", ALTERING);
        source.execute("""
                CREATE TABLE t (id int GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY, a int DEFAULT 1, b int DEFAULT 2, c serial);
                CREATE INDEX on_a ON t (a); CREATE INDEX on_b ON t (b); CREATE INDEX on_sum ON t ((a + b)); CREATE VIEW had AS SELECT 1; CREATE VIEW lacked AS SELECT 1;
                INSERT INTO t DEFAULT VALUES; SELECT setval('t_id_seq', 40)""");
        TestPipeline pipeline = agent.pipeline(source, target).run();
        target.execute("ALTER TABLE t ADD KEY any_name (a), ALTER a SET DEFAULT 1; CREATE VIEW had AS SELECT 1");

        TargetFindings found = pipeline.findings(CutoverTask.CREATE);
        assertThat(found.statements()).isEmpty();
        assertThat(found.gaps())
                .extracting(Gap::item)
                .containsExactlyInAnyOrder(
                        "index:public.t.on_b",
                        "index:public.t.on_sum",
                        "default:public.t.b",
                        "default:public.t.c",
                        "view:public.lacked");
        assertThat(found.notes()).anyMatch(note -> note.contains("another engine"));

        TargetFindings moved = pipeline.findings(CutoverTask.ADVANCE);
        assertThat(moved.counters()).containsExactly(new CounterMove(target.name() + ".t.id", "2", "41"));
        assertThat(moved.notes()).singleElement().asString().endsWith("public.t.c.");
        target.execute("INSERT INTO t (c) VALUES (0)");
        assertThat(target.number("SELECT max(id) FROM t")).isEqualTo(41);
    }

    private MysqlDatabase database(MysqlRelease release) {
        MysqlDatabase database = MysqlServer.shared(release).newDatabase();
        databases.add(database);
        return database;
    }
}
