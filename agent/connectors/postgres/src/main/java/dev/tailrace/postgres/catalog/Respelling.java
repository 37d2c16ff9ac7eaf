package dev.tailrace.postgres.catalog;

import dev.tailrace.spi.tables.LogicalType;
import java.util.Optional;
import java.util.UUID;

/** A way in which a column takes back values that another engine, which lacks its type, keeps as another. */
public enum Respelling {
    /** A UUID, a bit string or JSON, from its text. */
    FROM_TEXT,
    /** A time of day, from a span of time. A direct cast would take 24:00 for 00:00. */
    FROM_SPAN,
    /** An instant from its time in UTC, or the reverse. The two have the same bytes. */
    IN_UTC;

    public static Optional<Respelling> of(LogicalType own, LogicalType sent) {
        return Optional.ofNullable(
                switch (own) {
                    case UUID, BITS, JSON -> sent == LogicalType.TEXT ? FROM_TEXT : null;
                    case TIME -> sent == LogicalType.INTERVAL ? FROM_SPAN : null;
                    case INSTANT -> sent == LogicalType.TIMESTAMP ? IN_UTC : null;
                    case TIMESTAMP -> sent == LogicalType.INSTANT ? IN_UTC : null;
                    default -> null;
                });
    }
}
