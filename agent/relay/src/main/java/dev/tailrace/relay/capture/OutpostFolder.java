package dev.tailrace.relay.capture;

import dev.tailrace.engine.pipelines.Surroundings;
import dev.tailrace.engine.spool.SpoolSettings;
import dev.tailrace.engine.spool.Volume;
import dev.tailrace.engine.stored.Disk;
import dev.tailrace.engine.stored.Stored;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** An outpost's files: its note, its marks and its spool. One thread changes them at a time, and any may read. */
final class OutpostFolder {
    private final Surroundings surroundings;
    private final Disk disk;
    private final Path folder;
    private volatile boolean read;
    private volatile @Nullable Note note;
    private volatile @Nullable Marks marks;

    OutpostFolder(Surroundings surroundings, Path folder) {
        this.surroundings = surroundings;
        this.folder = folder;
        disk = surroundings.disk();
    }

    /** Reads what an earlier run left, unless that has been done. */
    void open() {
        if (!read) {
            note = read("note", Note.class);
            marks = read("marks", Marks.class);
            read = true;
        }
    }

    boolean isRead() {
        return read;
    }

    @Nullable
    Note note() {
        return note;
    }

    /** Without them, whatever is in the spool's folder counts for nothing. */
    @Nullable
    Marks marks() {
        return marks;
    }

    void save(Note next) {
        if (!next.equals(note)) {
            write("note", next);
            note = next;
        }
    }

    void save(Marks next) {
        if (!next.equals(marks)) {
            write("marks", next);
            marks = next;
        }
    }

    SpoolSettings spool() {
        Long limit = surroundings.limits().spoolBytes();
        return new SpoolSettings(
                disk,
                folder.resolve("spool"),
                surroundings.spoolKey(),
                limit == null ? new Volume(disk, folder).defaultLimitBytes() : limit,
                surroundings.memory().buffers());
    }

    /** That is durable before any later marks are. */
    void deleteSpool() {
        try {
            if (!disk.list(folder).isEmpty()) {
                disk.delete(folder.resolve("marks"));
                marks = null;
                disk.delete(folder.resolve("spool"));
                disk.syncFolder(folder);
            }
            marks = null;
        } catch (IOException e) {
            throw Disk.failed(folder, e);
        }
    }

    void deleteAll() {
        deleteSpool();
        try {
            disk.delete(folder);
            note = null;
        } catch (IOException e) {
            throw Disk.failed(folder, e);
        }
    }

    /** A damaged file is as good as none: the apply agent says where to go on, and the source says if it cannot. */
    private <T extends Record> @Nullable T read(String name, Class<T> type) {
        return Stored.load(disk, folder.resolve(name), type);
    }

    private void write(String name, Record content) {
        Stored.save(disk, folder.resolve(name), content);
    }
}
