package dev.tailrace.sqlserver.files;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.connectors.jdbc.KeptSession;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.database.DatabaseFiles;
import dev.tailrace.sqlserver.database.LogStats;
import dev.tailrace.sqlserver.log.Block;
import dev.tailrace.sqlserver.log.Log;
import dev.tailrace.sqlserver.log.LogRecord;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.MalformedException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The log as its files have it: the online ones while they can be read and reach back far enough, and else the backups. */
public final class ServedLog implements Log {
    private static final String DOING = "finding the log";
    private static final long ASK_EVERY_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** How long a block may be missing that the server has written. After a fail-over the files are a replica's, which is a little behind. */
    private static final long MISSING_NANOS = TimeUnit.SECONDS.toNanos(10);

    private record Online(ServedFile file, LogFile log, LogFile.Vlf vlf) {}

    private final KeptSession<Session> session;
    private final SourceSettings settings;
    private final Map<String, ServedFile> open = new HashMap<>();
    private final Map<Long, Online> vlfs = new HashMap<>();

    private @Nullable ServedFile backupFile;
    private @Nullable Backup backup;

    private Lsn nextBlock = Lsn.ZERO;
    private int firstSlot = 1;
    private @Nullable StoredBlock stored;
    private @Nullable Block block;
    private int slot;
    private long askedAt;
    private long movedAt;

    public ServedLog(KeptSession<Session> session, SourceSettings settings) {
        this.session = session;
        this.settings = settings;
    }

    @Override
    public void seek(Lsn record) {
        nextBlock = record.first();
        firstSlot = record.slot();
        block = null;
        movedAt = System.nanoTime();
        askedAt = movedAt - ASK_EVERY_NANOS;
    }

    @Override
    public @Nullable LogRecord next() {
        while (block == null || slot > block.count()) {
            StoredBlock found = nextBlock();
            if (found == null) {
                return null;
            }
            stored = found;
            block = null;
            block = found.read();
            slot = firstSlot;
            firstSlot = 1;
            nextBlock = found.next();
            movedAt = System.nanoTime();
        }
        Block current = block;
        LogRecord record = requireNonNull(stored).file().at(stored.offset(), () -> current.record(slot));
        slot++;
        return record;
    }

    @Override
    public Lsn reached() {
        return block == null || slot > block.count()
                ? new Lsn(nextBlock.vlf(), nextBlock.block(), firstSlot)
                : new Lsn(requireNonNull(stored).lsn().vlf(), stored.lsn().block(), slot);
    }

    @Override
    public Optional<LogRecord> find(Lsn lsn, long page) {
        seek(lsn);
        try {
            return Optional.ofNullable(next()).filter(record -> record.lsn().equals(lsn));
        } catch (FaultException e) {
            if (e.fault().recovery() == Recovery.TRANSIENT) {
                throw e;
            }
            return Optional.empty();
        }
    }

    @Override
    public byte[] evidence() {
        try {
            return stored == null
                    ? new byte[0]
                    : stored.file().read(stored.offset(), stored.size()).copy();
        } catch (FaultException | MalformedException e) {
            return new byte[0];
        }
    }

    @Override
    public void close() {
        Stream.concat(open.values().stream(), Stream.ofNullable(backupFile)).forEach(ServedFile::close);
    }

    private @Nullable StoredBlock nextBlock() {
        StoredBlock found = fromBackup();
        found = found == null ? online() : found;
        long now = System.nanoTime();
        boolean isOnline = vlfs.containsKey(nextBlock.vlf());
        if (found != null || (now - askedAt < ASK_EVERY_NANOS && (isOnline || askedAt - movedAt > 0))) {
            return found;
        }
        askedAt = now;
        if (!nextBlock.isBefore(session.with(DOING, LogStats::read).end())) {
            movedAt = isOnline ? now : movedAt;
            return null;
        }
        found = online();
        return found == null ? search() : found;
    }

