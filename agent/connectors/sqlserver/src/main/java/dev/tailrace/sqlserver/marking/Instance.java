package dev.tailrace.sqlserver.marking;

import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.tables.Table;
import dev.tailrace.sqlserver.tables.TableColumn;
import dev.tailrace.sqlserver.tables.Tables;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A capture instance. A table has two at most.
 *
 * @param changeTable an object id
 * @param start of the changes that it has; absent until the capture job has taken it up
 * @param columns those that it captures and that are not computed
 */
public record Instance(
        String name, int changeTable, @Nullable Lsn start, List<Captured> columns) {
    private static final String QUERY = """
            SELECT t.source_object_id, t.capture_instance, t.object_id, t.start_lsn, c.column_id, c.column_name, c.column_ordinal
            FROM cdc.change_tables t JOIN cdc.captured_columns c ON c.object_id = t.object_id
            WHERE t.source_object_id IN (%s) AND c.is_computed = 0 ORDER BY t.create_date, t.object_id, c.column_id""";

    /**
     * A column of the source table.
     *
     * @param name in the change table
     * @param ordinal its bit in an update's mask, from 1
     */
    public record Captured(int id, String name, int ordinal) {}

    /** By table, oldest first. */
    public static Map<Integer, List<Instance>> of(Session session, Collection<Table> tables) throws SQLException {
        List<Integer> tracked = tables.stream()
                .filter(table -> table.is(Table.Trait.TRACKED))
                .map(Table::id)
                .toList();
        Map<Integer, List<Instance>> found = new HashMap<>();
        Tables.byObject(session, QUERY, tracked, Instance::withOneColumn)
                .forEach((table, parts) -> found.put(table, joined(parts)));
        return found;
    }

    boolean isTailraces() {
        return name.startsWith(Marking.PREFIX);
    }

    List<String> lacks(Table table) {
        return table.stored().stream()
                .filter(column -> columns.stream().noneMatch(captured -> captured.id() == column.id()))
                .map(TableColumn::name)
                .toList();
    }

    private static Instance withOneColumn(ResultSet row) throws SQLException {
        byte[] start = row.getBytes(4);
        return new Instance(
                row.getString(2),
                row.getInt(3),
                start == null ? null : Lsn.of(start),
                List.of(new Captured(row.getInt(5), row.getString(6), row.getInt(7))));
    }

    private static List<Instance> joined(List<Instance> parts) {
        return parts.stream()
                .collect(Collectors.groupingBy(Instance::changeTable, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(same -> new Instance(
                        same.get(0).name(),
                        same.get(0).changeTable(),
                        same.get(0).start(),
                        same.stream().flatMap(part -> part.columns().stream()).toList()))
                .toList();
    }
}
