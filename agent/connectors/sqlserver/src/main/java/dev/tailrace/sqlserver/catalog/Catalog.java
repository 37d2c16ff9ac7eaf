package dev.tailrace.sqlserver.catalog;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.pages.Pages;
import dev.tailrace.sqlserver.rows.CodePages;
import dev.tailrace.sqlserver.rows.ColumnType;
import dev.tailrace.sqlserver.rows.StoredColumn;
import dev.tailrace.sqlserver.rows.StoredRow;
import dev.tailrace.sqlserver.rows.StoredTable;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The tables as they are at the pages' present point of the log. That includes DDL which has yet to commit, as it must: only that
 * transaction can write to its table meanwhile, and a rollback changes the pages back.
 */
public final class Catalog {
    private static final int SCHEMA_CLASS = 50;
    private static final int DBO_SCHEMA = 1;
    private static final int SYS_SCHEMA = 4;
    private static final int COMPUTED = 0x10;
    private static final int REPLICATED = 1;
    private static final int DROPPED = 2;
    private static final int SPARSE = 0x100;

    private final Pages pages;
    private final @Nullable Catalog fallback;
    private final Map<Long, Partition> known = new HashMap<>();
    private long knownAt;

    /**
     * The pages watch the {@link SystemTable#units}.
     *
     * @param fallback is asked about a partition that these pages have lost track of
     */
    public Catalog(Pages pages, @Nullable Catalog fallback) {
        this.pages = pages;
        this.fallback = fallback;
    }

    public Partition partition(long id) {
        if (knownAt != pages.watchedChanges()) {
            knownAt = pages.watchedChanges();
            known.clear();
        }
        return known.computeIfAbsent(id, any -> {
            try {
                Partition partition = read(id);
                Partition other = partition instanceof Partition.Unreadable && fallback != null
                        ? fallback.partition(id)
                        : partition;
                return other instanceof Partition.Unreadable ? partition : other;
            } catch (MalformedException e) {
                return Partition.Unreadable.nameless(id, "its rows in the catalog cannot be read");
            }
        });
    }

    private Partition read(long id) {
        Span rowset = last(SystemTable.SYSROWSETS, row -> row.i64(4) == id);
        if (rowset != null && !holdsRows(rowset)) {
            return new Partition.Internal();
        }
        Span object = rowset == null ? null : last(SystemTable.SYSSCHOBJS, row -> row.u32(4) == rowset.u32(13));
        if (object == null) {
            return Partition.Unreadable.nameless(id, "no catalog among the files has it");
        }
        if (!object.from(17).startsWith("U ") || object.u32(8) == SYS_SCHEMA) {
            return new Partition.Internal();
        }
        long objectId = object.u32(4);
        Span schema = last(SystemTable.SYSCLSOBJS, row -> row.u8(4) == SCHEMA_CLASS && row.u32(5) == object.u32(8));
        String unnamed = object.u32(8) == DBO_SCHEMA ? "dbo" : "schema " + object.u32(8);
        TableName name = new TableName(schema == null ? unnamed : name(schema), name(object));
        Map<Long, Span> declared = byNumber(SystemTable.SYSCOLPARS, row -> row.u32(4) == objectId, 10);
        Map<Long, Span> stored = byNumber(SystemTable.SYSRSCOLS, row -> row.i64(4) == id && !isDropped(row), 12);
        // Column 0 tells apart the rows of a clustered index that is not unique, whose columns are then no key.
        boolean unique = stored.remove(0L) == null;
        declared.entrySet().removeIf(column -> isComputed(column.getValue()) && !stored.containsKey(column.getKey()));
        if (declared.isEmpty()
                || !declared.keySet().equals(stored.keySet())
                || stored.entrySet().stream()
                        .anyMatch(column -> column.getValue().u8(28)
                                != requireNonNull(declared.get(column.getKey())).u8(14))) {
            return new Partition.Unreadable(name, "the catalog of that moment does not give its columns");
        }
        if (stored.values().stream().anyMatch(column -> (column.u32(40) & SPARSE) != 0)) {
            return new Partition.Unreadable(name, "it has sparse columns");
        }
        List<StoredColumn> columns = declared.entrySet().stream()
                .map(column -> column(name(column.getValue()), requireNonNull(stored.get(column.getKey())), unique))
                .toList();
        boolean alone =
                last(SystemTable.SYSROWSETS, row -> row.u32(13) == objectId && holdsRows(row) && row.i64(4) != id)
                        == null;
        int width = pages.rows(SystemTable.SYSRSCOLS.unit())
                .filter(row -> row.i64(4) == id)
                .mapToInt(row -> row.u16(48))
                .max()
                .orElse(0);
        return new Partition.Table(StoredTable.of(name, objectId, columns, width), alone);
    }

    /** Of a row of {@link SystemTable#SYSCOLPARS}. */
    public static boolean isComputed(Span declared) {
        return (declared.u32(27) & COMPUTED) != 0;
    }

    /** Of a row of {@link SystemTable#SYSRSCOLS}, as the next two are. */
    public static ColumnType type(Span stored, int codePage) {
        int type = stored.u8(28);
        boolean decimal = type == ColumnType.DECIMAL || type == ColumnType.NUMERIC;
        return ColumnType.of(type, decimal ? stored.u8(29) : stored.u16(29), stored.u8(30), codePage);
    }

    public static boolean isDropped(Span stored) {
        return (stored.u32(40) & DROPPED) != 0;
    }

    public static boolean startsNull(Span stored) {
        return (stored.u32(40) & ~REPLICATED) == 0;
    }

    private static StoredColumn column(String name, Span stored, boolean unique) {
        return new StoredColumn(
                name,
                type(stored, CodePages.ofCollation((int) stored.u32(32))),
                (short) stored.u16(44),
                stored.u16(48),
                stored.u8(52),
                unique && stored.u16(36) > 0,
                startsNull(stored));
    }

    /** Index 0 is a heap, and 1 a clustered index. */
    public static boolean holdsRows(Span rowset) {
        return rowset.u32(17) <= 1;
    }

    public static String name(Span row) {
        return new StoredRow(row).variable(1).text(StandardCharsets.UTF_16LE);
    }

    private @Nullable Span last(SystemTable table, Predicate<Span> wanted) {
        return pages.rows(table.unit())
                .filter(wanted)
                .reduce((earlier, later) -> later)
                .orElse(null);
    }

    private Map<Long, Span> byNumber(SystemTable table, Predicate<Span> wanted, int numberAt) {
        Map<Long, Span> rows = new TreeMap<>();
        pages.rows(table.unit()).filter(wanted).forEachOrdered(row -> rows.put(row.u32(numberAt), row));
        return rows;
    }
}
