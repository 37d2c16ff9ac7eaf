package dev.tailrace.engine.pipelines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.Fault;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LagTest extends Scene {
    @ParameterizedTest
    @CsvSource({"0, 0", "3, 0", "-3, 0", "0, 5", "0, -5"})
    void lagIsTheSameWhateverTheClocksSay(int sourceHours, int agentHours) {
        source.shiftClock(Duration.ofHours(sourceHours));
        stream();
        agent.shiftClock(Duration.ofHours(agentHours));
        for (int minute = 0; minute < 10; minute++) {
            source.writeElsewhere(1000);
            passSeconds(60);
            assertThat(lagMillis()).isZero();
            assertThat(warnings()).isEmpty();
        }

        target.blockCommits(true);
        source.insert(10);
        passSeconds(100);

        assertThat(lagMillis()).isBetween(99_000L, 100_000L);
        target.blockCommits(false);
        passSeconds(2);
        assertThat(lagMillis()).isZero();
    }

    @Test
    void theSourcesClockIsRememberedWhileItIsAway() {
        source.shiftClock(Duration.ofHours(3));
        stream();
        target.goAway();
        source.insert(10);
        passSeconds(10);
        source.goAway();
        agent.kill();
        agent.boot();

        passSeconds(50);

        assertThat(lagMillis()).isBetween(58_000L, 61_000L);
    }

    @Test
    void changesBehindABlockedCommitOfNoChangeCountAllTheSame() {
        stream();
        target.blockCommits(true);
        source.writeElsewhere(1000);
        passSeconds(600);
        assertThat(lagMillis()).isZero();
        assertThat(warnings()).isEmpty();

        source.insert(10);
        passSeconds(40);

        assertThat(lagMillis()).isBetween(39_000L, 40_000L);
        assertThat(progress().warnings())
                .extracting(Fault::message)
                .containsExactly(
                        "Changes are captured, but none has landed on copy for " + lagMillis() / 1000 + " seconds.");
        target.blockCommits(false);
        passSeconds(2);
        assertThat(warnings()).isEmpty();
        assertThat(logged("NOTHING_LANDS")).hasSize(1);
    }

    @Test
    void aSlowTargetIsBehind() {
        pipeline.lagGoal(Duration.ofSeconds(1));
        stream();
        target.latency(Duration.ofMillis(700));

        world.passUntil(
                () -> {
                    source.insert(10);
                    passSeconds(1);
                    return warnings().equals(List.of("APPLY_BEHIND"));
                },
                MINUTE);

        target.latency(Duration.ZERO);
        catchUp();
        passSeconds(2);
        assertThat(warnings()).isEmpty();
    }

    /** The lag counts from the look that finds the log longer, and a pipeline that has long been still looks less often. */
    @ParameterizedTest
    @CsvSource({"20, 56000", "300, 51000"})
    void aStreamThatSendsNothingOfAGrowingLogLooksStalledAndLags(int quietSeconds, long leastLagMillis) {
        stream();
        source.stallStreams(true);
        passSeconds(quietSeconds);
        assertThat(warnings()).as("with nothing to send").isEmpty();

        source.insert(10);
        passSeconds(60);

        assertThat(warnings()).containsExactly("CAPTURE_STALLED");
        assertThat(lagMillis()).isBetween(leastLagMillis, 60_000L);
        source.stallStreams(false);
        passSeconds(3);
        assertThat(warnings()).isEmpty();
        assertThat(lagMillis()).isZero();
    }

    @Test
    void aSourceThatAnswersNothingIsNotTakenForIdle() {
        stream();
        source.hang();
        passSeconds(60);

        assertThat(progress().warnings()).singleElement().asString().contains("has not answered", "CAPTURE_STALLED");
        assertThat(lagMillis()).isNull();
    }
}
