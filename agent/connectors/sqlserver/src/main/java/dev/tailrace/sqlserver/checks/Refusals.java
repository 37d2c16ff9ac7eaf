package dev.tailrace.sqlserver.checks;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.faults.TableFault;
import dev.tailrace.connectors.jdbc.Refusal;
import dev.tailrace.connectors.jdbc.Wording;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.database.CaptureMode;
import dev.tailrace.sqlserver.rows.ColumnType;
import dev.tailrace.sqlserver.tables.Table;
import dev.tailrace.sqlserver.tables.TableColumn;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Why a mode cannot carry a table. Each reason names the modes that could. */
public final class Refusals {
    private static final Set<CaptureMode> NONE = Set.of();
    private static final Set<CaptureMode> CDC = Set.of(CaptureMode.CDC);

    private static final Set<CaptureMode> LOG_MODES = EnumSet.complementOf(EnumSet.of(CaptureMode.CDC));

    /** What a row holds on its page, less room for its header. */
    private static final int ROW_BYTES = 7900;

    /** {@code reason} follows the table's name. */
    private record Limit(TableFault code, String reason, Set<CaptureMode> carriers) {}

    private Refusals() {}

    /** At most one of each code. {@code unmasks} is whether the login sees masked values, and {@code codePage} is the database's. */
    public static List<Refusal> of(Table table, CaptureMode mode, boolean unmasks, int codePage) {
        List<Limit> limits = Stream.concat(
                        ofTable(table), table.columns().stream().flatMap(column -> ofColumn(column, unmasks, codePage)))
                .toList();
        List<String> able = Stream.of(CaptureMode.values())
                .filter(other ->
                        limits.stream().allMatch(limit -> limit.carriers().contains(other)))
                .map(CaptureMode::key)
                .toList();
        List<Limit> met = limits.stream()
                .filter(limit -> !limit.carriers().contains(mode))
                .toList();
        return met.stream()
                .map(Limit::code)
                .distinct()
                .map(code -> new Refusal(
                        code,
                        met.stream()
                                        .filter(limit -> limit.code() == code)
                                        .map(Limit::reason)
                                        .collect(joining(", and "))
                                + (able.isEmpty()
                                        ? ""
                                        : "; " + mode + " cannot carry that, and " + Wording.named("mode", able)
                                                + " can"),
                        code == TableFault.TABLE_NOT_READABLE && table.is(Table.Trait.UNREADABLE)
                                ? List.of("GRANT SELECT ON " + Sql.quote(table.name()) + " TO [the user]")
                                : List.of()))
                .toList();
    }

    private static Stream<Limit> ofTable(Table table) {
        Stream<Limit> ofTraits = table.traits().stream().sorted().flatMap(trait -> switch (trait) {
            case UNREADABLE -> limit(TableFault.TABLE_NOT_READABLE, "may not be read by the user", NONE);
            case FILTERED -> limit(TableFault.TABLE_NOT_READABLE, "has a security policy that hides rows", NONE);
            case IN_MEMORY -> limit(TableFault.TABLE_STORAGE_UNSUPPORTED, "is memory-optimised", NONE);
            case FILE_TABLE -> limit(TableFault.TABLE_STORAGE_UNSUPPORTED, "is a FileTable", NONE);
            case COLUMNSTORE -> limit(TableFault.TABLE_STORAGE_UNSUPPORTED, "is a clustered columnstore", NONE);
            case COMPRESSED -> limit(TableFault.TABLE_STORAGE_UNSUPPORTED, "is compressed", CDC);
            case HISTORY ->
                limit(
                        TableFault.TABLE_NOT_LOGGED,
                        "is a temporal table's history, which cannot be marked",
                        Set.of(CaptureMode.RECONSTRUCTION, CaptureMode.POLLING));
            case TRACKED, PUBLISHED -> Stream.empty();
        });
        List<TableColumn> stored = table.stored();
        String keyless = "has no primary key or unique index on columns that take no NULL, and ";
        if (table.key().isEmpty()
                && stored.stream().anyMatch(column -> column.type().isLarge())) {
            return Stream.concat(
                    ofTraits, limit(TableFault.TABLE_WITHOUT_IDENTITY, keyless + "has large values", NONE));
        }
        if (table.key().isEmpty()
                && stored.stream().mapToLong(Refusals::mostBytes).sum() > ROW_BYTES) {
            return Stream.concat(
                    ofTraits,
                    limit(TableFault.TABLE_WITHOUT_IDENTITY, keyless + "has rows that may not fit a page", CDC));
        }
        return ofTraits;
    }

    private static Stream<Limit> ofColumn(TableColumn column, boolean unmasks, int codePage) {
        if (column.is(TableColumn.Trait.COLUMN_SET)) {
            return ofType(column, "a column set", NONE);
        }
        if (column.expression() != null) {
            return Stream.empty();
        }
        ColumnType type = column.type();
        return Stream.of(
                        column.is(TableColumn.Trait.MASKED) && !unmasks
                                ? limit(
                                        TableFault.TABLE_NOT_READABLE,
                                        "has the masked column " + column.name() + ", and the user lacks UNMASK",
                                        NONE)
                                : Stream.<Limit>empty(),
                        when(column.key() != null, column, "under Always Encrypted", Set.of(CaptureMode.DIRECTLOG)),
                        when(
                                column.key() == null && column.codePage() != 0 && column.codePage() != codePage,
                                column,
                                "in another code page than the database's, and so is spoiled in change tables",
                                LOG_MODES),
                        when(column.is(TableColumn.Trait.SPARSE), column, "sparse", CDC),
                        when(column.is(TableColumn.Trait.FILESTREAM), column, "a FILESTREAM", CDC),
                        when(column.is(TableColumn.Trait.TYPED_XML), column, "typed XML", CDC),
                        when(type.id() == ColumnType.CLR, column, "of the CLR type " + type.declaration(), CDC),
                        when(
                                type.isLegacyLarge(),
                                column,
                                "of the type " + type.declaration() + ", which changes apart from its row",
                                CDC),
                        when(type.id() == ColumnType.SQL_VARIANT, column, "a sql_variant", NONE),
                        when(
                                column.key() == null
                                        && type.id() != ColumnType.SQL_VARIANT
                                        && type.logical() == LogicalType.NATIVE,
                                column,
                                "of a type that is not known",
                                NONE))
                .flatMap(limits -> limits);
    }

    private static long mostBytes(TableColumn column) {
        ColumnType type = column.type();
        return type.size() > 0
                ? type.size()
                : Short.BYTES + type.extent().size() * (type.id() == ColumnType.NVARCHAR ? 2 : 1);
    }

    private static Stream<Limit> when(boolean applies, TableColumn column, String what, Set<CaptureMode> carriers) {
        return applies ? ofType(column, what, carriers) : Stream.empty();
    }

    private static Stream<Limit> ofType(TableColumn column, String what, Set<CaptureMode> carriers) {
        return limit(
                TableFault.COLUMN_TYPE_UNSUPPORTED, "has the column " + column.name() + ", which is " + what, carriers);
    }

    private static Stream<Limit> limit(TableFault code, String reason, Set<CaptureMode> carriers) {
        return Stream.of(new Limit(code, reason, carriers));
    }
}
