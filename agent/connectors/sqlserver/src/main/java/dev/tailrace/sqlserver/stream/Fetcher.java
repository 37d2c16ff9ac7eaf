package dev.tailrace.sqlserver.stream;

import dev.tailrace.connectors.jdbc.KeptSession;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.tables.Table;
import dev.tailrace.sqlserver.tables.TableColumn;
import dev.tailrace.sqlserver.tables.Tables;
import dev.tailrace.sqlserver.values.Condition;
import dev.tailrace.sqlserver.values.Selection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Reads by key the values that a row in the log lacks: those stored off the row, XML, and the defaults of added columns. They are the
 * table's present ones, so a later change may show early. Each such change follows in the stream, and so does the delete of a row that is gone.
 */
final class Fetcher {
    /** It takes a lock for a moment, and so waits for a commit that is in the log and is not visible yet. */
    private static final String QUERY = "SELECT %s FROM %s WITH (READCOMMITTEDLOCK) WHERE %s";

    private static final int NO_SUCH_COLUMN = 207;

    private final KeptSession<Session> session;
    private final int maxRowBytes;
    private Allowance allowance = Allowance.UNSHARED;

    Fetcher(KeptSession<Session> session, int maxRowBytes) {
        this.session = session;
        this.maxRowBytes = maxRowBytes;
    }

    void takeTurns(Allowance turns) {
        allowance = turns;
    }

    /** When nothing refers to the last row any more. */
    void rest() {
        allowance.hold(0);
    }

    Row completed(Storage storage, TableLayout layout, Row row) {
        return session.with("fetching a value of table " + layout.name(), open -> {
            try {
                return completed(open, storage.table(), storage.columns(), layout, row);
            } catch (SQLException e) {
                if (e.getErrorCode() != NO_SUCH_COLUMN) {
                    throw e;
                }
                return completed(
                        open,
                        Tables.of(open, List.of(layout)).getOrDefault(layout.id(), storage.table()),
                        storage.columns(),
                        layout,
                        row);
            }
        });
    }

    private Row completed(Session open, Table today, List<TableColumn> then, TableLayout layout, Row row)
            throws SQLException {
        List<TableColumn> named = then.stream()
                .map(column -> today.column(column.id()).orElse(column))
                .toList();
        List<Integer> wanted = IntStream.range(0, then.size())
                .filter(index -> row.valueLength(index) == Row.ABSENT
                        && today.column(then.get(index).id()).isPresent())
                .filter(index -> named.get(index).type().logical()
                        == layout.columns().get(index).type())
                .boxed()
                .toList();
        Selection selection =
                new Selection(layout.name(), wanted.stream().map(named::get).toList(), maxRowBytes, allowance);
        Condition key = Condition.hasKey(named, layout.key(), row);
        List<Row> found = Sql.list(
                open,
                QUERY.formatted(selection.list(), Sql.quote(today.name()), key.sql()),
                result -> selection.read(result, 1),
                key.parameters().toArray());

        Bytes out = new Bytes(0).putShort(then.size());
        for (int index = 0; index < then.size(); index++) {
            if (row.valueLength(index) != Row.ABSENT) {
                row.copyColumn(index, out);
            } else if (!found.isEmpty() && wanted.contains(index)) {
                found.get(0).copyColumn(wanted.indexOf(index), out);
            } else {
                blank(then.get(index), out);
            }
        }
        return new Row().wrap(out.array(), 0, out.size());
    }

    /** Stands in until the row's delete, or the column's drop, which the log already has. */
    private static void blank(TableColumn column, Bytes out) {
        int start = out.size();
        out.putInt(column.is(TableColumn.Trait.NULLABLE) ? Row.NULL : 0);
        if (!column.is(TableColumn.Trait.NULLABLE)) {
            column.type().reader().read(Span.of(new byte[column.type().size()]), out);
            Bytes.setInt(out.array(), start, out.size() - start - Integer.BYTES);
        }
    }
}
