package dev.tailrace.mysql.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.mysql.capture.Tap;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.testkit.machine.Freeze;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import dev.tailrace.testkit.network.TcpProxy;
import java.net.InetAddress;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Sources and targets share their sessions, so what holds here holds for both. */
@Execution(ExecutionMode.CONCURRENT)
class OutageTest {
    private static final String AWAY = "CONNECTION_(CUT|REFUSED|TIMED_OUT)|SERVER_UNAVAILABLE";
    private static final String ENDLESS = "SELECT SLEEP(600) FROM (SELECT 1 UNION SELECT 2) AS two";

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_8_4", "MARIADB"})
    void aServerThatFreezesIsKilledOrRestartsIsAway(MysqlRelease release) {
        try (MysqlServer server = MysqlServer.builder(release).start()) {
            MysqlDatabase database = server.newDatabase();
            database.execute("CREATE TABLE t (id INT PRIMARY KEY)");
            try (Connections connections = hasty(database)) {
                CompletableFuture<Fault> frozen = endless(connections, database);
                try (Freeze freeze = Freeze.of(server.process().orElseThrow())) {
                    assertAway(frozen);
                }
            }
            for (Runnable outage : List.<Runnable>of(server::stop, server::crash)) {
                try (Connections connections = new Connections(database.endpoint("shop"));
                        Tap tap = new Tap(database, "t");
                        ChangeStream stream = tap.open(tap.start())) {
                    CompletableFuture<Fault> statement = endless(connections, database);
                    CompletableFuture<Fault> reading = untilFault(() -> stream.poll(new Tap.Notes(tap.start())));
                    Set<String> codes = ConcurrentHashMap.newKeySet();
                    CompletableFuture<Void> restart = CompletableFuture.runAsync(
                            () -> {
                                outage.run();
                                server.start();
                            },
                            OutageTest::apart);
                    while (!restart.isDone()) {
                        try (ChangeStream again = tap.open(tap.start())) {
                            again.poll(new Tap.Notes(tap.start()));
                        } catch (FaultException e) {
                            codes.add(e.fault().toString());
                            Waiting.sleep(Duration.ofMillis(10));
                        }
                    }
                    restart.join();
                    assertAway(statement);
                    assertAway(reading);
                    assertThat(codes)
                            .isNotEmpty()
                            .allSatisfy(fault -> assertThat(fault).containsPattern(AWAY));
                }
            }
        }
    }

    @Test
    void aLostConnectionEndsWhileASlowOneGoesOnAndAStaleReaderBlocksNoOther() {
        MysqlDatabase database = MysqlServer.shared(MysqlRelease.MYSQL_8_4).newDatabase();
        database.execute("CREATE TABLE t (id INT PRIMARY KEY)");
        try (TcpProxy proxy = TcpProxy.to(database.port());
                Connections connections = hasty(database.at(Machine.LOOPBACK, proxy.port()));
                Tap tap = new Tap(database.at(Machine.LOOPBACK, proxy.port()), "t");
                ChangeStream stale = tap.open(tap.start())) {
            MysqlConnection lost = open(connections);
            proxy.blackHole();
            proxy.mend();
            database.execute("INSERT INTO t VALUES (1)");
            CompletableFuture<Fault> slow = endless(connections, database);
            assertAway(chatter(connections, lost));
            assertThat(slow).failsWithin(Duration.ofSeconds(1));

            try (Tap next = new Tap(database.at(Machine.LOOPBACK, proxy.port()), "t")) {
                assertThat(next.read(tap.start())).containsExactly("insert t [1]");
            }
            proxy.cut();
        } finally {
            database.drop();
        }
    }

    @Test
    void sessionsOnAServerThatItsAddressHasLeftAreCut() {
        MysqlDatabase first = MysqlServer.shared(MysqlRelease.MYSQL_8_4).newDatabase();
        MysqlDatabase second = MysqlServer.shared(MysqlRelease.MARIADB).newDatabase(first.name());
        second.execute(
                "CREATE USER " + first.user() + " IDENTIFIED BY '"
                        + first.login().password() + "'",
                "GRANT SELECT ON " + first.name() + ".* TO " + first.user());
        try (TcpProxy proxy = TcpProxy.to(first.port());
                Connections connections = hasty(first.at(Machine.LOOPBACK, proxy.port()))) {
            CompletableFuture<Fault> statement = chatter(connections, open(connections));
            connections.requireUnmoved();
            proxy.redirect(second.port());

            assertAway(statement);
            assertThat(untilFault(connections::requireUnmoved))
                    .succeedsWithin(Waiting.PATIENCE)
                    .asString()
                    .contains("CONNECTION_CUT", "another server");
        } finally {
            first.drop();
            second.drop();
        }
    }

    private static Connections hasty(MysqlDatabase database) {
        return new Connections(database.endpoint("shop"), InetAddress::getAllByName, Duration.ofSeconds(3));
    }

    private static MysqlConnection open(Connections connections) {
        AtomicReference<MysqlConnection> session = new AtomicReference<>();
        Waiting.until("a login in time", () -> catchThrowable(() -> session.set(connections.open())) == null);
        return session.get();
    }

    private static CompletableFuture<Fault> chatter(Connections connections, MysqlConnection session) {
        return untilFault(() -> {
            try {
                Sql.execute(session, "DO 1");
            } catch (SQLException e) {
                throw connections.faults().of(e, "chatting");
            }
        });
    }

    /** Returns once the server runs it. A login that a busy machine makes too slow is tried again. */
    private static CompletableFuture<Fault> endless(Connections connections, MysqlDatabase database) {
        String statement = ENDLESS + " /* " + UUID.randomUUID() + " */";
        AtomicReference<CompletableFuture<Fault>> running =
                new AtomicReference<>(CompletableFuture.completedFuture(null));
        Waiting.until("the statement to run", () -> {
            if (running.get().isDone()) {
                running.set(untilFault(
                        () -> connections.with("waiting", session -> Sql.list(session, statement, row -> 0))));
            }
            return database.rows("SHOW FULL PROCESSLIST").stream().anyMatch(thread -> thread.contains(statement));
        });
        return running.get();
    }

    private static CompletableFuture<Fault> untilFault(Runnable work) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        while (true) {
                            work.run();
                            Waiting.sleep(Duration.ofMillis(5));
                        }
                    } catch (FaultException e) {
                        return e.fault();
                    }
                },
                OutageTest::apart);
    }

    private static void apart(Runnable task) {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
    }

    private static void assertAway(CompletableFuture<Fault> fault) {
        assertThat(fault).succeedsWithin(Waiting.PATIENCE).asString().containsPattern(AWAY);
    }
}
