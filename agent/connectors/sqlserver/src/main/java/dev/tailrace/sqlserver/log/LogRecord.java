package dev.tailrace.sqlserver.log;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import java.util.ArrayList;
import java.util.List;

/**
 * One record, as a block holds it and as {@code fn_dblog} gives it in {@code [Log Record]}.
 *
 * <pre>
 *  2 length of the fixed part: u16 | 4 the transaction's previous LSN | 14 flags: u16 | 16 transaction: u48 | 22 operation | 23 context
 * 24 page: u32, file: u16 | 30 slot: u16 | 32 and 46 allocation unit | 36 the page's LSN before | 48 partition: u64    if it names a page
 * count: u16 | length: u16 ... | element ..., each at a multiple of 4                                                   after the fixed part
 * </pre>
 */
public record LogRecord(Lsn lsn, Operation operation, Span bytes) {
    private static final int COMPENSATION = 1;
    private static final int MARKED = 4;
    private static final int INDEX_ENTRY = 3 << 1;

    /** The server's own tables have partitions below this. */
    private static final long FIRST_USER_PARTITION = 1L << 56;

    /**
     * The bytes may run on past the record's end.
     *
     * @throws FaultException for an operation that is not known, or one on rows of a kind that is not
     */
    public static LogRecord parse(Lsn lsn, Span bytes) {
        Operation operation = Operation.of(bytes.u8(22)).orElseThrow(() -> unknown(lsn, "operation", bytes.u8(22)));
        if (operation.reach() == Operation.Reach.ROWS && Context.of(bytes.u8(23)) == Context.UNKNOWN) {
            throw unknown(lsn, "context", bytes.u8(23));
        }
        return new LogRecord(lsn, operation, bytes);
    }

    public Context context() {
        return Context.of(bytes.u8(23));
    }

    /** 0 outside any. */
    public long transaction() {
        return bytes.unsigned(16, 6);
    }

    /** The transaction's record before this one; or for a compensation, before the one that it undoes. */
    public Lsn previous() {
        return Lsn.read(bytes, 4);
    }

    /** Whether it is part of a rollback. It then lacks the bytes that it replaces. */
    public boolean compensates() {
        return (bytes.u16(14) & COMPENSATION) != 0;
    }

    /** Whether it is on a table that is marked for replication, and is a change of that table's data. */
    public boolean isMarked() {
        return (bytes.u16(14) & MARKED) != 0;
    }

    public boolean editsRow() {
        return operation == Operation.MODIFY_ROW || operation == Operation.MODIFY_COLUMNS;
    }

    /** Whether it inserts, deletes or edits a row of a table, or a piece of a value. An index's entries are told from rows by their form. */
    public boolean writesRow() {
        if (context() == Context.OTHER || editsRow()) {
            return context() != Context.OTHER;
        }
        return (operation == Operation.INSERT_ROWS || operation == Operation.DELETE_ROWS)
                && (context() != Context.GHOST || (rows().get(0).u8(0) & 0x0F) != INDEX_ENTRY);
    }

    /** Its file's number, and below that 32 bits of its own. */
    public long page() {
        return fixed().unsigned(24, 6);
    }

    public int slot() {
        return fixed().u16(30);
    }

    public long unit() {
        return (long) fixed().u16(46) << 48 | fixed().u32(32) << 16;
    }

    public Lsn pageLsn() {
        return Lsn.read(fixed(), 36);
    }

    public long partition() {
        return fixed().i64(48);
    }

    public boolean isOnSystemTable() {
        return partition() < FIRST_USER_PARTITION;
    }

    /** The same, without keeping its block in memory. */
    public LogRecord detached() {
        return new LogRecord(lsn, operation, bytes.detached());
    }

    /** Offsets in it count from the record's start. */
    public Span fixed() {
        return bytes.slice(0, bytes.u16(2));
    }

    /** Only for an operation that has them. */
    public List<Span> elements() {
        int lengths = bytes.u16(2) + Short.BYTES;
        int count = bytes.u16(lengths - Short.BYTES);
        int at = lengths + count * Short.BYTES;
        List<Span> elements = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            int length = bytes.u16(lengths + index * Short.BYTES);
            at = (at + 3) & ~3;
            elements.add(length == 0 ? Span.EMPTY : bytes.slice(at, length));
            at += length;
        }
        return elements;
    }

    /** Of an insert or a delete. A page split inserts many, and the compensation of an insert names none. */
    public List<Span> rows() {
        List<Span> elements = elements();
        int count = operation == Operation.INSERT_ROWS ? elements.size() - 2 : Math.min(1, elements.size());
        if (count < 1 && !compensates()) {
            throw new MalformedException("it has no row");
        }
        return elements.subList(0, Math.max(0, count));
    }

    private static FaultException unknown(Lsn lsn, String field, int code) {
        return PipelineFault.LOG_RECORD_UNKNOWN.exception(
                "The record at %s has %s 0x%02X, which is not known.".formatted(lsn, field, code),
                "Report it with the server's version.");
    }
}
