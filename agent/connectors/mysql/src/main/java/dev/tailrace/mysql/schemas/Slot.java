package dev.tailrace.mysql.schemas;

import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.mysql.types.Supply;

/**
 * A column of a {@link Sketch}.
 *
 * @param collation empty when it has none, or that is not known
 */
record Slot(String name, String declaration, String collation, boolean nullable, Supply supply) {
    /** Only a virtual column may be of a type that is not known. */
    MysqlType type() {
        return MysqlType.parse(declaration).orElseThrow();
    }

    boolean travels() {
        return supply != Supply.VIRTUAL;
    }

    /** A server takes a column's name in any case. */
    boolean isNamed(String other) {
        return name.equalsIgnoreCase(other);
    }

    Slot named(String other) {
        return new Slot(other, declaration, collation, nullable, supply);
    }

    Slot nullable(boolean takesNull) {
        return new Slot(name, declaration, collation, takesNull, supply);
    }
}
