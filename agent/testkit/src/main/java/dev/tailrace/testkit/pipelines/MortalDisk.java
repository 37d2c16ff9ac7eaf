package dev.tailrace.testkit.pipelines;

import dev.tailrace.engine.stored.Disk;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The local disk, until it dies. From then on nothing more is written, as if the process had been killed. */
final class MortalDisk implements Disk {
    private volatile boolean dead;

    void die() {
        dead = true;
    }

    @Override
    public File create(Path file) throws IOException {
        return new MortalFile(living(LOCAL).create(file));
    }

    @Override
    public File open(Path file) throws IOException {
        return new MortalFile(LOCAL.open(file));
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        living(LOCAL).rename(from, to);
    }

    @Override
    public void delete(Path path) throws IOException {
        living(LOCAL).delete(path);
    }

    @Override
    public List<String> list(Path folder) throws IOException {
        return LOCAL.list(folder);
    }

    @Override
    public void syncFolder(Path folder) throws IOException {
        living(LOCAL).syncFolder(folder);
    }

    @Override
    public Space space(Path path) {
        return LOCAL.space(path);
    }

    private <T> T living(T part) throws IOException {
        if (dead) {
            throw new IOException("The agent has crashed");
        }
        return part;
    }

    private final class MortalFile implements File {
        private final File file;

        MortalFile(File file) {
            this.file = file;
        }

        @Override
        public long size() throws IOException {
            return file.size();
        }

        @Override
        public int read(long position, byte[] into, int offset, int length) throws IOException {
            return file.read(position, into, offset, length);
        }

        @Override
        public void write(long position, byte[] from, int offset, int length) throws IOException {
            living(file).write(position, from, offset, length);
        }

        @Override
        public void truncate(long size) throws IOException {
            living(file).truncate(size);
        }

        @Override
        public void sync() throws IOException {
            living(file).sync();
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
