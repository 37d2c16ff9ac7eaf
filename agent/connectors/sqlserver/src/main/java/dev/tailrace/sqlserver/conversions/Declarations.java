package dev.tailrace.sqlserver.conversions;

import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.sqlserver.rows.ColumnType;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads types as {@link ColumnType} writes them. A source's text reaches a statement only by way of this, so it is never more than a type. */
public final class Declarations {
    private static final Pattern PLAIN = Pattern.compile("([a-z0-9]+)(?:\\((max|\\d{1,4})(?:,(\\d{1,2}))?\\))?");
    private static final Pattern ENCRYPTED = Pattern.compile(
            "(\\S+) (ENCRYPTED WITH \\(COLUMN_ENCRYPTION_KEY = \\[(?:[^]]|]])+], ENCRYPTION_TYPE = (\\w+), ALGORITHM = '\\w+'\\))");
    private static final Pattern OWN_TYPE_ID = Pattern.compile("\\d+/\\d+");
    private static final Set<String> BUILT_IN_CLR = Set.of("hierarchyid", "geometry", "geography");

    private static final Map<String, Integer> IDS = IntStream.range(0, ColumnType.CLR)
            .boxed()
            .filter(id -> ColumnType.of(id, 1, 0, 0).logical() != LogicalType.NATIVE)
            .collect(Collectors.toMap(
                    id -> ColumnType.of(id, 1, 0, 0).declaration().replaceFirst("\\(.*", ""), id -> id));

    /**
     * A column under Always Encrypted.
     *
     * @param deterministic whether equal values have equal ciphertext, so that the server can find them
     */
    public record Encrypted(ColumnType plain, String clause, boolean deterministic) {}

    private Declarations() {}

    /** Whether a column is a SQL Server source's. A layout does not name its engine. */
    public static boolean isOwn(Column column) {
        return OWN_TYPE_ID.matcher(column.typeId()).matches();
    }

    public static Optional<ColumnType> parse(String declaration) {
        Matcher parts = PLAIN.matcher(declaration);
        if (!parts.matches()) {
            return Optional.empty();
        }
        if (declaration.equals("xml") || BUILT_IN_CLR.contains(declaration)) {
            return Optional.of(declaration.equals("xml") ? ColumnType.XML_TEXT : ColumnType.serialised(declaration));
        }
        int first = parts.group(2) == null || parts.group(2).equals("max") ? 0 : Integer.parseInt(parts.group(2));
        int scale = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
        return Optional.ofNullable(IDS.get(parts.group(1)))
                .map(id -> ColumnType.of(
                        id, id == ColumnType.NCHAR || id == ColumnType.NVARCHAR ? 2 * first : first, scale, 0));
    }

    /** For a declaration that is known to be one. */
    public static ColumnType of(String declaration) {
        return parse(declaration).orElseThrow();
    }

    public static Optional<Encrypted> encrypted(String declaration) {
        Matcher parts = ENCRYPTED.matcher(declaration);
        return parts.matches()
                ? parse(parts.group(1))
                        .map(plain -> new Encrypted(
                                plain, parts.group(2), parts.group(3).equals("DETERMINISTIC")))
                : Optional.empty();
    }

    /** The type with its collation, which stands before the clause of an encrypted one. */
    public static String written(ColumnType type, @Nullable String collation) {
        String collate = collation == null ? "" : " COLLATE " + collation;
        return encrypted(type.declaration())
                .map(encrypted -> encrypted.plain().declaration() + collate + " " + encrypted.clause())
                .orElse(type.declaration() + collate);
    }

    public static boolean isText(ColumnType type) {
        return switch (type.id()) {
            case ColumnType.CHAR,
                    ColumnType.VARCHAR,
                    ColumnType.TEXT,
                    ColumnType.NCHAR,
                    ColumnType.NVARCHAR,
                    ColumnType.NTEXT -> true;
            default -> false;
        };
    }
}
