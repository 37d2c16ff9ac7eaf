package dev.tailrace.engine.pipelines;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StillnessTest extends Scene {
    @Test
    void sparesFourTicksInFiveOnceNothingHasChangedForHalfAMinute() {
        long[] seconds = {0};
        Stillness stillness = new Stillness(() -> TimeUnit.SECONDS.toNanos(seconds[0]));
        List<Long> ticks = new ArrayList<>();
        for (; seconds[0] < 50; seconds[0]++) {
            if (!stillness.spares(List.of(seconds[0] >= 47))) {
                ticks.add(seconds[0]);
            }
        }

        assertThat(ticks.subList(28, ticks.size())).containsExactly(28L, 29L, 34L, 39L, 44L, 47L, 48L, 49L);
    }

    @ParameterizedTest
    @ValueSource(ints = {300, 301, 302, 303, 304})
    void aPipelineThatHasLongBeenStillShowsLagAtOnce(int stillSeconds) {
        stream();
        passSeconds(stillSeconds);

        target.blockCommits(true);
        source.insert(10);
        passSeconds(3);

        assertThat(lagMillis()).isBetween(2000L, 3000L);
    }
}
