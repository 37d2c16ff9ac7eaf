package dev.tailrace.sqlserver.transactions;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.sqlserver.log.LogRecord;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.Operation;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.rows.Times;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds the changes of open transactions, less what they have rolled back, and gives up those of each that commits. */
public final class Transactions {
    /** Of a page split, or other work of the server's that moves rows and changes none. */
    private static final int SYSTEM = 3;

    private static final int CHANGE_BYTES = 160;

    /**
     * One that has committed.
     *
     * @param name the statement's kind or the user's name for it; null when it began before the log that was read
     * @param at by the server's clock, whose zone the log does not give
     */
    public record Committed(long id, @Nullable String name, Lsn lsn, LocalDateTime at, List<Change> changes) {}

    private record Open(@Nullable String name, boolean system, List<Change> changes) {}

    private final long maxBytes;
    private final Map<Long, Open> open = new HashMap<>();
    private long bytes;

    public Transactions(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** Whether what a record does to rows is a change of data. */
    public boolean counts(LogRecord record) {
        Open transaction = open.get(record.transaction());
        return record.transaction() != 0 && !record.compensates() && (transaction == null || !transaction.system());
    }

    public void add(LogRecord record, Change change) {
        charge(record, cost(change));
        open.computeIfAbsent(record.transaction(), id -> new Open(null, false, new ArrayList<>()))
                .changes()
                .add(change);
    }

    /** Takes every record. */
    public Optional<Committed> follow(LogRecord record) {
        long id = record.transaction();
        if (record.operation() == Operation.BEGIN_XACT) {
            List<Span> elements = record.elements();
            String name = elements.isEmpty() ? "" : new String(elements.get(0).copy(), StandardCharsets.UTF_16LE);
            charge(record, cost(name));
            open.put(id, new Open(name, record.fixed().u32(32) == SYSTEM, new ArrayList<>()));
        } else if (record.operation() == Operation.COMMIT_XACT || record.operation() == Operation.ABORT_XACT) {
            Open ended = open.remove(id);
            if (ended != null) {
                bytes -= cost(ended.name())
                        + ended.changes().stream().mapToLong(Transactions::cost).sum();
                if (record.operation() == Operation.COMMIT_XACT) {
                    return Optional.of(new Committed(
                            id,
                            ended.name(),
                            record.lsn(),
                            Times.dateTime(record.fixed().from(24)),
                            ended.changes()));
                }
            }
        } else if (record.compensates() && open.containsKey(id)) {
            // A rollback to a savepoint goes back record by record, and each of its steps names the last that still
            // stands.
            List<Change> changes = open.get(id).changes();
            while (!changes.isEmpty()
                    && record.previous()
                            .isBefore(changes.get(changes.size() - 1).lsn())) {
                bytes -= cost(changes.remove(changes.size() - 1));
            }
        }
        return Optional.empty();
    }

    private void charge(LogRecord record, long more) {
        bytes += more;
        if (bytes > maxBytes) {
            throw PipelineFault.OUT_OF_MEMORY.exception(
                    "The transactions that are open at " + record.lsn() + " take more than their share of the heap.",
                    "Raise -Xmx in TAILRACE_JAVA_OPTS.");
        }
    }

    private static long cost(@Nullable String name) {
        return name == null ? 0 : CHANGE_BYTES + 2L * name.length();
    }

    private static long cost(Change change) {
        return CHANGE_BYTES + (change instanceof Change.OfRow row ? cost(row.before()) + cost(row.after()) : 0);
    }

    private static long cost(@Nullable Row row) {
        return row == null ? 0 : row.bytes().length;
    }
}
