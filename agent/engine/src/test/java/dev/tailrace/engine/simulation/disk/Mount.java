package dev.tailrace.engine.simulation.disk;

import dev.tailrace.engine.simulation.time.CrashPoint;
import dev.tailrace.engine.simulation.time.Hazard;
import dev.tailrace.engine.simulation.time.SimulatedProcess;
import dev.tailrace.engine.simulation.time.Timeline;
import dev.tailrace.engine.stored.Disk;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** One process's way to a disk. It tells the crash points apart by the files' names. */
final class Mount implements Disk {
    private static final long LOW_BYTES = 256L << 20;

    private interface Effect {
        void run() throws IOException;
    }

    private final SimulatedDisk disk;
    private final Folders folders;
    private final SimulatedProcess process;
    private final Timeline timeline;

    Mount(SimulatedDisk disk, Folders folders, SimulatedProcess process, Timeline timeline) {
        this.disk = disk;
        this.folders = folders;
        this.process = process;
        this.timeline = timeline;
    }

    @Override
    public Disk.File create(Path file) throws IOException {
        perform(SimulatedDisk.isSegment(file) ? CrashPoint.SEGMENT_CREATED : null, () -> {
            if (disk.space().freeBytes() == 0) {
                throw full();
            }
            logSegment("creates", file);
            folders.create(file);
        });
        return open(file);
    }

    @Override
    public Disk.File open(Path file) throws IOException {
        process.checkAlive();
        return new Handle(file, folders.open(file));
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        perform(to.endsWith("note") ? CrashPoint.NOTE_SAVED : CrashPoint.MARKS_SAVED, () -> {
            timeline.log("saves " + to.getFileName());
            folders.rename(from, to);
        });
    }

    @Override
    public void delete(Path path) throws IOException {
        process.checkAlive();
        for (Path file : folders.under(path)) {
            CrashPoint point = file.equals(path) ? CrashPoint.SEGMENT_DELETED : CrashPoint.SPOOL_DELETED;
            perform(SimulatedDisk.isSegment(file) ? point : null, () -> {
                timeline.log("deletes " + file.getFileName());
                folders.unlink(file, path);
            });
        }
        folders.removeFolders(path);
    }

    @Override
    public List<String> list(Path folder) {
        process.checkAlive();
        return folders.list(folder);
    }

    @Override
    public void syncFolder(Path folder) throws IOException {
        process.spend(disk.latency());
        perform(CrashPoint.FOLDER_SYNCED, () -> folders.sync(folder));
    }

    @Override
    public Space space(Path path) {
        Space space = disk.space();
        if (space.freeBytes() < LOW_BYTES) {
            timeline.met(Hazard.DISK_LOW);
        }
        return space;
    }

    private void perform(CrashPoint point, Effect effect) throws IOException {
        process.checkAlive();
        if (point != null) {
            process.cross(point.before());
        }
        disk.throwIfFailing();
        effect.run();
        if (point != null) {
            process.cross(point.after());
        }
        disk.throwIfFailing();
    }

    private void logSegment(String what, Path file) {
        if (SimulatedDisk.isSegment(file)) {
            timeline.log(what + " " + file.getFileName());
        }
    }

    private IOException full() {
        timeline.met(Hazard.DISK_FULL);
        return new IOException("No space left on device");
    }

    private final class Handle implements Disk.File {
        private final Path path;
        private final Inode file;
        private final boolean segment;
        private boolean closed;

        Handle(Path path, Inode file) {
            this.path = path;
            this.file = file;
            segment = SimulatedDisk.isSegment(path);
        }

        @Override
        public long size() throws IOException {
            checkOpen();
            return file.size();
        }

        @Override
        public int read(long position, byte[] into, int offset, int length) throws IOException {
            checkOpen();
            return file.read((int) Math.min(position, file.size()), into, offset, length, timeline);
        }

        @Override
        public void write(long position, byte[] from, int offset, int length) throws IOException {
            checkOpen();
            perform(segment ? CrashPoint.FRAME_WRITTEN : CrashPoint.NOTE_WRITTEN, () -> {
                int fits = (int) Math.min(length, disk.space().freeBytes() + Math.max(0, file.size() - position));
                file.write(Math.toIntExact(position), Arrays.copyOfRange(from, offset, offset + fits));
                if (fits < length) {
                    throw full();
                }
            });
        }

        @Override
        public void truncate(long size) throws IOException {
            checkOpen();
            perform(CrashPoint.SEGMENT_CUT, () -> {
                logSegment("cuts to " + size + " of " + file.size() + " bytes", path);
                file.truncate(Math.toIntExact(size));
            });
        }

        @Override
        public void sync() throws IOException {
            checkOpen();
            process.spend(disk.latency());
            perform(segment ? CrashPoint.SPOOL_SYNCED : null, () -> {
                logSegment("syncs " + file.size() + " bytes of", path);
                file.sync();
            });
        }

        @Override
        public void close() {
            closed = true;
        }

        private void checkOpen() throws IOException {
            process.checkAlive();
            if (closed) {
                throw new ClosedChannelException();
            }
        }
    }
}
