package dev.tailrace.engine.pipelines;

import dev.tailrace.engine.compare.Compares;
import dev.tailrace.engine.roster.Watched;
import dev.tailrace.engine.spool.Spool;
import dev.tailrace.engine.spool.SpoolAudit;
import dev.tailrace.engine.spool.SpoolSettings;
import dev.tailrace.engine.stored.Disk;
import dev.tailrace.engine.stored.Stored;
import dev.tailrace.engine.streams.FileShelf;
import dev.tailrace.engine.streams.Shelf;
import dev.tailrace.spi.changes.Position;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A pipeline's files on its agent: the spool, a note of what it holds on the source, its marks, what its compares have found, and the ledgers of streams that keep none. */
public final class PipelineFolder {
    enum Stage {
        /** The hold is being taken, and no target relies on it yet. */
        TAKING,
        /** The load has begun on every target. */
        BEGUN,
        RELEASED
    }

    /**
     * What the agent remembers of a load's hold on the source.
     *
     * @param source the identity of the database that it is on
     * @param baseline what the hold is inspected against
     */
    record Note(
            long load,
            Stage stage,
            String source,
            List<Watched> tables,
            @Nullable String baseline) {
        static Note released(long load) {
            return new Note(load, Stage.RELEASED, "", List.of(), null);
        }
    }

    private final Surroundings surroundings;
    private final Disk disk;
    private final Path folder;

    public PipelineFolder(Surroundings surroundings, String pipelineId) {
        this.surroundings = surroundings;
        disk = surroundings.disk();
        folder = surroundings.folder().resolve(pipelineId);
    }

    @Nullable
    Note note() {
        return read("note", Note.class);
    }

    Marks.@Nullable Saved marks() {
        return read("marks", Marks.Saved.class);
    }

    void save(Note note) {
        write("note", note);
    }

    void save(Marks.Saved marks) {
        write("marks", marks);
    }

    Compares compares(Compares.Host host) {
        return new Compares(host, folder, disk, surroundings.spoolKey(), surroundings.scheduler());
    }

    Shelf shelf(String connection) {
        return new FileShelf(disk, folder, connection);
    }

    Spool openSpool(Position floor) {
        return Spool.open(spool(), surroundings.scheduler(), floor);
    }

    /** As {@link SpoolAudit#reach}. */
    Position auditSpool(Position from, Position to, BooleanSupplier givesUp) {
        return SpoolAudit.reach(spool(), from, to, givesUp);
    }

    /** It is durable with the next note or marks, which lie in the same folder. */
    void deleteSpool() {
        delete(folder.resolve("spool"));
    }

    public void deleteAll() {
        // Without its note, whatever a crash leaves of the rest is never used.
        delete(folder.resolve("note"));
        delete(folder);
    }

    private SpoolSettings spool() {
        long limit = Objects.requireNonNullElseGet(
                surroundings.limits().spoolBytes(), surroundings.volume()::defaultLimitBytes);
        return new SpoolSettings(
                disk,
                folder.resolve("spool"),
                surroundings.spoolKey(),
                limit,
                surroundings.memory().buffers());
    }

    /** A damaged file is as good as none: the ledgers say where to go on, and what was lost is then reported. */
    private <T extends Record> @Nullable T read(String name, Class<T> type) {
        return Stored.load(disk, folder.resolve(name), type);
    }

    private void write(String name, Record content) {
        Stored.save(disk, folder.resolve(name), content);
    }

    private void delete(Path path) {
        try {
            disk.delete(path);
        } catch (IOException e) {
            throw Disk.failed(path, e);
        }
    }
}
