package dev.tailrace.sqlserver.catalog;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The server's own tables that say how rows are stored. They change through the log like any other. */
public enum SystemTable {
    /** 4 partition: u64 | 12 column: u32 | 28 type, and its length or precision and scale | 32 collation | 36 place in the key: u16 | 40 status | 44 offset: i16 | 48 null bit: u16 | 52 bit. */
    SYSRSCOLS(3L << 16),
    /** 4 partition: u64 | 13 object: u32 | 17 index: u32. */
    SYSROWSETS(5L << 16),
    /** 4 unit: u64 | 12 type | 13 partition: u64 | 39 first allocation map: page and file. */
    SYSALLOCUNITS(7L << 16),
    /** 4 object: u32 | 8 schema: u32 | 17 type: 2 letters | name. */
    SYSSCHOBJS(1L << 48 | 34L << 16),
    /** 4 object: u32 | 10 column: u32 | 14 type | 27 status: u32 | name. */
    SYSCOLPARS(1L << 48 | 41L << 16),
    /** 4 class | 5 id: u32 | name. */
    SYSCLSOBJS(1L << 48 | 64L << 16);

    private final long unit;

    SystemTable(long unit) {
        this.unit = unit;
    }

    public static Set<Long> units() {
        return Stream.of(values()).map(SystemTable::unit).collect(Collectors.toSet());
    }

    /** Its allocation unit, which is the same in every database. */
    public long unit() {
        return unit;
    }
}
