package dev.tailrace.postgres.capture;

import dev.tailrace.engine.frames.FrameWriter;
import dev.tailrace.postgres.wire.Outbox;
import dev.tailrace.samples.jmh.ChangeBenchmark;
import dev.tailrace.samples.jmh.Order;
import dev.tailrace.samples.jmh.Tape;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.Column;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;
import org.openjdk.jmh.annotations.Benchmark;

/** From pgoutput's binary messages to frames. */
public class PgoutputBenchmark extends ChangeBenchmark {
    private static final int OID = Integer.parseInt(Order.LAYOUT.id());
    /** After the kind, the flags and the start of the commit's record. */
    private static final int COMMIT_END_OFFSET = 2 + Long.BYTES;

    private final Tape inserts = log('I', Order::inserted, INSERTS_PER_TRANSACTION);
    private final Tape updates = log('U', Order::updated, 1);
    private final Decoder decoder = new Decoder(List.of(Order.LAYOUT), (table, columns) -> columns, 1 << 20);
    private final FrameWriter writer = new FrameWriter(Position.of(0), Long.MAX_VALUE, this::consumeFrame);
    private long position;

    public PgoutputBenchmark() {
        Tape first = new Tape();
        List.of(begin(), relation(), commit()).forEach(first::add);
        decode(first);
    }

    @Benchmark
    public void inserts() {
        decode(inserts);
    }

    @Benchmark
    public void updates() {
        decode(updates);
    }

    /** Each commit is given a new position, since a log never goes back. Each message is wrapped as {@link SlotStream} does it. */
    private void decode(Tape log) {
        byte[] bytes = log.array();
        for (int message = 0; message < log.size(); message++) {
            int offset = log.offset(message);
            if (bytes[offset] == 'C') {
                Bytes.setLong(bytes, offset + COMMIT_END_OFFSET, ++position);
            }
            decoder.decode(ByteBuffer.wrap(bytes, offset, log.length(message)), writer);
        }
        writer.flush(false);
    }

    private static Tape log(char kind, IntFunction<Order> orders, int perTransaction) {
        Tape log = new Tape();
        for (int first = 0; first < CHANGES; first += perTransaction) {
            log.add(begin());
            for (int change = first; change < first + perTransaction; change++) {
                log.add(change(kind, orders.apply(change).row()));
            }
            log.add(commit());
        }
        return log;
    }

    private static Bytes begin() {
        return new Bytes(0).putByte('B').putLong(0).putLong(0).putInt(700);
    }

    private static Bytes commit() {
        return new Bytes(0).putByte('C').putByte(0).putLong(0).putLong(0).putLong(0);
    }

    private static Bytes relation() {
        Bytes message = new Bytes(0).putByte('R').putInt(OID);
        Outbox.putString(message, Order.LAYOUT.name().schema());
        Outbox.putString(message, Order.LAYOUT.name().name());
        message.putByte('d').putShort(Order.LAYOUT.columns().size());
        for (Column column : Order.LAYOUT.columns()) {
            String[] type = column.typeId().split(":", 2);
            Outbox.putString(message.putByte(column.name().equals("id") ? 1 : 0), column.name())
                    .putInt(Integer.parseInt(type[0]))
                    .putInt(Integer.parseInt(type[1]));
        }
        return message;
    }

    private static Bytes change(char kind, Row row) {
        Bytes message = new Bytes(0).putByte(kind).putInt(OID).putByte('N').putShort(row.columns());
        for (int column = 0; column < row.columns(); column++) {
            row.copyColumn(column, message.putByte('b'));
        }
        return message;
    }
}
