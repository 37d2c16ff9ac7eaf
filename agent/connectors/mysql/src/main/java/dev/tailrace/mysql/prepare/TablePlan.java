package dev.tailrace.mysql.prepare;

import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.prepare.TypeChoice.Declared;
import dev.tailrace.mysql.prepare.TypeChoice.None;
import dev.tailrace.mysql.types.Kind;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableDefinition.UniqueKey;
import dev.tailrace.spi.tables.TableLayout;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The types and the keys that a table would be created with. It rests on no connection. */
final class TablePlan {
    /** Those that travel, and those that a source of the same engine computes. */
    final List<SourceColumn> columns;

    /** The columns that another engine computes, in a dialect of its own. */
    final List<String> leftOut;

    final Map<String, Declared> types = new LinkedHashMap<>();
    final Map<String, None> untyped = new LinkedHashMap<>();

    /** The source's unique keys, and one on the layout's key if that is not among them. */
    final List<UniqueKey> keys;

    /** The columns that a key's limit leaves too short for some values. */
    final Set<String> narrowed;

    final boolean fitsRow;

    private final TableLayout layout;

    TablePlan(TableDefinition table, Dialect dialect) {
        layout = table.layout();
        List<SourceColumn> all = SourceColumn.of(table);
        Predicate<SourceColumn> kept = column -> column.travels() || column.own() != null;
        columns = all.stream().filter(kept).toList();
        leftOut = all.stream().filter(kept.negate()).map(SourceColumn::name).toList();
        for (SourceColumn column : columns) {
            TypeChoice choice = Types.choose(column, dialect);
            if (choice instanceof Declared declared) {
                types.put(column.name(), declared);
            } else if (choice instanceof None none) {
                untyped.put(column.name(), none);
            }
        }
        List<String> identity = SourceColumn.keyOf(table.layout());
        keys = new ArrayList<>(table.uniqueKeys());
        if (!identity.isEmpty()
                && keys.stream()
                        .noneMatch(key ->
                                !key.deferrable() && Set.copyOf(key.columns()).equals(Set.copyOf(identity)))) {
            keys.add(new UniqueKey("", identity, keys.stream().noneMatch(UniqueKey::primary), false, true));
        }
        Room room = new Room(types);
        Set<String> keyed = new HashSet<>();
        for (UniqueKey key : keys) {
            if (!key.deferrable() && types.keySet().containsAll(key.columns())) {
                room.fitKey(key.columns().stream().distinct().toList());
                keyed.addAll(key.columns());
            }
        }
        narrowed = room.narrowed();
        // The source's own server has found room for its row.
        fitsRow = SourceColumn.isOwn(table) || room.fitRow(keyed, identity);
    }

    /** Whether it is a generated column that the target would compute as the source did, if it has the functions. */
    boolean mayCompute(SourceColumn column) {
        String expression = column.attribute().expression();
        return column.own() != null && expression != null && !(column.travels() && mayRestOnZone(expression));
    }

    /** The source stored what its writer's time zone gave, and a session here has UTC. */
    private boolean mayRestOnZone(String expression) {
        String folded = expression.toLowerCase(Locale.ROOT);
        Stream<String> instants = Stream.concat(
                layout.columns().stream()
                        .filter(column -> column.type() == LogicalType.INSTANT)
                        .map(Column::name),
                columns.stream().filter(column -> column.is(Kind.TIMESTAMP)).map(SourceColumn::name));
        return folded.contains("unixtime")
                || folded.contains("unix_timestamp")
                || instants.anyMatch(name -> folded.contains(Sql.quote(TargetTable.fold(name))));
    }
}
