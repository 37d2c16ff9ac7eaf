package dev.tailrace.engine.apply;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import java.util.Arrays;

/**
 * Numbers the distinct keys of a batch from 0 up. Keys are equal when their bytes are. Two spellings that the database
 * holds equal, such as 1.0 and 1.00, stay apart here: the log names a row by the very bytes that it has.
 */
final class KeyIndex {
    private final int[] columns;
    private final RowStore store;
    private final Row view = new Row();

    /** Open addressing; a slot holds a key's number plus one. */
    private int[] slots = new int[16];

    private int[] hashes = new int[8];
    private int[] rows = new int[8];
    private int size;

    KeyIndex(int[] columns, RowStore store) {
        this.columns = columns;
        this.store = store;
    }

    int size() {
        return size;
    }

    /** A stored row that has this key. */
    int row(int key) {
        return rows[key];
    }

    /** The number of the row's key. A new key gets the number {@link #size} had, and its row is stored. */
    int number(Row row) {
        int hash = hash(row);
        int slot = slot(row, hash);
        if (slots[slot] != 0) {
            return slots[slot] - 1;
        }
        if (size == rows.length) {
            rows = Arrays.copyOf(rows, 2 * size);
            hashes = Arrays.copyOf(hashes, 2 * size);
        }
        rows[size] = store.add(row);
        hashes[size] = hash;
        slots[slot] = ++size;
        if (2 * size > slots.length) {
            grow();
        }
        return size - 1;
    }

    /** The number of the row's key, or -1. */
    int find(Row row) {
        return slots[slot(row, hash(row))] - 1;
    }

    boolean sameKey(Row one, Row other) {
        for (int column : columns) {
            if (!one.hasSameValue(column, other)) {
                return false;
            }
        }
        return true;
    }

    /** The keys' numbers, roughly in the order of an index on them, so that the target touches each page once. */
    int[] inOrder() {
        long[] sorted = new long[size];
        for (int key = 0; key < size; key++) {
            sorted[key] = ((long) rank(store.get(rows[key], view)) << Integer.SIZE) | key;
        }
        Arrays.sort(sorted);
        int[] keys = new int[size];
        Arrays.setAll(keys, index -> (int) sorted[index]);
        return keys;
    }

    /** Four bytes of the first column: the last of what may be a 64-bit number, else the first. */
    private int rank(Row row) {
        if (columns.length == 0) {
            return 0;
        }
        int length = row.valueLength(columns[0]);
        int from = row.valueOffset(columns[0]) + (length == Long.BYTES ? Integer.BYTES : 0);
        int rank = 0;
        for (int index = 0; index < Math.min(length, Integer.BYTES); index++) {
            rank = (rank << Byte.SIZE) | (row.bytes()[from + index] & 0xff);
        }
        return rank;
    }

    private int slot(Row row, int hash) {
        int mask = slots.length - 1;
        int slot = hash & mask;
        while (slots[slot] != 0) {
            int key = slots[slot] - 1;
            if (hashes[key] == hash && sameKey(row, store.get(rows[key], view))) {
                break;
            }
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private int hash(Row row) {
        byte[] bytes = row.bytes();
        long hash = 0;
        for (int column : columns) {
            int length = row.valueLength(column);
            int at = row.valueOffset(column);
            int end = at + length;
            hash = mix(hash, length);
            for (; at + Integer.BYTES <= end; at += Integer.BYTES) {
                hash = mix(hash, Bytes.getInt(bytes, at));
            }
            for (; at < end; at++) {
                hash = mix(hash, bytes[at]);
            }
        }
        return (int) hash;
    }

    private static long mix(long hash, int value) {
        long mixed = (hash ^ value) * 0x9e3779b97f4a7c15L;
        return mixed ^ (mixed >>> Integer.SIZE);
    }

    private void grow() {
        slots = new int[2 * slots.length];
        int mask = slots.length - 1;
        for (int key = 0; key < size; key++) {
            int slot = hashes[key] & mask;
            while (slots[slot] != 0) {
                slot = (slot + 1) & mask;
            }
            slots[slot] = key + 1;
        }
    }
}
