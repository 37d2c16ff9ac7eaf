package dev.tailrace.samples.benchmark.races;

import dev.tailrace.samples.benchmark.results.Lap;

/** Whatever is timed in each round of a race. */
public interface Entrant extends AutoCloseable {
    /** Takes its turn alone, and leaves the servers quiet. */
    Lap run(long changes);

    @Override
    void close();
}
