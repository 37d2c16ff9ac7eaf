package dev.tailrace.mysql.load;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.apply.Bindings;
import dev.tailrace.mysql.charsets.Charsets;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.types.Kind;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.Digester;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TargetView;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A target's table in one state. It is divided by its own primary key, and searched by its source's. */
final class TargetScan implements TargetView.Scan {
    private static final String SIZE =
            "SELECT TABLE_ROWS, AVG_ROW_LENGTH FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";

    /** It is divided as for this many workers, because a compare with a cap rests between ranges. */
    private static final int WORKERS = 1024;

    private final TableLayout source;
    private final Bindings.Binding binding;
    private final KeyRanges keys;
    private final Splitter.Size size;
    private final Views session;
    private final Charsets charsets;
    private final RowLimit limit;
    private @Nullable List<Split.Range> ranges;

    TargetScan(
            TableLayout source, TableName table, Bindings bindings, Views session, Charsets charsets, RowLimit limit) {
        this.source = source;
        this.session = session;
        this.charsets = charsets;
        this.limit = limit;
        binding = bindings.bind(source, table);
        keys = bindings.ask(
                "reading the key of " + table, connection -> KeyRanges.read(connection, binding.stored(), charsets));
        size = bindings.ask(
                "estimating table " + table,
                connection -> Sql.list(
                                connection,
                                SIZE,
                                row -> new Splitter.Size(row.getLong(1), row.getLong(2)),
                                table.schema(),
                                table.name())
                        .stream()
                        .findFirst()
                        .orElse(new Splitter.Size(0, 0)));
    }

    @Override
    public List<Split.Range> ranges() {
        if (ranges == null) {
            ranges = session.with(view -> new Splitter(keys, view).split(size, WORKERS))
                    .ranges();
        }
        return ranges;
    }

    @Override
    public void read(Split.Range range, Consumer<Row> sink) {
        where(keys.within(range.bounds()), sink);
    }

    @Override
    public void readKeys(Rows wanted, Consumer<Row> sink) {
        where(binding.hasKeys().apply(wanted), sink);
    }

    @Override
    public Digester digester() {
        return new RowDigester(keys, binding.hasKeys(), List.of(), session::with);
    }

    /** JSON is written as text, so a decimal in a source's document becomes a double even in a column of the same type. */
    @Override
    public boolean isRetyped(int column) {
        MysqlType stored = MysqlType.of(binding.stored().columns().get(column));
        return stored.kind() == Kind.JSON
                || MysqlType.parse(source.columns().get(column).declaration())
                        .filter(stored::isAlike)
                        .isEmpty();
    }

    @Override
    public boolean readsTextAsJson(int column) {
        return source.columns().get(column).type() == LogicalType.TEXT
                && binding.stored().columns().get(column).type() == LogicalType.JSON;
    }

    private void where(String condition, Consumer<Row> sink) {
        session.with(view -> {
            view.read(
                    ResultRows.turnedBack(binding.stored(), source, charsets, limit.bytes()),
                    " WHERE " + condition,
                    limit,
                    sink);
            return view;
        });
    }
}
