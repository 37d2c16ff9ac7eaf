package dev.tailrace.engine.pipelines;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StillnessTest extends Scene {
    @Test
    void aPipelineThatHasLongBeenStillLooksAtItsSourceSeldom() {
        stream();
        passSeconds(5);
        long usual = inspectionsIn(16);
        passSeconds(30);

        assertThat(inspectionsIn(16)).isPositive().isEqualTo(usual / 4);
    }

    @ParameterizedTest
    @ValueSource(ints = {300, 302, 304, 306})
    void anyWriteToTheLogHasItLookAtOnce(int stillSeconds) {
        stream();
        passSeconds(stillSeconds);
        long before = source.inspections();

        source.writeElsewhere(100);
        world.pass(Duration.ofMillis(200));

        assertThat(source.inspections()).isGreaterThan(before);
    }

    @Test
    void aPausedPipelineHasNoStreamToTellItAndKeepsLooking() {
        stream();
        passSeconds(300);
        pipeline.pause();
        passSeconds(300);

        assertThat(inspectionsIn(16)).isEqualTo(8);
    }

    @ParameterizedTest
    @ValueSource(ints = {300, 302, 304, 306})
    void aPipelineThatHasLongBeenStillShowsLagAtOnce(int stillSeconds) {
        stream();
        passSeconds(stillSeconds);

        target.blockCommits(true);
        source.insert(10);
        passSeconds(3);

        assertThat(lagMillis()).isBetween(2000L, 3000L);
    }

    private long inspectionsIn(int seconds) {
        long before = source.inspections();
        passSeconds(seconds);
        return source.inspections() - before;
    }
}
