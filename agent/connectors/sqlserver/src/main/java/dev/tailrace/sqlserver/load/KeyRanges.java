package dev.tailrace.sqlserver.load;

import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.Split;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.tables.Table;
import dev.tailrace.sqlserver.tables.TableColumn;
import dev.tailrace.sqlserver.values.Condition;
import dev.tailrace.sqlserver.values.Selection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Divides a table by the first column of its key, in the server's order. A range's bounds are the two values in hex, each as a row of one
 * column, with nothing for an open end.
 */
final class KeyRanges {
    private static final String BOUND = "SELECT %s FROM %s WHERE %s ORDER BY %s OFFSET %d ROWS FETCH NEXT 1 ROWS ONLY";
    private static final String WHOLE = "-";
    private static final long LEAST_ROWS = 10_000;
    private static final long MOST_ROWS = 500_000;
    private static final int RANGES_PER_WORKER = 4;

    private KeyRanges() {}

    static Split split(Session session, Table table, int workers) throws SQLException {
        List<TableColumn> key = table.key();
        // Ciphertext has no order.
        if (key.isEmpty() || key.get(0).key() != null) {
            return new Split("whole", List.of(new Split.Range(WHOLE, table.rows() + 1)));
        }
        TableColumn column = key.get(0);
        long step = Math.max(LEAST_ROWS, Math.min(MOST_ROWS, table.rows() / ((long) workers * RANGES_PER_WORKER)));
        Selection selection = new Selection(table.name(), List.of(column), Integer.MAX_VALUE, Allowance.UNSHARED);
        List<Split.Range> ranges = new ArrayList<>();
        String from = "";
        do {
            Condition after = from.isEmpty() ? Condition.ALWAYS : Condition.comparing(column, ">", row(from), 0);
            String query = BOUND.formatted(
                    selection.list(), Sql.quote(table.name()), after.sql(), Sql.quote(column.name()), step);
            String until = String.join(
                    "",
                    Sql.list(
                            session,
                            query,
                            result -> hex(selection.read(result, 1)),
                            after.parameters().toArray()));
            ranges.add(new Split.Range(from + "-" + until, step));
            from = until;
        } while (!from.isEmpty());
        return new Split(column.logical() + " " + column.collation(), ranges);
    }

    static Condition within(Table table, Split.Range range) {
        String[] bounds = range.bounds().split("-", -1);
        List<Condition> conditions = new ArrayList<>();
        for (int side = 0; side < bounds.length; side++) {
            if (!bounds[side].isEmpty()) {
                conditions.add(Condition.comparing(table.key().get(0), side == 0 ? ">=" : "<", row(bounds[side]), 0));
            }
        }
        return Condition.all(conditions);
    }

    /** Joins those that adjoin, so that a condition on all of them stays short. */
    static List<Split.Range> joined(List<Split.Range> ranges) {
        Map<String, String> ends = new LinkedHashMap<>();
        ranges.stream().map(range -> range.bounds().split("-", -1)).forEach(bounds -> ends.put(bounds[0], bounds[1]));
        Set<String> inner = ends.values().stream()
                .filter(end -> !end.isEmpty() && ends.containsKey(end))
                .collect(Collectors.toSet());
        return ends.keySet().stream()
                .filter(from -> !inner.contains(from))
                .map(from -> {
                    String until = ends.get(from);
                    while (inner.contains(until)) {
                        until = ends.get(until);
                    }
                    return new Split.Range(from + "-" + until, 0);
                })
                .toList();
    }

    private static String hex(Row row) {
        return HexFormat.of().formatHex(row.bytes(), row.offset(), row.offset() + row.length());
    }

    private static Row row(String hex) {
        return new Row().wrap(HexFormat.of().parseHex(hex), 0, hex.length() / 2);
    }
}
