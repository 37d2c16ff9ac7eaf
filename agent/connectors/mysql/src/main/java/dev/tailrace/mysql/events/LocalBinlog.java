package dev.tailrace.mysql.events;

import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.spi.source.LogFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binlog files on this machine, read once, in the order given. */
public record LocalBinlog(List<Path> files) implements Binlog {
    public Place start() {
        return Place.startOf(name(0));
    }

    @Override
    public Events open(Place from, int maxEventBytes) {
        return new Events() {
            private int index = indexOf(from.file());
            private FileEvents current = openFile(index, from, maxEventBytes);

            @Override
            public @Nullable Event next(int waitMillis) {
                if (current.hasEnded() && !hasEnded()) {
                    current.close();
                    index++;
                    current = openFile(index, Place.startOf(name(index)), maxEventBytes);
                }
                return current.next(0);
            }

            @Override
            public Place start() {
                return current.start();
            }

            @Override
            public Place end() {
                return current.end();
            }

            @Override
            public @Nullable Event latest() {
                return current.latest();
            }

            @Override
            public @Nullable Event description() {
                return current.description();
            }

            @Override
            public boolean isReady() {
                return !hasEnded();
            }

            @Override
            public boolean hasEnded() {
                return current.hasEnded() && index == files.size() - 1;
            }

            @Override
            public void close() {
                current.close();
            }
        };
    }

    @Override
    public List<String> files(String sibling) {
        return IntStream.range(0, files.size()).mapToObj(this::name).toList();
    }

    private String name(int index) {
        return String.valueOf(files.get(index).getFileName());
    }

    private int indexOf(String file) {
        return files(file).indexOf(file);
    }

    private FileEvents openFile(int index, Place from, int maxEventBytes) {
        return new FileEvents(from, offset -> new LocalTail(files.get(index), offset), () -> true, maxEventBytes);
    }

    private static final class LocalTail implements LogFiles.Tail {
        private final Path path;
        private final FileChannel channel;
        private long position;

        LocalTail(Path path, long position) {
            this.path = path;
            this.position = position;
            try {
                channel = FileChannel.open(path);
            } catch (IOException e) {
                throw unreadable();
            }
        }

        @Override
        public int read(byte[] buffer, int offset, int length, int waitMillis) {
            int count = peek(position, buffer, offset, length);
            position += count;
            return count;
        }

        @Override
        public int peek(long at, byte[] buffer, int offset, int length) {
            try {
                return Math.max(0, channel.read(ByteBuffer.wrap(buffer, offset, length), at));
            } catch (IOException e) {
                throw unreadable();
            }
        }

        @Override
        public void close() {
            try {
                channel.close();
            } catch (IOException e) {
                // Nothing was written.
            }
        }

        private FaultException unreadable() {
            return ClientFault.FILE_UNUSABLE.exception("The file " + path + " cannot be read.");
        }
    }
}
