package dev.tailrace.mysql.prepare;

import static java.util.Objects.requireNonNull;

import dev.tailrace.mysql.prepare.TypeChoice.Declared;
import dev.tailrace.mysql.types.Kind;
import dev.tailrace.mysql.types.MysqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/** Fits a table's chosen types into what InnoDB allows a key and a row, with its default page and row format. */
final class Room {
    static final int KEY_BYTES = 3072;

    private static final int ROW_BYTES = 65_535;

    /** Half a page, less a record's header and system columns. */
    private static final int RECORD_BYTES = 8100;

    /** A column that can be longer than this may move off the page, and leaves a stub. */
    private static final int ALWAYS_ON_PAGE_BYTES = 255;

    private static final int STUB_BYTES = 41;
    private static final int POINTER_BYTES = 12;

    private final Map<String, Declared> columns;
    private final Set<String> narrowed = new LinkedHashSet<>();

    /** Changes {@code columns} in place. */
    Room(Map<String, Declared> columns) {
        this.columns = columns;
    }

    /** The columns that {@link #fitKey} has left unable to hold every value. */
    Set<String> narrowed() {
        return narrowed;
    }

    /** The shortest columns keep their types, and the rest share what is left. */
    void fitKey(List<String> key) {
        List<String> shortestFirst = key.stream()
                .sorted(Comparator.comparingLong(name -> bytes(type(name))))
                .toList();
        long left = KEY_BYTES;
        for (int index = 0; index < shortestFirst.size(); index++) {
            String name = shortestFirst.get(index);
            MysqlType type = type(name);
            long share = left / (shortestFirst.size() - index);
            if (type.labels().isEmpty() && isString(type) && (bytes(type) > share || isLarge(type))) {
                long length = Math.min(share / unit(type), type.extent().size());
                redeclare(name, (type.charset() == null ? "varbinary(" : "varchar(") + length + ")");
                if (length < type.extent().size()) {
                    narrowed.add(name);
                }
            }
            left -= bytes(type(name));
        }
    }

    /** Makes the longest columns TEXT or BLOB until the row fits, and returns whether it does. */
    boolean fitRow(Set<String> keyed, List<String> clustered) {
        return shrink(keyed, ROW_BYTES, (name, type) -> isLarge(type) ? POINTER_BYTES : bytes(type) + 2)
                && shrink(keyed, RECORD_BYTES, (name, type) -> {
                    boolean movable =
                            isLarge(type) || (bytes(type) > ALWAYS_ON_PAGE_BYTES && !clustered.contains(name));
                    return movable ? STUB_BYTES : bytes(type) + (isString(type) ? 2 : 0);
                });
    }

    private boolean shrink(Set<String> keyed, int limit, BiFunction<String, MysqlType, Long> cost) {
        Map<String, Long> costs = new LinkedHashMap<>();
        columns.keySet().forEach(name -> costs.put(name, cost.apply(name, type(name))));
        long excess = costs.values().stream().mapToLong(Long::longValue).sum() + columns.size() / Byte.SIZE + 1 - limit;
        List<Map.Entry<String, Long>> dearestFirst = new ArrayList<>(costs.entrySet());
        dearestFirst.sort(Map.Entry.<String, Long>comparingByValue().reversed());
        for (Map.Entry<String, Long> column : dearestFirst) {
            String name = column.getKey();
            MysqlType type = type(name);
            boolean varying = type.kind() == Kind.VARCHAR || type.kind() == Kind.VARBINARY;
            if (excess > 0 && varying && !keyed.contains(name) && column.getValue() > STUB_BYTES) {
                redeclare(name, Types.large(bytes(type), type.charset() == null ? "blob" : "text"));
                excess -= column.getValue() - cost.apply(name, type(name));
            }
        }
        return excess <= 0;
    }

    private void redeclare(String name, String type) {
        String collation = requireNonNull(columns.get(name)).collation();
        columns.put(name, collation == null ? Declared.plain(type) : Declared.text(type, collation));
    }

    private MysqlType type(String name) {
        return requireNonNull(columns.get(name)).type();
    }

    private static long bytes(MysqlType type) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT -> type.kind().width();
            case DECIMAL -> packed(type.length() - type.scale()) + packed(type.scale());
            case YEAR -> 1;
            case ENUM -> type.labels().size() > 255 ? 2 : 1;
            case DATE -> 3;
            case FLOAT, INET4 -> 4;
            case BIT -> (type.length() + 7) / 8;
            case TIME -> 3 + (type.length() + 1) / 2;
            case TIMESTAMP -> 4 + (type.length() + 1) / 2;
            case DATETIME -> 5 + (type.length() + 1) / 2;
            case DOUBLE -> 8;
            case SET -> type.labels().size() > 32 ? 8 : (type.labels().size() + 7) / 8;
            case UUID, INET6 -> 16;
            case JSON, GEOMETRY -> Integer.MAX_VALUE;
            default -> type.extent().size() * unit(type);
        };
    }

    /** Nine digits take four bytes. */
    private static int packed(int digits) {
        return digits / 9 * 4 + (digits % 9 + 1) / 2;
    }

    private static int unit(MysqlType type) {
        return type.charset() == null ? 1 : CollationNames.bytesPerCharacter(type.charset());
    }

    private static boolean isString(MysqlType type) {
        return Family.of(type.kind()) == Family.TEXT || Family.of(type.kind()) == Family.BYTES;
    }

    static boolean isLarge(MysqlType type) {
        return (isString(type) && type.kind().width() > 0) || type.kind() == Kind.JSON || type.kind() == Kind.GEOMETRY;
    }
}
