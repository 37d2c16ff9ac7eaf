package dev.tailrace.postgres.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.postgres.wire.Conversation;
import dev.tailrace.testkit.conformance.ConcurrentTest;
import dev.tailrace.testkit.machine.Freeze;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.network.TcpProxy;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.SqlSession;
import java.net.InetAddress;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class SilenceTest {
    private static final Duration PATIENCE = Duration.ofMillis(800);

    @ConcurrentTest
    void aLostConnectionTimesOutThoughTheServerTakesNewOnes() {
        try (TcpProxy proxy = TcpProxy.to(PostgresServer.shared().port());
                Connections connections = through(proxy)) {
            PostgresConnection connection = open(connections);
            proxy.blackHole();
            proxy.mend();

            assertTimesOut(connections, connection, "SELECT 1");
        }
    }

    @ConcurrentTest
    void aWriteIntoABlackHoleTimesOut() {
        try (TcpProxy proxy = TcpProxy.to(PostgresServer.shared().port());
                Connections connections = through(proxy)) {
            Conversation conversation = new Conversation(open(connections), connections.faults(), 1024);
            proxy.blackHole();

            assertThatThrownBy(() -> {
                        conversation.sendOnce("SELECT '" + "x".repeat(20 << 20) + "'", "writing");
                        conversation.settle();
                    })
                    .isInstanceOfSatisfying(
                            FaultException.class,
                            e -> assertThat(e.fault().code()).isEqualTo("CONNECTION_TIMED_OUT"));
        }
    }

    @ConcurrentTest
    @DisabledOnOs(OS.WINDOWS)
    void aFrozenServerTimesOutUnderTls() {
        try (PostgresServer server = PostgresServer.builder().tls().start();
                Connections connections = to(server.database("postgres"))) {
            PostgresConnection connection = open(connections);
            try (Freeze unused = Freeze.of(server.process().orElseThrow())) {
                assertTimesOut(connections, connection, "SELECT 1");
            }
        }
    }

    @ConcurrentTest
    void aLongWaitIsNotCutWhileTheServerAnswers() throws SQLException {
        PostgresDatabase database = PostgresServer.shared().database("postgres");
        try (Connections connections = new Connections(database.endpoint("shop"));
                PostgresConnection waiting = connections.open("test");
                PostgresConnection idle = connections.open("test");
                SqlSession holder = database.session()) {
            int key = new Random().nextInt();
            holder.execute("SELECT pg_advisory_lock(" + key + ")");
            CompletableFuture<Void> wait = CompletableFuture.runAsync(() -> {
                try {
                    Sql.execute(waiting, "SELECT pg_advisory_lock(" + key + ")");
                } catch (SQLException e) {
                    throw new AssertionError(e);
                }
            });
            Waiting.until(
                    "the wait to begin",
                    () -> holder.number("SELECT count(*) FROM pg_locks WHERE NOT granted AND pid = " + waiting.pid())
                            == 1);

            assertThat(connections.attends(waiting)).isTrue();
            assertThat(connections.attends(idle)).isFalse();

            holder.execute("SELECT pg_advisory_unlock_all()");
            wait.join();
        }
    }

    @ConcurrentTest
    void aServerThatTurnsNewLoginsAwayStillAttends() throws SQLException {
        PostgresDatabase login = PostgresServer.shared().database("postgres").newLogin("CONNECTION LIMIT 1");
        try (Connections connections = new Connections(login.endpoint("shop"));
                PostgresConnection only = connections.open("test")) {
            assertThat(connections.attends(only)).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {14, 18})
    void aSnapshotWhoseSessionHasEndedIsACut(int version) {
        try (Connections connections = new Connections(
                PostgresServer.shared(version).database("postgres").endpoint("shop"))) {
            assertThatThrownBy(() -> connections.with("reading", connection -> {
                        Sql.execute(
                                connection,
                                "BEGIN ISOLATION LEVEL REPEATABLE READ; SET TRANSACTION SNAPSHOT '000000FF-00FFFFFF-1'");
                        return true;
                    }))
                    .isInstanceOfSatisfying(
                            FaultException.class,
                            e -> assertThat(e.fault().code()).isEqualTo("CONNECTION_CUT"));
        }
    }

    private static void assertTimesOut(Connections connections, PostgresConnection connection, String sql) {
        assertThatThrownBy(() -> Sql.execute(connection, sql))
                .isInstanceOfSatisfying(
                        SQLException.class,
                        e -> assertThat(connections
                                        .faults()
                                        .of(e, "asking")
                                        .fault()
                                        .code())
                                .isEqualTo("CONNECTION_TIMED_OUT"));
    }

    /** So little patience may not be enough for a login on a busy machine. */
    private static PostgresConnection open(Connections connections) {
        List<PostgresConnection> opened = new ArrayList<>();
        Waiting.until("a login in time", () -> {
            try {
                return opened.add(connections.open("test"));
            } catch (FaultException e) {
                return false;
            }
        });
        return opened.get(0);
    }

    private static Connections through(TcpProxy proxy) {
        return to(PostgresServer.shared().database("postgres").at(Machine.LOOPBACK, proxy.port()));
    }

    private static Connections to(PostgresDatabase database) {
        return new Connections(database.endpoint("shop"), InetAddress::getAllByName, PATIENCE);
    }
}
