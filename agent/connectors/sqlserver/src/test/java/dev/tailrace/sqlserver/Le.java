package dev.tailrace.sqlserver;

import dev.tailrace.sqlserver.log.Lsn;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Little-endian bytes, written at any offset. */
final class Le {
    private byte[] bytes;

    Le(int size) {
        bytes = new byte[size];
    }

    Le put(int at, int size, long value) {
        byte[] number = new byte[size];
        IntStream.range(0, size).forEach(index -> number[index] = (byte) (value >> (Byte.SIZE * index)));
        return put(at, number);
    }

    Le put(int at, Lsn lsn) {
        return put(at, 4, lsn.vlf()).put(at + 4, 4, lsn.block()).put(at + 8, 2, lsn.slot());
    }

    Le put(int at, byte[] content) {
        bytes = Arrays.copyOf(bytes, Math.max(bytes.length, at + content.length));
        System.arraycopy(content, 0, bytes, at, content.length);
        return this;
    }

    Le add(int size, long value) {
        return put(size(), size, value);
    }

    Le add(byte[] content) {
        return put(size(), content);
    }

    Le align(int multiple) {
        return add(new byte[Math.floorMod(-size(), multiple)]);
    }

    int size() {
        return bytes.length;
    }

    byte[] bytes() {
        return bytes.clone();
    }
}
