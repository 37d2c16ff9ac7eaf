package dev.tailrace.postgres.log;

import static dev.tailrace.postgres.log.Follower.WRITE;
import static dev.tailrace.postgres.log.Follower.faultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.postgres.PostgresConnector;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.network.TcpProxy;
import dev.tailrace.testkit.pipelines.TestAgent;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresComparison;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.Traffic;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(240)
class FailoverTest {
    /** The property is for trying 17, the first version that has failover slots. */
    private static final int VERSION = Integer.getInteger("tailrace.failoverVersion", 18);

    private static final Map<String, String> SYNCING =
            Map.of("sync_replication_slots", "on", "hot_standby_feedback", "on");

    @Test
    void aPipelineWaitsForThePromotionAndGoesOnWithNoReload() {
        PostgresDatabase target = PostgresServer.shared(18).newDatabase();
        try (PostgresServer primary = PostgresServer.builder().version(VERSION).start();
                PostgresServer standby = primary.standby("standby", SYNCING);
                TcpProxy address = TcpProxy.to(primary.port());
                TestAgent agent = new TestAgent()) {
            PostgresDatabase before = primary.database("postgres");
            PostgresDatabase after = standby.database("postgres");
            // With no key, a change that is applied twice shows as a second row.
            before.execute("CREATE TABLE t (id serial, v text)", "ALTER TABLE t REPLICA IDENTITY FULL");
            Waiting.until(
                    "only the primary's setting to be missing",
                    () -> failover(before)
                            .filter(check -> check.fault().remedy().startsWith("On the primary"))
                            .isPresent());
            before.execute(failover(before).orElseThrow().statements().toArray(String[]::new));
            Waiting.until(
                    "the advice to be enough",
                    () -> failover(before).orElseThrow().fault() == null);
            TestPipeline pipeline = agent.pipeline(before.at(before.host(), address.port()), target)
                    .run();

            Traffic traffic = writes(before);
            awaitSynced(before, after);
            traffic.awaitSteps(200);
            primary.kill();
            assertThatThrownBy(traffic::close).isNotNull();
            address.redirect(standby.port());
            pipeline.await(
                    "the wait for a promotion", report -> (report + pipeline.log()).contains("has not been promoted"));
            standby.promote();
            try (Traffic more = writes(after)) {
                more.awaitSteps(200);
            }

            pipeline.awaitCaughtUp();
            PostgresComparison.assertEqual(after, target);
            assertThat(pipeline.log()).containsOnlyOnce("Taking hold");
            pipeline.stop();
            assertThat(after.column("SELECT slot_name FROM pg_replication_slots"))
                    .isEmpty();
        } finally {
            target.drop();
        }
    }

    @Test
    void aStandbyThatLacksTheSlotOrWhatWasReadStopsThePipelineByName() {
        try (PostgresServer primary = PostgresServer.builder().version(VERSION).start();
                Follower follower = new Follower(primary.database("postgres"));
                PostgresServer standby = primary.standby("standby", Map.of())) {
            PostgresDatabase before = follower.database;
            PostgresDatabase after = standby.database("postgres");
            before.execute(WRITE);
            follower.read();
            Position shared = follower.position;
            Waiting.until(
                    "the standby to catch up",
                    () -> after.number("SELECT pg_last_wal_replay_lsn() - '0/0'") >= shared.number());
            assertThat(failover(before).orElseThrow().fault().remedy())
                    .contains("hot_standby_feedback", "sync_replication_slots", "synchronized_standby_slots");

            follower.at(standby);
            assertThat(faultOf(() -> follower.source.catalog().succeeds(follower.identity))
                            .code())
                    .isEqualTo("SERVER_UNAVAILABLE");
            assertThat(faultOf(follower::watch).code()).isEqualTo("SERVER_UNAVAILABLE");
            assertThat(faultOf(() -> follower.stream(5)).code()).isEqualTo("SERVER_UNAVAILABLE");

            standby.promote();
            assertThat(follower.at(standby).source.catalog().succeeds(follower.identity))
                    .isTrue();
            String promoted = follower.source.catalog().identity();
            assertThat(promoted).isNotEqualTo(follower.identity);
            follower.assertStops(ConnectionFault.SLOT_LEFT_BEHIND, "timeline 2");

            before.execute(WRITE);
            assertThat(follower.at(primary).read()).isEqualTo(1);
            assertThat(follower.source.catalog().succeeds(promoted)).isFalse();
            after.execute("CREATE TABLE filler AS SELECT generate_series(1, 20000)");
            follower.at(standby).assertStops(PipelineFault.SOURCE_REPLACED, "had read on to");
            assertThat(faultOf(() -> follower.source.expect(follower.position)).code())
                    .isEqualTo("SOURCE_REPLACED");

            before.execute("ALTER SYSTEM SET synchronized_standby_slots = 'standby'", "SELECT pg_reload_conf()");
            Waiting.until(
                    "the warning of a slot with no standby",
                    () -> failover(before).toString().contains("No change is captured"));
        }
    }

    /** A standby keeps a slot only once the primary's has caught up with its own horizon, which moves at a checkpoint. */
    private static void awaitSynced(PostgresDatabase primary, PostgresDatabase standby) {
        Waiting.until("the standby to have the slot", () -> {
            primary.execute("SELECT pg_log_standby_snapshot()");
            // A reload wakes the worker, whose naps grow to half a minute.
            standby.execute("SELECT pg_reload_conf()");
            Waiting.sleep(Duration.ofMillis(100));
            return standby.number("SELECT count(*) FROM pg_replication_slots WHERE synced AND NOT temporary") == 1;
        });
    }

    private static Traffic writes(PostgresDatabase database) {
        return new Traffic(database, (session, step) -> {
            session.execute("INSERT INTO t (v) VALUES ('a'), ('b')");
            Waiting.sleep(Duration.ofMillis(1));
        });
    }

    private static Optional<Check> failover(PostgresDatabase database) {
        try (Source source = new PostgresConnector().source(database.endpoint("shop"), SourceSettings.of("pgoutput"))) {
            return source.catalog().check(null).stream()
                    .filter(check -> check.subject().equals("Fail-over"))
                    .findFirst();
        }
    }
}
