package dev.tailrace.postgres.log;

import static dev.tailrace.postgres.log.Follower.WRITE;
import static dev.tailrace.postgres.log.Follower.faultOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.postgres.PostgresServer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

@Timeout(120)
class SlotTest {
    private final List<Follower> followers = new ArrayList<>();

    @AfterEach
    void dropDatabases() {
        for (Follower follower : followers) {
            follower.close();
            follower.database.drop();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            14 |                                                                | SLOT_MISSING   | is gone
            14 | pg_create_logical_replication_slot('@', 'pgoutput')            | SLOT_ADVANCED  | stands at
            18 | pg_create_logical_replication_slot('@', 'pgoutput')            | SLOT_RECREATED | no failover slot
            18 | pg_create_logical_replication_slot('@', 'test_decoding')       | SLOT_RECREATED | plugin test_decoding
            18 | pg_create_physical_replication_slot('@')                       | SLOT_RECREATED | is physical
            """)
    void aSlotThatWasDroppedIsNamed(int version, String remaking, ConnectionFault code, String words) {
        Follower follower = follow(version);
        follower.database.execute(WRITE, "SELECT pg_drop_replication_slot('" + follower.slot + "')");
        if (remaking != null) {
            follower.database.execute("SELECT " + remaking.replace("@", follower.slot));
        }

        follower.assertStops(code, words);

        follower.hold().release();
    }

    @Test
    void aSlotMadeAgainInAnotherDatabaseIsNamed() {
        Follower follower = follow(18);
        follower.database.execute("SELECT pg_drop_replication_slot('" + follower.slot + "')");
        follower.database
                .sibling("postgres")
                .execute("SELECT pg_create_logical_replication_slot('" + follower.slot + "', 'pgoutput')");

        follower.assertStops(ConnectionFault.SLOT_RECREATED, "database postgres");

        follower.hold().release();
    }

    @Test
    void aSlotMayBeAdvancedByItsPipelineAndByNobodyElse() {
        Follower follower = follow(18);
        follower.database.execute(WRITE);
        follower.read();
        follower.hold().advance(follower.position);
        assertThat(follower.confirmed()).isEqualTo(follower.position.number());
        assertThat(follower.watch()).isEmpty();

        follower.database.execute(
                WRITE, "SELECT pg_replication_slot_advance('" + follower.slot + "', pg_current_wal_lsn())");

        follower.assertStops(ConnectionFault.SLOT_ADVANCED, "stands at");
    }

    @ParameterizedTest
    @CsvSource({"14, max_slot_wal_keep_size, 0, wal_removed", "18, idle_replication_slot_timeout, 1s, idle_timeout"})
    void anInvalidatedSlotIsNamedWithTheReason(int version, String setting, String value, String reason) {
        try (PostgresServer server = PostgresServer.builder().version(version).start();
                Follower follower = new Follower(server.database("postgres"))) {
            follower.database.execute("ALTER SYSTEM SET " + setting + " = '" + value + "'", "SELECT pg_reload_conf()");
            Waiting.until("the slot to be given up", () -> {
                follower.database.execute(WRITE, "SELECT pg_switch_wal()", "CHECKPOINT");
                Waiting.sleep(Duration.ofMillis(200));
                return follower.hold().retention(follower.position) == null;
            });

            follower.assertStops(ConnectionFault.SLOT_INVALIDATED, reason);
            assertThat(follower.watch().get(0).remedy()).contains(setting);
        }
    }

    @Test
    void aStreamDoesNotOpenWithoutItsPublication() {
        Follower follower = follow(18);
        follower.database.execute("DROP PUBLICATION " + follower.slot, WRITE);

        follower.assertStops(ConnectionFault.LOG_HOLD_LOST, "Publication");
    }

    @ParameterizedTest
    @ValueSource(ints = {14, 18})
    void whatWasReadAndNotConfirmedIsNotPassedOnAgain(int version) {
        Follower follower = follow(version);
        follower.database.execute(WRITE, WRITE);
        assertThat(follower.read()).isEqualTo(2);
        follower.database.execute(WRITE);
        assertThat(follower.read()).isEqualTo(1);
        follower.database.execute("CREATE TABLE other ()");
        assertThat(follower.read()).isZero();
        follower.database.execute(WRITE);
        assertThat(follower.read()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {14, 18})
    void aStaleReaderOfOursIsEndedEvenOnAFullSocketAndALaterOneFences(int version) {
        Follower follower = follow(version);
        try (ChangeStream unused = follower.stream(4)) {
            follower.database.execute("INSERT INTO t (v) SELECT repeat('x', 1000) FROM generate_series(1, 10000)");
            Waiting.until(
                    "the walsender to block",
                    () -> follower.database.number(
                                    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'WalSenderWriteData'")
                            == 1);

            assertThat(follower.read()).isEqualTo(10_000);
        }
        try (ChangeStream unusedSame = follower.stream(6);
                ChangeStream unusedAgain = follower.stream(6)) {
            assertThat(faultOf(follower::read).code()).isEqualTo("FENCED");
            assertThat(faultOf(follower.hold()::release).code()).isEqualTo("FENCED");
        }
    }

    @Test
    void aStrangersReaderIsLeftAlone() throws SQLException {
        Follower follower = follow(18);
        try (Connections connections = new Connections(follower.database.endpoint("other"))) {
            connections
                    .openReplication("stranger")
                    .jdbc()
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyDual("START_REPLICATION SLOT %1$s LOGICAL 0/0 (proto_version '1', publication_names '%1$s')"
                            .formatted(follower.slot));

            assertThat(faultOf(follower::read)).asString().contains("SERVER_BUSY", "not Tailrace's");
        }
    }

    @Test
    void aSlotThatNoAgentReadsOrWatchesIsAWarningThatDropsIt() {
        Follower follower = follow(18);
        follower.watch();
        assertThat(unused(follower, null)).isEmpty();

        follower.at(follower.database);
        Waiting.until(
                "the watch's session to end", () -> !unused(follower, null).isEmpty());
        assertThat(unused(follower, follower.tenure.pipelineId())).isEmpty();
        Check warning = unused(follower, null).get(0);
        assertThat(warning.outcome()).isEqualTo(Check.Outcome.WARNING);

        warning.statements().stream().filter(sql -> sql.contains(follower.slot)).forEach(follower.database::execute);
        assertThat(follower.watch()).extracting(Fault::code).containsExactly("SLOT_MISSING", "LOG_HOLD_LOST");
    }

    private static List<Check> unused(Follower follower, String pipelineId) {
        return follower.source.catalog().check(pipelineId).stream()
                .filter(check -> check.subject().equals("Unused slots")
                        && check.statements().toString().contains(follower.slot))
                .toList();
    }

    private Follower follow(int version) {
        Follower follower = new Follower(PostgresServer.shared(version).newDatabase());
        followers.add(follower);
        return follower;
    }
}
