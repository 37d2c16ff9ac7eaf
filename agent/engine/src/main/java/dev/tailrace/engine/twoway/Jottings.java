package dev.tailrace.engine.twoway;

import static java.util.Objects.requireNonNull;

import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Crossing.Version;
import dev.tailrace.spi.target.Crossing.Write;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns the writes in a source's log into versions. The spool has none but those of the source's own users. */
final class Jottings implements ChangeSink {
    private record Table(TableLayout layout, Keys keys, List<ByteBuffer> ofAnyRow) {}

    private final UnaryOperator<TableLayout> keyed;
    private final Supplier<@Nullable Latecomers> watchers;
    private final Consumer<String> onBeacon;
    private final Map<Integer, TableLayout> logged = new HashMap<>();
    private final Map<Integer, Table> tables = new HashMap<>();
    private final Map<ByteBuffer, Version> pending = new HashMap<>();
    private Position position;
    private Position within;
    private long clock;
    private long micros;
    private boolean marked;

    /**
     * Begins after a position.
     *
     * @param clock the latest commit time up to there
     * @param keyed gives a layout of the log its table's key
     */
    Jottings(
            Position position,
            long clock,
            UnaryOperator<TableLayout> keyed,
            Supplier<@Nullable Latecomers> watchers,
            Consumer<String> onBeacon) {
        this.position = position;
        this.clock = clock;
        this.keyed = keyed;
        this.watchers = watchers;
        this.onBeacon = onBeacon;
        within = justAfter(position);
        micros = clock;
    }

    /**
     * Where a transaction that follows a position is taken to lie, since its end may be gigabytes away. It is only ever held against
     * the ends of transactions, and none lies between.
     */
    static Position justAfter(Position position) {
        byte[] bytes = position.bytes();
        return Position.of(Arrays.copyOf(bytes, bytes.length + 1), 0, bytes.length + 1);
    }

    /** Of the last commit. */
    Position position() {
        return position;
    }

    long clock() {
        return clock;
    }

    int size() {
        return pending.size();
    }

    /** Hands over the versions since the last call. */
    List<Version> take() {
        List<Version> taken = List.copyOf(pending.values());
        pending.clear();
        return taken;
    }

    @Override
    public void begin(long transactionId, long commitMicros) {
        within = justAfter(position);
        micros = Math.max(clock, commitMicros);
        marked = false;
    }

    @Override
    public void origin(String name) {}

    @Override
    public void mark(String text) {
        marked = true;
        Postmark mark = Postmark.read(text);
        if (mark.kind() == Postmark.Kind.BEACON) {
            onBeacon.accept(mark.detail());
        }
    }

    @Override
    public void layout(int table, TableLayout layout) {
        logged.put(table, layout);
        tables.remove(table);
    }

    @Override
    public void insert(int table, Row row) {
        note(table(table), Write.INSERT, row);
    }

    @Override
    public void update(int number, @Nullable Row before, Row after) {
        Table table = table(number);
        if (before == null || table.keys.areEqual(before, after)) {
            note(table, Write.UPDATE, after);
        } else {
            note(table, Write.DELETE, before);
            note(table, Write.INSERT, after);
        }
    }

    @Override
    public void delete(int table, Row before) {
        note(table(table), Write.DELETE, before);
    }

    @Override
    public void truncate(List<Integer> numbers) {
        numbers.stream().map(this::table).forEach(table -> note(table, table.keys.ofTruncation(), Write.DELETE, null));
    }

    @Override
    public void alter(int table, String account) {}

    @Override
    public void commit(Position end) {
        position = end;
        clock = marked ? clock : micros;
    }

    private void note(Table table, Write write, Row row) {
        note(table, table.keys.of(row), write, row);
    }

    private void note(Table table, ByteBuffer key, Write write, @Nullable Row row) {
        Version version = new Version(key, within, micros, write);
        pending.put(key, version);
        table.ofAnyRow.forEach(whole -> pending.put(whole, new Version(whole, within, micros, write)));
        Latecomers watching = watchers.get();
        if (watching != null) {
            watching.hear(version, table.layout, row);
        }
    }

    private Table table(int number) {
        return tables.computeIfAbsent(number, any -> {
            TableLayout layout = keyed.apply(requireNonNull(logged.get(number)));
            Keys keys = new Keys(layout, layout.name());
            return new Table(layout, keys, List.of(keys.ofAnyRow(), keys.ofAnyRowSoShaped()));
        });
    }
}
