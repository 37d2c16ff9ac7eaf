package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.engine.spool.Spool;
import dev.tailrace.engine.spool.SpoolSettings;
import dev.tailrace.engine.stored.Disk;
import dev.tailrace.engine.stored.Stored;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.tables.TableLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A pipeline's files on its agent: the spool, and a note of what it holds on the source. The targets' ledgers say the rest. */
final class PipelineFolder {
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
     * @param baseline what the hold is inspected against
     * @param doubt the first sign that a table may differ on the targets, which stays on show until a reload
     */
    record Note(
            long load,
            Stage stage,
            List<TableLayout> tables,
            @Nullable String baseline,
            @Nullable Fault doubt) {}

    private final Surroundings surroundings;
    private final Path folder;

    PipelineFolder(Surroundings surroundings, String pipelineId) {
        this.surroundings = surroundings;
        folder = surroundings.folder().resolve(pipelineId);
    }

    @Nullable
    Note note() {
        try {
            return Stored.read(Files.readString(noteFile()), Note.class);
        } catch (NoSuchFileException e) {
            return null;
        } catch (IOException e) {
            throw Disk.failed(noteFile(), e);
        } catch (IllegalArgumentException e) {
            throw PipelineFault.AGENT_DISK_FAILED.exception(
                    noteFile() + " is damaged.", "Delete it: the targets' ledgers say where to go on.");
        }
    }

    void save(Note note) {
        try {
            Disk.LOCAL.replace(noteFile(), Stored.write(note));
        } catch (IOException e) {
            throw Disk.failed(noteFile(), e);
        }
    }

    Spool openSpool(Position needed) {
        Limits limits = surroundings.limits();
        long limit = Objects.requireNonNullElseGet(
                limits.spoolBytes(), () -> folder.toFile().getTotalSpace() / 4);
        return Spool.open(
                new SpoolSettings(spoolFolder(), surroundings.spoolKey(), limit, limits.maxRowBytes()), needed);
    }

    void deleteSpool() {
        delete(spoolFolder());
    }

    void deleteAll() {
        delete(folder);
    }

    private Path noteFile() {
        return folder.resolve("note");
    }

    private Path spoolFolder() {
        return folder.resolve("spool");
    }

    private static void delete(Path path) {
        try {
            Disk.LOCAL.delete(path);
        } catch (IOException e) {
            throw Disk.failed(path, e);
        }
    }
}
