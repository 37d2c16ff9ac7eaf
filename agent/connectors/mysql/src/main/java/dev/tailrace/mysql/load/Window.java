package dev.tailrace.mysql.load;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.mysql.capture.ServerLog;
import dev.tailrace.mysql.positions.Gtid;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.mysql.positions.Witness;
import dev.tailrace.mysql.transactions.LogReader;
import dev.tailrace.mysql.types.Layouts;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a short stretch of the log, and notes what it did to some tables. */
final class Window implements ChangeSink, AutoCloseable {
    private static final int MAX_BYTES = 32 << 20;

    /** About what the objects that hold a row take. */
    private static final int ROW_OVERHEAD = 150;

    private static final int WAIT_MILLIS = 200;

    /** A row that came or went in the transaction with this ordinal. */
    record Change(long ordinal, ByteBuffer row, boolean came) {}

    /** It changed more than can be held, or more than rows. Another moment will do better. */
    static final class UnfitException extends RuntimeException {}

    private final List<TableLayout> tables;
    private final LogReader reader;
    private final Map<String, List<Change>> changes = new HashMap<>();
    private final List<Gtid> gtids = new ArrayList<>();
    private Place reached;
    private long transactions;
    private long ordinal;
    private long bytes;

    Window(ServerLog log, Place from, List<TableLayout> tables) {
        this.tables = tables;
        reached = from;
        reader = log.read(from, tables, MAX_BYTES / 4);
    }

    void readTo(Place end) {
        while (reached.isBefore(end)) {
            try {
                reader.step(WAIT_MILLIS, this::count, this, () -> {});
            } catch (FaultException e) {
                throw e.fault().is(PipelineFault.ROW_TOO_LARGE) ? new UnfitException() : e;
            }
            reached = reader.isInGroup() ? reached : reader.events().end();
        }
    }

    long transactions() {
        return transactions;
    }

    List<Gtid> gtids() {
        return gtids;
    }

    /** In order, by the table's id. */
    Map<String, List<Change>> changes() {
        return changes;
    }

    @Override
    public void begin(long transactionId, long commitMicros) {
        ordinal = transactionId;
    }

    @Override
    public void origin(String name) {}

    @Override
    public void layout(int table, TableLayout layout) {
        if (!Layouts.alike(layout, tables.get(table))) {
            throw KeyRanges.changed(tables.get(table));
        }
    }

    @Override
    public void insert(int table, Row row) {
        note(table, row, true);
    }

    @Override
    public void update(int table, @Nullable Row before, Row after) {
        note(table, requireNonNull(before), false);
        note(table, after, true);
    }

    @Override
    public void delete(int table, Row before) {
        note(table, before, false);
    }

    @Override
    public void truncate(List<Integer> numbers) {
        throw new UnfitException();
    }

    @Override
    public void alter(int table, String account) {
        throw new UnfitException();
    }

    @Override
    public void commit(Position position) {}

    @Override
    public void close() {
        reader.close();
    }

    private long count(@Nullable Gtid gtid, Witness group, Place end) {
        transactions++;
        if (gtid != null) {
            gtids.add(gtid);
        }
        return end.ordinal();
    }

    private void note(int table, Row row, boolean came) {
        bytes += row.length() + ROW_OVERHEAD;
        if (bytes > MAX_BYTES) {
            throw new UnfitException();
        }
        ByteBuffer copy = ByteBuffer.wrap(Arrays.copyOfRange(row.bytes(), row.offset(), row.offset() + row.length()));
        changes.computeIfAbsent(tables.get(table).id(), id -> new ArrayList<>()).add(new Change(ordinal, copy, came));
    }
}
