package dev.tailrace.postgres.capture;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.postgres.log.Marks;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import java.nio.BufferOverflowException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the messages of pgoutput's protocol 1 into changes. */
final class Decoder {
    /** PostgreSQL counts from 2000. */
    static final long EPOCH_MICROS = 946_684_800_000_000L;

    private static final int KEPT_ROW_BYTES = 256 * 1024;

    private final List<TableLayout> tables;
    private final Lookup lookup;
    private final Map<Integer, Integer> numbers = new HashMap<>();
    private final Map<Integer, Relation> relations = new HashMap<>();
    private final Set<Integer> passedOver = new HashSet<>();
    private final Bytes beforeBytes;
    private final Bytes afterBytes;
    private final int maxRowBytes;
    private final Row before = new Row();
    private final Row after = new Row();

    private boolean inTransaction;
    private boolean hasMarks;
    private long commitMicros;

    Decoder(List<TableLayout> tables, Lookup lookup, int maxRowBytes) {
        this.lookup = lookup;
        this.maxRowBytes = maxRowBytes;
        beforeBytes = new Bytes(KEPT_ROW_BYTES, maxRowBytes);
        afterBytes = new Bytes(KEPT_ROW_BYTES, maxRowBytes);
        this.tables = tables;

        for (int number = 0; number < tables.size(); number++) {
            numbers.put(Integer.parseUnsignedInt(tables.get(number).id()), number);
        }
    }

    boolean inTransaction() {
        return inTransaction;
    }

    /** Whether it has ever read a mark. */
    boolean hasMarks() {
        return hasMarks;
    }

    /** When the latest transaction committed, since 1970. */
    long commitMicros() {
        return commitMicros;
    }

    /** The fault for a change that is over the limit, from the first bytes of its message. */
    FaultException tooLarge(ByteBuffer message) {
        Integer number = numbers.get(message.getInt(message.position() + 1));
        return PipelineFault.ROW_TOO_LARGE.exception(
                "A row of " + (number == null ? "a table" : tables.get(number).name()) + " is larger than the limit of "
                        + maxRowBytes + " bytes.");
    }

    /** The message lies between the buffer's position and its limit. */
    void decode(ByteBuffer message, ChangeSink sink) {
        int start = message.position();
        try {
            byte kind = message.get();
            if (inTransaction == (kind == 'B')) {
                throw unknown("a message of kind " + kind + " out of its place");
            }
            switch (kind) {
                case 'B' -> begin(message, sink);
                case 'C' -> commit(message, sink);
                case 'I', 'U', 'D' -> change(kind, message, sink);

                case 'T' -> truncate(message, sink);
                case 'R' -> describe(message, sink);
                case 'O' -> sink.origin(Relation.string(skip(message, Long.BYTES)));
                case 'M' -> mark(message, sink);
                case 'Y' -> {
                    // A type's name. Columns are compared by their types' OIDs.
                }
                default -> throw unknown("a message of kind " + kind);
            }
        } catch (BufferUnderflowException e) {
            throw unknown("a message that ends early");
        } catch (BufferOverflowException e) {
            throw tooLarge(message.position(start));
        } finally {
            before.release();
            after.release();
            beforeBytes.clear();
            afterBytes.clear();
        }
    }

    private void begin(ByteBuffer message, ChangeSink sink) {
        commitMicros = skip(message, Long.BYTES).getLong() + EPOCH_MICROS;
        inTransaction = true;
        sink.begin(Integer.toUnsignedLong(message.getInt()), commitMicros);
    }

    /** The position is the end of the commit's record, which comes after the flags and its start. */
    private void commit(ByteBuffer message, ChangeSink sink) {
        long start = skip(message, 1).getLong();
        long end = message.getLong();
        if (Long.compareUnsigned(end, start) <= 0) {
            throw unknown("a commit that ends before it begins");
        }
        inTransaction = false;
        sink.commit(Position.of(end));
    }

    private void mark(ByteBuffer message, ChangeSink sink) {
        String text = Marks.read(message);
        if (text != null) {
            hasMarks = true;
            sink.mark(text);
        }
    }

    /** A partition is described too, though its changes come as its root's. */
    private void describe(ByteBuffer message, ChangeSink sink) {
        int oid = message.getInt();
        Integer number = numbers.get(oid);
        if (number == null) {
            passedOver.add(oid);
        } else {
            Relation relation = Relation.read(message, number, tables.get(number), lookup);
            relations.put(oid, relation);
            sink.layout(number, relation.layout());
        }
    }

    private void change(byte kind, ByteBuffer message, ChangeSink sink) {
        Relation relation = relation(message);
        if (relation == null) {
            return;
        }
        switch (kind) {
            case 'I' -> insert(relation, message, sink);
            case 'U' -> update(relation, message, sink);
            default -> sink.delete(relation.number(), oldRow(relation, message.get(), message));
        }
    }

    private void insert(Relation relation, ByteBuffer message, ChangeSink sink) {
        Row row = newRow(relation, message.get(), message, null);
        if (!row.isComplete()) {
            throw relation.unknown("a new row without one of its values");
        }
        sink.insert(relation.number(), row);
    }

    private void update(Relation relation, ByteBuffer message, ChangeSink sink) {
        byte kind = message.get();
        Row old = null;
        if (kind != 'N') {
            old = oldRow(relation, kind, message);
            kind = message.get();
        } else if (!relation.layout().hasKey()) {
            throw relation.lostIdentity();
        }
        sink.update(relation.number(), old, relation.identified(newRow(relation, kind, message, old)));
    }

    private void truncate(ByteBuffer message, ChangeSink sink) {
        int count = message.getInt();
        // CASCADE has already put every table that it reached in the list, and sequences are not carried.
        skip(message, 1);
        List<Integer> truncated = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            Relation relation = relation(message);
            if (relation != null) {
                truncated.add(relation.number());
            }
        }
        if (!truncated.isEmpty()) {
            sink.truncate(truncated);
        }
    }

    private Row oldRow(Relation relation, byte kind, ByteBuffer message) {
        if (kind != 'K' && kind != 'O') {
            throw relation.unknown("an old row of kind " + kind);
        }
        relation.readTuple(message, kind == 'K', null, beforeBytes);
        return relation.identified(before.wrap(beforeBytes.array(), 0, beforeBytes.size()));
    }

    private Row newRow(Relation relation, byte kind, ByteBuffer message, @Nullable Row old) {
        if (kind != 'N') {
            throw relation.unknown("a new row of kind " + kind);
        }
        relation.readTuple(message, false, old, afterBytes);
        return after.wrap(afterBytes.array(), 0, afterBytes.size());
    }

    /** Null for a table that the stream was not given. The server describes every table before its first change. */
    private @Nullable Relation relation(ByteBuffer message) {
        int oid = message.getInt();
        Relation relation = relations.get(oid);
        if (relation == null && !passedOver.contains(oid)) {
            throw unknown(
                    "a change of the table with OID " + Integer.toUnsignedString(oid) + ", which it has not described");
        }
        return relation;
    }

    private static ByteBuffer skip(ByteBuffer message, int bytes) {
        if (bytes > message.remaining()) {
            throw new BufferUnderflowException();
        }
        return message.position(message.position() + bytes);
    }

    private static FaultException unknown(String what) {
        return PipelineFault.LOG_RECORD_UNKNOWN.exception("The log has " + what + ".");
    }
}
