package dev.tailrace.mysql.positions;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Position;

/**
 * A point between two transactions, which is what a {@link Position} holds.
 *
 * <pre>
 * kind: u8 | ordinal: i64 | the bookmark as a DBA writes it, in UTF-8
 * </pre>
 */
public sealed interface Bookmark permits Place, Gtids {
    /** It rises with every transaction, and is the id of the one that ends here. */
    long ordinal();

    default Position position() {
        byte[] text = toString().getBytes(UTF_8);
        char kind = this instanceof Place ? 'F' : this instanceof GtidSet ? 'G' : 'D';
        Bytes bytes = new Bytes(0).putByte(kind).putLong(ordinal()).put(text, 0, text.length);
        return Position.of(bytes.array(), 0, bytes.size());
    }

    static Bookmark of(Position position) {
        byte[] bytes = position.bytes();
        int start = 1 + Long.BYTES;
        try {
            String text = new String(bytes, start, bytes.length - start, UTF_8);
            Bookmark bookmark = switch (bytes[0]) {
                case 'F' -> Place.parse(text);
                case 'G' -> GtidSet.parse(text);
                case 'D' -> DomainGtids.parse(text);
                default ->
                    throw PipelineFault.FORMAT_TOO_NEW.exception("The pipeline's position is of an unknown kind.");
            };
            if (bookmark instanceof GtidSet set) {
                // Only this reads its UUIDs.
                set.encode(new Bytes(0));
            }
            return bookmark;
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw Position.malformed();
        }
    }
}
