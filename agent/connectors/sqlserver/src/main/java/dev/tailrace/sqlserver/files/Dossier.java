package dev.tailrace.sqlserver.files;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.sqlserver.log.Block;
import dev.tailrace.sqlserver.log.LogRecord;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.pages.PageImage;
import dev.tailrace.sqlserver.pages.PageImages;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Some files of one database, told apart by their content: log files and log backups in the log's order, and data files or full backups. */
public final class Dossier implements AutoCloseable {
    private static final int BLOCK_COST_BYTES = 80;

    /** Page 9 of the first file, which every checkpoint changes. */
    private static final long BOOT_PAGE = 1L << 32 | 9;

    private final long maxBlocks;
    private final List<StoredFile> files = new ArrayList<>();
    private final DataPages pages = new DataPages();
    private final List<StoredBlock> blocks = new ArrayList<>();
    private @Nullable FaultException ending;

    private Dossier(long maxBytes) {
        maxBlocks = maxBytes / BLOCK_COST_BYTES;
    }

    /** {@code maxBytes} is for remembering where the blocks are. */
    public static Dossier open(List<Path> paths, long maxBytes) {
        Dossier dossier = new Dossier(maxBytes);
        try {
            dossier.read(paths);
            return dossier;
        } catch (RuntimeException e) {
            dossier.close();
            throw e;
        }
    }

    public PageImages pages() {
        return pages;
    }

    /** Whether the stored pages are from outside the log's time. What was done to the catalog in between is then not known. */
    public boolean arePagesApart() {
        return !blocks.isEmpty()
                && pages.find(BOOT_PAGE)
                        .map(PageImage::lsn)
                        .filter(lsn -> lsn.isBefore(blocks.get(0).lsn())
                                || !lsn.isBefore(blocks.get(blocks.size() - 1).next()))
                        .isPresent();
    }

    public int blocks() {
        return blocks.size();
    }

    /**
     * Passes on every record, oldest first.
     *
     * @throws FaultException where the log cannot be read on
     */
    public void forwards(Consumer<LogRecord> reader) {
        for (StoredBlock stored : blocks) {
            Block block = stored.read();
            for (int slot = 1; slot <= block.count(); slot++) {
                pass(stored, block, slot, reader);
            }
        }
        if (ending != null) {
            throw ending;
        }
    }

    /** Passes on the records newest first, less any that cannot be read. {@link #forwards} reports the first of those. */
    public void backwards(Consumer<LogRecord> reader) {
        for (int index = blocks.size() - 1; index >= 0; index--) {
            StoredBlock stored = blocks.get(index);
            try {
                Block block = stored.read();
                for (int slot = block.count(); slot >= 1; slot--) {
                    pass(stored, block, slot, reader);
                }
            } catch (FaultException e) {
                if (!e.fault().is(PipelineFault.LOG_DAMAGED) && !e.fault().is(PipelineFault.LOG_RECORD_UNKNOWN)) {
                    throw e;
                }
            }
        }
    }

    @Override
    public void close() {
        files.forEach(StoredFile::close);
    }

    private static void pass(StoredBlock stored, Block block, int slot, Consumer<LogRecord> reader) {
        try {
            reader.accept(block.record(slot));
        } catch (MalformedException e) {
            Lsn lsn = new Lsn(stored.lsn().vlf(), stored.lsn().block(), slot);
            throw stored.file().damaged(stored.offset(), "in the record at " + lsn + ", " + e.getMessage());
        }
    }

    private void read(List<Path> paths) {
        Map<StoredFile, LogPart> logs = new LinkedHashMap<>();
        Map<StoredFile, LogPart> beside = new LinkedHashMap<>();
        for (Path path : paths) {
            StoredFile file = new LocalFile(path);
            files.add(file);
            if (Backup.isOne(file)) {
                Backup backup = new Backup(file);
                (backup.pages().isEmpty() ? logs : beside).put(file, backup);
                if (!backup.pages().isEmpty()) {
                    pages.addBackup(file, backup.pages());
                }
            } else if (LogFile.isOne(file)) {
                logs.put(file, new LogFile(file));
            } else if (DataPages.isDataFile(file)) {
                pages.addDataFile(file);
            } else {
                throw file.unusable(
                        "is no log file, data file or backup of SQL Server", "Name .ldf, .mdf, .bak or .trn files.");
            }
        }
        if (logs.isEmpty() && beside.isEmpty()) {
            throw ClientFault.FILE_UNUSABLE.exception(
                    "None of the files holds any log.", "Add the .ldf file, or log backups.");
        }
        // A full backup has only the log that was written while it ran, which the log backups have too.
        chain(logs.isEmpty() ? beside : logs);
    }

    /** Parts may overlap, as the log file does the last backups. */
    private void chain(Map<StoredFile, LogPart> parts) {
        Lsn end = null;
        for (Map.Entry<StoredFile, LogPart> part : parts.entrySet()) {
            List<StoredBlock> found = new ArrayList<>();
            Lsn reached = end;
            try {
                end = part.getValue().scan(block -> {
                    if (blocks.size() + found.size() >= maxBlocks) {
                        throw PipelineFault.OUT_OF_MEMORY.exception(
                                "The log has more than " + maxBlocks
                                        + " blocks, which is all that their share of the heap holds.",
                                "Raise -Xmx in TAILRACE_JAVA_OPTS, or read fewer files at once.");
                    }
                    found.add(block);
                });
            } catch (FaultException e) {
                ending = e;
            }
            if (reached != null && !found.isEmpty()) {
                requireJoin(part.getKey(), reached, found.get(0).lsn());
            }
            Lsn had = blocks.isEmpty() ? null : blocks.get(blocks.size() - 1).lsn();
            found.stream()
                    .filter(block -> had == null || had.isBefore(block.lsn()))
                    .forEach(blocks::add);
            if (ending != null) {
                return;
            }
            if (reached != null && requireNonNull(end).isBefore(reached)) {
                throw part.getKey()
                        .unusable("ends before the file that is named before it", "Name the files oldest first.");
            }
        }
    }

    private static void requireJoin(StoredFile file, Lsn reached, Lsn first) {
        if (reached.isBefore(first)) {
            throw PipelineFault.LOG_GAP.exception(
                    "The log from " + reached + " to " + first + ", where " + file
                            + " begins, is in none of the files before it.",
                    "Add the log backups that are missing, oldest first.");
        }
    }
}
