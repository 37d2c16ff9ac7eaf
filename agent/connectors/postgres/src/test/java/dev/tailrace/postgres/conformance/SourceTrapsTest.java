package dev.tailrace.postgres.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.network.TcpProxy;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.SqlSession;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a PostgreSQL source does that could harm the application or the copy. */
class SourceTrapsTest {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, v int); INSERT INTO t VALUES (1, 0)";

    @ParameterizedTest
    @ValueSource(strings = {"id int", "id int PRIMARY KEY DEFERRABLE"})
    void aTableWithNoUsableIdentityIsRefusedBeforeItIsPublished(String column) {
        try (Pair pair = Pair.on(PostgresServer.shared())) {
            pair.source.execute(
                    TABLE, "CREATE TABLE nameless (" + column + ")", "ALTER TABLE nameless REPLICA IDENTITY FULL");
            TestPipeline pipeline = pair.pipeline();
            PipelinePlan outdated = pipeline.prepare();
            pair.source.execute("ALTER TABLE nameless REPLICA IDENTITY DEFAULT");

            assertThat(pipeline.plan().problems())
                    .anySatisfy(check ->
                            assertThat(check.toString()).contains("FAILED", "TABLE_WITHOUT_IDENTITY", "nameless"));
            assertThat(pipeline.start(outdated)
                            .awaitFault(TableFault.TABLE_WITHOUT_IDENTITY)
                            .message())
                    .contains("nameless");
            assertThat(pair.source.number("SELECT count(*) FROM pg_publication_rel"))
                    .isZero();
        }
    }

    @Test
    void aTableThatLosesItsKeyIsHeldAndCanStillBeUpdated() {
        try (Pair pair = Pair.on(PostgresServer.shared())) {
            pair.source.execute(TABLE);
            TestPipeline pipeline = pair.pipeline().run();

            pair.source.execute("ALTER TABLE t DROP CONSTRAINT t_pkey");

            assertThat(pipeline.awaitTable(new TableName("public", "t"), TableProgress.State.HELD)
                            .fault())
                    .asString()
                    .contains("TABLE_IDENTITY_LOST", "public.t");
            assertThat(pair.source.number("UPDATE t SET v = 1 RETURNING v")).isEqualTo(1);

            pair.source.execute("ALTER TABLE t ADD PRIMARY KEY (id)");
            pipeline.resync(new TableName("public", "t")).awaitCaughtUp();
            pair.assertEqual();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {14, 18})
    void generatedColumnsUnderFullIdentityLeaveUpdatesWorking(int version) {
        try (Pair pair = Pair.on(PostgresServer.shared(version))) {
            pair.source.execute(
                    "CREATE TABLE t (v int, twice int GENERATED ALWAYS AS (v * 2) STORED)",
                    "ALTER TABLE t REPLICA IDENTITY FULL",
                    "INSERT INTO t VALUES (1), (1), (2)");
            TestPipeline pipeline = pair.pipeline().run();

            pair.source.execute("UPDATE t SET v = 5 WHERE v = 1", "DELETE FROM t WHERE v = 2");

            pipeline.awaitCaughtUp();
            pair.assertEqual();
        }
    }

    @Test
    void aSlotThatSomeoneElseMovedOnIsAGap() {
        try (Pair pair = Pair.on(PostgresServer.shared())) {
            pair.source.execute(TABLE);
            TestPipeline pipeline = pair.pipeline().run().pause();
            String slot = " FROM pg_replication_slots WHERE database = current_database() AND NOT active";
            Waiting.until("the slot to be let go", () -> pair.source.number("SELECT count(*)" + slot) == 1);
            pair.source.execute(
                    "UPDATE t SET v = 1", "SELECT pg_replication_slot_advance(slot_name, pg_current_wal_lsn())" + slot);

            pipeline.resume().awaitFault(ConnectionFault.SLOT_ADVANCED);

            pipeline.reload().awaitCaughtUp();
            pair.assertEqual();
        }
    }

    @Test
    void caughtUpCoversAnAsynchronousCommit() {
        try (Pair pair = Pair.on(PostgresServer.shared());
                SqlSession source = pair.source.session()) {
            source.execute(TABLE, "SET synchronous_commit = off");
            TestPipeline pipeline = pair.pipeline().run();

            for (int value = 1; value <= 5; value++) {
                source.execute("UPDATE t SET v = " + value);
                pipeline.awaitCaughtUp();
                assertThat(pair.target.number("SELECT v FROM t")).isEqualTo(value);
            }
        }
    }

    /** The load is cut within its first range, so its second snapshot comes after the commit's record and does not see it. */
    @Test
    void aCommitThatWaitsForAStandbyIsInTheLogBeforeAnySnapshotSeesIt() {
        try (PostgresServer server = PostgresServer.builder()
                        .setting("synchronous_standby_names", "absent")
                        .setting("synchronous_commit", "local")
                        .start();
                Pair pair =
                        new Pair(server.newDatabase(), PostgresServer.shared().newDatabase());
                TcpProxy proxy = TcpProxy.to(pair.target.port())) {
            pair.source.execute(TABLE, "INSERT INTO t SELECT generate_series(2, 50000), 0");
            TestPipeline pipeline = pair.agent
                    .pipeline(pair.source, pair.target.at(Machine.LOOPBACK, proxy.port()))
                    .loadWorkers(1);
            pipeline.prepare();
            proxy.failAfter(400_000);
            pipeline.start().await("the cut", report -> proxy.cuts() == 1);
            pipeline.pause();

            CompletableFuture<Void> commit = CompletableFuture.runAsync(
                    () -> pair.source.execute("SET synchronous_commit = on", "INSERT INTO t VALUES (0, 7)"));
            String waiting = " FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
            Waiting.until("the commit to wait", () -> pair.source.number("SELECT count(*)" + waiting) == 1);
            proxy.refuse(false);
            pipeline.resume().awaitCaughtUp();
            assertThat(commit).isNotDone();
            pair.source.execute("SELECT pg_cancel_backend(pid)" + waiting);
            commit.join();

            pair.assertEqual();
        }
    }
}
