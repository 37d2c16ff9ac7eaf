package dev.tailrace.mysql.load;

import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.Digester;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads through a snapshot's own sessions, since no other can be given its view. */
public final class SnapshotReader implements TableReader {
    private RowLimit limit;

    public SnapshotReader(int maxRowBytes) {
        limit = new RowLimit(maxRowBytes, Allowance.UNSHARED);
    }

    @Override
    public void read(Snapshot snapshot, TableLayout table, Split.Range range, Consumer<Row> sink) {
        ((WindowedSnapshot) snapshot).read(table, range, limit, sink);
    }

    @Override
    public void readKeys(
            Snapshot snapshot, TableLayout table, List<Split.Range> ranges, Rows keys, Consumer<Row> sink) {
        ((WindowedSnapshot) snapshot).readKeys(table, ranges, keys, limit, sink);
    }

    @Override
    public boolean findsKeys(Snapshot snapshot, TableLayout table) {
        return ((WindowedSnapshot) snapshot).keysOf(table).findable();
    }

    @Override
    public @Nullable Digester digester(Snapshot snapshot, TableLayout table, List<Split.Range> ranges) {
        return ((WindowedSnapshot) snapshot).digester(table);
    }

    @Override
    public void takeTurns(Allowance allowance) {
        limit = new RowLimit(limit.bytes(), allowance);
    }

    @Override
    public void close() {}
}
