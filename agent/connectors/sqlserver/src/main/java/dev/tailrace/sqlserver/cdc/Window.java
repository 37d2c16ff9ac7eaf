package dev.tailrace.sqlserver.cdc;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.connectors.jdbc.Spill;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.values.Selection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The changes of some transactions. One session reads one change table at a time, so each is put aside, and then they are merged.
 *
 * <pre>
 * entry   commit LSN | command: u32 | sequence value: 10 bytes | operation | row
 * </pre>
 */
final class Window implements AutoCloseable {
    private static final int DELETE = 1;
    private static final int INSERT = 2;
    private static final int BEFORE_UPDATE = 3;
    private static final int AFTER_UPDATE = 4;
    private static final int ROW_AT = 2 * Lsn.BYTES + Integer.BYTES + 1;
    private static final int FIRST_COLUMN = 6;

    /** One table's changes, at the next of them. */
    private static final class Queue {
        final Stretch stretch;
        final Iterator<byte[]> rest;
        byte[] next;

        Queue(Stretch stretch, Iterator<byte[]> entries) {
            this.stretch = stretch;
            rest = entries;
            next = entries.next();
        }
    }

    private final List<Spill.Pile> piles = new ArrayList<>();
    private final List<Stretch> stretches = new ArrayList<>();
    private final PriorityQueue<Queue> queues =
            new PriorityQueue<>((one, other) -> Arrays.compareUnsigned(one.next, 0, ROW_AT, other.next, 0, ROW_AT));

    void read(Session session, Stretch stretch, Selection selection, Spill spill) throws SQLException {
        Spill.Pile pile = spill.pile();
        piles.add(pile);
        stretches.add(stretch);
        ChangeTables.read(session, stretch, selection, result -> {
            Bytes entry = new Bytes(0)
                    .put(result.getBytes(1), 0, Lsn.BYTES)
                    .putInt(result.getInt(2))
                    .put(result.getBytes(3), 0, Lsn.BYTES);
            int operation = result.getInt(4);
            byte[] mask = result.getBytes(5);
            Row row = selection.read(result, FIRST_COLUMN);
            entry.putByte(operation).putShort(row.columns()).expect(row.length());
            for (int column = 0; column < row.columns(); column++) {
                // The server leaves NULL in place of a large value that it does not repeat.
                if (row.valueLength(column) == Row.NULL
                        && stretch.columns().get(column).type().isLarge()
                        && operation != INSERT
                        && (operation != AFTER_UPDATE
                                || !isSet(mask, stretch.captured().get(column).ordinal()))) {
                    entry.putInt(Row.ABSENT);
                } else {
                    row.copyColumn(column, entry);
                }
            }
            pile.add(Arrays.copyOf(entry.array(), entry.size()));
        });
    }

    /** Ends the reading. */
    void merge() {
        for (int index = 0; index < piles.size(); index++) {
            Iterator<byte[]> entries = piles.get(index).iterator();
            if (entries.hasNext()) {
                queues.add(new Queue(stretches.get(index), entries));
            }
        }
    }

    /** The commit of the next change. */
    Optional<Lsn> nextCommit() {
        return Optional.ofNullable(queues.peek()).map(queue -> Lsn.of(queue.next));
    }

    /** {@code announce} is told first whose it is. */
    void passNext(Consumer<Stretch> announce, ChangeSink sink) {
        Queue queue = queues.remove();
        int table = queue.stretch.table();
        announce.accept(queue.stretch);
        switch (queue.next[ROW_AT - 1]) {
            case DELETE -> sink.delete(table, row(queue.next));
            case INSERT -> sink.insert(table, row(queue.next));
            case BEFORE_UPDATE -> {
                byte[] after = queue.rest.hasNext() ? queue.rest.next() : queue.next;
                if (after[ROW_AT - 1] != AFTER_UPDATE) {
                    throw unpaired(queue);
                }
                sink.update(table, row(queue.next), row(after));
            }
            default -> throw unpaired(queue);
        }
        if (queue.rest.hasNext()) {
            queue.next = queue.rest.next();
            queues.add(queue);
        }
    }

    @Override
    public void close() {
        piles.forEach(Spill.Pile::close);
    }

    /** The first column's bit is the lowest of the last byte. */
    private static boolean isSet(byte @Nullable [] mask, int ordinal) {
        int at = mask == null ? -1 : mask.length - 1 - (ordinal - 1) / Byte.SIZE;
        return mask != null && at >= 0 && (mask[at] >> ((ordinal - 1) % Byte.SIZE) & 1) != 0;
    }

    private static Row row(byte[] entry) {
        return new Row().wrap(entry, ROW_AT, entry.length - ROW_AT);
    }

    private static FaultException unpaired(Queue queue) {
        return PipelineFault.LOG_RECORD_UNKNOWN.exception(
                "Capture instance " + queue.stretch.instance().name()
                        + " has half an update, or an operation that is not known, at " + Lsn.of(queue.next) + ".",
                "Report it with the server's version, and reload the pipeline.");
    }
}
