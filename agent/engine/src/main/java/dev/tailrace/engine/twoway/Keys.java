package dev.tailrace.engine.twoway;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Crossing;
import dev.tailrace.spi.values.Decimals;
import dev.tailrace.spi.values.Spellings;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Digests one table's keys, to the same bytes whichever engine's row has them. So columns go in the order of their names, and values
 * by what they mean. It belongs to one thread.
 */
final class Keys {
    private final TableLayout layout;
    private final int[] columns;
    private final byte[] table;
    private final MessageDigest sha;
    private final Bytes spelled = new Bytes(1024);

    /** {@code table} is its name where the versions are kept. */
    Keys(TableLayout layout, TableName table) {
        if (!layout.hasKey()) {
            throw new FaultException(Fitness.keyless(layout.name()));
        }
        this.layout = layout;
        columns = layout.key().stream()
                .sorted(Comparator.comparing(column -> name(layout, column)))
                .mapToInt(Integer::intValue)
                .toArray();
        Bytes name = new Bytes(0).putText(table.schema()).putText(table.name());
        this.table = Arrays.copyOf(name.array(), name.size());
        try {
            sha = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java runtime has SHA-256", e);
        }
    }

    /** Equal for two tables whose digests can be held against each other. */
    static List<String> names(TableLayout layout) {
        return layout.key().stream()
                .map(column -> name(layout, column))
                .sorted()
                .toList();
    }

    ByteBuffer of(Row row) {
        spelled.clear();
        for (int column : columns) {
            int start = spelled.extend(Integer.BYTES);
            int length = row.valueLength(column);
            if (length >= 0) {
                spell(layout.columns().get(column), row.bytes(), row.valueOffset(column), length);
            }
            Bytes.setInt(spelled.array(), start, length < 0 ? length : spelled.size() - start);
        }
        return digest('k');
    }

    /** Under it lies the last write to any row of the table. */
    ByteBuffer ofAnyRow() {
        spelled.clear();
        return digest('w');
    }

    /** Under it lies the last write to any row that had these very columns. */
    ByteBuffer ofAnyRowSoShaped() {
        spelled.clear();
        IntStream.range(0, layout.columns().size())
                .mapToObj(column -> name(layout, column))
                .sorted()
                .forEach(spelled::putText);
        return digest('s');
    }

    /** Under it lies the table's last truncation. */
    ByteBuffer ofTruncation() {
        spelled.clear();
        return digest('t');
    }

    boolean areEqual(Row one, Row other) {
        return Arrays.stream(columns).allMatch(column -> one.hasSameValue(column, other));
    }

    private void spell(Column column, byte[] bytes, int at, int length) {
        switch (column.type()) {
            case BOOLEAN -> ascii(bytes[at]);
            case INT16 -> ascii((short) Bytes.getShort(bytes, at));
            case INT32 -> ascii(Bytes.getInt(bytes, at));
            case INT64 -> ascii(Bytes.getLong(bytes, at));
            case DECIMAL -> {
                byte[] value = Arrays.copyOfRange(bytes, at, at + length);
                Decimals.trimScale(value, 0);
                if (Decimals.isFinite(value, 0)) {
                    Decimals.toText(value, 0, spelled);
                } else {
                    spelled.put(value, 0, length);
                }
            }
            // Adding zero makes the two zeros one.
            case FLOAT32 -> ascii(Float.intBitsToFloat(Bytes.getInt(bytes, at)) + 0.0);
            case FLOAT64 -> ascii(Double.longBitsToDouble(Bytes.getLong(bytes, at)) + 0.0);
            case UUID -> ascii(new UUID(Bytes.getLong(bytes, at), Bytes.getLong(bytes, at + Long.BYTES)));
            // An engine that lacks these two keeps the one as its digits, and the other as an interval.
            case BITS -> ascii(Spellings.bits(bytes, at));
            case TIME -> spelled.put(bytes, at, length).putLong(0);
            default -> spelled.put(bytes, at, length);
        }
    }

    private void ascii(Object value) {
        byte[] text = value.toString().getBytes(US_ASCII);
        spelled.put(text, 0, text.length);
    }

    private ByteBuffer digest(char kind) {
        sha.update((byte) kind);
        sha.update(table);
        sha.update(spelled.array(), 0, spelled.size());
        return ByteBuffer.wrap(Arrays.copyOf(sha.digest(), Crossing.KEY_BYTES));
    }

    private static String name(TableLayout layout, int column) {
        return layout.columns().get(column).name().toLowerCase(Locale.ROOT);
    }
}
