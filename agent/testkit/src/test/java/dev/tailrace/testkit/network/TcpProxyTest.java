package dev.tailrace.testkit.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.SqlFailure;
import dev.tailrace.testkit.sql.SqlSession;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

class TcpProxyTest {
    private final PostgresServer server = PostgresServer.shared();
    private final TcpProxy proxy = TcpProxy.to(server.port());
    private final PostgresDatabase database = server.database("postgres").at(Machine.LOOPBACK, proxy.port());

    @AfterEach
    void close() {
        proxy.close();
    }

    /** Repeated, because the client connects again while the cut is still closing sockets. */
    @RepeatedTest(25)
    void cutsOnceAfterSoManyBytes() {
        proxy.cutAfter(100_000);
        String large = "SELECT repeat('x', 1000000)";

        assertThatThrownBy(() -> database.text(large)).isInstanceOf(SqlFailure.class);
        assertThat(database.text(large)).hasSize(1_000_000);
    }

    @Test
    void refusesNewConnectionsAndKeepsOpenOnes() {
        try (SqlSession open = database.session()) {
            proxy.refuse(true);

            assertThatThrownBy(database::session).isInstanceOf(SqlFailure.class);
            assertThat(open.number("SELECT 1")).isEqualTo(1);
        }
    }

    @Test
    void aCutFallsOnTheVeryByte() throws IOException {
        try (ServerSocket listener = Machine.listen();
                TcpProxy between = TcpProxy.to(listener.getLocalPort());
                Socket client = new Socket(listener.getInetAddress(), between.port());
                Socket served = listener.accept()) {
            between.cutAfter(3);
            client.getOutputStream().write(new byte[] {1, 2, 3, 4, 5});

            assertThat(served.getInputStream().readAllBytes()).containsExactly(1, 2, 3);
        }
    }

    @Test
    void aBlackHolePassesNeitherBytesNorACloseEvenOnceItIsMended() throws IOException {
        try (ServerSocket listener = Machine.listen();
                TcpProxy between = TcpProxy.to(listener.getLocalPort());
                Socket client = new Socket(listener.getInetAddress(), between.port());
                Socket served = listener.accept()) {
            between.blackHole();
            client.getOutputStream().write(1);
            between.mend();
            between.resetLostClients();

            served.setSoTimeout(200);
            assertThatThrownBy(served.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);
            try (Socket again = new Socket(listener.getInetAddress(), between.port());
                    Socket servedAgain = listener.accept()) {
                again.getOutputStream().write(2);
                assertThat(servedAgain.getInputStream().read()).isEqualTo(2);
            }
        }
    }

    @Test
    void delaysBothDirections() {
        try (SqlSession open = database.session()) {
            proxy.delay(Duration.ofMillis(100));
            long start = System.nanoTime();
            open.execute("SELECT 1");

            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(190));
        }
    }
}
