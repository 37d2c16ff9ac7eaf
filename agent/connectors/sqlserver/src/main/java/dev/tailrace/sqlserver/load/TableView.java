package dev.tailrace.sqlserver.load;

import static java.util.stream.Collectors.joining;

import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.tables.Table;
import dev.tailrace.sqlserver.tables.TableColumn;
import dev.tailrace.sqlserver.values.Condition;
import dev.tailrace.sqlserver.values.Selection;
import dev.tailrace.sqlserver.values.Values;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One table in a snapshot: what any of its sessions reads, with the overlay's rows in place of those that they may disagree on. */
final class TableView {
    /** A statement takes 2,100, and a condition's own count too. */
    static final int MOST_PARAMETERS = 900;

    private final Table table;
    private final TableLayout layout;
    private final Map<ByteBuffer, Overlay.Known> overlay;

    TableView(Table table, Map<ByteBuffer, Overlay.Known> overlay) {
        this.table = table;
        this.overlay = overlay;
        layout = table.layout();
    }

    Table table() {
        return table;
    }

    /** Reads what the log left out of the overlay: unchanged large values, or with no key the copies that were there. Returns whether it could. */
    boolean complete(Session session) throws SQLException {
        List<Overlay.Known> lacking = overlay.values().stream()
                .filter(known -> !layout.hasKey() || (known.copies > 0 && !known.row.isComplete()))
                .toList();
        List<Integer> identifying = layout.hasKey()
                ? layout.key()
                : IntStream.range(0, layout.columns().size()).boxed().toList();
        for (List<Overlay.Known> some : parts(lacking, identifying.size())) {
            Map<ByteBuffer, Overlay.Known> wanted = some.stream()
                    .collect(Collectors.toMap(known -> Overlay.identity(layout, known.row), known -> known));
            Condition condition = Condition.any(
                    some.stream().map(known -> equalIn(identifying, known.row)).toList());
            select(
                    session,
                    condition,
                    new Selection(table.name(), table.stored(), Integer.MAX_VALUE, Allowance.UNSHARED),
                    row -> {
                        Overlay.Known known = wanted.get(Overlay.identity(layout, row));
                        if (known != null) {
                            known.row = Overlay.filled(known.row, row);
                            known.copies += layout.hasKey() ? 0 : 1;
                        }
                    });
        }
        return lacking.stream().allMatch(known -> known.row.isComplete());
    }

    /** {@code condition} is on the key. */
    void read(Session session, Condition condition, Selection selection, Consumer<Row> sink) throws SQLException {
        select(session, condition, selection, row -> {
            if (overlay.isEmpty() || !overlay.containsKey(Overlay.identity(layout, row))) {
                sink.accept(row);
            }
        });
        List<Overlay.Known> present =
                overlay.values().stream().filter(known -> known.copies > 0).toList();
        for (List<Overlay.Known> some : parts(present, layout.key().size())) {
            for (Overlay.Known known : condition.parameters().isEmpty() ? some : meeting(session, some, condition)) {
                for (long copy = 0; copy < known.copies; copy++) {
                    sink.accept(new Row().wrap(known.row.bytes(), known.row.offset(), known.row.length()));
                }
            }
        }
    }

    /** So many at a time as a statement has parameters for. */
    static <T> List<List<T>> parts(List<T> all, int parametersEach) {
        int size = Math.max(1, MOST_PARAMETERS / Math.max(1, parametersEach));
        return IntStream.iterate(0, from -> from < all.size(), from -> from + size)
                .mapToObj(from -> all.subList(from, Math.min(all.size(), from + size)))
                .toList();
    }

    private void select(Session session, Condition condition, Selection selection, Consumer<Row> sink)
            throws SQLException {
        String query = "SELECT " + selection.list() + " FROM " + Sql.quote(table.name()) + " WHERE " + condition.sql();
        Sql.each(session, query, condition.parameters(), result -> sink.accept(selection.read(result, 1)));
    }

    /** Only the server knows how it orders keys, and which it takes for equal. */
    private List<Overlay.Known> meeting(Session session, List<Overlay.Known> rows, Condition condition)
            throws SQLException {
        List<TableColumn> columns = table.stored();
        String key = layout.key().stream()
                .map(columns::get)
                .map(column -> Values.placeholder(column.type(), column.collation()))
                .collect(joining(", "));
        List<Object> parameters = new ArrayList<>();
        for (Overlay.Known known : rows) {
            Row row = new Row().wrap(known.row.bytes(), known.row.offset(), known.row.length());
            layout.key()
                    .forEach(index ->
                            parameters.add(Values.parameter(columns.get(index).type(), row, index)));
        }
        parameters.addAll(condition.parameters());
        String query = "SELECT [tailrace row] FROM (VALUES %s) AS v([tailrace row], %s) WHERE %s"
                .formatted(
                        IntStream.range(0, rows.size())
                                .mapToObj(index -> "(" + index + ", " + key + ")")
                                .collect(joining(", ")),
                        Sql.quote(layout.key().stream()
                                .map(index -> columns.get(index).name())
                                .toList()),
                        condition.sql());
        return Sql.list(session, query, result -> rows.get(result.getInt(1)), parameters.toArray());
    }

    private Condition equalIn(List<Integer> indexes, Row row) {
        List<TableColumn> columns = table.stored();
        return Condition.all(indexes.stream()
                .map(index -> row.valueLength(index) == Row.NULL
                        ? new Condition(Sql.quote(columns.get(index).name()) + " IS NULL", List.of())
                        : Condition.comparing(columns.get(index), "=", row, index))
                .toList());
    }
}
