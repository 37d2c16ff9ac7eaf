package dev.tailrace.engine.compare;

import dev.tailrace.api.compares.Difference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Pairs the suspect rows of both sides by key. Each side may be read on a thread of its own. */
final class Listing {
    private static final int PAIR_BYTES = 64;

    /**
     * A row that differs.
     *
     * @param copies 1, unless the table has no key or the target has that key more than once
     * @param columns the indexes of those that differ
     */
    record Mismatch(Key key, Difference.Kind kind, long copies, List<Integer> columns) {}

    private static final class Pair {
        /** The print of the side that came first, until the other does. */
        private long @Nullable [] waiting;

        private List<Integer> differing = List.of();
        private long onSource;
        private long onTarget;
    }

    private final Predicate<Key> suspect;
    private final Map<Key, Pair> pairs = new HashMap<>();

    Listing(Predicate<Key> suspect) {
        this.suspect = suspect;
    }

    static long memory(Key identity, long[] print) {
        return PAIR_BYTES + identity.memory() + (long) Long.BYTES * print.length;
    }

    Prints source() {
        return (identity, print, copies) -> add(identity, print, copies, 0);
    }

    Prints target() {
        return (identity, print, copies) -> add(identity, print, 0, copies);
    }

    /** In the order of their keys' bytes. */
    synchronized List<Mismatch> mismatches() {
        List<Mismatch> found = new ArrayList<>();
        pairs.forEach((key, pair) -> {
            long surplus = pair.onTarget - pair.onSource;
            if (surplus != 0) {
                found.add(new Mismatch(
                        key,
                        surplus < 0 ? Difference.Kind.MISSING : Difference.Kind.EXTRA,
                        Math.abs(surplus),
                        List.of()));
            } else if (!pair.differing.isEmpty()) {
                found.add(new Mismatch(key, Difference.Kind.DIFFERING, 1, pair.differing));
            }
        });
        found.sort(Comparator.comparing(Mismatch::key));
        return found;
    }

    private void add(Key identity, long[] print, long onSource, long onTarget) {
        if (suspect.test(identity)) {
            pair(identity, print, onSource, onTarget);
        }
    }

    private synchronized void pair(Key identity, long[] print, long onSource, long onTarget) {
        Pair pair = pairs.get(identity);
        if (pair == null) {
            pair = new Pair();
            pair.waiting = print;
            pairs.put(identity, pair);
        } else if (pair.waiting != null) {
            long[] other = pair.waiting;
            pair.differing = IntStream.range(0, print.length)
                    .filter(column -> print[column] != other[column])
                    .boxed()
                    .toList();
            pair.waiting = null;
        }
        pair.onSource += onSource;
        pair.onTarget += onTarget;
    }
}
