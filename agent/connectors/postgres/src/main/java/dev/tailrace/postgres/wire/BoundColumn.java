package dev.tailrace.postgres.wire;

import dev.tailrace.postgres.catalog.BaseType;
import dev.tailrace.postgres.catalog.Respelling;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.LogicalType;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one travelling column are given to a table.
 *
 * @param name quoted
 * @param declaration the column's own type
 * @param base that type under its domains, with no length, precision or scale
 * @param sentAs the type whose binary form is sent
 * @param elementOid that type's OID, or 0 when {@code unnest} cannot give its values back whole from an array
 * @param equality the operator that an index on the column answers to
 * @param reception absent when the column has the source's own type, and so holds every value
 */
public record BoundColumn(
        String name,
        LogicalType type,
        String declaration,
        String base,
        String sentAs,
        long elementOid,
        String equality,
        boolean isArray,
        boolean alwaysNumbered,
        @Nullable Reception reception) {
    private static final long JSONB_OID = 3802;
    private static final int JSONB_VERSION = 1;

    /**
     * What a column can hold.
     *
     * @param labels of an enum
     */
    public record Reception(
            LogicalType type, BaseType base, @Nullable List<String> labels) {}

    /** Whether COPY can take the value straight into the column. */
    public boolean isDirect() {
        return sentAs.equals(base);
    }

    public Optional<Respelling> respelling() {
        return reception == null ? Optional.empty() : Respelling.of(reception.type(), type);
    }

    /** Whether what is sent has the binary form of jsonb. */
    public boolean isJsonb() {
        return elementOid == JSONB_OID;
    }

    /** Appends the value behind its length. */
    public void encode(Row row, int column, Outbox out) {
        int length = row.valueLength(column);
        if (length >= 0 && isJsonb()) {
            out.putInt(length + 1).putByte(JSONB_VERSION).put(row.bytes(), row.valueOffset(column), length);
        } else {
            out.put(row.bytes(), row.valueOffset(column) - Integer.BYTES, Integer.BYTES + Math.max(0, length));
        }
    }

    int encodedBytes(Row row, int column) {
        int length = row.valueLength(column);
        return Integer.BYTES + (length < 0 ? 0 : isJsonb() ? length + 1 : length);
    }

    /** The same into room that has been made, and returns the offset after it. */
    int encode(Row row, int column, byte[] out, int offset) {
        int length = row.valueLength(column);
        int at = offset + Integer.BYTES;
        boolean versioned = length >= 0 && isJsonb();
        Bytes.setInt(out, offset, versioned ? length + 1 : length);
        if (versioned) {
            out[at++] = JSONB_VERSION;
        }
        if (length <= 0) {
            return at;
        }
        System.arraycopy(row.bytes(), row.valueOffset(column), out, at, length);
        return at + length;
    }

    public String parameter(int number) {
        return "$" + number + "::" + sentAs;
    }

    /** An expression of the sent type, made fit to assign. Assignment refuses what a cast to the column's type would cut. */
    public String value(String sent) {
        if (isDirect()) {
            return sent;
        }
        if (respelling().isPresent()) {
            return sent + "::text::" + base;
        }
        // A cast to boolean exists only from integer. The base has no modifiers, so a cast to it cuts nothing that was
        // checked.
        return sent + (base.equals("boolean") ? "::integer::" : "::") + base;
    }

    /**
     * The condition that the column, in the table {@code t}, has the sent value.
     *
     * @param pinned writes it so that only an index probe can serve it: the planner then drives a join from the sent values,
     *     whatever its statistics say of the table
     */
    public String matches(String sent, boolean pinned) {
        return "t." + name + "::" + base + " " + equality
                + (pinned && !isArray ? " ANY (ARRAY[" + value(sent) + "])" : " " + value(sent));
    }
}
