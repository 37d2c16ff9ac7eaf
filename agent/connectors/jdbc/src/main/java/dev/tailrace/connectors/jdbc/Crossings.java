package dev.tailrace.connectors.jdbc;

import dev.tailrace.spi.target.Crossing;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** What the tables of a {@link Crossing} hold alike on every engine. */
public final class Crossings {
    /** A conflict over a longer row is recorded without it. */
    public static final int MAX_ROW_CHARACTERS = 16 << 20;

    /** Only a key of which an index has just a part is longer. */
    private static final int MAX_KEY_CHARACTERS = 16 << 10;

    private Crossings() {}

    public static String word(Crossing.Write write) {
        return write.name().toLowerCase(Locale.ROOT);
    }

    /** The reverse of {@link #word}. */
    public static Crossing.Write write(String word) {
        return Crossing.Write.valueOf(word.toUpperCase(Locale.ROOT));
    }

    public static String winner(Crossing.Conflict conflict) {
        return conflict.applied() ? "incoming" : "local";
    }

    /** As much of a conflict's key as is recorded. */
    public static String cut(String key) {
        return key.length() <= MAX_KEY_CHARACTERS ? key : key.substring(0, MAX_KEY_CHARACTERS) + "...";
    }

    public static byte[] bytes(ByteBuffer key) {
        byte[] bytes = new byte[key.remaining()];
        key.get(key.position(), bytes);
        return bytes;
    }

    /** Each once, and so that neighbours share the pages of an index. */
    public static List<ByteBuffer> ordered(List<ByteBuffer> keys) {
        return keys.stream().sorted().distinct().toList();
    }

    public static <T> List<List<T>> inPieces(List<T> items, int size) {
        return IntStream.iterate(0, from -> from < items.size(), from -> from + size)
                .mapToObj(from -> items.subList(from, Math.min(items.size(), from + size)))
                .toList();
    }
}
