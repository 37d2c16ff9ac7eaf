package dev.tailrace.broker.client;

import static dev.tailrace.api.faults.Recovery.OPERATOR;
import static dev.tailrace.api.faults.Recovery.TRANSIENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.broker.protocol.Wire;
import dev.tailrace.spi.source.LogFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ReadingTest extends RunningBroker {
    @Test
    void aGrowingFileArrivesWholeAndAReadIsEmptyOnlyAtItsEnd() throws IOException {
        Random random = new Random(1);
        LogFiles.Tail tail = tail();
        int chunk = Wire.CHUNK_BYTES;
        for (int size : new int[] {1, chunk, 1, chunk - 1, chunk + 1, 20 * chunk, 7, 2 * chunk, 3}) {
            byte[] written = new byte[size];
            random.nextBytes(written);
            append(written);
            byte[] read = new byte[size];
            for (int filled = 0; filled < size; ) {
                int count = tail.read(read, filled, Math.min(size - filled, 1 + random.nextInt(100_000)), 0);
                assertThat(count).isPositive();
                filled += count;
            }
            assertThat(Arrays.mismatch(read, written)).isEqualTo(-1);
        }
        assertThat(tail.read(new byte[1], 0, 1, 10)).isZero();
    }

    @Test
    void aWaitingReadGetsWhatIsAppendedWhileAnotherTailGoesUnread() throws IOException {
        append(new byte[30 * Wire.CHUNK_BYTES]);
        LogFiles.Tail unread = tail();
        assertThat(await(unread)).isEqualTo(100);
        LogFiles.Tail atEnd = files.open(logs.toString(), "log", 30L * Wire.CHUNK_BYTES);
        CompletableFuture<Integer> waiting = CompletableFuture.supplyAsync(() -> await(atEnd));

        assertThat(files.list(logs.toString())).containsExactly(new LogFiles.Entry("log", 30L * Wire.CHUNK_BYTES));
        append(new byte[1]);

        assertThat(waiting.join()).isEqualTo(1);
        assertThat(await(unread)).isEqualTo(100);
    }

    @Test
    void aFileThatIsRemovedIsReadToItsEndAndThenFails() throws IOException {
        append(new byte[5]);
        LogFiles.Tail tail = tail();
        Files.delete(logs.resolve("log"));

        assertThat(await(tail)).isEqualTo(5);
        assertFault(BrokerFault.BROKER_FILE_CHANGED, TRANSIENT, () -> await(tail));
        assertFault(BrokerFault.BROKER_FILE_CHANGED, TRANSIENT, this::tail);
    }

    @Test
    void aPeekSeesWhatHasBeenWrittenInPlace() throws IOException {
        append(new byte[] {1, 2, 3, 4});
        LogFiles.Tail tail = tail();
        byte[] read = new byte[4];
        assertThat(tail.peek(2, read, 1, 3)).isEqualTo(2);
        assertThat(read).containsExactly(0, 3, 4, 0);

        Files.write(logs.resolve("log"), new byte[] {9}, StandardOpenOption.WRITE);

        assertThat(tail.peek(0, read, 0, 2)).isEqualTo(2);
        assertThat(read).containsExactly(9, 2, 4, 0);
        assertThat(tail.peek(5, read, 0, 2)).isZero();
    }

    @Test
    void aFileThatIsCutShortFails() throws IOException {
        append(new byte[5]);
        LogFiles.Tail tail = files.open(logs.toString(), "log", 5);
        Files.write(logs.resolve("log"), new byte[0]);

        assertFault(BrokerFault.BROKER_FILE_CHANGED, TRANSIENT, () -> await(tail));
        assertFault(BrokerFault.BROKER_FILE_CHANGED, TRANSIENT, () -> files.open(logs.toString(), "log", 5));
    }

    @Test
    void everyOpenAndEveryRefusalIsRecorded() throws IOException {
        tail();
        Fault outside = assertFault(BrokerFault.BROKER_PATH_REFUSED, OPERATOR, () -> files.list(root.toString()));
        assertFault(BrokerFault.BROKER_PATH_REFUSED, OPERATOR, () -> files.open(logs.toString(), "../audit.log", 0));

        assertThat(outside.message()).startsWith("Broker db1: " + root).contains("(" + logs + ")");
        assertThat(Files.readAllLines(root.resolve("audit.log")))
                .satisfiesExactly(
                        line -> assertThat(line)
                                .contains("\"opened\"", "\"edge\"", "\"127.0.0.1\"", "\"file\":\"log\""),
                        line -> assertThat(line).contains("BROKER_PATH_REFUSED").doesNotContain("\"file\""),
                        line -> assertThat(line).contains("BROKER_PATH_REFUSED", "../audit.log"));
    }

    @Test
    void whatCannotBeRecordedIsNotOpened() throws IOException {
        Files.createDirectory(root.resolve("audit.log"));

        assertFault(BrokerFault.BROKER_AUDIT_FAILED, TRANSIENT, this::tail);
    }

    @Test
    void closingEndsAReadThatWaits() {
        LogFiles.Tail tail = tail();
        var reader = CompletableFuture.runAsync(
                () -> assertFault(BrokerFault.BROKER_UNREACHABLE, TRANSIENT, () -> await(tail)));
        files.close();

        reader.join();
        assertFault(BrokerFault.BROKER_UNREACHABLE, TRANSIENT, this::tail);
    }

    @Test
    void aBrokerThatStopsIsATransientFault() {
        LogFiles.Tail tail = tail();
        server.close();

        assertThat(assertFault(BrokerFault.BROKER_UNREACHABLE, TRANSIENT, () -> await(tail))
                        .message())
                .startsWith("Broker db1 at 127.0.0.1:" + port);
    }

    @Test
    void aBrokerThatSaysNothingIsATransientFault() throws IOException {
        try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                LogFiles silent = new BrokerDialer(AGENT.credentials(), Duration.ofSeconds(1))
                        .files(new BrokerLink.Pinned(
                                "db1", "127.0.0.1:" + mute.getLocalPort(), BROKER.fingerprint()))) {
            assertThat(assertFault(BrokerFault.BROKER_UNREACHABLE, TRANSIENT, () -> silent.list("/logs"))
                            .message())
                    .contains("did not answer");
        }
    }
}
