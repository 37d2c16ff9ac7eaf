package dev.tailrace.mysql.types;

import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableLayout;
import java.util.stream.IntStream;

/** Compares layouts, which may have come from the catalog, from a statement or from a table map. */
public final class Layouts {
    private Layouts() {}

    /** Whether they differ at most in how their types are spelled. */
    public static boolean alike(TableLayout one, TableLayout other) {
        return one.key().equals(other.key())
                && one.generated().equals(other.generated())
                && one.columns().size() == other.columns().size()
                && IntStream.range(0, one.columns().size())
                        .allMatch(index ->
                                alike(one.columns().get(index), other.columns().get(index)));
    }

    private static boolean alike(Column one, Column other) {
        return one.equals(other)
                || (one.name().equals(other.name())
                        && one.typeId().equals(other.typeId())
                        && MysqlType.of(one).isAlike(MysqlType.of(other)));
    }
}
