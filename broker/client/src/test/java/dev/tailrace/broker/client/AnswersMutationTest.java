package dev.tailrace.broker.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.broker.protocol.Tls;
import dev.tailrace.broker.protocol.Wire;
import dev.tailrace.mutation.Mutations;
import dev.tailrace.spi.source.LogFiles;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;

/** The real client, against a stand-in on loopback that says its piece and no more. */
class AnswersMutationTest {
    private final Tls brokers = new Tls(RunningBroker.BROKER.credentials(), fingerprint -> true);
    private final Tls agents = new Tls(RunningBroker.AGENT.credentials(), fingerprint -> true);
    private volatile byte[] piece;

    @Test
    void anAnswerIsReadOrEndsInAFault() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            Thread broker = new Thread(() -> serve(listener));
            broker.setDaemon(true);
            broker.start();
            var link = new BrokerLink.Pinned(
                    "db1", "127.0.0.1:" + listener.getLocalPort(), RunningBroker.BROKER.fingerprint());

            Mutations.of(answers()).times(100).allocating(16 << 20).feed(answers -> {
                piece = answers;
                try (LogFiles files = new BrokerFiles(link, agents, Duration.ofMillis(RunningBroker.PATIENCE_MILLIS))) {
                    files.list("logs");
                    LogFiles.Tail tail = files.open("logs", "log", 0);
                    assertThat(RunningBroker.await(tail)).isPositive();
                    assertThatThrownBy(() -> {
                                while (true) {
                                    RunningBroker.await(tail);
                                }
                            })
                            .isInstanceOf(FaultException.class);
                }
            });
        }
    }

    private static byte[] answers() throws IOException {
        ByteArrayOutputStream answers = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(answers);
        out.write(new byte[] {Wire.VERSION, Wire.OK, Wire.ENTRY});
        out.writeUTF("log");
        out.writeLong(3);
        out.write(new byte[] {Wire.OK, Wire.OK, Wire.DATA, 0, 0, 0, 0, Wire.DATA, 0, 0, 0, 3, 'a', 'b', 'c'});
        Wire.writeFault(out, new Fault("A", "b", "c"));
        return answers.toByteArray();
    }

    private void serve(ServerSocket listener) {
        while (!listener.isClosed()) {
            try (Socket plain = listener.accept()) {
                SSLSocket socket = brokers.handshake(plain, false);
                socket.getOutputStream().write(piece);
                socket.shutdownOutput();
                socket.getInputStream().readAllBytes();
            } catch (IOException expected) {
                // The client hangs up at a fault.
            }
        }
    }
}
