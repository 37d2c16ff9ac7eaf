package dev.tailrace.sqlserver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.sqlserver.catalog.SystemTable;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.pages.PageImage;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A data file with one table, {@code shop.item (id int PRIMARY KEY, stock int, name nvarchar(50))}. */
public final class ForgedDatabase {
    static final long PARTITION = 1L << 56 | 1 << 16;
    static final long UNIT = 1L << 56 | 2 << 16;
    static final int PAGE = 8;

    /** Of every page that the log has not touched. */
    static final Lsn LONG_AGO = new Lsn(1, 16, 1);

    private static final int OBJECT = 1000;
    private static final int SCHEMA = 5;

    private final Map<Integer, byte[]> pages = new TreeMap<>();

    ForgedDatabase() {
        pages.put(0, Forge.page(0, 15, 0, LONG_AGO, List.of()).bytes());
        system(SystemTable.SYSRSCOLS, storedColumn(1, 56, 4), storedColumn(2, 56, 8), storedColumn(3, 231, -1));
        system(
                SystemTable.SYSROWSETS,
                row(new Le(21).put(4, 8, PARTITION).put(13, 4, OBJECT).put(17, 4, 1), 3, 0));
        system(
                SystemTable.SYSALLOCUNITS,
                row(new Le(45).put(4, 8, UNIT).put(12, 1, 1).put(13, 8, PARTITION), 3, 0));
        system(
                SystemTable.SYSSCHOBJS,
                row(new Le(19).put(4, 4, OBJECT).put(8, 4, SCHEMA).put(17, "U ".getBytes(UTF_8)), 4, 0, "item"));
        system(SystemTable.SYSCOLPARS, column(1, 56, "id"), column(2, 56, "stock"), column(3, 231, "name"));
        system(SystemTable.SYSCLSOBJS, row(new Le(9).put(4, 1, 50).put(5, 4, SCHEMA), 3, 0, "shop"));
    }

    static int pageOf(SystemTable table) {
        return 2 + List.of(SystemTable.values()).indexOf(table);
    }

    static byte[] item(int id, int stock, @Nullable String name) {
        Le fixed = new Le(12).put(4, 4, id).put(8, 4, stock);
        return name == null ? row(fixed, 3, 0b100) : row(fixed, 3, 0, name);
    }

    static byte[] column(int number, int type, String name) {
        return row(new Le(31).put(4, 4, OBJECT).put(10, 4, number).put(14, 1, type), 4, 0, name);
    }

    static byte[] storedColumn(int number, int type, int offset) {
        Le fixed = new Le(54)
                .put(4, 8, PARTITION)
                .put(12, 4, number)
                .put(28, 1, type)
                .put(29, 2, offset < 0 ? 100 : 0);
        return row(fixed.put(36, 2, number == 1 ? 1 : 0).put(44, 2, offset).put(48, 2, number), 8, 0);
    }

    /** The fixed columns come after four bytes that are left for the row's header. */
    public static byte[] row(Le fixed, int columns, int nullBits, String... texts) {
        Le row = fixed.put(0, 1, texts.length == 0 ? 0x10 : 0x30)
                .put(2, 2, fixed.size())
                .add(2, columns)
                .add(1, nullBits);
        if (texts.length > 0) {
            int ends = row.add(2, texts.length).size();
            row.add(new byte[2 * texts.length]);
            for (int index = 0; index < texts.length; index++) {
                row.add(texts[index].getBytes(StandardCharsets.UTF_16LE)).put(ends + 2 * index, 2, row.size());
            }
        }
        return row.bytes();
    }

    ForgedDatabase page(int number, long unit, Lsn lsn, byte[]... rows) {
        pages.put(number, Forge.page(number, 1, unit, lsn, List.of(rows)).bytes());
        return this;
    }

    byte[] bytes() {
        Le map = Forge.page(1, 11, 0, LONG_AGO, List.of());
        Le file = new Le(0);
        pages.forEach((number, page) -> {
            map.put(100 + number, 1, 0x40);
            file.put(number * PageImage.BYTES, page);
        });
        return file.put(PageImage.BYTES, map.bytes()).bytes();
    }

    private void system(SystemTable table, byte[]... rows) {
        page(pageOf(table), table.unit(), LONG_AGO, rows);
    }
}
