package dev.tailrace.mysql.load;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.connectors.jdbc.KeptSession;
import dev.tailrace.mysql.charsets.Charsets;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.Digester;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Sessions that started at about one time, and the overlays that make them show exactly one. {@link SnapshotStart} opens it. */
public final class WindowedSnapshot implements Snapshot {
    private static final String SIZES =
            "SELECT TABLE_NAME, TABLE_ROWS, AVG_ROW_LENGTH FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE()";

    private static final String COLUMNS =
            "SELECT COLUMN_NAME FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY ORDINAL_POSITION";

    /** How many conditions one query judges. */
    private static final int CONDITIONS = 500;

    private final Moment moment;
    private final Views views;
    private final Views reference;
    private final RightOfWay rightOfWay;
    private final Map<String, Overlay> overlays;
    private final KeptSession<MysqlConnection> catalog;
    private final Charsets charsets;
    private final Map<String, KeyRanges> keys = new ConcurrentHashMap<>();

    WindowedSnapshot(
            Moment moment,
            Views views,
            Views reference,
            RightOfWay rightOfWay,
            Map<String, Overlay> overlays,
            KeptSession<MysqlConnection> catalog,
            Charsets charsets) {
        this.moment = moment;
        this.views = views;
        this.reference = reference;
        this.rightOfWay = rightOfWay;
        this.overlays = overlays;
        this.catalog = catalog;
        this.charsets = charsets;
    }

    @Override
    public Moment moment() {
        return moment;
    }

    @Override
    public Split split(TableLayout table, int workers) {
        KeyRanges ranges = keysOf(table);
        Splitter.Size size =
                size(sizes(SIZES + " AND TABLE_NAME = ?", table.name().name()), table);
        return unaltered(table, () -> views.with(view -> new Splitter(ranges, view).split(size, workers)));
    }

    @Override
    public List<Long> weigh(List<TableLayout> tables) {
        Map<String, Splitter.Size> sizes = sizes(SIZES);
        return tables.stream().map(table -> size(sizes, table).weight()).toList();
    }

    @Override
    public void close() {
        rightOfWay.close();
        views.close();
        reference.close();
    }

    void read(TableLayout table, Split.Range range, RowLimit limit, Consumer<Row> sink) {
        KeyRanges ranges = keysOf(table);
        Overlay overlay = overlays.get(table.id());
        if (overlay instanceof Overlay.Keyed keyed) {
            those(keyed.present(), row -> ranges.within(range.bounds(), row)).forEach(sink);
        } else if (overlay instanceof Overlay.Keyless keyless
                && !keyless.growth().isEmpty()) {
            Map<ByteBuffer, Long> counts = new HashMap<>(keyless.growth());
            read(
                    reference,
                    table,
                    "",
                    limit,
                    row -> counts.computeIfPresent(Overlay.Keyless.bytes(row), (same, count) -> count + 1));
            counts.forEach((row, count) -> LongStream.range(0, count).forEach(copy -> sink.accept(Overlay.view(row))));
        }
        readUncovered(table, ranges.within(range.bounds()), limit, sink);
    }

    void readKeys(TableLayout table, List<Split.Range> within, Rows wanted, RowLimit limit, Consumer<Row> sink) {
        KeyRanges ranges = keysOf(table);
        if (overlays.get(table.id()) instanceof Overlay.Keyed keyed) {
            List<Row> inRanges = those(
                    keyed.present(),
                    row -> any(
                            within.size(),
                            index -> ranges.within(within.get(index).bounds(), row)));
            those(inRanges, row -> any(wanted.size(), index -> ranges.matches(wanted.get(index), row)))
                    .forEach(sink);
        }
        readUncovered(
                table,
                any(wanted.size(), index -> ranges.matches(wanted.get(index))) + " AND "
                        + any(
                                within.size(),
                                index -> ranges.within(within.get(index).bounds())),
                limit,
                sink);
    }

