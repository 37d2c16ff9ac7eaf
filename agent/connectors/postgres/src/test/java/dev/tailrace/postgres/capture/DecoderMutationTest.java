package dev.tailrace.postgres.capture;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.frames.FrameWriter;
import dev.tailrace.mutation.Mutations;
import dev.tailrace.postgres.wire.Outbox;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One message is damaged among sound ones, so that what it leaves behind is tried too. */
class DecoderMutationTest {
    private static final int OID = 16_400;
    private static final TableLayout TABLE = new TableLayout(
            new TableName("public", "t"),
            Integer.toString(OID),
            List.of(
                    new Column("id", LogicalType.INT32, "integer", "23:-1"),
                    new Column("body", LogicalType.JSON, "jsonb", "3802:-1")),
            List.of(0),
            List.of("total"));

    private static final List<byte[]> TRANSACTION = Stream.of(
                    message('B').putLong(8).putLong(0).putInt(700),
                    Outbox.putString(message('O').putLong(8), "elsewhere"),
                    relation('d'),
                    row(message('I').putInt(OID), 'N', 'b'),
                    row(row(message('U').putInt(OID), 'K', 'n'), 'N', 'u'),
                    relation('f'),
                    row(row(message('U').putInt(OID), 'O', 'b'), 'N', 'u'),
                    row(message('D').putInt(OID), 'O', 'b'),
                    message('T').putInt(1).putByte(0).putInt(OID),
                    message('C').putByte(0).putLong(8).putLong(16).putLong(0))
            .map(message -> Arrays.copyOf(message.array(), message.size()))
            .toList();

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
    void aMessageEndsInChangesOrAFault(int victim) {
        Mutations.of(TRANSACTION.get(victim)).times(500).feed(damaged -> {
            FrameWriter sink = new FrameWriter(Position.of(0), 1, frame -> {});
            Decoder decoder = new Decoder(List.of(TABLE), (table, columns) -> columns, 1 << 20);
            for (int index = 0; index < TRANSACTION.size(); index++) {
                decoder.decode(ByteBuffer.wrap(index == victim ? damaged : TRANSACTION.get(index)), sink);
            }
        });
    }

    private static Bytes message(char kind) {
        return new Bytes(0).putByte(kind);
    }

    private static Bytes relation(char identity) {
        Bytes message = Outbox.putString(Outbox.putString(message('R').putInt(OID), "public"), "t");
        Outbox.putString(message.putByte(identity).putShort(3).putByte(1), "id")
                .putInt(23)
                .putInt(-1);
        Outbox.putString(message.putByte(0), "body").putInt(3802).putInt(-1);
        return Outbox.putString(message.putByte(0), "total").putInt(23).putInt(-1);
    }

    private static Bytes row(Bytes message, char kind, char body) {
        message.putByte(kind).putShort(3).putByte('b').putInt(4).putInt(1).putByte(body);
        return (body == 'b' ? message.putText("\1{}") : message).putByte('n');
    }
}
