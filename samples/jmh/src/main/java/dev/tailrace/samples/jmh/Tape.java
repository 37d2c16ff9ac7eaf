package dev.tailrace.samples.jmh;

import dev.tailrace.spi.changes.Bytes;
import java.util.Arrays;

/** A benchmark's input: pieces of bytes, end to end in one array as they would lie in a buffer. */
public final class Tape {
    private final Bytes bytes = new Bytes(0);
    private int[] starts = new int[16];
    private int size;

    public void add(byte[] piece, int offset, int length) {
        bytes.put(piece, offset, length);
        if (++size == starts.length) {
            starts = Arrays.copyOf(starts, 2 * size);
        }
        starts[size] = bytes.size();
    }

    public void add(Bytes piece) {
        add(piece.array(), 0, piece.size());
    }

    public int size() {
        return size;
    }

    public byte[] array() {
        return bytes.array();
    }

    public int offset(int piece) {
        return starts[piece];
    }

    public int length(int piece) {
        return starts[piece + 1] - starts[piece];
    }
}
