package dev.tailrace.engine.rules;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TargetView;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Puts a target's rows and those that a source's should have become in one layout, for a compare. That has the source's columns in
 * their places and under their names, so keys and findings read as they do without rules. One that is left out is NULL, and what the
 * rules add comes last. It belongs to the thread that reads the source, and each scan's reading to any one.
 */
public final class Likeness {
    private final RowCutter cutter;
    private final Cut cut;
    private final TableLayout layout;

    /** For each column of that layout, its index in the target's row, or -1. */
    private final int[] places;

    private final Bytes expected = new Bytes(0);

    public Likeness(RowCutter cutter) {
        this.cutter = cutter;
        cut = cutter.cut();
        TableLayout source = cut.source();
        int width = source.columns().size();
        places = IntStream.concat(
                        IntStream.range(0, width).map(cut::place),
                        IntStream.range(0, cut.pieces().size())
                                .filter(index -> cut.pieces().get(index) instanceof Piece.Derived))
                .toArray();
        List<Column> columns = new ArrayList<>();
        for (int index = 0; index < places.length; index++) {
            Column typed = places[index] < 0
                    ? source.columns().get(index)
                    : cut.layout().columns().get(places[index]);
            String name = index < width ? source.columns().get(index).name() : typed.name();
            columns.add(new Column(name, typed.type(), typed.declaration(), typed.typeId()));
        }
        layout = new TableLayout(source.name(), source.id(), columns, source.key(), source.generated());
    }

    public TableLayout layout() {
        return layout;
    }

    public boolean passes(Row source) {
        return cutter.passes(source);
    }

    /** A view that lasts until the next call. */
    public Row of(Row source) {
        return spread(cutter.of(source), expected);
    }

    /** Reads the target's table without the rows that are marked as deleted. Its keys are asked for in the source's layout. */
    public TargetView.Scan scan(TargetView view, TableName table) {
        return new Scan(view.scan(cut.layout(), table));
    }

    private Row spread(Row row, Bytes out) {
        out.cut(0);
        out.putShort(places.length);
        for (int place : places) {
            if (place < 0) {
                out.putInt(Row.NULL);
            } else {
                row.copyColumn(place, out);
            }
        }
        return new Row().wrap(out.array(), 0, out.size());
    }

    private final class Scan implements TargetView.Scan {
        private final TargetView.Scan scan;
        private final RowCutter keys = new RowCutter(cut, null);

        Scan(TargetView.Scan scan) {
            this.scan = scan;
        }

        @Override
        public List<Split.Range> ranges() {
            return scan.ranges();
        }

        @Override
        public void read(Split.Range range, Consumer<Row> sink) {
            scan.read(range, living(sink));
        }

        @Override
        public void readKeys(Rows wanted, Consumer<Row> sink) {
            scan.readKeys(Rows.of(wanted.size(), index -> keys.key(wanted.get(index))), living(sink));
        }

        @Override
        public boolean isRetyped(int column) {
            int place = places[column];
            return place >= 0 && scan.isRetyped(place);
        }

        @Override
        public boolean readsTextAsJson(int column) {
            return places[column] >= 0 && scan.readsTextAsJson(places[column]);
        }

        @Override
        public TargetView.@Nullable Leveller leveller(int column) {
            return places[column] < 0 ? null : scan.leveller(places[column]);
        }

        private Consumer<Row> living(Consumer<Row> sink) {
            Bytes out = new Bytes(0);
            int flag = cut.marksDeletes() ? cut.pieces().size() - 1 : -1;
            return row -> {
                int length = flag < 0 ? 0 : row.valueLength(flag);
                if (length <= 0 || row.bytes()[row.valueOffset(flag) + length - 1] == 0) {
                    sink.accept(spread(row, out));
                }
            };
        }
    }
}
