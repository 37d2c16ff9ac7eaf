package dev.tailrace.sqlserver.cdc;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.marking.Instance;
import dev.tailrace.sqlserver.tables.Table;
import dev.tailrace.sqlserver.tables.TableColumn;
import dev.tailrace.sqlserver.tables.Tables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A part of the log in which one instance has a table's changes, and the table has one layout.
 *
 * @param table its number in the stream
 * @param until the first LSN that is not in it
 * @param captured in the order of {@code columns}
 */
record Stretch(
        int table,
        Instance instance,
        Lsn from,
        Lsn until,
        List<TableColumn> columns,
        List<Instance.Captured> captured,
        TableLayout layout) {
    private static final Lsn NEVER = new Lsn(0xFFFFFFFFL, 0, 0);

    /** All of these tables', as the catalog has them now. */
    static List<Stretch> read(Session session, List<TableLayout> layouts) throws SQLException {
        Map<String, Table> tables = Tables.of(session, layouts);
        Map<Integer, List<Instance>> instances = Instance.of(session, tables.values());
        Map<Integer, List<TableColumn>> kept = Tables.columns(
                session,
                instances.values().stream()
                        .flatMap(List::stream)
                        .map(Instance::changeTable)
                        .toList());
        Map<Integer, List<ChangeTables.Statement>> statements =
                ChangeTables.statements(session, List.copyOf(instances.keySet()));
        List<Stretch> stretches = new ArrayList<>();
        for (int number = 0; number < layouts.size(); number++) {
            Table table = tables.get(layouts.get(number).id());
            if (table == null || !instances.containsKey(table.id())) {
                throw TableFault.TABLE_NOT_PUBLISHED.exception(
                        "Table " + layouts.get(number).name() + " has no capture instance any more.");
            }
            stretches.addAll(of(
                    number,
                    table,
                    requireNonNull(instances.get(table.id())),
                    kept,
                    statements.getOrDefault(table.id(), List.of())));
        }
        return stretches;
    }

    /** An instance serves until the next begins. {@code kept} has the columns of each change table. */
    static List<Stretch> of(
            int number,
            Table table,
            List<Instance> instances,
            Map<Integer, List<TableColumn>> kept,
            List<ChangeTables.Statement> statements) {
        List<Stretch> stretches = new ArrayList<>();
        Lsn from = Lsn.ZERO;
        for (int index = 0; index < instances.size(); index++) {
            Instance instance = instances.get(index);
            Lsn end = index + 1 < instances.size()
                    ? Objects.requireNonNullElse(instances.get(index + 1).start(), NEVER)
                    : NEVER;
            Function<Instance.Captured, Lsn> lastsUntil =
                    column -> table.column(column.id()).isPresent() ? NEVER : dropped(column, statements);
            while (from.isBefore(end)) {
                Lsn start = from;
                List<Instance.Captured> present = instance.columns().stream()
                        .filter(column -> start.isBefore(lastsUntil.apply(column)))
                        .toList();
                from = present.stream().map(lastsUntil).reduce(end, Lsn::earlier);
                List<TableColumn> columns = present.stream()
                        .map(column -> table.column(column.id())
                                .orElseGet(() -> former(column, kept.getOrDefault(instance.changeTable(), List.of()))))
                        .toList();
                stretches.add(new Stretch(number, instance, start, from, columns, present, table.layout(columns)));
            }
        }
        return stretches;
    }

    /** The part of it between two LSNs, if it has any. */
    Optional<Stretch> within(Lsn first, Lsn end) {
        Stretch part = new Stretch(
                table, instance, Lsn.later(from, first), Lsn.earlier(until, end), columns, captured, layout);
        return part.from.isBefore(part.until) ? Optional.of(part) : Optional.empty();
    }

    /**
     * A change table goes on with NULL for a column that is gone. The statement that dropped it is the last to name it, or the last drop of
     * any if it was renamed. With none, the capture job has yet to get there.
     */
    private static Lsn dropped(Instance.Captured column, List<ChangeTables.Statement> statements) {
        Pattern named = Pattern.compile("(?isu)\\bDROP\\b.*(?<!\\w)" + Pattern.quote(column.name()) + "(?!\\w)");
        return Stream.of(named, Pattern.compile("(?is)\\bDROP\\b.*\\bCOLUMN\\b"))
                .flatMap(pattern -> statements.stream()
                        .filter(statement -> pattern.matcher(statement.text()).find())
                        .reduce((earlier, later) -> later)
                        .stream())
                .map(ChangeTables.Statement::lsn)
                .findFirst()
                .orElse(NEVER);
    }

    private static TableColumn former(Instance.Captured column, List<TableColumn> kept) {
        TableColumn copy = kept.stream()
                .filter(found -> found.name().equals(column.name()))
                .findFirst()
                .orElseThrow(() -> ConnectionFault.SERVER_BUSY.exception(
                        "A capture instance was removed while it was being read."));
        return TableColumn.former(column.id(), column.name(), copy.type(), copy.codePage());
    }
}
