package dev.tailrace.mysql.apply;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.values.Misfit;
import org.jspecify.annotations.Nullable;

/** Writes a value as the server reads it, once it is sure that the column would keep it as it is. */
interface Encoder {
    /** Returns why the column cannot hold the value, or else appends it, unescaped, and returns null. */
    @Nullable
    Misfit write(byte[] value, int offset, int length, Bytes out);

    /** An encoder that changes no byte, so that a large value need not be copied to be checked. */
    interface Verbatim extends Encoder {
        @Nullable
        Misfit judge(byte[] value, int offset, int length);

        @Override
        default @Nullable Misfit write(byte[] value, int offset, int length, Bytes out) {
            Misfit misfit = judge(value, offset, length);
            if (misfit == null) {
                out.put(value, offset, length);
            }
            return misfit;
        }
    }
}
