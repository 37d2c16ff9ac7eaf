package dev.tailrace.broker.client;

import dev.tailrace.broker.protocol.Wire;
import dev.tailrace.spi.source.LogFiles;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * Reads a file through a broker, straight from the socket into the caller's buffer. At the file's end one request waits on
 * the broker for the next bytes. Behind it, several are kept under way, so that the round trip does not limit the rate.
 */
final class BrokerTail implements LogFiles.Tail {
    private static final int REQUESTS_AHEAD = 8;

    private final Line line;
    private int unanswered;
    private int leftOfAnswer;

    BrokerTail(Line line) {
        this.line = line;
    }

    @Override
    public int read(byte[] buffer, int offset, int length, int waitMillis) {
        Objects.checkFromIndexSize(offset, length, buffer.length);
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(waitMillis);
        return line.exchange((in, out) -> {
            if (length == 0 || !awaitBytes(in, out, deadline)) {
                return 0;
            }
            int count = Math.min(length, leftOfAnswer);
            in.readFully(buffer, offset, count);
            leftOfAnswer -= count;
            return count;
        });
    }

    @Override
    public int peek(long position, byte[] buffer, int offset, int length) {
        int asked = Math.min(length, Wire.CHUNK_BYTES);
        return line.exchange((in, out) -> {
            out.writeByte(Wire.PEEK);
            out.writeLong(position);
            out.writeInt(asked);
            out.flush();
            Wire.require(Wire.readAnswer(in) == Wire.DATA);
            int count = in.readInt();
            Wire.require(count >= 0 && count <= asked);
            in.readFully(buffer, offset, count);
            return count;
        });
    }

    @Override
    public void close() {
        line.close();
    }

    private boolean awaitBytes(DataInputStream in, DataOutputStream out, long deadline) throws IOException {
        while (leftOfAnswer == 0) {
            // An empty answer to a request that was sent ahead is old news: the file may have grown since.
            boolean fresh = unanswered == 0;
            if (fresh) {
                long millis = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime() + 999_999);
                ask(out, 1, (int) Math.max(0, Math.min(millis, Wire.MAX_WAIT_MILLIS)));
            }
            Wire.require(Wire.readAnswer(in) == Wire.DATA);
            leftOfAnswer = in.readInt();
            unanswered--;
            Wire.require(leftOfAnswer >= 0 && leftOfAnswer <= Wire.CHUNK_BYTES);
            if (leftOfAnswer == Wire.CHUNK_BYTES && unanswered <= REQUESTS_AHEAD / 2) {
                ask(out, REQUESTS_AHEAD - unanswered, 0);
            } else if (leftOfAnswer == 0 && fresh && deadline - System.nanoTime() <= 0) {
                return false;
            }
        }
        return true;
    }

    private void ask(DataOutputStream out, int requests, int waitMillis) throws IOException {
        for (int i = 0; i < requests; i++) {
            out.writeByte(Wire.READ);
            out.writeInt(waitMillis);
        }
        out.flush();
        unanswered += requests;
    }
}
