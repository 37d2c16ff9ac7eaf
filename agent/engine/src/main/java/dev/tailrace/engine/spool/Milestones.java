package dev.tailrace.engine.spool;

import dev.tailrace.spi.changes.Position;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Some of a spool's positions, each with the count of bytes before it. The older they are, the fewer are kept. */
final class Milestones {
    private static final int MOST = 2048;

    private final NavigableMap<Position, Long> places = new TreeMap<>();

    void note(Position position, long place) {
        if (places.size() >= MOST) {
            int[] index = {0};
            places.values().removeIf(any -> index[0]++ % 2 == 1 && index[0] < MOST / 2);
        }
        places.put(position, place);
    }

    void forgetBefore(Position position) {
        places.headMap(position).clear();
    }

    /** 0 when none is that early. */
    long placeAtOrBefore(Position position) {
        Map.Entry<Position, Long> found = places.floorEntry(position);
        return found == null ? 0 : found.getValue();
    }
}
