package dev.tailrace.broker.protocol;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;

/**
 * The messages inside TLS. Numbers are big-endian, and text is as {@link DataOutput#writeUTF} writes it.
 *
 * <pre>
 * broker, first    VERSION, then OK or a fault
 *
 * agent                               broker
 * LIST folder                         any number of (ENTRY name size:8), then OK
 * OPEN folder name offset:8           OK
 * READ waitMillis:4                   DATA length:4 bytes, the next of the open file
 * PEEK offset:8 length:4              DATA length:4 bytes, from that offset
 *
 * a fault, in place of any answer     FAULT code message remedy
 * </pre>
 *
 * The agent pulls, so a file that it does not read costs the broker nothing but its place. It may send requests ahead, and
 * they are answered in order. A connection has one file open at most.
 */
public final class Wire {
    public static final int VERSION = 1;

    public static final int LIST = 'L';
    public static final int OPEN = 'O';
    public static final int PEEK = 'P';
    public static final int READ = 'R';

    public static final int OK = 'K';
    public static final int ENTRY = 'E';
    public static final int DATA = 'D';
    public static final int FAULT = 'F';

    /** The most that one answer holds. */
    public static final int CHUNK_BYTES = 256 << 10;

    /** The longest that a read waits, which makes its answer a heartbeat. */
    public static final int MAX_WAIT_MILLIS = 1_000;

    /** The most characters in a path or a sentence. */
    public static final int MAX_TEXT = 4_096;

    private Wire() {}

    public static void writeFault(DataOutput out, Fault fault) throws IOException {
        out.writeByte(FAULT);
        for (String text : List.of(fault.code(), fault.message(), fault.remedy())) {
            out.writeUTF(text.substring(0, Math.min(text.length(), MAX_TEXT)));
        }
    }

    /** Reads which answer comes, and throws it if it is a fault. */
    public static int readAnswer(DataInput in) throws IOException {
        int kind = in.readUnsignedByte();
        if (kind == FAULT) {
            throw new FaultException(new Fault(in.readUTF(), in.readUTF(), in.readUTF()));
        }
        return kind;
    }

    public static void require(boolean wellFormed) throws ProtocolException {
        if (!wellFormed) {
            throw new ProtocolException("not the broker protocol");
        }
    }
}
