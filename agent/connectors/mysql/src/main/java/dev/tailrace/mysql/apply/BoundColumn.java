package dev.tailrace.mysql.apply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tailrace.mysql.connection.Server;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.prepare.Family;
import dev.tailrace.mysql.prepare.TargetTable;
import dev.tailrace.mysql.types.Kind;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;

/** A source's column together with the target's: how its values are checked, written and compared. */
record BoundColumn(TargetTable.Field field, MysqlType type, Family family, Encoder encoder) {
    /** A longer VARCHAR is staged as TEXT, so that the stage's row is never too wide where the table's is not. */
    private static final int STAGED_LENGTH = 1000;

    static BoundColumn of(
            Column source,
            TargetTable.Field field,
            MysqlType type,
            Conversation conversation,
            Repertoires repertoires) {
        Server server = conversation.server();
        Family family = Family.of(type.kind());
        Encoder encoder = switch (family) {
            case EXACT_NUMBER -> NumberEncoders.exact(source.type(), type);
            case FLOAT -> NumberEncoders.floating(type, server);
            case BIT -> NumberEncoders.bits(source.type(), type);
            case DATE, DATE_AND_TIME -> TimeEncoders.date(type, server);
            case TIME -> TimeEncoders.time(type, server);
            case TEXT -> StringEncoders.text(source.type(), type, repertoires.of(requireNonNull(type.charset())));
            case BYTES -> StringEncoders.bytes(type);
            case LABELS ->
                type.kind() == Kind.SET
                        ? StringEncoders.set(type)
                        : StringEncoders.enumeration(
                                type,
                                MysqlType.parse(source.declaration())
                                        .filter(own -> own.kind() == Kind.ENUM)
                                        .isPresent());
            case JSON -> new JsonText(JsonNumbers.areMisread(conversation));
            case UUID -> source.type() == LogicalType.UUID ? StringEncoders.UUID_TYPE : StringEncoders.UUID_FROM_TEXT;
            case ADDRESS -> StringEncoders.address(type);
            case STRUCTURE -> StringEncoders.AS_IS;
        };
        return new BoundColumn(field, type, family, encoder);
    }

    String quoted() {
        return Sql.quote(field.name());
    }

    String stagedAs() {
        if (type.length() <= STAGED_LENGTH) {
            return field.sql();
        }
        return field.sql()
                .replaceFirst("^varchar\\(\\d+\\)", "mediumtext")
                .replaceFirst("^(varbinary|vector)\\(\\d+\\)", "blob");
    }

    /** Whether its encoder may write any byte. */
    boolean isString() {
        return switch (family) {
            case TEXT, BYTES, JSON, UUID, ADDRESS, STRUCTURE -> true;
            default -> false;
        };
    }

    /** Whether what its encoder wrote from {@code start} on is an ENUM's error value. */
    boolean isErrorLabel(Bytes written, int start) {
        return type.kind() == Kind.ENUM && written.array()[start] == '0';
    }

    /** An expression for its value, from one for the binary string that its encoder wrote. */
    String from(String bytes) {
        return switch (family) {
            case BIT, LABELS -> asNumber(bytes);
            case TEXT, JSON, UUID, ADDRESS -> "CONVERT(" + bytes + " USING utf8mb4)";
            default -> bytes;
        };
    }

    /**
     * Whether the column can take the encoder's bytes from a stream as they are. MariaDB gives a new number for a 0 that an
     * AUTO_INCREMENT column takes so, once the statement has a SET clause for any other column.
     */
    boolean loadsDirectly() {
        return !field.numbered()
                && (from("").isEmpty()
                        || (family == Family.TEXT
                                && requireNonNull(type.charset()).startsWith("utf8")));
    }

    /** A string, as an expression of one parameter. */
    Command parameter(ByteBuffer value) {
        return new Command(from("?")).bind(value);
    }

    /** The encoder's output as a literal, or as an expression of one parameter. */
    Command literal(Bytes written) {
        if (isString()) {
            return parameter(ByteBuffer.wrap(Arrays.copyOf(written.array(), written.size())));
        }
        String text = new String(written.array(), 0, written.size(), UTF_8);
        return new Command(
                family == Family.DATE || family == Family.TIME || family == Family.DATE_AND_TIME
                        ? "'" + text + "'"
                        : text);
    }

    /** As {@link #literal}, for a statement that takes no parameters. */
    String constant(Bytes written) {
        if (!isString()) {
            return literal(written).sql();
        }
        return from("").isEmpty() ? hex(written) : text(written);
    }

    /** UTF-8 as a literal, which is readable where nothing in it needs an escape. */
    static String text(Bytes utf8) {
        String text = new String(utf8.array(), 0, utf8.size(), UTF_8);
        return isPlain(text) ? "'" + text + "'" : "_utf8mb4 " + hex(utf8);
    }

    private static boolean isPlain(String text) {
        return text.chars().allMatch(each -> each >= ' ' && each <= '~' && each != '\'' && each != '\\');
    }

    private static String hex(Bytes bytes) {
        return "X'" + HexFormat.of().formatHex(bytes.array(), 0, bytes.size()) + "'";
    }

    /** The condition that it has a {@link #literal}'s value, in a form that its index can serve. */
    Command hasKey(Command literal) {
        Command condition = new Command(quoted() + " = ");
        return family == Family.TEXT
                ? condition
                        .add("CONVERT(")
                        .add(literal)
                        .add(" USING " + type.charset() + ") COLLATE " + Sql.quote(requireNonNull(field.collation())))
                : condition.add(literal);
    }

    /** The condition that it has a {@link #literal}'s value, and not one that merely compares equal. */
    Command hasExactly(Command literal) {
        return switch (family) {
            case TEXT, FLOAT ->
                new Command(image(quoted()) + " = CAST(").add(literal).add(" AS BINARY)");
            case JSON ->
                new Command(image(quoted()) + " = CAST(CAST(").add(literal).add(" AS JSON) AS BINARY)");
            case BIT, LABELS -> new Command(image(quoted()) + " = ").add(literal);
            case STRUCTURE -> new Command("CAST(" + quoted() + " AS BINARY) = ").add(literal);
            default -> hasKey(literal);
        };
    }

    /** An expression whose text is equal for two values of this type only when they are the same. */
    String image(String value) {
        return switch (family) {
            case TEXT, JSON -> "CAST(CONVERT(" + value + " USING utf8mb4) AS BINARY)";
            // A FLOAT prints six digits, and as a double all of them.
            case FLOAT -> "CAST(" + value + " * 1E0 AS BINARY)";
            case BIT, LABELS -> asNumber(value);
            default -> value;
        };
    }

    /** The 64th label of a SET is its sign. */
    private String asNumber(String value) {
        return "CAST(" + value + (family == Family.BIT ? " AS UNSIGNED)" : " AS SIGNED)");
    }
}
