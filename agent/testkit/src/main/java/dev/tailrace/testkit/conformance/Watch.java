package dev.tailrace.testkit.conformance;

import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.spi.tables.TableLayout;
import java.util.ArrayList;
import java.util.List;

/** A source whose log is held from {@code start}. Rows are read from the first of its tables. */
record Watch(Source source, Tenure tenure, List<TableLayout> tables, Position start) {
    static final int MAX_ROW_BYTES = 256 * 1024;

    static Watch of(Rig rig, String... tables) {
        Source source = rig.asSource(rig.source());
        Tenure tenure = Rig.newTenure();
        List<TableLayout> layouts = rig.layouts(tables);
        return new Watch(
                source,
                tenure,
                layouts,
                source.hold(tenure)
                        .take(layouts.stream().map(TableLayout::name).toList())
                        .start());
    }

    TableLayout table() {
        return tables.get(0);
    }

    /** The text of a mark that a reading of this watch notes. */
    String tagged(String mark) {
        return tenure.pipelineId() + mark;
    }

    Recording read() {
        return readFrom(start);
    }

    Recording readFrom(Position from) {
        Position end = source.endOfLog();
        try (ChangeStream stream = source.stream(tenure, from, tables, MAX_ROW_BYTES)) {
            return new Recording(from, tenure.pipelineId()).readTo(stream, end);
        }
    }

    Snapshot snapshot() {
        return source.snapshot(tables, 1);
    }

    List<String> copy(Snapshot snapshot) {
        return copy(snapshot, snapshot.split(table(), 1).ranges());
    }

    List<String> copy(Snapshot snapshot, List<Split.Range> ranges) {
        List<String> rows = new ArrayList<>();
        try (TableReader reader = source.reader(MAX_ROW_BYTES)) {
            ranges.forEach(range -> reader.read(snapshot, table(), range, row -> rows.add(Values.text(table(), row))));
        }
        return rows;
    }

    List<String> copyKeys(Snapshot snapshot, List<Split.Range> ranges, Rows keys) {
        List<String> rows = new ArrayList<>();
        try (TableReader reader = source.reader(MAX_ROW_BYTES)) {
            reader.readKeys(snapshot, table(), ranges, keys, row -> rows.add(Values.text(table(), row)));
        }
        return rows;
    }
}
