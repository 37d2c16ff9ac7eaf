package dev.tailrace.sqlserver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.sqlserver.log.Block;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.pages.PageImage;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Records, blocks and backups as the decoder takes them to be. Only real files can prove that format. */
public final class Forge {
    private static final int BLOCK_HEADER_BYTES = 48;

    private Forge() {}

    /** Fills in a record's header, and appends its elements to its fixed part. */
    public static byte[] record(
            int operation, int context, long transaction, Lsn previous, int flags, Le fixed, byte[]... elements) {
        fixed.put(2, 2, fixed.size())
                .put(4, previous)
                .put(14, 2, flags)
                .put(16, 6, transaction)
                .put(22, 1, operation)
                .put(23, 1, context);
        fixed.add(2, elements.length);
        Stream.of(elements).forEach(element -> fixed.add(2, element.length));
        Stream.of(elements).forEach(element -> fixed.align(4).add(element));
        return fixed.bytes();
    }

    /** The fixed part of a record on a page of the first file. */
    public static Le onPage(int page, int slot, long unit, long partition, Lsn pageLsn) {
        return new Le(62)
                .put(24, 4, page)
                .put(28, 2, 1)
                .put(30, 2, slot)
                .put(32, 4, unit >> 16)
                .put(46, 2, unit >> 48)
                .put(36, pageLsn)
                .put(48, 8, partition);
    }

    /** It is as large as its records need, and at least {@code leastBytes}. */
    public static byte[] block(Lsn lsn, List<byte[]> records, int parity, int leastBytes) {
        Le block = new Le(BLOCK_HEADER_BYTES);
        Deque<Integer> offsets = new ArrayDeque<>();
        for (byte[] record : records) {
            offsets.push(block.align(8).size());
            block.add(record);
        }
        offsets.forEach(offset -> block.add(2, offset));
        int used = block.size();
        int sectors = Math.max(leastBytes / Block.SECTOR_BYTES, used / (Block.SECTOR_BYTES - 1) + 1);
        int size = sectors * Block.SECTOR_BYTES;
        byte[] bytes = block.put(0, 1, 5)
                .put(2, 2, records.size())
                .put(4, 2, used)
                .put(6, 2, size)
                .put(8, 2, 3)
                .put(12, lsn)
                .put(size - 1, 1, 0)
                .bytes();
        for (int sector = 0; sector < sectors; sector++) {
            bytes[size - 1 - sector] = bytes[sector * Block.SECTOR_BYTES];
            bytes[sector * Block.SECTOR_BYTES] =
                    (byte) (parity | (sector == 0 ? 0x10 : 0) | (sector == sectors - 1 ? 0x08 : 0));
        }
        return new Le(0).add(bytes).put(24, 4, Block.checksum(Span.of(bytes))).bytes();
    }

    public static byte[] vlfHeader(long sequence, int parity, long offset, long size) {
        return new Le(32)
                .put(0, 1, 0xAB)
                .put(1, 1, parity)
                .put(4, 4, sequence)
                .put(16, 8, size)
                .put(24, 8, offset)
                .bytes();
    }

    /** Each virtual log file's blocks are a stream of their own. */
    public static byte[] backup(Lsn first, Lsn end, List<byte[]> blocks) {
        Le file = new Le(0);
        describe(file, "TAPE", "APAD", new Le(2));
        describe(file, "SSET", "APAD", new Le(2));
        describe(file, "MSCI", "MQCI", new Le(64).put(32, first).put(42, end));
        Map<Long, Le> streams = new TreeMap<>();
        blocks.forEach(
                block -> streams.computeIfAbsent(Block.lsn(Span.of(block)).vlf(), any -> new Le(2))
                        .add(block));
        streams.values()
                .forEach(stream -> describe(file, "MSTL", "MQTL", stream.add(new byte[2 * Block.SECTOR_BYTES])));
        return file.bytes();
    }

    /** A null row leaves its slot empty. */
    public static Le page(int number, int type, long unit, Lsn lsn, List<byte[]> rows) {
        Le page = new Le(PageImage.BYTES)
                .put(1, 1, type)
                .put(6, 2, unit >> 48)
                .put(22, 2, rows.size())
                .put(24, 4, unit >> 16)
                .put(32, 4, number)
                .put(36, 2, 1)
                .put(40, lsn);
        int at = PageImage.HEADER_BYTES;
        for (int slot = 0; slot < rows.size(); slot++) {
            if (rows.get(slot) != null) {
                page.put(at, rows.get(slot)).put(PageImage.BYTES - 2 - 2 * slot, 2, at);
                at += rows.get(slot).length;
            }
        }
        return page;
    }

    private static void describe(Le file, String type, String stream, Le content) {
        file.add(header(type, 52, 52));
        file.add(header(stream, 22, content.size())).add(content.bytes()).align(4);
        file.add(header("SPAD", 22, 2)).add(2, 0);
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
