package dev.tailrace.sqlserver;

import dev.tailrace.sqlserver.log.Lsn;
import java.util.Arrays;

/** Little-endian bytes, written at any offset. */
public final class Le {
    private byte[] bytes;
    private int size;

    public Le(int size) {
        bytes = new byte[size];
        this.size = size;
    }

    public Le put(int at, int size, long value) {
        byte[] number = new byte[size];
        for (int index = 0; index < size; index++) {
            number[index] = (byte) (value >> (Byte.SIZE * index));
        }
        return put(at, number);
    }

    public Le put(int at, Lsn lsn) {
        return put(at, 4, lsn.vlf()).put(at + 4, 4, lsn.block()).put(at + 8, 2, lsn.slot());
    }

    public Le put(int at, byte[] content) {
        size = Math.max(size, at + content.length);
        if (size > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size, 2 * bytes.length));
        }
        System.arraycopy(content, 0, bytes, at, content.length);
        return this;
    }

    public Le add(int size, long value) {
        return put(size(), size, value);
    }

    public Le add(byte[] content) {
        return put(size(), content);
    }

    public Le align(int multiple) {
        return add(new byte[Math.floorMod(-size(), multiple)]);
    }

    public int size() {
        return size;
    }

    public byte[] bytes() {
        return Arrays.copyOf(bytes, size);
    }
}
