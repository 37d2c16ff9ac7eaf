package dev.tailrace.engine.stored;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The file operations that the engine's durability rests on. After a loss of power, only what was synced is sure to be there:
 * a file's content by {@link File#sync}, and its creation, renaming or deletion by {@link #syncFolder}.
 */
public interface Disk {
    @SuppressWarnings("ClassInitializationDeadlock") // Nothing else makes one.
    Disk LOCAL = new LocalDisk();

    /** An open file. It belongs to one thread. */
    interface File extends Closeable {
        long size() throws IOException;

        /** Returns how many bytes were read, which is fewer than asked for only at the end of the file. */
        int read(long position, byte[] into, int offset, int length) throws IOException;

        void write(long position, byte[] from, int offset, int length) throws IOException;

        void truncate(long size) throws IOException;

        void sync() throws IOException;
    }

    /** The size of a volume, and how much of that this process could still fill. */
    record Space(long totalBytes, long freeBytes) {}

    /** Makes an empty file in place of any other, and the folders above it. */
    File create(Path file) throws IOException;

    /**
     * Opens a file to read and to write.
     *
     * @throws NoSuchFileException when there is none
     */
    File open(Path file) throws IOException;

    /** Replaces {@code to} in one step. */
    void rename(Path from, Path to) throws IOException;

    /** Deletes a file, or a folder with all that is in it. With nothing there, it does nothing. */
    void delete(Path path) throws IOException;

    /** The names in a folder, sorted; none when there is no such folder. */
    List<String> list(Path folder) throws IOException;

    void syncFolder(Path folder) throws IOException;

    /** Of the volume on which this path is, or would be. */
    Space space(Path path);

    /** Leaves the old content or the new, whenever the machine stops. */
    default void replace(Path file, String content) throws IOException {
        replace(file, content.getBytes(UTF_8));
    }

    default void replace(Path file, byte[] bytes) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        try (File out = create(draft)) {
            out.write(0, bytes, 0, bytes.length);
            out.sync();
        }
        rename(draft, file);
        syncFolder(requireNonNull(file.getParent()));
    }

    /** What {@link #replace} wrote, or null when there is no such file. */
    default @Nullable String text(Path file) throws IOException {
        try (File in = open(file)) {
            byte[] bytes = new byte[Math.toIntExact(in.size())];
            return new String(bytes, 0, in.read(0, bytes, 0, bytes.length), UTF_8);
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    static FaultException failed(Path path, IOException e) {
        return PipelineFault.AGENT_DISK_FAILED.exception("Cannot use " + path + ": " + e + ".");
    }
}
