package dev.tailrace.postgres.load;

import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TargetView.Leveller;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Evens out what the binary form of a container holds beside its values: the OIDs that a database gave its own types, and an
 * array's flag for NULLs, which stays set after the last is replaced. A value that is not as its type says is left partly as it is.
 *
 * <pre>
 * array:      dimensions: i32 | flag: i32 | element's OID | (length, lower bound) for each dimension | values
 * composite:  fields: i32 | (OID, value) for each field
 * range:      flags: u8 | values
 * multirange: ranges: i32 | values
 * </pre>
 *
 * Each value stands behind its length.
 */
final class Levellers {
    /** From here on OIDs differ between databases, and a server takes any of them in place of its own. */
    private static final int FIRST_LOCAL_OID = 10_000;

    private static final Leveller NOTHING = (value, offset, length) -> {};

    private static final String TYPE = """
            SELECT CASE WHEN typtype = 'b' AND typsend = 'array_send'::regproc THEN 'a' ELSE typtype::text END,
                   CASE typtype
                       WHEN 'd' THEN ARRAY[typbasetype]
                       WHEN 'c' THEN ARRAY(SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0 AND NOT attisdropped ORDER BY attnum)
                       WHEN 'r' THEN ARRAY(SELECT rngsubtype FROM pg_range WHERE rngtypid = t.oid)
                       WHEN 'm' THEN ARRAY(SELECT rngtypid FROM pg_range WHERE rngmultitypid = t.oid)
                       ELSE ARRAY[typelem] END::text[] AS parts
            FROM pg_type t WHERE oid = ?::text::oid
            """;

    private record Type(String kind, List<String> parts) {}

    private Levellers() {}

    /** By the index of each column that needs one. */
    static Map<Integer, Leveller> read(PostgresConnection connection, long table, TableLayout layout)
            throws SQLException {
        Map<Integer, Leveller> levellers = new HashMap<>();
        for (int index = 0; index < layout.columns().size(); index++) {
            Column column = layout.columns().get(index);
            if (column.type() == LogicalType.NATIVE) {
                String type = Sql.one(
                        connection,
                        "SELECT atttypid::text FROM pg_attribute WHERE attrelid = ?::int8::oid AND attname = ?",
                        row -> row.getString(1),
                        table,
                        column.name());
                Leveller leveller = of(connection, type);
                if (!leveller.equals(NOTHING)) {
                    levellers.put(index, leveller);
                }
            }
        }
        return levellers;
    }

    private static Leveller of(PostgresConnection connection, String oid) throws SQLException {
        Type type = Sql.one(connection, TYPE, row -> new Type(row.getString(1), Sql.strings(row, "parts")), oid);
        if (!List.of("a", "c", "d", "m", "r").contains(type.kind())) {
            return NOTHING;
        }
        List<Leveller> parts = new ArrayList<>();
        for (String part : type.parts()) {
            parts.add(of(connection, part));
        }
        return switch (type.kind()) {
            case "a" -> (value, offset, length) -> array(parts.get(0), value, offset, offset + length);
            case "c" -> (value, offset, length) -> composite(parts, value, offset, offset + length);
            case "d" -> parts.get(0);
            default -> {
                int header = type.kind().equals("r") ? Byte.BYTES : Integer.BYTES;
                yield parts.get(0).equals(NOTHING)
                        ? NOTHING
                        : (value, offset, length) -> values(parts.get(0), value, offset + header, offset + length);
            }
        };
    }

    private static void array(Leveller element, byte[] value, int offset, int end) {
        int header = 3 * Integer.BYTES;
        if (end - offset >= header) {
            Bytes.setInt(value, offset + Integer.BYTES, 0);
            oid(value, offset + 2 * Integer.BYTES);
            long first = offset + header + 2L * Integer.BYTES * Integer.toUnsignedLong(Bytes.getInt(value, offset));
            values(element, value, (int) Math.min(first, end), end);
        }
    }

    private static void composite(List<Leveller> fields, byte[] value, int offset, int end) {
        int at = offset + Integer.BYTES;
        for (int field = 0; field < fields.size() && end - at >= Integer.BYTES; field++) {
            oid(value, at);
            at = next(fields.get(field), value, at + Integer.BYTES, end);
        }
    }

    private static void values(Leveller each, byte[] value, int from, int end) {
        for (int at = from; at < end && !each.equals(NOTHING); ) {
            at = next(each, value, at, end);
        }
    }

    /** Levels the value behind the length at {@code at}, and returns its end. */
    private static int next(Leveller leveller, byte[] value, int at, int end) {
        int start = at + Integer.BYTES;
        int length = start > end ? Integer.MAX_VALUE : Math.max(0, Bytes.getInt(value, at));
        if (length > end - start) {
            return end;
        }
        leveller.level(value, start, length);
        return start + length;
    }

    private static void oid(byte[] value, int at) {
        if (Integer.compareUnsigned(Bytes.getInt(value, at), FIRST_LOCAL_OID) > 0) {
            Bytes.setInt(value, at, FIRST_LOCAL_OID);
        }
    }
}
