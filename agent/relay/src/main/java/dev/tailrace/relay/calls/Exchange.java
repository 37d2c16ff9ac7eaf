package dev.tailrace.relay.calls;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tailrace.api.Json;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.engine.frames.Frame;
import dev.tailrace.relay.link.Channel;
import dev.tailrace.relay.link.LinkDown;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.source.TableReader;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The messages on one channel. Each begins with its tag, and a record is a 32-bit length and JSON. One thread may send while another
 * reads.
 *
 * <pre>
 * from the apply agent
 *   INTRODUCTION  record
 *   CALL          session: i32 | the call's name: record | record | for some, count: i32 | (length: i32 | key) ...
 *   RECEIPT       record
 *   ASK
 * from the capture agent
 *   ROW           length: i32 | row
 *   SHIPMENT      four of i64 | with a frame, more: u8 | length: i32 | its end, if closed | length: i32 | its body
 *   UNREAD        length: i32 | the log record at which capture stopped
 *   ANSWER        statements: i64 | record
 *   FAULT         statements: i64 | record
 * </pre>
 */
public final class Exchange implements AutoCloseable {
    private static final byte INTRODUCTION = 'I';
    private static final byte CALL = 'C';
    private static final byte RECEIPT = 'K';
    private static final byte ASK = 'Q';
    private static final byte ROW = 'R';
    private static final byte SHIPMENT = 'S';
    private static final byte UNREAD = 'U';
    private static final byte ANSWER = 'A';
    private static final byte FAULT = 'F';

    /** Room for the definitions of tens of thousands of tables. */
    private static final int MOST_RECORD_BYTES = 128 << 20;

    private static final int MOST_POSITION_BYTES = Short.BYTES + 0xffff;
    private static final int SMALL_ROW_BYTES = 64 * 1024;

    private static final Map<String, Class<?>> CALLS = Stream.of(Call.class.getPermittedSubclasses())
            .flatMap(family -> Stream.of(family.getPermittedSubclasses()))
            .collect(Collectors.toUnmodifiableMap(Class::getSimpleName, type -> type));

    /** What a channel is for: a new session, or a call of the session whose channel has that id. */
    public sealed interface Opener {
        record Introduced(Introduction introduction) implements Opener {}

        record Called(int session, Call<?> call) implements Opener {}
    }

    private final Channel channel;
    private final LongConsumer onStatements;
    private byte[] unread = new byte[0];

    /** {@code onStatements} hears how many more the capture agent says that it has sent to the source. */
    public Exchange(Channel channel, LongConsumer onStatements) {
        this.channel = channel;
        this.onStatements = onStatements;
    }

    public Channel channel() {
        return channel;
    }

    public void introduce(Introduction introduction) {
        channel.writeByte(INTRODUCTION);
        write(introduction);
        channel.flush();
    }

    public void call(int session, Call<?> call, @Nullable Rows keys) {
        channel.writeByte(CALL);
        channel.writeInt(session);
        write(call.getClass().getSimpleName());
        write(call);
        if (keys != null) {
            channel.writeInt(keys.size());
            for (int index = 0; index < keys.size(); index++) {
                Row key = keys.get(index);
                write(key.bytes(), key.offset(), key.length());
            }
        }
        channel.flush();
    }

    public Opener opener() {
        byte tag = channel.readByte();
        if (tag == INTRODUCTION) {
            return new Opener.Introduced(read(Introduction.class));
        }
        expect(tag == CALL);
        int session = channel.readInt();
        Class<?> type = CALLS.get(read(String.class));
        if (type == null) {
            throw channel.malformed("it made a call that this release does not know");
        }
        return new Opener.Called(session, (Call<?>) read(type));
    }

    /** Those that follow a call. */
    public Rows keys(int maxRowBytes) {
        int count = length(TableReader.MAX_KEYS);
        Bytes all = new Bytes(0);
        int[] starts = new int[count + 1];
        for (int index = 0; index < count; index++) {
            channel.read(all, length(maxRowBytes));
            starts[index + 1] = all.size();
        }
        Row key = new Row();
        return Rows.of(count, index -> key.wrap(all.array(), starts[index], starts[index + 1] - starts[index]));
    }

    public void sendRow(Row row) {
        channel.writeByte(ROW);
        write(row.bytes(), row.offset(), row.length());
        if (row.length() > SMALL_ROW_BYTES) {
            // The other end holds its turn at large rows until the last byte comes, and this one may wait for its own
            // next.
            channel.flush();
        }
    }

    public void sendAnswer(Record answer, long statements) {
        conclude(ANSWER, answer, statements);
    }

    public void sendFault(Fault fault, long statements) {
        conclude(FAULT, fault, statements);
    }

    /**
     * Waits for the answer to a call that has no rows.
     *
     * @throws FaultException with the capture agent's fault, as it is
     */
    public <R extends Record> R answer(Class<R> type) {
        return conclusion(channel.readByte(), type);
    }

    /** The same, of the type that a call declares. */
    @SuppressWarnings("unchecked") // It is read from that very declaration.
    public <R extends Record> R answerTo(Call<R> call) {
        return answer((Class<R>) Json.MAPPER
                .constructType(call.getClass())
                .findTypeParameters(Call.class)[0]
                .getRawClass());
    }