    /** The server has written the next block, and it is not where it was expected. */
    private @Nullable StoredBlock search() {
        ServedFiles files = session.with(DOING, asked -> new ServedFiles(asked, settings));
        vlfs.clear();
        for (String path : files.logPaths()) {
            Optional.ofNullable(open.get(path))
                    .or(() -> files.servedUnlessHeld(path))
                    .ifPresent(file -> {
                        open.put(path, file);
                        file.measure();
                        LogFile log = new LogFile(file);
                        log.inUse().forEach((sequence, vlf) -> vlfs.put(sequence, new Online(file, log, vlf)));
                    });
        }
        StoredBlock found = online();
        if (found != null) {
            return found;
        }
        Online online = vlfs.get(nextBlock.vlf());
        Optional<DatabaseFiles.LogBackup> having = online == null
                ? session.with(DOING, asked -> DatabaseFiles.having(asked, nextBlock))
                : Optional.empty();
        if (having.isPresent()) {
            return enter(files, having.get());
        }
        if (online == null && vlfs.keySet().stream().anyMatch(sequence -> sequence > nextBlock.vlf())) {
            if (System.nanoTime() - movedAt > DatabaseFiles.HISTORY_DELAY_NANOS) {
                throw DatabaseFiles.gap(nextBlock, "no backup of the log has it");
            }
            return null;
        }
        if (!open.isEmpty() && System.nanoTime() - movedAt > MISSING_NANOS) {
            throw PipelineFault.LOG_DAMAGED.exception(
                    "The server has written its log past " + nextBlock + ", and the broker's "
                            + String.join(", ", files.logPaths()) + " lacks that block, or has it torn.",
                    "Check that the broker runs on the primary's host and serves this database's own files, and check the disk.");
        }
        return null;
    }

    private @Nullable StoredBlock enter(ServedFiles files, DatabaseFiles.LogBackup entry) {
        ServedFiles.refusal(entry).ifPresent(fault -> {
            throw new FaultException(fault);
        });
        Stream.ofNullable(backupFile).forEach(ServedFile::close);
        backup = null;
        backupFile = files.served(entry.path());
        if (!Backup.isOne(backupFile)) {
            throw backupFile.unusable("is not a backup of SQL Server's", "Put the log backup back.");
        }
        backup = new Backup(backupFile);
        Lsn wanted = nextBlock;
        StoredBlock found = fromBackup();
        if (found == null && nextBlock.equals(wanted)) {
            throw DatabaseFiles.gap(wanted, entry.path() + " no longer is the backup that had it");
        }
        // It may have had only the end of a virtual log file left.
        movedAt = System.nanoTime();
        return found;
    }

    /** A backup does not say how large a virtual log file is, so one ends where its blocks do. */
    private @Nullable StoredBlock fromBackup() {
        if (backup == null || !nextBlock.isBefore(backup.end())) {
            return null;
        }
        Optional<StoredBlock> found = backup.find(nextBlock);
        Lsn following = new Lsn(nextBlock.vlf() + 1, LogFile.FIRST_BLOCK, 1);
        if (found.isEmpty()
                && stored != null
                && stored.next().equals(nextBlock)
                && !backup.end().isBefore(following)) {
            nextBlock = following;
            found = backup.find(following);
        }
        return found.orElse(null);
    }

    private @Nullable StoredBlock online() {
        Online online = vlfs.get(nextBlock.vlf());
        if (online == null) {
            return null;
        }
        long at = nextBlock.block() * Block.SECTOR_BYTES;
        if (at >= online.vlf().size()) {
            nextBlock = new Lsn(nextBlock.vlf() + 1, LogFile.FIRST_BLOCK, 1);
            return online();
        }
        StoredBlock found = online.file().at(at, () -> online.log().block(online.vlf(), at));
        if (found == null) {
            online.file().forget();
            found = online.file().at(at, () -> online.log().block(online.vlf(), at));
        }
        if (found == null) {
            online.file().forget();
        }
        return found;
    }
}
