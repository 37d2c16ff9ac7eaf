package dev.tailrace.mysql.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.MysqlConnector;
import dev.tailrace.mysql.rows.MapLayouts;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some tables of a source, with their log from the time that it was made. Values are integers, text, or else hex. */
public final class Tap implements AutoCloseable {
    private static final Tenure TENURE = new Tenure("0123456789abcdef", 1, 1);
    private static final int MAX_ROW_BYTES = 48 << 20;

    private final Source source;
    private final List<TableLayout> tables;
    private final Position start;
    private final String tag;

    /** One change. An update is a delete and an insert. */
    public record Change(Position position, String operation, TableLayout layout, List<String> row) {
        public String table() {
            return layout.name().name();
        }

        @Override
        public String toString() {
            return operation + " " + table() + (row.isEmpty() || operation.equals("alter") ? "" : " " + row);
        }
    }

    public Tap(MysqlDatabase database, SourceSettings settings, String... names) {
        source = new MysqlConnector().source(database.endpoint("source"), settings);
        tables = source.catalog().describe(Stream.of(names).map(database::table).toList()).stream()
                .map(TableDefinition::layout)
                .toList();
        start = source.endOfLog();
        tag = database.name() + ":";
    }

    /** The text of a mark that it notes. A server's log has those of other tests too. */
    public String tagged(String mark) {
        return tag + mark;
    }

    public Tap(MysqlDatabase database, String... names) {
        this(database, SourceSettings.of("binlog"), names);
    }

    public Source source() {
        return source;
    }

    public LogHold hold() {
        return source.hold(TENURE);
    }

    public List<TableLayout> tables() {
        return tables;
    }

    public Position start() {
        return start;
    }

    public ChangeStream open(Position from) {
        return source.stream(TENURE, from, tables, MAX_ROW_BYTES);
    }

    public List<String> read() {
        return read(start);
    }

    public List<String> read(Position from) {
        return changes(from).stream().map(Change::toString).toList();
    }

    public List<Change> changes(Position from) {
        try (ChangeStream stream = open(from)) {
            return new Notes(from, tag).readTo(stream, source.endOfLog());
        }
    }

    /** The fault that reading ends in. */
    public Fault fault() {
        return catchThrowableOfType(FaultException.class, this::read).fault();
    }

    public List<List<String>> copy() {
        try (Snapshot snapshot = source.snapshot(tables, 1)) {
            return copy(
                    snapshot, tables.get(0), snapshot.split(tables.get(0), 4).ranges());
        }
    }

    public List<List<String>> copy(Snapshot snapshot, TableLayout table, List<Split.Range> ranges) {
        List<List<String>> rows = new ArrayList<>();
        try (TableReader reader = source.reader(MAX_ROW_BYTES)) {
            ranges.forEach(range -> reader.read(snapshot, table, range, row -> rows.add(values(table, row))));
        }
        return rows;
    }

    @Override
    public void close() {
        source.close();
    }

    public static List<String> values(TableLayout table, Row row) {
        return IntStream.range(0, row.columns())
                .mapToObj(index -> {
                    int offset = row.valueOffset(index);
                    int length = row.valueLength(index);
                    return length < 0
                            ? "null"
                            : switch (table.columns().get(index).type()) {
                                case INT32 -> Integer.toString(Bytes.getInt(row.bytes(), offset));
                                case TEXT, JSON -> new String(row.bytes(), offset, length, UTF_8);
                                default -> HexFormat.of().formatHex(row.bytes(), offset, offset + length);
                            };
                })
                .toList();
    }

    /** Writes down the changes of committed transactions. */
    public static final class Notes implements ChangeSink {
        private final Map<Integer, TableLayout> layouts = new HashMap<>();
        private final List<Change> changes = new ArrayList<>();
        private final List<Change> open = new ArrayList<>();
        private final @Nullable String tag;
        private Position position;

        public Notes(Position from) {
            this(from, null);
        }

        Notes(Position from, @Nullable String tag) {
            position = from;
            this.tag = tag;
        }

        public List<Change> changes() {
            return changes;
        }

        public List<Change> readTo(ChangeStream stream, Position end) {
            long began = System.nanoTime();
            while (position.isBefore(end)) {
                assertThat(Duration.ofNanos(System.nanoTime() - began))
                        .as("the wait for the end of the log")
                        .isLessThan(Waiting.PATIENCE);
                stream.poll(this);
            }
            return changes;
        }

        @Override
        public void begin(long transactionId, long commitMicros) {
            assertThat(open).isEmpty();
        }

        @Override
        public void origin(String name) {}

        @Override
        public void mark(String text) {
            if (tag != null && text.startsWith(tag)) {
                open.add(new Change(
                        position,
                        "mark",
                        MapLayouts.unknown(new TableName("", text.substring(tag.length()))),
                        List.of()));
            }
        }

        @Override
        public void layout(int table, TableLayout layout) {
            layouts.put(table, layout);
        }

        @Override
        public void insert(int table, Row row) {
            note("insert", table, values(layouts.get(table), row));
        }

        @Override
        public void update(int table, Row before, Row after) {
            delete(table, before);
            insert(table, after);
        }

        @Override
        public void delete(int table, Row before) {
            note("delete", table, values(layouts.get(table), before));
        }

        @Override
        public void truncate(List<Integer> tables) {
            tables.forEach(table -> note("truncate", table, List.of()));
        }

        @Override
        public void alter(int table, String account) {
            note("alter", table, List.of(account));
        }

        @Override
        public void commit(Position next) {
            position = next;
            open.forEach(change -> changes.add(new Change(next, change.operation(), change.layout(), change.row())));
            open.clear();
        }

        private void note(String operation, int table, List<String> row) {
            open.add(new Change(position, operation, layouts.get(table), row));
        }
    }
}
