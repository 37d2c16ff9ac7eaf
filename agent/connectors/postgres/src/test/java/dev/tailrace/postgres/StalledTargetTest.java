package dev.tailrace.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.engine.pipelines.Limits;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.network.TcpProxy;
import dev.tailrace.testkit.pipelines.TestAgent;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresComparison;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.SqlSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Whatever becomes of a target, the source's application goes on. */
class StalledTargetTest {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, v text)";
    private static final String WAITING =
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";

    private final PostgresDatabase source = PostgresServer.shared().newDatabase();
    private final PostgresDatabase target = PostgresServer.shared().newDatabase();

    @AfterEach
    void dropDatabases() {
        source.drop();
        target.drop();
    }

    @Test
    void aLostKeyIsUnpublishedWhileTheTargetIsAway() {
        try (TestAgent agent = new TestAgent();
                TcpProxy proxy = TcpProxy.to(target.port())) {
            source.execute(TABLE, "INSERT INTO t VALUES (1, '')");
            TestPipeline pipeline = agent.pipeline(source, target.at(Machine.LOOPBACK, proxy.port()))
                    .run()
                    .pause();
            proxy.refuse(true);
            pipeline.resume().awaitState(PipelineState.DEGRADED);

            source.execute("ALTER TABLE t DROP CONSTRAINT t_pkey");

            Waiting.until(
                    "the table to be unpublished", () -> source.number("SELECT count(*) FROM pg_publication_rel") == 0);
            assertThat(source.text("UPDATE t SET v = 'fine' RETURNING v")).isEqualTo("fine");
        }
    }

    @Test
    void aTargetThatDeniesUsIsWaitedForWithItsChangesInTheSpool() {
        try (TestAgent agent = new TestAgent()) {
            source.execute(TABLE);
            TestPipeline pipeline = agent.pipeline(source, target).run();
            target.execute("""
                    CREATE FUNCTION deny() RETURNS boolean LANGUAGE plpgsql AS $$BEGIN RAISE insufficient_privilege; END$$
                    """, "ALTER TABLE t ADD CONSTRAINT denied CHECK (deny())");

            source.execute("INSERT INTO t VALUES (1, '')");

            assertThat(pipeline.await("the refusal", report -> report.state() == PipelineState.DEGRADED)
                            .fault()
                            .code())
                    .isEqualTo("PRIVILEGE_MISSING");
            source.execute("INSERT INTO t VALUES (2, '')");
            target.execute("ALTER TABLE t DROP CONSTRAINT denied");
            pipeline.awaitCaughtUp();
            PostgresComparison.assertEqual(source, target);
        }
    }

    @Test
    void aTargetThatWasRestoredIsNamedAndAStartAppliesItsChangesAgain() {
        try (TestAgent agent = new TestAgent()) {
            source.execute(TABLE, "INSERT INTO t VALUES (1, '')");
            TestPipeline pipeline = agent.pipeline(source, target).run().pause();
            target.execute("CREATE TABLE tailrace.backup AS TABLE tailrace.pipelines");
            source.execute("INSERT INTO t VALUES (2, '')");
            pipeline.resume().awaitCaughtUp().pause();
            target.execute(
                    "DELETE FROM t WHERE id = 2",
                    "UPDATE tailrace.pipelines SET position = (SELECT position FROM tailrace.backup)");
            source.execute("INSERT INTO t VALUES (3, '')");

            pipeline.resume().awaitFault(PipelineFault.TARGET_RESTORED);
            agent.restart();
            pipeline.awaitFault(PipelineFault.TARGET_RESTORED);

            assertThat(target.number("SELECT count(*) FROM t")).isEqualTo(1);
            pipeline.resume().awaitCaughtUp();
            PostgresComparison.assertEqual(source, target);
        }
    }

    @Test
    void theSlotOutlivesMoreLogThanItsLimitWhileTheTargetIsAway() {
        try (PostgresServer server = PostgresServer.builder()
                        .setting("max_slot_wal_keep_size", "64MB")
                        .start();
                TestAgent agent = new TestAgent();
                TcpProxy proxy = TcpProxy.to(target.port())) {
            PostgresDatabase limited = server.newDatabase();
            limited.execute(TABLE);
            TestPipeline pipeline = agent.pipeline(limited, target.at(Machine.LOOPBACK, proxy.port()))
                    .run();
            proxy.refuse(true);
            proxy.cut();

            for (int round = 0; round < 2; round++) {
                limited.execute(
                        "SELECT pg_logical_emit_message(false, '', repeat('x', 1 << 20)) FROM generate_series(1, 56)",
                        "INSERT INTO t VALUES (" + round + ", '')");
                Waiting.until(
                        "the hold to give way",
                        () -> limited.number("SELECT pg_current_wal_lsn() - restart_lsn FROM pg_replication_slots")
                                < 1 << 20);
                limited.execute("CHECKPOINT");
            }

            assertThat(pipeline.report().orElseThrow().progress().warnings())
                    .extracting(Fault::code)
                    .contains("LOG_RELEASED");
            agent.restart();
            proxy.refuse(false);
            pipeline.awaitCaughtUp();
            PostgresComparison.assertEqual(limited, target);
        }
    }

    @Test
    void aFullSpoolLetsGoOfTheWalsenderAndCatchesUpByItself() {
        try (TestAgent agent = new TestAgent(new Limits(1 << 24, 1L << 20));
                SqlSession blocker = target.session()) {
            source.execute(TABLE);
            TestPipeline pipeline = agent.pipeline(source, target).run();
            blocker.execute("BEGIN", "LOCK t");
            for (int round = 0; round < 8; round++) {
                source.execute("INSERT INTO t SELECT g, repeat('x', 1000000) FROM generate_series(" + 10 * round + ", "
                        + (10 * round + 9) + ") g");
            }

            assertThat(pipeline.await("a full spool", report -> report.state() == PipelineState.DEGRADED)
                            .fault()
                            .code())
                    .isEqualTo("SPOOL_FULL");
            Waiting.until(
                    "the slot to be let go",
                    () -> source.number(
                                    "SELECT count(*) FROM pg_replication_slots WHERE database = current_database() AND active")
                            == 0);

            blocker.execute("COMMIT");
            pipeline.awaitCaughtUp().awaitState(PipelineState.STREAMING);
            PostgresComparison.assertEqual(source, target);
        }
    }

    @Test
    void aLoadThatCannotWriteGivesWayToDdlOnTheSource() {
        try (TestAgent agent = new TestAgent();
                SqlSession blocker = target.session()) {
            source.execute(TABLE, "INSERT INTO t SELECT g, repeat('x', 1000000) FROM generate_series(1, 60) g");
            TestPipeline pipeline = agent.pipeline(source, target).loadWorkers(1);
            pipeline.prepare();
            blocker.execute("BEGIN", "LOCK t IN SHARE MODE");
            pipeline.start();
            Waiting.until("the load to wait", () -> target.number(WAITING) == 1);

            source.execute("SET lock_timeout = '60s'", "ALTER TABLE t ALTER v SET DEFAULT ''");

            blocker.execute("COMMIT");
            pipeline.awaitCaughtUp();
            PostgresComparison.assertEqual(source, target);
        }
    }
}
