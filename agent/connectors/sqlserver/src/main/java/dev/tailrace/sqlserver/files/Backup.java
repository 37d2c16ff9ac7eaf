package dev.tailrace.sqlserver.files;

import dev.tailrace.sqlserver.log.Block;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.log.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A backup in Microsoft Tape Format, with one set and no compression.
 *
 * <pre>
 * descriptor  type: 4 letters | 8 offset of its first stream: u16 | 50 the XOR of the words before
 * stream      type: 4 letters | 8 length: u64 | 20 the XOR of the words before | 22 content, padded to a multiple of 4
 * </pre>
 *
 * {@code MQCI} describes the set. After two bytes of filler, {@code MQTL} has blocks of the log and {@code MQDA} has pages.
 */
final class Backup implements LogPart {
    private static final int DESCRIPTOR_BYTES = 52;
    private static final int STREAM_HEADER_BYTES = 22;
    private static final int FILLER_BYTES = 2;

    /** A stretch of the file. */
    record Extent(long offset, long end) {}

    private final StoredFile file;
    private final List<Extent> log = new ArrayList<>();
    private final List<Extent> pages = new ArrayList<>();
    private final Map<Extent, Lsn> starts = new HashMap<>();
    private @Nullable Lsn first;
    private @Nullable Lsn last;
    private int sets;

    Backup(StoredFile file) {
        this.file = file;
        long at = 0;
        while (at < file.size()) {
            long descriptor = at;
            at = file.at(descriptor, () -> readDescriptor(descriptor));
        }
        if (sets > 1) {
            throw file.unusable("holds " + sets + " backups", "Back up to a file of its own each time.");
        }
    }

    static boolean isOne(StoredFile file) {
        Span start = file.read(0, (int) Math.min(Long.BYTES, file.size()));
        if (start.startsWith("MSSQLBAK")) {
            throw file.unusable(
                    "is a compressed or encrypted backup", "Back up WITH NO_COMPRESSION, and without encryption.");
        }
        return start.startsWith("TAPE");
    }

    /** A log backup has none. */
    List<Extent> pages() {
        return pages;
    }

    @Override
    public Lsn scan(Consumer<StoredBlock> blocks) {
        StoredBlock previous = null;
        for (Extent extent : log) {
            for (StoredBlock block = block(extent.offset(), extent);
                    block != null;
                    block = block(block.offset() + block.size(), extent)) {
                if (previous == null ? first == null || first.isBefore(block.lsn()) : !previous.leadsTo(block.lsn())) {
                    throw file.damaged(block.offset(), "a block is not the one that should follow");
                }
                blocks.accept(block);
                previous = block;
            }
        }
        if (last == null || previous == null || !(last.isBefore(previous.next()) || previous.leadsTo(last))) {
            throw file.damaged(previous == null ? 0 : previous.offset() + previous.size(), "its log ends early");
        }
        return last;
    }

    /** The first LSN that it lacks. */
    Lsn end() {
        return Objects.requireNonNullElse(last, Lsn.ZERO);
    }

    /** Each virtual log file has a stream of its own, in which its blocks lie as they did there. */
    Optional<StoredBlock> find(Lsn lsn) {
        for (Extent extent : log) {
            Lsn start = starts.computeIfAbsent(
                    extent,
                    any -> Optional.ofNullable(block(extent.offset(), extent))
                            .map(StoredBlock::lsn)
                            .orElse(Lsn.ZERO));
            long offset = extent.offset() + (lsn.block() - start.block()) * Block.SECTOR_BYTES;
            StoredBlock block = start.vlf() == lsn.vlf() && offset >= extent.offset() && offset < extent.end()
                    ? block(offset, extent)
                    : null;
            if (block != null && block.lsn().equals(lsn)) {
                return Optional.of(block);
            }
        }
        return Optional.empty();
    }

    /** Null when only zeros are left. */
    private @Nullable StoredBlock block(long offset, Extent extent) {
        Span sector = sector(offset, extent);
        int size = sector.length() < Block.SECTOR_BYTES ? 0 : Block.size(sector);
        if (size > 0 && offset + size <= extent.end()) {
            Lsn lsn = Block.lsn(sector);
            return new StoredBlock(file, offset, size, new Lsn(lsn.vlf(), lsn.block(), 1));
        }
        for (long at = offset; at < extent.end(); at += Block.SECTOR_BYTES) {
            if (!sector(at, extent).isZero()) {
                throw file.damaged(offset, "no block begins where one should");
            }
        }
        return null;
    }

    private Span sector(long offset, Extent extent) {
        return file.read(offset, (int) Math.max(0, Math.min(Block.SECTOR_BYTES, extent.end() - offset)));
    }

    /** Returns the offset of the next. */
    private long readDescriptor(long offset) {
        Span descriptor = verified(file.read(offset, DESCRIPTOR_BYTES));
        if (descriptor.u16(8) < DESCRIPTOR_BYTES) {
            throw new MalformedException("a descriptor has no length");
        }
        sets += descriptor.startsWith("SSET") ? 1 : 0;
        long at = offset + descriptor.u16(8);
        // A file mark has no streams, and any other descriptor ends with padding.
        boolean ended = descriptor.startsWith("SFMB");
        while (!ended) {
            Span header = verified(file.read(at, STREAM_HEADER_BYTES));
            long content = at + STREAM_HEADER_BYTES;
            if (header.i64(8) < 0 || header.i64(8) > file.size() - content) {
                throw new MalformedException("the file ends early");
            }
            long end = content + header.i64(8);
            if (header.startsWith("MQCI")) {
                Span description = file.read(content, 52);
                first = Lsn.read(description, 32);
                last = Lsn.read(description, 42);
            } else if (header.startsWith("MQTL") || header.startsWith("MQDA")) {
                (header.startsWith("MQTL") ? log : pages).add(new Extent(content + FILLER_BYTES, end));
            }
            ended = header.startsWith("SPAD");
            at = (end + 3) & ~3L;
        }
        return at;
    }

    private static Span verified(Span header) {
        int sum = 0;
        for (int at = 0; at < header.length(); at += Short.BYTES) {
            sum ^= header.u16(at);
        }
        if (sum != 0) {
            throw new MalformedException("a header fails its checksum");
        }
        return header;
    }
}
