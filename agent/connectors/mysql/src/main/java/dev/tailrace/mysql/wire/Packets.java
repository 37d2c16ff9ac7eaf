package dev.tailrace.mysql.wire;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.values.Fields;
import dev.tailrace.spi.changes.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;

/**
 * Sends commands, and reads the server's packets. As a stream it gives the payload of the current packet, and then ends.
 *
 * <pre>
 * length: u24 | sequence: u8 | payload
 * </pre>
 *
 * A payload goes on in the next packet when its length is the largest.
 */
public final class Packets extends InputStream {
    public static final int OK = 0x00;
    public static final int END = 0xFE;

    private static final int ERROR = 0xFF;
    private static final int LARGEST = 0xFF_FFFF;
    private static final int BUFFER_BYTES = 64 * 1024;
    private static final int MAX_ERROR_BYTES = 4096;

    private final MysqlConnection connection;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int at;
    private int filled;
    private int left;
    private boolean continues;
    private int silenceMillis;

    /** The server's refusal. Its message may quote a row. */
    public static final class ErrorPacket extends IOException {
        private final int number;
        private final String state;
        private final String text;

        private ErrorPacket(Fields in) {
            number = in.u16();
            boolean hasState = in.remaining() > 5 && in.bytes()[in.take(0)] == '#';
            state = hasState ? in.text(6).substring(1) : "HY000";
            text = in.text(in.remaining());
        }

        public int number() {
            return number;
        }

        public String text() {
            return text;
        }
    }

    public Packets(MysqlConnection connection) {
        this.connection = connection;
    }

    public static FaultException fault(Connections connections, IOException e, String doing) {
        return e instanceof ErrorPacket error
                ? connections.faults().of(error.number, error.state, error.text, doing)
                : connections.faults().of(e, doing);
    }

    /** From now on, a read that gets nothing for this long throws {@link SocketTimeoutException}. */
    public void limitSilence(Duration silence) {
        silenceMillis = (int) silence.toMillis();
    }

    public void send(Bytes command) throws IOException {
        OutputStream out = connection.socket().getOutputStream();
        int length = LARGEST;
        for (int sent = 0, sequence = 0; length == LARGEST; sent += length, sequence++) {
            length = Math.min(LARGEST, command.size() - sent);
            Bytes packet = new Bytes(0);
            Fields.putLittle(packet, length, 3);
            packet.putByte(sequence).put(command.array(), sent, length);
            out.write(packet.array(), 0, packet.size());
        }
        out.flush();
    }

    /** Waits for the next packet to begin, and returns whether it has. */
    public boolean await(int millis) throws IOException {
        finish();
        try {
            if (at == filled) {
                fill(Math.max(1, millis));
            }
            return true;
        } catch (SocketTimeoutException e) {
            return false;
        }
    }

    /** Whether something can be read without waiting. */
    public boolean isReady() throws IOException {
        return at < filled
                || connection.waitingBytes() > 0
                || connection.socket().getInputStream().available() > 0;
    }

    /**
     * Passes over the rest of the current packet, and reads the first byte of the next.
     *
     * @throws ErrorPacket when that is one
     */
    public int next() throws IOException {
        finish();
        header();
        int first = read();
        if (first == ERROR) {
            byte[] error = readNBytes(MAX_ERROR_BYTES);
            finish();
            throw new ErrorPacket(new Fields().wrap(error, 0, error.length));
        }
        return first;
    }

    /** Whether the payload goes on in another packet. */
    public boolean continues() {
        return continues;
    }

    /** How much of the payload is sure to follow; 0 only at its end. */
    public int known() throws IOException {
        if (left == 0 && continues) {
            header();
        }
        return left;
    }

    @Override
    public int read() throws IOException {
        if (known() == 0) {
            return -1;
        }
        left--;
        return rawByte();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        int count = Math.min(length, buffered());
        System.arraycopy(buffer, at, into, offset, count);
        at += count;
        left -= count;
        return count == 0 ? -1 : count;
    }

    /** Passes over the rest of the current packet. */
    public void finish() throws IOException {
        for (int count = buffered(); count > 0; count = buffered()) {
            at += count;
            left -= count;
        }
    }

    /** Has some of the payload in the buffer, unless it has ended, and says how much. */
    private int buffered() throws IOException {
        if (known() > 0 && at == filled) {
            fill(silenceMillis);
        }
        return Math.min(left, filled - at);
    }

    private void header() throws IOException {
        left = rawByte() | (rawByte() << 8) | (rawByte() << 16);
        continues = left == LARGEST;
        rawByte();
    }

    private int rawByte() throws IOException {
        if (at == filled) {
            fill(silenceMillis);
        }
        return buffer[at++] & 0xFF;
    }

    private void fill(int millis) throws IOException {
        Socket socket = connection.socket();
        socket.setSoTimeout(millis);
        int count = socket.getInputStream().read(buffer);
        if (count < 0) {
            throw new EOFException();
        }
        at = 0;
        filled = count;
    }
}
