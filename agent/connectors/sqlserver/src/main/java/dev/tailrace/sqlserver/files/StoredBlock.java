package dev.tailrace.sqlserver.files;

import dev.tailrace.sqlserver.log.Block;
import dev.tailrace.sqlserver.log.Lsn;

/** Where a file has a block. */
record StoredBlock(StoredFile file, long offset, int size, Lsn lsn) {
    Block read() {
        return file.at(offset, () -> Block.of(file.read(offset, size)));
    }

    /** Of the block that follows, unless that is in the next virtual log file. */
    Lsn next() {
        return new Lsn(lsn.vlf(), lsn.block() + size / Block.SECTOR_BYTES, 1);
    }

    /** Whether a block with this LSN could come next. A virtual log file's size is not known from its blocks. */
    boolean leadsTo(Lsn other) {
        return other.equals(next()) || other.equals(new Lsn(lsn.vlf() + 1, LogFile.FIRST_BLOCK, 1));
    }
}