    /** The server has no overlay, so its digests are of one session's rows, and unsure where an overlay covers those. */
    @Nullable
    Digester digester(TableLayout table) {
        Overlay overlay = overlays.get(table.id());
        List<Row> unsure = overlay instanceof Overlay.Keyed keyed ? keyed.keys() : List.of();
        if ((overlay instanceof Overlay.Keyless keyless && !keyless.growth().isEmpty())
                || (!unsure.isEmpty() && !views.isSingle())) {
            return null;
        }
        KeyRanges ranges = keysOf(table);
        return new RowDigester(
                ranges,
                wanted -> any(wanted.size(), index -> ranges.matches(wanted.get(index))),
                unsure,
                work -> unaltered(table, () -> views.with(work)));
    }

    private void readUncovered(TableLayout table, String condition, RowLimit limit, Consumer<Row> sink) {
        Overlay overlay = overlays.get(table.id());
        read(
                views,
                table,
                " WHERE " + condition,
                limit,
                overlay == null
                        ? sink
                        : row -> {
                            if (!overlay.covers(row)) {
                                sink.accept(row);
                            }
                        });
    }

    private void read(Views from, TableLayout table, String rest, RowLimit limit, Consumer<Row> sink) {
        unaltered(table, () -> {
            from.read(table, rest, limit, sink);
            return table;
        });
    }

    /**
     * A snapshot keeps rows as they were, and not their columns' names. An ALTER that rebuilds nothing would make a query fail, or
     * have it read another column than it means.
     */
    private <T> T unaltered(TableLayout table, Supplier<T> reading) {
        T result;
        try {
            result = reading.get();
        } catch (FaultException e) {
            if (e.fault().recovery() != Recovery.TRANSIENT) {
                requireColumns(table);
            }
            throw e;
        }
        requireColumns(table);
        return result;
    }

    private void requireColumns(TableLayout table) {
        List<String> names = new ArrayList<>(catalog.with(
                "reading the columns of " + table.name(),
                connection -> Sql.list(
                        connection,
                        COLUMNS,
                        row -> row.getString(1),
                        table.name().schema(),
                        table.name().name())));
        names.removeAll(table.generated());
        if (!names.equals(table.columns().stream().map(Column::name).toList())) {
            throw PipelineFault.TABLE_REWRITTEN.exception(
                    "The columns of " + table.name() + " changed while it was being read.");
        }
    }

    /** The rows for which the server finds a condition true. */
    private List<Row> those(List<Row> rows, Function<Row, String> condition) {
        List<Row> found = new ArrayList<>();
        for (int next = 0; next < rows.size(); ) {
            int first = next;
            StringJoiner query = new StringJoiner(", ", "SELECT CONCAT(", ")");
            while (next < rows.size() && next - first < CONDITIONS && query.length() < 1 << 18) {
                query.add(condition.apply(rows.get(next++)));
            }
            String answers = catalog.with(
                    "comparing keys", connection -> Sql.one(connection, query.toString(), row -> row.getString(1)));
            IntStream.range(first, next)
                    .filter(index -> answers.charAt(index - first) == '1')
                    .mapToObj(rows::get)
                    .forEach(found::add);
        }
        return found;
    }

    private static String any(int count, IntFunction<String> condition) {
        return count == 0
                ? "FALSE"
                : IntStream.range(0, count).mapToObj(condition).collect(joining(" OR ", "(", ")"));
    }

    KeyRanges keysOf(TableLayout table) {
        return keys.computeIfAbsent(
                table.id(),
                id -> catalog.with(
                        "reading the key of " + table.name(), connection -> KeyRanges.of(connection, table, charsets)));
    }

    private Map<String, Splitter.Size> sizes(String query, Object... parameters) {
        Map<String, Splitter.Size> sizes = new HashMap<>();
        catalog.with(
                        "estimating tables",
                        connection -> Sql.list(
                                connection,
                                query,
                                row -> Map.entry(row.getString(1), new Splitter.Size(row.getLong(2), row.getLong(3))),
                                parameters))
                .forEach(entry -> sizes.put(entry.getKey(), entry.getValue()));
        return sizes;
    }

    private static Splitter.Size size(Map<String, Splitter.Size> sizes, TableLayout table) {
        return sizes.getOrDefault(table.name().name(), new Splitter.Size(0, 0));
    }
}
