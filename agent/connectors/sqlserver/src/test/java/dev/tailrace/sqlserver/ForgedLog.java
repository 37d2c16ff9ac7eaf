package dev.tailrace.sqlserver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.sqlserver.catalog.SystemTable;
import dev.tailrace.sqlserver.log.Block;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.Operation;
import dev.tailrace.sqlserver.log.Span;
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
            Le fixed = new Le(62)
                    .put(24, 4, page)
                    .put(28, 2, 1)
                    .put(30, 2, slot)
                    .put(32, 4, unit >> 16)
                    .put(46, 2, unit >> 48);
            rest.accept(fixed.put(36, lsnOf(page)).put(48, 8, partition));
            pageLsns.put(page, lsn(records.size()));
            return add(operation.code(), context, fixed, elements);
        }

        private Transaction add(int operation, int context, Le record, byte[]... elements) {
            record.put(2, 2, record.size())
                    .put(4, last)
                    .put(14, 2, flags)
                    .put(16, 6, id)
                    .put(22, 1, operation)
                    .put(23, 1, context);
            record.add(2, elements.length);
            Stream.of(elements).forEach(element -> record.add(2, element.length));
            Stream.of(elements).forEach(element -> record.align(4).add(element));
            last = lsn(records.size());
            records.add(record.bytes());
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
            file.put(start, 1, 0xAB).put(start + 16, 8, VLF_BYTES).put(start + 24, 8, start);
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
        Le file = new Le(0);
        describe(file, "TAPE");
        describe(file, "SSET");
        describe(file, "MSCI", Map.entry("MQCI", new Le(64).put(32, lsn(from)).put(42, lsn(until))));
        Le blocks = new Le(2);
        IntStream.range(from, until).forEach(record -> blocks.add(block(record, 0x40)));
        describe(file, "MSTL", Map.entry("MQTL", blocks.add(new byte[BLOCK_BYTES])));
        return file.bytes();
    }

    private byte[] block(int record, int parity) {
        byte[] content = records.get(record);
        int used = 48 + content.length + 2;
        Le block = new Le(BLOCK_BYTES)
                .put(2, 2, 1)
                .put(4, 2, used)
                .put(6, 2, BLOCK_BYTES)
                .put(8, 2, 3)
                .put(12, lsn(record));
        block.put(48, content).put(used - 2, 2, 48);
        block.put(BLOCK_BYTES - 1, 1, 5).put(BLOCK_BYTES - 2, 1, block.bytes()[Block.SECTOR_BYTES]);
        block.put(0, 1, parity | 0x10).put(Block.SECTOR_BYTES, 1, parity | 0x08);
        return block.put(24, 4, Block.checksum(Span.of(block.bytes()))).bytes();
    }

    private static void describe(Le file, String type, Map.Entry<String, Le> stream) {
        file.add(header(type, 52, 52));
        file.add(header(stream.getKey(), 22, stream.getValue().size()))
                .add(stream.getValue().bytes())
                .align(4);
        file.add(header("SPAD", 22, 2)).add(2, 0);
    }

    private static void describe(Le file, String type) {
        describe(file, type, Map.entry("APAD", new Le(2)));
    }

    private static byte[] header(String type, int size, long number) {
        Le header = new Le(size).put(0, type.getBytes(UTF_8)).put(8, 8, number);
        Span words = Span.of(header.bytes());
        return header.put(
                        size - 2,
                        2,
                        IntStream.range(0, size / 2)
                                .map(word -> words.u16(2 * word))
                                .reduce(0, (sum, word) -> sum ^ word))
                .bytes();
    }
}
