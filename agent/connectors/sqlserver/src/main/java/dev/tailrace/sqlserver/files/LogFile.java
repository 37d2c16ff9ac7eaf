package dev.tailrace.sqlserver.files;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.sqlserver.log.Block;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * An {@code .ldf}: a header page, and then virtual log files, which are used in turn and again.
 *
 * <pre>
 * VLF   0 0xAB | 1 parity, which flips at each use | 4 sequence number, 0 if never used: u32 | 16 size: u64 | 24 own offset: u64 | 8192 block ...
 * </pre>
 */
final class LogFile implements LogPart {
    static final int HEADER_BYTES = 8192;
    static final int FIRST_BLOCK = HEADER_BYTES / Block.SECTOR_BYTES;

    private static final int MARK = 0xAB;

    /** How far past the seeming end of the log it is searched for a block that shows that end to be damage. */
    private static final int SEARCHED_BYTES = 256 << 10;

    record Vlf(long sequence, int parity, long offset, long size) {}

    private final StoredFile file;

    LogFile(StoredFile file) {
        this.file = file;
    }

    static boolean isOne(StoredFile file) {
        return file.size() > HEADER_BYTES && file.read(HEADER_BYTES, 1).u8(0) == MARK;
    }

    @Override
    public Lsn scan(Consumer<StoredBlock> blocks) {
        List<Vlf> used = latestRun();
        Lsn end = new Lsn(0, 0, 0);
        for (int index = 0; index < used.size(); index++) {
            Vlf vlf = used.get(index);
            long at = HEADER_BYTES;
            for (StoredBlock block = block(vlf, at); block != null; block = block(vlf, at)) {
                blocks.accept(block);
                at += block.size();
            }
            boolean goesOn = used.stream().skip(index + 1L).anyMatch(later -> block(later, HEADER_BYTES) != null);
            if (at < vlf.size() && (goesOn || hasBlockAfter(vlf, at))) {
                throw file.damaged(vlf.offset() + at, "a block is missing or torn, and the log goes on after it");
            }
            if (at < vlf.size()) {
                return new Lsn(vlf.sequence(), at / Block.SECTOR_BYTES, 1);
            }
            end = new Lsn(vlf.sequence() + 1, FIRST_BLOCK, 1);
        }
        return end;
    }

    /** By sequence number, those that have been used. The server may be adding some, so the first with no header ends them. */
    Map<Long, Vlf> inUse() {
        Map<Long, Vlf> used = new HashMap<>();
        try {
            for (long offset = HEADER_BYTES; offset < file.size(); ) {
                Vlf vlf = header(offset);
                used.put(vlf.sequence(), vlf);
                offset += vlf.size();
            }
        } catch (FaultException e) {
            if (!e.fault().is(PipelineFault.LOG_DAMAGED)) {
                throw e;
            }
        }
        used.remove(0L);
        return used;
    }

    /** Those whose numbers lead without a gap to the highest. Any other is left from long before. */
    private List<Vlf> latestRun() {
        List<Vlf> all = new ArrayList<>();
        for (long offset = HEADER_BYTES;
                offset < file.size();
                offset += all.get(all.size() - 1).size()) {
            all.add(header(offset));
        }
        all.removeIf(vlf -> vlf.sequence() == 0);
        all.sort(Comparator.comparingLong(Vlf::sequence));
        int first = Math.max(0, all.size() - 1);
        while (first > 0 && all.get(first - 1).sequence() + 1 == all.get(first).sequence()) {
            first--;
        }
        return all.subList(first, all.size());
    }

    private Vlf header(long offset) {
        Span header = file.at(offset, () -> file.read(offset, Block.SECTOR_BYTES));
        Vlf vlf = new Vlf(header.u32(4), header.u8(1), header.i64(24), header.i64(16));
        if (header.u8(0) != MARK
                || vlf.offset() != offset
                || vlf.size() < HEADER_BYTES
                || vlf.size() > file.size() - offset) {
            throw file.damaged(offset, "a virtual log file has no header, or is cut short");
        }
        if (vlf.size() >= HEADER_BYTES + Block.SECTOR_BYTES
                && !fits(vlf, file.read(offset + HEADER_BYTES, Block.SECTOR_BYTES))) {
            throw file.damaged(offset, "a virtual log file's header does not fit its first block");
        }
        return vlf;
    }

    /** A header has no checksum. But its first block, if it has one, is of this use or else of an earlier one with the other parity. */
    private static boolean fits(Vlf vlf, Span first) {
        long sequence = Block.lsn(first).vlf();
        return Block.size(first) == 0
                || (Block.parity(first) == vlf.parity() ? sequence == vlf.sequence() : sequence < vlf.sequence());
    }

    /** Null where the bytes are from an earlier use, or not all there yet. */
    @Nullable
    StoredBlock block(Vlf vlf, long at) {
        if (at + Block.SECTOR_BYTES > vlf.size()) {
            return null;
        }
        long offset = vlf.offset() + at;
        Span sector = file.read(offset, Block.SECTOR_BYTES);
        int size = Block.size(sector);
        Lsn lsn = new Lsn(vlf.sequence(), at / Block.SECTOR_BYTES, 1);
        boolean fits = size > 0
                && at + size <= vlf.size()
                && Block.parity(sector) == vlf.parity()
                && Block.lsn(sector).vlf() == lsn.vlf()
                && Block.lsn(sector).block() == lsn.block();
        return fits && Block.isWhole(file.read(offset, size)) ? new StoredBlock(file, offset, size, lsn) : null;
    }

    private boolean hasBlockAfter(Vlf vlf, long end) {
        return LongStream.iterate(
                        end, at -> at < Math.min(vlf.size(), end + SEARCHED_BYTES), at -> at + Block.SECTOR_BYTES)
                .anyMatch(at -> block(vlf, at) != null);
    }
}
