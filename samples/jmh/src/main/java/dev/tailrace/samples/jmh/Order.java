package dev.tailrace.samples.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.values.Decimals;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * A row of ten columns and about 200 bytes.
 *
 * @param quantity the number of the change that wrote it, from which the other values follow
 */
public record Order(long id, long quantity) {
    /** Each key is updated four times in a batch. */
    public static final int UPDATED_KEYS = ChangeBenchmark.CHANGES / 4;

    public static final TableLayout LAYOUT = new TableLayout(
            new TableName("public", "orders"),
            "16384",
            List.of(
                    new Column("id", LogicalType.INT64, "bigint", "20:-1"),
                    new Column("account", LogicalType.INT32, "integer", "23:-1"),
                    new Column("kind", LogicalType.INT32, "integer", "23:-1"),
                    new Column("quantity", LogicalType.INT64, "bigint", "20:-1"),
                    new Column("price", LogicalType.DECIMAL, "numeric(12,2)", "1700:786438"),
                    new Column("ratio", LogicalType.FLOAT64, "double precision", "701:-1"),
                    new Column("active", LogicalType.BOOLEAN, "boolean", "16:-1"),
                    new Column("created", LogicalType.TIMESTAMP, "timestamp without time zone", "1114:-1"),
                    new Column("code", LogicalType.TEXT, "character varying(32)", "1043:36"),
                    new Column("note", LogicalType.TEXT, "character varying(200)", "1043:204")),
            List.of(0),
            List.of());

    /** A prime, so that stepping by it meets every key once before any comes again. */
    private static final long STRIDE = 7919;

    private static final LocalDateTime EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);

    public static Order inserted(int change) {
        return new Order(change, change);
    }

    public static Order updated(int change) {
        return new Order(change * STRIDE % UPDATED_KEYS, change);
    }

    public int account() {
        return (int) (id % 1000);
    }

    public int kind() {
        return (int) (id % 7);
    }

    public long cents() {
        return 1999 + 37 * quantity;
    }

    public double ratio() {
        return quantity / 7.0;
    }

    public boolean active() {
        return id % 2 == 0;
    }

    public LocalDateTime created() {
        return EPOCH.plusYears(25).plus(quantity * 1_000_003, ChronoUnit.MICROS);
    }

    public String code() {
        return "%032x".formatted(id * 0x9e3779b97f4a7c15L);
    }

    public String note() {
        return code().repeat(3);
    }

    /** In the canonical encoding, which for these types is PostgreSQL's binary form. */
    public Row row() {
        byte[] digits = BigDecimal.valueOf(cents(), 2).toPlainString().getBytes(UTF_8);
        Bytes price = new Bytes(0);
        Decimals.fromText(digits, 0, digits.length, price);

        Bytes row = new Bytes(0).putShort(LAYOUT.columns().size());
        row.putInt(Long.BYTES).putLong(id);
        row.putInt(Integer.BYTES).putInt(account());
        row.putInt(Integer.BYTES).putInt(kind());
        row.putInt(Long.BYTES).putLong(quantity);
        row.putInt(price.size()).put(price.array(), 0, price.size());
        row.putInt(Double.BYTES).putLong(Double.doubleToLongBits(ratio()));
        row.putInt(1).putByte(active() ? 1 : 0);
        row.putInt(Long.BYTES).putLong(ChronoUnit.MICROS.between(EPOCH, created()));
        row.putText(code()).putText(note());
        return new Row().wrap(row.array(), 0, row.size());
    }
}
