package dev.tailrace.relay.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.brokers.BrokerAddress;
import dev.tailrace.api.relay.RelayPeer;
import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.relay.Key;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ChannelTest {
    private static final long LENT_BYTES = 1 << 20;

    private final Listener listener = new Listener(Key.APPLY.credentials(), new BrokerAddress(Machine.LOOPBACK, 0));
    private final BlockingQueue<Channel> opened = new LinkedBlockingQueue<>();

    @AfterEach
    void close() {
        listener.close();
    }

    @Test
    void aReaderThatStandsStillStopsItsOwnSenderAndNoOther() throws InterruptedException {
        listener.admit(Map.of(Key.CAPTURE.fingerprint(), "edge"));
        try (Dialler dialler = dial(listener.port().orElseThrow())) {
            Link link = awaitLink();
            Buffers buffers = new Buffers(LENT_BYTES);
            byte[] noise = new byte[8 << 20];
            new Random(1).nextBytes(noise);
            Channel slow = link.open();
            slow.widen(buffers);
            Channel sender = opened.take();
            Meter meter = new Meter();
            sender.countIn(meter);
            Scheduler.SYSTEM.start("sender", () -> {
                sender.write(noise, 0, noise.length);
                sender.flush();
            });
            Waiting.until("the window to fill", () -> meter.wireBytes() > LENT_BYTES);

            Channel other = link.open();
            Channel answering = opened.take();
            answering.writeLong(-2);
            answering.flush();
            assertThat(other.readLong()).isEqualTo(-2);
            assertThat(meter.wireBytes()).isLessThanOrEqualTo(LENT_BYTES + 2 * Packet.BLOCK_BYTES);
            assertThat(buffers.left()).isZero();

            slow.narrow();
            Bytes received = new Bytes(0);
            slow.read(received, noise.length);
            assertThat(received.view()).isEqualTo(ByteBuffer.wrap(noise));
            assertThat(buffers.left()).isEqualTo(LENT_BYTES);
            assertThat(dialler.fault()).isNull();
        }
    }

    private Dialler dial(int port) {
        return new Dialler(
                Key.CAPTURE.credentials(),
                new RelayPeer("far", Machine.LOOPBACK + ":" + port, Key.APPLY.fingerprint()),
                () -> opened::add);
    }

    private Link awaitLink() {
        return listener.await(Key.CAPTURE.fingerprint(), Waiting.PATIENCE.toMillis(), () -> false)
                .orElseThrow();
    }
}
