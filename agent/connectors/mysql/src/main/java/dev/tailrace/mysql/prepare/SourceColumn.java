package dev.tailrace.mysql.prepare;

import dev.tailrace.mysql.catalog.Definitions;
import dev.tailrace.mysql.types.Kind;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.Extent;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableDefinition.Attribute;
import dev.tailrace.spi.tables.TableLayout;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A source's column, as the choice of its type needs it.
 *
 * @param type {@link LogicalType#NATIVE} for a column of another engine that does not travel
 * @param own its type, when the source is MySQL or MariaDB
 * @param inKey whether a primary or a unique key has it
 */
record SourceColumn(
        Attribute attribute, LogicalType type, @Nullable MysqlType own, boolean travels, boolean inKey) {

    private static final Pattern NUMBERS = Pattern.compile("\\((\\d{1,9})(?:,(\\d{1,9}))?\\)");

    static List<SourceColumn> of(TableDefinition table) {
        Map<String, LogicalType> types =
                table.layout().columns().stream().collect(Collectors.toMap(Column::name, Column::type));
        Set<String> keyed = new HashSet<>(keyOf(table.layout()));
        table.uniqueKeys().forEach(key -> keyed.addAll(key.columns()));
        return table.attributes().stream()
                .map(column -> {
                    MysqlType own =
                            isOwn(table) ? MysqlType.parse(column.declaration()).orElse(null) : null;
                    LogicalType type =
                            types.getOrDefault(column.name(), own == null ? LogicalType.NATIVE : own.logical());
                    return new SourceColumn(
                            column, type, own, types.containsKey(column.name()), keyed.contains(column.name()));
                })
                .toList();
    }

    /** As far as a layout's column tells, which is its type and not its constraints. */
    static SourceColumn of(Column column, boolean isOwn) {
        MysqlType own = isOwn ? MysqlType.parse(column.declaration()).orElse(null) : null;
        Extent extent = own == null ? declaredExtent(column) : own.extent();
        Attribute attribute =
                new Attribute(column.name(), column.declaration(), extent, true, null, null, false, false);
        return new SourceColumn(attribute, column.type(), own, true, false);
    }

    private static Extent declaredExtent(Column column) {
        Matcher numbers = NUMBERS.matcher(column.declaration());
        if (!numbers.find()) {
            return Extent.ANY;
        }
        int first = Integer.parseInt(numbers.group(1));
        return switch (column.type()) {
            case TIME, TIMESTAMP, INSTANT -> Extent.ofScale(first);
            case DECIMAL -> new Extent(first, numbers.group(2) == null ? 0 : Integer.parseInt(numbers.group(2)));
            default -> Extent.ofSize(first);
        };
    }

    static boolean isOwn(TableDefinition table) {
        return table.engine().equals(Definitions.ENGINE);
    }

    static List<String> keyOf(TableLayout layout) {
        return layout.key().stream()
                .map(index -> layout.columns().get(index).name())
                .toList();
    }

    String name() {
        return attribute.name();
    }

    long size() {
        return attribute.extent().size();
    }

    boolean isBounded() {
        return size() != Extent.UNBOUNDED;
    }

    /** Whether it is a string whose type says nothing of how long its values are. */
    boolean isUnlimited() {
        return !isBounded()
                && Set.of(LogicalType.TEXT, LogicalType.BYTES, LogicalType.BITS, LogicalType.JSON)
                        .contains(type);
    }

    boolean hasFixedBits() {
        return attribute.extent().fixed();
    }

    /** Digits of a second. */
    int fraction() {
        int scale = attribute.extent().scale();
        return scale == Extent.UNBOUNDED ? 6 : scale;
    }

    boolean is(Kind kind) {
        return own != null && own.kind() == kind;
    }

    /** Its collation, when that is one of MySQL's or MariaDB's. */
    @Nullable
    String collation() {
        return own == null ? null : attribute.collation();
    }
}