    /** Passes rows on until the call is done. */
    public void rows(int maxRowBytes, Allowance allowance, Consumer<Row> sink) {
        // A source judges a row as its server sends it, which may be shorter than it is encoded.
        int most = (int) Math.min(Integer.MAX_VALUE - SMALL_ROW_BYTES, 4L * maxRowBytes + SMALL_ROW_BYTES);
        Bytes bytes = new Bytes(SMALL_ROW_BYTES);
        Row row = new Row();
        byte tag;
        while ((tag = channel.readByte()) == ROW) {
            int length = length(most);
            boolean large = length > SMALL_ROW_BYTES;
            if (large) {
                allowance.hold(2L * length);
                bytes.expect(length);
            }
            try {
                channel.read(bytes, length);
                sink.accept(row.wrap(bytes.array(), 0, length));
            } finally {
                row.release();
                bytes.clear();
                if (large) {
                    allowance.hold(0);
                }
            }
        }
        conclusion(tag, Call.Done.class);
    }

    /** Frames that follow each other closely share blocks, and so compress better. */
    public void sendShipment(Shipment shipment, Frame frame) {
        channel.writeByte(SHIPMENT);
        channel.writeLong(shipment.place());
        channel.writeLong(shipment.sourceMicros());
        channel.writeLong(shipment.delayMicros());
        channel.writeLong(shipment.statements());
        if (shipment.hasFrame()) {
            channel.writeByte(frame.more() ? 1 : 0);
            Bytes end = new Bytes(0);
            Position position = frame.end();
            if (position != null) {
                position.writeTo(end);
            }
            write(end.array(), 0, end.size());
            write(frame.body().array(), 0, frame.body().size());
        }
        if (!shipment.hasFrame() || !frame.more()) {
            channel.flush();
        }
    }

    /** Comes before the fault that it explains. */
    public void sendUnread(byte[] record) {
        channel.writeByte(UNREAD);
        write(record, 0, record.length);
    }

    /**
     * Reads the next one whole, with its frame if it has one.
     *
     * @throws FaultException with what ended the stream
     */
    public Shipment shipment(Frame into) {
        byte tag = channel.readByte();
        if (tag == UNREAD) {
            unread = bytes(ChangeStream.RECORD_BYTES);
            tag = channel.readByte();
        }
        if (tag != SHIPMENT) {
            conclusion(tag, Call.Done.class);
            throw new LinkDown("The capture agent ended the stream.");
        }
        Shipment shipment =
                new Shipment(channel.readLong(), channel.readLong(), channel.readLong(), channel.readLong());
        onStatements.accept(shipment.statements());
        if (shipment.hasFrame()) {
            boolean more = channel.readByte() != 0;
            into.mark(position(bytes(MOST_POSITION_BYTES)), more, false);
            into.body().clear();
            channel.read(into.body(), length(Frame.MAX_BYTES));
        }
        return shipment;
    }

    /** As {@link ChangeStream#lastRecord}. */
    public byte[] unread() {
        return unread;
    }

    /** With null, it asks for the source's position. */
    public void sendReceipt(SourceCall.@Nullable Receipt receipt) {
        channel.writeByte(receipt == null ? ASK : RECEIPT);
        if (receipt != null) {
            write(receipt);
        }
        channel.flush();
    }

    /** Null when the source's position is asked for. */
    public SourceCall.@Nullable Receipt receipt() {
        byte tag = channel.readByte();
        expect(tag == ASK || tag == RECEIPT);
        return tag == ASK ? null : read(SourceCall.Receipt.class);
    }

    @Override
    public void close() {
        channel.close();
    }

    private void conclude(byte tag, Record content, long statements) {
        channel.writeByte(tag);
        channel.writeLong(statements);
        write(content);
        channel.flush();
    }

    private <R extends Record> R conclusion(byte tag, Class<R> type) {
        expect(tag == ANSWER || tag == FAULT);
        onStatements.accept(channel.readLong());
        if (tag == FAULT) {
            throw new FaultException(read(Fault.class));
        }
        return read(type);
    }

    private @Nullable Position position(byte[] bytes) {
        try {
            return bytes.length == 0 ? null : Position.readFrom(ByteBuffer.wrap(bytes));
        } catch (BufferUnderflowException e) {
            throw channel.malformed("it sent a position that cannot be read");
        }
    }

    private void write(Object value) {
        try {
            byte[] json = Json.MAPPER.writeValueAsBytes(value);
            write(json, 0, json.length);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException("Cannot write a " + value.getClass(), e);
        }
    }

    private void write(byte[] bytes, int offset, int length) {
        channel.writeInt(length);
        channel.write(bytes, offset, length);
    }

    private <T> T read(Class<T> type) {
        return Json.read(bytes(MOST_RECORD_BYTES), type)
                .orElseThrow(() -> channel.malformed("it sent a " + type.getSimpleName() + " that cannot be read"));
    }

    private byte[] bytes(int most) {
        Bytes bytes = new Bytes(0);
        channel.read(bytes, length(most));
        return Arrays.copyOf(bytes.array(), bytes.size());
    }

    private int length(int most) {
        int length = channel.readInt();
        if (length < 0 || length > most) {
            throw channel.malformed("it sent a message of an impossible size");
        }
        return length;
    }

    private void expect(boolean inTurn) {
        if (!inTurn) {
            throw channel.malformed("it sent a message out of turn");
        }
    }
}
