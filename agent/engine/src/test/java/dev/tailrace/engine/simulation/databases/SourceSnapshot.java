package dev.tailrace.engine.simulation.databases;

import dev.tailrace.engine.simulation.time.Hazard;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One state of a simulated source. A range is the ids that leave one remainder, so a key that moves may change its range. */
final class SourceSnapshot implements Snapshot {
    private final SimulatedSource source;
    private final Link link;
    private final Moment moment;

    SourceSnapshot(SimulatedSource source, Link link) {
        this.source = source;
        this.link = link;
        moment = source.history.moment();
        source.timeline.log(source.name() + " opens a snapshot at " + source.end() + " of [" + moment.token() + "]");
        if (source.history.isOutOfOrder()) {
            source.timeline.met(Hazard.SEEN_OUT_OF_ORDER);
        }
    }

    static boolean contains(Split.Range range, Tuple row) {
        String[] bounds = range.bounds().split("/", -1);
        return row.id() % Integer.parseInt(bounds[1]) == Integer.parseInt(bounds[0]);
    }

    @Override
    public Moment moment() {
        return moment;
    }

    @Override
    public Split split(TableLayout table, int workers) {
        link.call();
        int count = 1 + source.timeline.random().nextInt(4);
        return new Split(
                "ids",
                IntStream.range(0, count)
                        .mapToObj(index -> new Split.Range(index + "/" + count, 1))
                        .toList());
    }

    @Override
    public List<Long> weigh(List<TableLayout> tables) {
        link.call();
        return tables.stream().map(table -> (long) rows(table).size()).toList();
    }

    @Override
    public void close() {
        link.close();
    }

    private List<Tuple> rows(TableLayout table) {
        return source.history.rowsSeen(table.id(), moment, 0);
    }

    /** Reads any snapshot that is still open. */
    static final class Reader implements TableReader {
        private final Link link;

        Reader(Link link) {
            this.link = link;
        }

        @Override
        public void read(Snapshot snapshot, TableLayout table, Split.Range range, Consumer<Row> sink) {
            send(snapshot, table, row -> contains(range, row), sink);
        }

        @Override
        public void readKeys(
                Snapshot snapshot, TableLayout table, List<Split.Range> ranges, Rows keys, Consumer<Row> sink) {
            Set<Integer> ids = IntStream.range(0, keys.size())
                    .mapToObj(index -> Tuple.of(keys.get(index)).id())
                    .collect(Collectors.toSet());
            send(
                    snapshot,
                    table,
                    row -> ids.contains(row.id()) && ranges.stream().anyMatch(range -> contains(range, row)),
                    sink);
        }

        @Override
        public void close() {
            link.close();
        }

        private void send(Snapshot snapshot, TableLayout table, Predicate<Tuple> wanted, Consumer<Row> sink) {
            SourceSnapshot state = (SourceSnapshot) snapshot;
            link.call();
            state.link.check();
            state.rows(table).stream().filter(wanted).map(Tuple::row).forEach(sink);
        }
    }
}
