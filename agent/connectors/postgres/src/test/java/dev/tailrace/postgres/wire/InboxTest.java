package dev.tailrace.postgres.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.spi.changes.Bytes;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InboxTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 7, 4096, 1 << 20})
    void messagesOfAnySizeSurviveAnyCutting(int bytesPerRead) throws IOException {
        List<Integer> sizes = List.of(0, 1, 70, 131_067, 131_068, 300_000, 3, 200_000, 0);
        Bytes stream = new Bytes(0);
        sizes.forEach(size -> stream.putByte('d').putInt(size + 4).put(body(size), 0, size));
        Inbox inbox = new Inbox(trickle(stream, bytesPerRead), 1 << 20);

        for (int size : sizes) {
            assertThat(inbox.take()).isEqualTo((byte) 'd');
            assertThat(Arrays.copyOfRange(inbox.bytes(), inbox.body(), inbox.end()))
                    .isEqualTo(body(size));
        }
        assertThatThrownBy(inbox::take).isInstanceOf(EOFException.class);
    }

    @Test
    void anOversizedMessageIsRefusedBeforeMemoryIsTakenForIt() {
        Bytes stream = new Bytes(0).putByte('d').putInt(Integer.MAX_VALUE - 1).put(body(100), 0, 100);
        Inbox inbox = new Inbox(new ByteArrayInputStream(stream.array(), 0, stream.size()), 1000);

        assertThatThrownBy(inbox::take).isInstanceOf(Inbox.OversizedException.class);
        assertThat(inbox.bytes().length).isLessThan(1 << 20);
        assertThat(Arrays.copyOfRange(inbox.bytes(), inbox.body(), inbox.body() + 64))
                .isEqualTo(Arrays.copyOf(body(100), 64));
    }

    private static byte[] body(int size) {
        byte[] body = new byte[size];
        new Random(size).nextBytes(body);
        return body;
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 4096, 1 << 20})
    void passesOverLargeUnwantedMessagesWithoutTakingMemoryForThem(int bytesPerRead) throws IOException {
        Bytes stream = new Bytes(0);
        List.of(70, 2_000_000, 131_068, 3, 131_067)
                .forEach(size -> stream.putByte('d').putInt(size + 4).put(body(size), 0, size));
        Inbox inbox = new Inbox(trickle(stream, bytesPerRead), Inbox.BUFFER_BYTES);
        inbox.passOver((bytes, offset, length) -> true);

        for (int size : List.of(70, 3, 131_067)) {
            inbox.take();
            assertThat(Arrays.copyOfRange(inbox.bytes(), inbox.body(), inbox.end()))
                    .isEqualTo(body(size));
            assertThat(inbox.bytes()).hasSize(Inbox.BUFFER_BYTES);
        }
    }

    private static InputStream trickle(Bytes stream, int bytesPerRead) {
        return new ByteArrayInputStream(stream.array(), 0, stream.size()) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, bytesPerRead));
            }
        };
    }
}
