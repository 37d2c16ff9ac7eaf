package dev.tailrace.mysql.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.types.Kind;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.mysql.values.Fields;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.Digest;
import dev.tailrace.spi.source.Digester;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.tables.Column;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/**
 * Has the server sum 64 bits of a SHA-256 of each row. What is hashed is each value's own bytes behind their length, so no
 * collation can merge two values, and none can pass for a part of its neighbour.
 */
final class RowDigester implements Digester {
    private static final RowLimit ANSWER = new RowLimit(1024, Allowance.UNSHARED);

    /** Lends the session whose rows are digested. */
    interface Lender {
        Digest with(Function<ReadView, Digest> work);
    }

    private final KeyRanges ranges;
    private final Function<Rows, String> hasKeys;
    private final List<Row> unsure;
    private final Lender lender;
    private final String select;

    RowDigester(KeyRanges ranges, Function<Rows, String> hasKeys, List<Row> unsure, Lender lender) {
        this.ranges = ranges;
        this.hasKeys = hasKeys;
        this.unsure = unsure;
        this.lender = lender;
        // A string over max_allowed_packet becomes NULL. Such a row gets a random hash, and so is never taken for
        // equal.
        String row = ranges.table().columns().stream()
                .map(column -> "IFNULL(" + image(column) + ", '-')")
                .collect(joining(", ", "IFNULL(CONCAT_WS(',', ", "), RAND())"));
        select = "SELECT COUNT(*), CONCAT(IFNULL(SUM(CAST(CONV(LEFT(SHA2(" + row
                + ", 256), 16), 16, 10) AS UNSIGNED)), 0)) FROM "
                + Sql.quote(ranges.table().name()) + " WHERE ";
    }

    /** Equal bytes are equal values within a kind and a character set, whatever the lengths, except for a BIT. */
    @Override
    public String method() {
        return ranges.table().columns().stream()
                .map(MysqlType::of)
                .map(type -> type.kind() + " " + (type.kind() == Kind.BIT ? type.length() : type.storedCharset()))
                .collect(joining(", ", "mysql bytes ", ""));
    }

    @Override
    public Digest of(Split.Range range) {
        return where(ranges.within(range.bounds()));
    }

    @Override
    public Digest ofKeys(Rows keys) {
        return where(hasKeys.apply(keys));
    }

    @Override
    public List<Row> unsure() {
        return unsure;
    }

    private Digest where(String condition) {
        return lender.with(view -> {
            List<Digest> answer = new ArrayList<>();
            view.query(ranges.table().name(), select + condition, ANSWER, fields -> answer.add(read(fields)));
            return answer.get(0);
        });
    }

    private static Digest read(Fields in) {
        in.take(1); // The bitmap of NULLs.
        long rows = in.number(Long.BYTES);
        int length = (int) in.packed();
        return new Digest(rows, new BigInteger(new String(in.bytes(), in.take(length), length, UTF_8)).longValue());
    }

    /** It is NULL only for NULL. */
    private static String image(Column column) {
        String name = Sql.quote(column.name());
        return switch (MysqlType.of(column).kind()) {
            case TINYINT,
                    SMALLINT,
                    MEDIUMINT,
                    INT,
                    BIGINT,
                    DECIMAL,
                    YEAR,
                    DATE,
                    TIME,
                    DATETIME,
                    TIMESTAMP,
                    UUID,
                    INET4,
                    INET6 -> "CONCAT(" + name + ")";
            // A FLOAT prints six digits, and as a double all of them.
            case FLOAT, DOUBLE -> "CONCAT(" + name + " * 1E0)";
            case BIT -> "CONCAT(CAST(" + name + " AS UNSIGNED))";
            // An empty label and no label have the same text.
            case ENUM, SET -> "CONCAT(" + name + " + 0 = 0, SHA2(" + name + ", 256))";
            case CHAR, VARCHAR, BINARY, VARBINARY -> sized(name);
            case TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB, JSON, GEOMETRY, VECTOR ->
                "SHA2(" + name + ", 256)";
        };
    }

    private static String sized(String name) {
        return "IF(" + name + " IS NULL, NULL, IFNULL(CONCAT(LENGTH(" + name + "), ':', CAST(" + name
                + " AS BINARY)), RAND()))";
    }
}
