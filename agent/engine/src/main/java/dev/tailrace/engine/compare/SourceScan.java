package dev.tailrace.engine.compare;

import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.Digester;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TargetView;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A source's table in one snapshot, read as a target's is. */
record SourceScan(TableReader reader, Snapshot snapshot, TableLayout table, List<Split.Range> ranges)
        implements TargetView.Scan {
    @Override
    public void read(Split.Range range, Consumer<Row> sink) {
        reader.read(snapshot, table, range, sink);
    }

    @Override
    public void readKeys(Rows keys, Consumer<Row> sink) {
        reader.readKeys(snapshot, table, ranges, keys, sink);
    }

    @Override
    public @Nullable Digester digester() {
        return reader.findsKeys(snapshot, table) ? reader.digester(snapshot, table, ranges) : null;
    }
}
