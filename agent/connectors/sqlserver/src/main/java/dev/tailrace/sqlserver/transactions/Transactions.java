package dev.tailrace.sqlserver.transactions;

import dev.tailrace.connectors.jdbc.Spill;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.sqlserver.log.LogRecord;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.log.Operation;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.rows.Times;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Holds the changes of open transactions, less what they have rolled back, and gives up those of each that commits. */
public final class Transactions {
    /** The names of statements that may write whole pages, and then log no row. */
    public static final Set<String> LOADS = Set.of("SELECT INTO", "BULK INSERT", "INSERT BULK");

    /** Of a page split, or other work of the server's that moves rows and changes none. */
    private static final int SYSTEM = 3;

    /** The server has at most 32,767 sessions. */
    private static final int MOST_OPEN = 100_000;

    private static final int NAME_BYTES = 64;

    /**
     * One that has committed. Whoever gets it closes it.
     *
     * @param name the statement's kind or the user's name for it; null when it began before the log that was read
     * @param first from where the log must be read to have all of it
     * @param at by the server's clock, whose zone the log does not give
     */
    public record Committed(long id, @Nullable String name, Lsn first, Lsn lsn, LocalDateTime at, Changes changes)
            implements AutoCloseable {
        @Override
        public void close() {
            changes.close();
        }
    }

    /** Those of one transaction that still stand. They can be gone through any number of times. */
    public final class Changes implements Iterable<Span> {
        /** What has been rolled back: from each key on, up to its value. */
        private final NavigableMap<Lsn, Lsn> undone = new TreeMap<>();

        private Spill.@Nullable Pile pile;

        @Override
        public Iterator<Span> iterator() {
            return (pile == null ? Stream.<byte[]>empty() : StreamSupport.stream(pile.spliterator(), false))
                    .filter(entry -> stands(Lsn.of(entry)))
                    .map(entry -> Span.of(entry).from(Lsn.BYTES))
                    .iterator();
        }

        private void add(Lsn lsn, Bytes change) {
            pile = pile == null ? spill.pile() : pile;
            pile.add(ByteBuffer.allocate(Lsn.BYTES + change.size())
                    .put(lsn.binary())
                    .put(change.view())
                    .array());
        }

        /** A rollback goes back record by record, and each of its steps names the last that still stands. */
        private void undo(LogRecord step) {
            undone.tailMap(step.previous().next(), true).clear();
            undone.put(step.previous().next(), step.lsn());
        }

        private boolean stands(Lsn lsn) {
            Map.Entry<Lsn, Lsn> range = undone.floorEntry(lsn);
            return range == null || range.getValue().isBefore(lsn);
        }

        private void close() {
            if (pile != null) {
                pile.close();
            }
        }
    }

    private record Open(@Nullable String name, boolean system, Lsn first, Changes changes) {}

    private final Spill spill;
    private final Map<Long, Open> open = new HashMap<>();
    private final NavigableSet<Lsn> needed = new TreeSet<>();

    public Transactions(Spill spill) {
        this.spill = spill;
    }

    /** Whether what a record does to rows is a change of data. */
    public boolean counts(LogRecord record) {
        Open transaction = open.get(record.transaction());
        return record.transaction() != 0 && !record.compensates() && (transaction == null || !transaction.system());
    }

    /** The change is in the caller's own terms. */
    public void add(LogRecord record, Bytes change) {
        Open transaction = open.get(record.transaction());
        transaction = transaction == null ? begin(record, null, false) : transaction;
        needed.add(transaction.first());
        transaction.changes().add(record.lsn(), change);
    }

    /** From where the log must be read again to know all that is known of the open ones, if that is before a record. */
    public Lsn restart(Lsn record) {
        return needed.isEmpty() ? record : Lsn.earlier(needed.first(), record);
    }

    /** Takes every record. */
    public Optional<Committed> follow(LogRecord record) {
        long id = record.transaction();
        if (record.operation() == Operation.BEGIN_XACT) {
            Span name = record.elements().stream().findFirst().orElse(Span.EMPTY);
            begin(
                    record,
                    new String(
                            name.slice(0, Math.min(NAME_BYTES, name.length())).copy(), StandardCharsets.UTF_16LE),
                    record.fixed().u32(32) == SYSTEM);
        } else if (record.operation() == Operation.COMMIT_XACT && open.containsKey(id)) {
            LocalDateTime at = Times.dateTime(record.fixed().from(24));
            return end(id).map(
                            ended -> new Committed(id, ended.name(), ended.first(), record.lsn(), at, ended.changes()));
        } else if (record.operation() == Operation.ABORT_XACT) {
            end(id).ifPresent(ended -> ended.changes().close());
        } else if (record.compensates() && open.containsKey(id)) {
            open.get(id).changes().undo(record);
        }
        return Optional.empty();
    }

    private Open begin(LogRecord record, @Nullable String name, boolean system) {
        if (open.size() == MOST_OPEN) {
            throw new MalformedException("more transactions are open than a server can have");
        }
        end(record.transaction()).ifPresent(stale -> stale.changes().close());
        Open transaction = new Open(name, system, record.lsn(), new Changes());
        open.put(record.transaction(), transaction);
        // Whoever missed its beginning would take its rows for changes.
        if (system) {
            needed.add(record.lsn());
        }
        return transaction;
    }

    private Optional<Open> end(long id) {
        Optional<Open> ended = Optional.ofNullable(open.remove(id));
        ended.map(Open::first).ifPresent(needed::remove);
        return ended;
    }
}
