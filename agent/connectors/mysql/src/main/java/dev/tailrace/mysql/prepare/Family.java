package dev.tailrace.mysql.prepare;

import dev.tailrace.mysql.types.Kind;
import dev.tailrace.spi.tables.LogicalType;
import java.util.Set;
import java.util.UUID;

/** Column types that take their values the same way, each with the logical types that can be written to it. */
public enum Family {
    EXACT_NUMBER(LogicalType.BOOLEAN, LogicalType.INT16, LogicalType.INT32, LogicalType.INT64, LogicalType.DECIMAL),
    FLOAT(LogicalType.FLOAT32, LogicalType.FLOAT64),
    BIT(LogicalType.BITS, LogicalType.BOOLEAN),
    DATE(LogicalType.DATE),
    TIME(LogicalType.TIME, LogicalType.INTERVAL),
    DATE_AND_TIME(LogicalType.TIMESTAMP, LogicalType.INSTANT),
    TEXT(LogicalType.TEXT, LogicalType.JSON, LogicalType.UUID, LogicalType.BITS),
    BYTES(LogicalType.BYTES, LogicalType.UUID),
    LABELS(LogicalType.TEXT),
    JSON(LogicalType.JSON, LogicalType.TEXT),
    UUID(LogicalType.UUID, LogicalType.TEXT),
    /** An address, which the server reads from text and prints in its own way. */
    ADDRESS(LogicalType.TEXT),
    /** Bytes that the server gives a meaning. */
    STRUCTURE(LogicalType.BYTES);

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
    private final Set<LogicalType> takes;

    Family(LogicalType... takes) {
        this.takes = Set.of(takes);
    }

    public static Family of(Kind kind) {
        return switch (kind) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL, YEAR -> EXACT_NUMBER;
            case FLOAT, DOUBLE -> FLOAT;
            case BIT -> BIT;
            case DATE -> DATE;
            case TIME -> TIME;
            case DATETIME, TIMESTAMP -> DATE_AND_TIME;
            case CHAR, VARCHAR, TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT -> TEXT;
            case BINARY, VARBINARY, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB -> BYTES;
            case ENUM, SET -> LABELS;
            case JSON -> JSON;
            case UUID -> UUID;
            case INET4, INET6 -> ADDRESS;
            case GEOMETRY, VECTOR -> STRUCTURE;
        };
    }

    public boolean takes(LogicalType type) {
        return takes.contains(type);
    }
}
