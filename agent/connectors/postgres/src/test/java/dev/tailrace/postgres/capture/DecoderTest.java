package dev.tailrace.postgres.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.frames.FrameWriter;
import dev.tailrace.postgres.wire.Outbox;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** What no healthy server sends. All that one does send is in the conformance suites. */
class DecoderTest {
    private static final int OID = 0xf0000001;
    private static final TableLayout TABLE = new TableLayout(
            new TableName("public", "t"),
            Integer.toUnsignedString(OID),
            List.of(
                    new Column("id", LogicalType.INT32, "integer", "23:-1"),
                    new Column("body", LogicalType.TEXT, "text", "25:-1")),
            List.of(0),
            List.of());

    @Test
    void anUnknownMessageStopsCapture() {
        assertThatThrownBy(() -> decode(List.of(begin(), message('Z')))).hasMessageContaining("[LOG_RECORD_UNKNOWN]");
    }

    @Test
    void aChangeOutsideATransactionOrOfAnotherTableStopsCapture() {
        assertThatThrownBy(() -> decode(List.of(update()))).hasMessageContaining("out of its place");
        assertThatThrownBy(() -> decode(List.of(begin(), update()))).hasMessageContaining("OID 4026531841");
    }

    @Test
    void anOldRowWithoutItsKeyIsNotGuessedAt() {
        Bytes delete =
                message('D').putInt(OID).putByte('K').putShort(2).putByte('n').putByte('n');

        assertThatThrownBy(() -> decode(List.of(begin(), relation(), delete)))
                .hasMessageContaining("[TABLE_IDENTITY_LOST]");
    }

    @Test
    void damageToAnyMessageEndsInAChangeOrACodedFault() {
        assertThat(decode(List.of(begin(), relation(), update(), commit()))).isEqualTo(1);
        Random random = new Random(1);
        int faults = 0;
        for (int round = 0; round < 5000; round++) {
            List<Bytes> messages = List.of(begin(), relation(), update(), commit());
            Bytes victim = messages.get(random.nextInt(3));
            if (random.nextBoolean()) {
                victim.cut(random.nextInt(victim.size()));
            } else {
                victim.array()[random.nextInt(victim.size())] = (byte) random.nextInt(256);
            }
            try {
                decode(messages);
            } catch (FaultException e) {
                faults++;
            }
        }
        assertThat(faults).isBetween(2500, 4999);
    }

    /** Returns how many frames came of it. */
    private static int decode(List<Bytes> messages) {
        AtomicInteger frames = new AtomicInteger();
        FrameWriter sink = new FrameWriter(Position.of(0), 1, frame -> frames.incrementAndGet());
        Decoder decoder = new Decoder(List.of(TABLE), (table, columns) -> columns, Integer.MAX_VALUE);
        messages.forEach(message -> decoder.decode(message.view(), sink));
        return frames.get();
    }

    private static Bytes message(char kind) {
        return new Bytes(0).putByte(kind);
    }

    private static Bytes begin() {
        return message('B').putLong(8).putLong(0).putInt(700);
    }

    private static Bytes commit() {
        return message('C').putByte(0).putLong(8).putLong(16).putLong(0);
    }

    private static Bytes relation() {
        Bytes message = Outbox.putString(Outbox.putString(message('R').putInt(OID), "public"), "t")
                .putByte('d')
                .putShort(2);
        Outbox.putString(message.putByte(1), "id").putInt(23).putInt(-1);
        return Outbox.putString(message.putByte(0), "body").putInt(25).putInt(-1);
    }

    private static Bytes update() {
        Bytes message = message('U')
                .putInt(OID)
                .putByte('K')
                .putShort(2)
                .putByte('b')
                .putInt(4)
                .putInt(1)
                .putByte('n');
        return message.putByte('N').putShort(2).putByte('b').putInt(4).putInt(2).putByte('u');
    }
}
