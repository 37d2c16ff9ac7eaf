package dev.tailrace.mysql.rows;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.mysql.values.MalformedException;
import dev.tailrace.mysql.values.TypeCodes;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the layout that a table map stands for. */
public final class MapLayouts {
    /** MariaDB keeps the hash of a long unique key in a column that the catalog does not show. */
    private static final Pattern HIDDEN = Pattern.compile("DB_ROW_HASH_\\d+");

    private MapLayouts() {}

    /** The layout of a table of which only the name is known. */
    public static TableLayout unknown(TableName name) {
        return new TableLayout(name, name.toString(), List.of(), List.of(), List.of());
    }

    /** Whether it was made of a map that does not name its columns. */
    public static boolean isNameless(TableLayout layout) {
        return layout.columns().stream().allMatch(column -> column.name().equals(standIn(position(column))));
    }

    /** Whether all that a map says is true of a layout. Where a table has no primary key, a map gives a unique index for one. */
    public static boolean agrees(TableMap map, TableLayout known) {
        List<LoggedColumn> logged = map.columns();
        int count = known.columns().size() + known.generated().size();
        return logged.size() >= count
                && logged.stream().skip(count).allMatch(column -> mayBeHidden(column, map))
                && known.columns().stream().allMatch(column -> isSame(logged.get(position(column)), column))
                && (!isNamed(map)
                        || (logged.stream().map(LoggedColumn::name).toList().containsAll(known.generated())
                                && (!known.hasKey() || hasKeyOf(map, known))));
    }

    /**
     * Makes a layout of a map.
     *
     * @param guesses at least one layout that the table had at some time, the likeliest first. They tell, by a column's name, what
     *     a map cannot: which columns are virtual, which strings of bytes are a UUID or an address, and how a type is spelled
     */
    public static TableLayout of(TableMap map, List<TableLayout> guesses) {
        List<Column> columns = new ArrayList<>();
        List<Integer> key = new ArrayList<>();
        List<String> virtual = new ArrayList<>();
        boolean keyed = guesses.stream()
                .anyMatch(guess -> guess.hasKey() || guess.columns().isEmpty());
        for (int index = 0; index < map.columns().size(); index++) {
            LoggedColumn logged = map.columns().get(index);
            String name = Objects.requireNonNullElse(logged.name(), standIn(index));
            if (HIDDEN.matcher(name).matches()) {
                continue;
            }
            if (isVirtual(name, guesses)) {
                virtual.add(name);
                continue;
            }
            String declaration = guesses.stream()
                    .flatMap(guess -> guess.columns().stream())
                    .filter(column -> column.name().equals(name) && isSame(logged, column))
                    .map(Column::declaration)
                    .findFirst()
                    .orElseGet(logged::declaration);
            if (keyed && map.key().contains(index)) {
                key.add(columns.size());
            }
            LogicalType type = MysqlType.parse(declaration)
                    .orElseThrow(MalformedException::new)
                    .logical();
            columns.add(new Column(name, type, declaration, Integer.toString(index)));
        }
        return new TableLayout(guesses.get(0).name(), guesses.get(0).id(), columns, key, virtual);
    }

    /** Among all the columns that a map has. */
    static int position(Column column) {
        return Integer.parseInt(column.typeId());
    }

    private static String standIn(int position) {
        return "COL " + (position + 1);
    }

    private static boolean isNamed(TableMap map) {
        return map.columns().stream().allMatch(column -> column.name() != null);
    }

    private static boolean hasKeyOf(TableMap map, TableLayout known) {
        return known.key().stream()
                .map(index -> position(known.columns().get(index)))
                .collect(Collectors.toSet())
                .equals(Set.copyOf(map.key()));
    }

    private static boolean isSame(LoggedColumn logged, Column known) {
        return (logged.name() == null || logged.name().equals(known.name())) && logged.fits(MysqlType.of(known));
    }

    private static boolean mayBeHidden(LoggedColumn column, TableMap map) {
        return column.name() == null
                ? map.mariaDb() && column.code() == TypeCodes.BIGINT
                : HIDDEN.matcher(column.name()).matches();
    }

    private static boolean isVirtual(String name, List<TableLayout> guesses) {
        for (TableLayout guess : guesses) {
            if (guess.generated().contains(name)) {
                return true;
            }
            if (guess.columns().stream().anyMatch(column -> column.name().equals(name))) {
                return false;
            }
        }
        return false;
    }
}
