package dev.tailrace.relay.link;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tailrace.api.faults.RelayFault;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * The first bytes inside TLS. The listener speaks first, and the dialler answers only a welcome.
 *
 * <pre>
 * "TRLY" | version: u8 | word: u8
 * </pre>
 */
enum Greeting {
    WELCOME,
    /** The dialler's key is not among those admitted. */
    REFUSED,
    WORK,
    /** The dialler only tries the way, and hangs up. */
    TEST;

    private static final byte[] MAGIC = "TRLY".getBytes(US_ASCII);
    private static final int VERSION = 1;
    private static final List<Greeting> WORDS = List.of(WELCOME, REFUSED, WORK, TEST);

    void writeTo(OutputStream out) throws IOException {
        out.write(ByteBuffer.allocate(MAGIC.length + 2)
                .put(MAGIC)
                .put((byte) VERSION)
                .put((byte) WORDS.indexOf(this))
                .array());
        out.flush();
    }

    static Greeting readFrom(InputStream in) throws IOException {
        byte[] said = new byte[MAGIC.length + 2];
        new DataInputStream(in).readFully(said);
        int version = Byte.toUnsignedInt(said[MAGIC.length]);
        int word = Byte.toUnsignedInt(said[MAGIC.length + 1]);
        boolean ours = Arrays.equals(said, 0, MAGIC.length, MAGIC, 0, MAGIC.length);
        if (ours && version != VERSION) {
            throw RelayFault.RELAY_TLS_FAILED.exception(
                    "The other agent speaks version " + version + " of the relay protocol, and this one version "
                            + VERSION + ".",
                    "Run the same release on both agents.");
        }
        if (!ours || word >= WORDS.size()) {
            throw new ProtocolException("it does not greet as an agent does");
        }
        return WORDS.get(word);
    }
}
