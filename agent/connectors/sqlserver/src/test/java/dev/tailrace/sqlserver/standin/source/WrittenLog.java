package dev.tailrace.sqlserver.standin.source;

import dev.tailrace.sqlserver.Forge;
import dev.tailrace.sqlserver.Le;
import dev.tailrace.sqlserver.database.DatabaseFiles;
import dev.tailrace.sqlserver.log.Block;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.Operation;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A log that is written as the server's is: records gather in a block, which goes to the file when it is full or a commit asks. */
final class WrittenLog {
    static final int VLF_BYTES = 8192 + (256 << 10);

    private static final int FIRST_VLF = 0x2A;
    private static final int FIRST_BLOCK = 16;
    private static final int FULL_BYTES = 40 << 10;
    private static final int LARGEST_BLOCK_BYTES = 60 << 10;
    private static final int PARITY = 0x40;

    /** Every record since the beginning, on disk or not. */
    final NavigableMap<Lsn, byte[]> records = new TreeMap<>();

    private final Path path;
    private final List<byte[]> gathered = new ArrayList<>();
    private final List<byte[]> sinceBackup = new ArrayList<>();
    private int gatheredBytes;
    private Lsn end = new Lsn(FIRST_VLF, FIRST_BLOCK, 1);
    private Lsn backedUp = end;
    private Lsn oldest = end;

    WrittenLog(Path path) {
        this.path = path;
        activate(FIRST_VLF);
    }

    static void write(Path file, long offset, byte[] bytes) {
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.seek(offset);
            out.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Lsn end() {
        return end;
    }

    Lsn oldest() {
        return oldest;
    }

    Lsn append(byte[] record) {
        gathered.add(record);
        Lsn lsn = new Lsn(end.vlf(), end.block(), gathered.size());
        records.put(lsn, record);
        gatheredBytes += record.length + 10;
        if (gatheredBytes > FULL_BYTES) {
            flush();
        }
        return lsn;
    }

    void flush() {
        if (!gathered.isEmpty()) {
            writeBlock(0);
            int left = VLF_BYTES - (int) end.block() * Block.SECTOR_BYTES;
            if (left <= LARGEST_BLOCK_BYTES) {
                writeBlock(left);
                end = new Lsn(end.vlf() + 1, FIRST_BLOCK, 1);
                activate(end.vlf());
            }
        }
    }

    /** Fills the present virtual log file, so that a truncation can take it. */
    void fill() {
        for (long vlf = end.vlf(); vlf == end.vlf(); flush()) {
            append(Forge.record(Operation.SHRINK_NOOP.code(), 0, 0, Lsn.ZERO, 0, new Le(7000)));
        }
    }

    DatabaseFiles.LogBackup backUp(Path file) {
        flush();
        write(file, 0, Forge.backup(backedUp, end, sinceBackup));
        DatabaseFiles.LogBackup backup = new DatabaseFiles.LogBackup(backedUp, end, 1, file.toString(), 1, false, true);
        backedUp = end;
        sinceBackup.clear();
        return backup;
    }

    /** Gives up every virtual log file but the present one. */
    void truncate() {
        for (long vlf = oldest.vlf(); vlf < end.vlf(); vlf++) {
            write(
                    path,
                    offset(vlf),
                    new Le(VLF_BYTES)
                            .put(0, Forge.vlfHeader(0, 0, offset(vlf), VLF_BYTES))
                            .bytes());
        }
        oldest = new Lsn(end.vlf(), FIRST_BLOCK, 1);
    }

    long offset(Lsn block) {
        return offset(block.vlf()) + block.block() * Block.SECTOR_BYTES;
    }

    private void writeBlock(int leastBytes) {
        byte[] block = Forge.block(end, gathered, PARITY, leastBytes);
        write(path, offset(end), block);
        sinceBackup.add(block);
        end = new Lsn(end.vlf(), end.block() + block.length / Block.SECTOR_BYTES, 1);
        gathered.clear();
        gatheredBytes = 0;
    }

    private void activate(long vlf) {
        write(path, offset(vlf) + VLF_BYTES - 1, new byte[1]);
        write(path, offset(vlf), Forge.vlfHeader(vlf, PARITY, offset(vlf), VLF_BYTES));
    }

    private static long offset(long vlf) {
        return 8192 + (vlf - FIRST_VLF) * VLF_BYTES;
    }
}
