package dev.tailrace.mysql.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.mysql.values.TypeCodes;
import dev.tailrace.samples.jmh.Order;
import dev.tailrace.spi.changes.Bytes;
import java.time.LocalDateTime;
import java.util.List;

/** The bodies of the binlog's events for {@link Order}s, as with {@code binlog_row_metadata=FULL}. */
final class OrderEvents {
    private static final int[] TYPES = {
        TypeCodes.BIGINT, TypeCodes.INT, TypeCodes.INT, TypeCodes.BIGINT, TypeCodes.DECIMAL,
        TypeCodes.DOUBLE, TypeCodes.TINYINT, TypeCodes.DATETIME, TypeCodes.VARCHAR, TypeCodes.VARCHAR
    };
    private static final int BITMAP_BYTES = 2;
    private static final int ALL_COLUMNS = (1 << TYPES.length) - 1;
    private static final int UTF8MB4_GENERAL_CI = 45;

    private static final int SIGNS = 1;
    private static final int COMMON_CHARSET = 2;
    private static final int NAMES = 4;
    private static final int KEY = 8;

    private OrderEvents() {}

    static Bytes tableMap() {
        Bytes event = start();
        text(event, 1, "shop").putByte(0);
        text(event, 1, "orders").putByte(0);
        event.putByte(TYPES.length);
        for (int type : TYPES) {
            event.putByte(type);
        }
        // DECIMAL(12,2), DOUBLE, DATETIME(6), and two VARCHARs of four bytes a character.
        Bytes sizes = new Bytes(0).putByte(12).putByte(2).putByte(Double.BYTES).putByte(6);
        sized(event, little(little(sizes, 2, 4 * 32), 2, 4 * 200));
        little(event, BITMAP_BYTES, ALL_COLUMNS & ~1);

        Bytes names = new Bytes(0);
        Order.LAYOUT.columns().forEach(column -> text(names, 1, column.name()));
        sized(event.putByte(SIGNS), new Bytes(0).putByte(0));
        sized(event.putByte(COMMON_CHARSET), new Bytes(0).putByte(UTF8MB4_GENERAL_CI));
        sized(event.putByte(NAMES), names);
        return sized(event.putByte(KEY), new Bytes(0).putByte(0));
    }

    static Bytes inserts(List<Order> orders) {
        Bytes event = startRows();
        orders.forEach(order -> image(event, order));
        return event;
    }

    static Bytes update(Order before, Order after) {
        Bytes event = little(startRows(), BITMAP_BYTES, ALL_COLUMNS);
        image(event, before);
        image(event, after);
        return event;
    }

    /** The table's id, and no flags. */
    private static Bytes start() {
        return little(new Bytes(0), 6, 1).putShort(0);
    }

    /** The length of the extra data counts itself. */
    private static Bytes startRows() {
        return little(little(start(), 2, 2).putByte(TYPES.length), BITMAP_BYTES, ALL_COLUMNS);
    }

    private static void image(Bytes out, Order order) {
        little(out, BITMAP_BYTES, 0);
        little(out, Long.BYTES, order.id());
        little(out, Integer.BYTES, order.account());
        little(out, Integer.BYTES, order.kind());
        little(out, Long.BYTES, order.quantity());
        // The sign with the first digit, then nine digits, then the two after the point.
        out.putByte(0x80).putInt((int) (order.cents() / 100)).putByte((int) (order.cents() % 100));
        little(out, Double.BYTES, Double.doubleToLongBits(order.ratio()));
        out.putByte(order.active() ? 1 : 0);
        out.putLong(datetime(order.created()));
        text(out, 1, order.code());
        text(out, 2, order.note());
    }

    private static long datetime(LocalDateTime time) {
        long day = ((time.getYear() * 13L + time.getMonthValue()) << 5) | time.getDayOfMonth();
        long second = (day << 17) | (time.getHour() << 12) | (time.getMinute() << 6) | time.getSecond();
        return Long.MIN_VALUE | (second << 24) | (time.getNano() / 1000);
    }

    private static Bytes text(Bytes out, int lengthBytes, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return little(out, lengthBytes, bytes.length).put(bytes, 0, bytes.length);
    }

    private static Bytes sized(Bytes out, Bytes field) {
        return out.putByte(field.size()).put(field.array(), 0, field.size());
    }

    private static Bytes little(Bytes out, int length, long value) {
        for (int index = 0; index < length; index++) {
            out.putByte((int) (value >>> (index * Byte.SIZE)));
        }
        return out;
    }
}
