package dev.tailrace.engine.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.tailrace.engine.simulation.time.SimulatedProcess;
import dev.tailrace.engine.simulation.time.Timeline;
import dev.tailrace.engine.threads.Crew;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PaceTest {
    @AutoClose
    private final Timeline timeline = new Timeline(1);

    private final Crew crew = new Crew("test", new SimulatedProcess(timeline, "agent"));
    private final Pace pace = new Pace(crew, () -> 1000);

    @Test
    void itRestsBetweenRangesForWhatReadingDidNotTake() {
        for (int range = 0; range < 10; range++) {
            pace.count(5000);
            timeline.sleep(Duration.ofSeconds(2).toNanos());
            pace.rest();
        }

        assertThat(seconds()).isCloseTo(50, within(0.1));
    }

    @Test
    void timeToSpareIsNotSavedUpForLaterRanges() {
        pace.count(1);
        timeline.sleep(Duration.ofSeconds(100).toNanos());
        pace.rest();
        pace.count(5000);
        pace.rest();

        assertThat(seconds()).isCloseTo(105, within(0.1));
    }

    @Test
    void aRangeThatCannotBeDividedIsSlowedInside() {
        IntStream.range(0, 400_000).forEach(row -> pace.count(1));

        assertThat(seconds()).isBetween(249.0, 251.0);
    }

    @Test
    void aLiftedCapCountsWithinASecond() {
        Pace lifted = new Pace(crew, () -> seconds() < 3 ? 1000 : 0);

        lifted.count(100_000);
        lifted.rest();

        assertThat(seconds()).isBetween(3.0, 4.1);
    }

    @Test
    void aCrewThatStopsEndsTheReading() {
        crew.stop();

        assertThatThrownBy(() -> pace.count(1)).isInstanceOf(CancellationException.class);
    }

    private double seconds() {
        return timeline.nanos() / 1e9;
    }
}
