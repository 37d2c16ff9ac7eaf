package dev.tailrace.sqlserver.files;

import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.log.Span;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file on this machine, read at any offset. */
final class LocalFile extends StoredFile {
    private final Path path;
    private final FileChannel channel;
    private final long size;

    LocalFile(Path path) {
        this.path = path;
        try {
            size = Files.size(path);
            channel = FileChannel.open(path);
        } catch (IOException e) {
            throw unreadable();
        }
    }

    @Override
    long size() {
        return size;
    }

    @Override
    Span read(long offset, int length) {
        if (offset < 0 || length > size - offset) {
            throw new MalformedException("the file ends early");
        }
        ByteBuffer buffer = ByteBuffer.allocate(length);
        try {
            while (buffer.hasRemaining()) {
                if (channel.read(buffer, offset + buffer.position()) < 0) {
                    throw unreadable();
                }
            }
        } catch (IOException e) {
            throw unreadable();
        }
        return Span.of(buffer.array());
    }

    @Override
    FaultException damaged(long offset, String how) {
        return PipelineFault.LOG_DAMAGED.exception(
                path + " is damaged at byte " + offset + ": " + how + ".", "Use another copy of the file.");
    }

    @Override
    FaultException unusable(String why, String remedy) {
        return ClientFault.FILE_UNUSABLE.exception(path + " " + why + ".", remedy);
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            // Nothing was written.
        }
    }

    @Override
    public String toString() {
        return path.toString();
    }

    private FaultException unreadable() {
        return ClientFault.FILE_UNUSABLE.exception("The file " + path + " cannot be read.");
    }
}
