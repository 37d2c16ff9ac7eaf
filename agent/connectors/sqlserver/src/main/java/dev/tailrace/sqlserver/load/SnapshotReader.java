package dev.tailrace.sqlserver.load;

import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.tables.Table;
import dev.tailrace.sqlserver.values.Condition;
import dev.tailrace.sqlserver.values.Selection;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Reads through the sessions of a snapshot, and has none of its own. */
public final class SnapshotReader implements TableReader {
    private final int maxRowBytes;
    private Allowance allowance = Allowance.UNSHARED;

    public SnapshotReader(int maxRowBytes) {
        this.maxRowBytes = maxRowBytes;
    }

    @Override
    public void read(Snapshot snapshot, TableLayout table, Split.Range range, Consumer<Row> sink) {
        read(snapshot, table, today -> List.of(KeyRanges.within(today, range)), sink);
    }

    @Override
    public void readKeys(
            Snapshot snapshot, TableLayout table, List<Split.Range> ranges, Rows keys, Consumer<Row> sink) {
        // Two spellings of one key may be asked for in two statements.
        Set<ByteBuffer> given = new HashSet<>();
        read(
                snapshot,
                table,
                today -> {
                    List<Condition> conditions = new ArrayList<>();
                    List<Condition> each = IntStream.range(0, keys.size())
                            .mapToObj(index -> Condition.hasKey(today.stored(), table.key(), keys.get(index)))
                            .toList();
                    for (Split.Range range : KeyRanges.joined(ranges)) {
                        TableView.parts(each, table.key().size())
                                .forEach(some ->
                                        conditions.add(Condition.any(some).and(KeyRanges.within(today, range))));
                    }
                    return conditions;
                },
                row -> {
                    if (given.add(Overlay.identity(table, row))) {
                        sink.accept(row);
                    }
                });
    }

    @Override
    public void takeTurns(Allowance turns) {
        allowance = turns;
    }

    @Override
    public void close() {}

    private void read(
            Snapshot snapshot, TableLayout table, Function<Table, List<Condition>> conditions, Consumer<Row> sink) {
        ((WindowedSnapshot) snapshot).with(table, (session, view) -> {
            for (Condition condition : conditions.apply(view.table())) {
                view.read(
                        session,
                        condition,
                        new Selection(table.name(), view.table().stored(), maxRowBytes, allowance),
                        sink);
            }
            return view;
        });
        allowance.hold(0);
    }
}
