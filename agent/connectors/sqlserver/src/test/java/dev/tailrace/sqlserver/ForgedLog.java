package dev.tailrace.sqlserver;

import dev.tailrace.sqlserver.catalog.SystemTable;
import dev.tailrace.sqlserver.log.Block;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.Operation;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A log with each record in a block of its own, so that a test can tell where it lies. Only real files can prove the format. */
final class ForgedLog {
    static final int BLOCK_BYTES = 2 * Block.SECTOR_BYTES;
    static final int BLOCKS_PER_VLF = 8;
    static final int VLF_BYTES = 8192 + BLOCKS_PER_VLF * BLOCK_BYTES;

    private static final int FIRST_VLF = 2;
    private static final int CLUSTERED = 2;
    private static final byte[] NONE = {};

    final List<byte[]> records = new ArrayList<>();

    private final Map<Integer, Lsn> pageLsns = new HashMap<>();
    private int transactions;

    /** Its records are on the table's first page, until it is told another. */
    final class Transaction {
        private final int id = ++transactions;
        private int page = ForgedDatabase.PAGE;
        private long unit = ForgedDatabase.UNIT;
        private long partition = ForgedDatabase.PARTITION;
        private Lsn last = new Lsn(0, 0, 0);
        private int flags;

        Transaction on(int other) {
            page = other;
            return this;
        }

        Transaction on(SystemTable table) {
            unit = table.unit();
            partition = table.unit();
            return on(ForgedDatabase.pageOf(table));
        }

        Transaction format() {
            return onPage(Operation.FORMAT_PAGE, 1, 0, fixed -> fixed.put(48, 8, 1));
        }

        Transaction insert(int slot, byte[]... rows) {
            return onPage(
                    Operation.INSERT_ROWS,
                    CLUSTERED,
                    slot,
                    fixed -> {},
                    Stream.concat(Stream.of(rows), Stream.of(NONE, NONE)).toArray(byte[][]::new));
        }

        Transaction delete(int slot, byte[] row) {
            return onPage(Operation.DELETE_ROWS, 0x13, slot, fixed -> {}, flags == 0 ? row : NONE, NONE);
        }

        Transaction expunge(int slot) {
            return onPage(Operation.EXPUNGE_ROWS, CLUSTERED, slot, fixed -> {});
        }

        Transaction split(int slot, int newPage) {
            return onPage(Operation.DELETE_SPLIT, CLUSTERED, slot, fixed -> fixed.put(48, 8, 1L << 32 | newPage));
        }

        Transaction modify(int slot, int offset, byte[] before, byte[] after) {
            return onPage(
                    Operation.MODIFY_ROW,
                    CLUSTERED,
                    slot,
                    fixed -> fixed.put(56, 2, offset).put(58, 2, before.length),
                    flags == 0 ? before : NONE,
                    after,
                    NONE,
                    NONE);
        }

        /** Changes the lowest byte alone, as the server would. */
        Transaction stock(int slot, int before, int after) {
            return modify(slot, 8, new byte[] {(byte) before}, new byte[] {(byte) after});
        }

        /** Replaces two runs, of which the first may change its length. */
        Transaction modifyColumns(
                int slot, int first, byte[] was, byte[] is, int second, byte[] alsoWas, byte[] alsoIs) {
            byte[] offsets = new Le(0)
                    .add(2, first)
                    .add(2, first)
                    .add(2, second)
                    .add(2, second + is.length - was.length)
                    .bytes();
            byte[] lengths = new Le(0).add(2, was.length).add(2, alsoWas.length).bytes();
            return onPage(
                    Operation.MODIFY_COLUMNS,
                    CLUSTERED,
                    slot,
                    fixed -> {},
                    offsets,
                    lengths,
                    NONE,
                    NONE,
                    was,
                    is,
                    alsoWas,
                    alsoIs);
        }

        Lsn savepoint() {
            return last;
        }

        /** Logs the compensation of the record that followed a savepoint. */
        Transaction undo(Lsn savepoint, Consumer<Transaction> compensation) {
            last = savepoint;
            flags = 1;
            compensation.accept(this);
            flags = 0;
            return this;
        }

        Transaction log(int operation) {
            return add(operation, 0, new Le(24));
        }

        /** At 2026-03-01 09:30:00.003. */
        Lsn commit() {
            return add(
                            Operation.COMMIT_XACT.code(),
                            0,
                            new Le(80).put(24, 4, 34_200 * 300 + 1).put(28, 4, 46_080))
                    .last;
        }

        private Transaction onPage(Operation operation, int context, int slot, Consumer<Le> rest, byte[]... elements) {
            Le fixed = Forge.onPage(page, slot, unit, partition, lsnOf(page));
            rest.accept(fixed);
            pageLsns.put(page, lsn(records.size()));
            return add(operation.code(), context, fixed, elements);
        }

        private Transaction add(int operation, int context, Le record, byte[]... elements) {
            records.add(Forge.record(operation, context, id, last, flags, record, elements));
            last = lsn(records.size() - 1);
            return this;
        }
    }

    static Lsn lsn(int record) {
        return new Lsn(FIRST_VLF + record / BLOCKS_PER_VLF, 16 + 2L * (record % BLOCKS_PER_VLF), 1);
    }

    /** In a log file that has not wrapped. */
    static int offset(int record) {
        return 8192 + record / BLOCKS_PER_VLF * VLF_BYTES + 8192 + record % BLOCKS_PER_VLF * BLOCK_BYTES;
    }

    Transaction begin() {
        return begin("user_transaction", 1);
    }

    Transaction begin(String name, int type) {
        return new Transaction()
                .add(
                        Operation.BEGIN_XACT.code(),
                        0,
                        new Le(76).put(32, 4, type),
                        name.getBytes(StandardCharsets.UTF_16LE));
    }

    Lsn lsnOf(int page) {
        return pageLsns.getOrDefault(page, ForgedDatabase.LONG_AGO);
    }

    byte[] file() {
        return file(records.size() / BLOCKS_PER_VLF + 1);
    }

    /** With too few virtual log files, later records overwrite the first. */
    byte[] file(int vlfs) {
        Le file = new Le(8192 + vlfs * VLF_BYTES).put(1, 1, 15);
        for (int index = 0; index < vlfs; index++) {
            int start = 8192 + index * VLF_BYTES;
            file.put(start, Forge.vlfHeader(0, 0, start, VLF_BYTES));
        }
        for (int record = 0; record < records.size(); record++) {
            int use = record / BLOCKS_PER_VLF;
            int start = 8192 + use % vlfs * VLF_BYTES;
            int parity = use / vlfs % 2 == 0 ? 0x40 : 0x80;
            file.put(start + 1, 1, parity).put(start + 4, 4, lsn(record).vlf());
            file.put(start + 8192 + record % BLOCKS_PER_VLF * BLOCK_BYTES, block(record, parity));
        }
        return file.bytes();
    }

    /** Of the records from one index up to another. */
    byte[] backup(int from, int until) {
        return Forge.backup(
                lsn(from),
                lsn(until),
                IntStream.range(from, until)
                        .mapToObj(record -> block(record, 0x40))
                        .toList());
    }

    private byte[] block(int record, int parity) {
        return Forge.block(lsn(record), List.of(records.get(record)), parity, BLOCK_BYTES);
    }
}
