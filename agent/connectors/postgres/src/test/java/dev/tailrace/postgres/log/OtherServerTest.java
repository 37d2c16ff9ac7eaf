package dev.tailrace.postgres.log;

import static dev.tailrace.postgres.log.Follower.WRITE;
import static dev.tailrace.postgres.log.Follower.faultOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.source.Source;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.network.TcpProxy;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(180)
class OtherServerTest {
    /** More log than any test reads, and none of it the pipeline's. */
    private static final String GROW = "CREATE TABLE filler AS SELECT generate_series(1, 20000)";

    @Test
    void anotherClusterIsRefusedWithinASourceAndAcrossSources() {
        PostgresDatabase database = PostgresServer.shared(18).newDatabase();
        try (PostgresServer other = PostgresServer.builder().version(18).start();
                TcpProxy address = TcpProxy.to(database.port());
                Follower follower = new Follower(database.at(database.host(), address.port()))) {
            other.newDatabase(database.name())
                    .execute("ALTER ROLE postgres PASSWORD " + PostgresDatabase.literal(database.password()));
            address.redirect(other.port());

            Source source = follower.source;
            for (Runnable use : List.<Runnable>of(
                    follower::read,
                    follower::watch,
                    follower.hold()::release,
                    source.catalog()::tables,
                    () -> source.snapshot(List.of(), 1),
                    () -> source.reader(1024))) {
                assertThat(faultOf(use::run)).asString().contains("CONNECTION_CUT", "leads to another");
            }

            assertThat(follower.at(follower.database).source.catalog().succeeds(follower.identity))
                    .isFalse();
            follower.assertStops(PipelineFault.SOURCE_REPLACED, "Connection shop leads to");
        } finally {
            database.drop();
        }
    }

    @Test
    void aDatabaseThatWasDroppedAndMadeAgainIsAnother() {
        PostgresDatabase database = PostgresServer.shared(18).newDatabase();
        try (Follower follower = new Follower(database)) {
            assertThat(follower.source.catalog().succeeds(follower.identity)).isTrue();
            database.drop();
            PostgresServer.shared(18).newDatabase(database.name()).execute(Follower.TABLE);

            assertThat(follower.at(database).source.catalog().succeeds(follower.identity))
                    .isFalse();
            assertThat(follower.watch())
                    .singleElement()
                    .asString()
                    .contains("SOURCE_REPLACED", "dropped and made again");
        } finally {
            database.drop();
        }
    }

    @Test
    void aColdCopyOnAnotherPortIsNeitherReadNorChangedUntilALoadAdoptsIt() {
        try (PostgresServer server = PostgresServer.builder().start();
                Follower follower = new Follower(server.database("postgres"))) {
            follower.database.execute(WRITE);
            follower.read();
            server.stop();
            try (PostgresServer copy = server.coldCopy(Machine.freePort())) {
                copy.start();
                long confirmed = follower.at(copy).confirmed();

                assertThat(follower.source.catalog().succeeds(follower.identity))
                        .isFalse();
                follower.assertStops(PipelineFault.SOURCE_REPLACED, "a copy");
                assertThat(faultOf(() -> follower.hold().advance(follower.position))
                                .code())
                        .isEqualTo("SOURCE_REPLACED");
                follower.hold().release();
                assertThat(follower.confirmed()).isEqualTo(confirmed);

                follower.source
                        .hold(new Tenure(follower.tenure.pipelineId(), 9, 9))
                        .take(follower.database.tables());
                assertThat(follower.database.column("SELECT slot_name FROM pg_replication_slots"))
                        .singleElement()
                        .isNotEqualTo(follower.slot);
            }
        }
    }

    @Test
    void aRestoredDiskWithTheSameIdentityIsToldByItsTransactions() {
        try (PostgresServer server = PostgresServer.builder().start();
                Follower follower = new Follower(server.database("postgres"))) {
            follower.database.execute(WRITE);
            follower.read();
            server.stop();
            try (PostgresServer restored = server.coldCopy(server.port())) {
                server.start();
                follower.at(server).database.execute("CREATE TABLE pad AS SELECT generate_series(1, 5000)");
                follower.read();
                Position afterQuiet = follower.position;
                follower.database.execute(WRITE);
                assertThat(follower.read()).isEqualTo(1);
                Position afterLostWrite = follower.position;

                // A mere restart bears the proof out, also for a slot that is advanced with no stream.
                server.restart();
                follower.at(server).hold().advance(afterLostWrite);
                assertThat(follower.confirmed()).isEqualTo(afterLostWrite.number());
                server.stop();

                restored.start();
                assertThat(follower.at(restored).source.catalog().succeeds(follower.identity))
                        .isTrue();
                follower.assertStops(PipelineFault.SOURCE_REPLACED, "log ends before");

                follower.database.execute(WRITE, GROW);
                follower.position = afterQuiet;
                assertRefuted(follower, "never saw");
                follower.position = afterLostWrite;
                assertRefuted(follower, "lacks the transaction");
            }
        }
    }

    /** Neither confirming nor advancing may move the slot past the evidence, so the fault is the same each time. */
    private static void assertRefuted(Follower follower, String words) {
        try (ChangeStream stream = follower.stream(follower.tenure.epoch())) {
            stream.confirm(follower.position);
        }
        follower.awaitIdleSlot();
        assertThat(faultOf(() -> follower.hold().advance(follower.position)))
                .asString()
                .contains("SOURCE_REPLACED", words);
        assertThat(faultOf(follower::read)).asString().contains("SOURCE_REPLACED", words);
    }
}
