package dev.tailrace.engine.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pipelines.PipelineState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceLogTest extends Scene {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void warningsComeADaySixHoursAndAnHourAheadPausedOrNot(boolean paused) {
        source.limitLog(40 * 60 * MIB);
        source.shiftClock(Duration.ofHours(7));
        stream();
        if (paused) {
            pipeline.pause();
        } else {
            source.stallStreams(true);
        }
        List<Long> minutesAhead = new ArrayList<>();

        for (long left = 40 * 60; left > 30; left--) {
            int before = logged("LOG_LIMIT_NEAR").size();
            source.writeElsewhere(MIB);
            passSeconds(60);
            if (logged("LOG_LIMIT_NEAR").size() > before) {
                minutesAhead.add(left);
            }
        }

        // The first estimates rest on a few writes.
        minutesAhead.removeIf(left -> left > 39 * 60);
        assertThat(minutesAhead).hasSize(3);
        assertThat(minutesAhead.get(0)).isBetween(24 * 60L, 27 * 60L);
        assertThat(minutesAhead.get(1)).isBetween(5 * 60L, 7 * 60L);
        assertThat(minutesAhead.get(2)).isBetween(55L, 70L);
        assertThat(progress().log().secondsToLimit()).isBetween(25 * 60L, 35 * 60L);
        assertThat(progress().log().bytes()).isCloseTo(2370 * MIB, within(MIB));
    }

    @Test
    void aBusySourceWhosePipelineKeepsUpGetsNoWarning() {
        source.limitLog(1000 * MIB);
        stream();
        for (int second = 0; second < 900; second++) {
            source.writeElsewhere(MIB);
            passSeconds(1);
        }
        assertThat(logged("LOG_LIMIT_NEAR")).isEmpty();
        assertThat(progress().log().secondsToLimit()).isNull();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void at85PercentOfTheSourcesLimitOrTheBudgetTheHoldGivesWayToTheSpool(boolean budget) {
        if (budget) {
            agent.limits(null, 100 * MIB);
        } else {
            source.limitLog(100 * MIB);
        }
        stream();
        target.goAway();
        long first = source.insert(10);
        source.writeElsewhere(84 * MIB);
        passSeconds(30);
        assertThat(pipeline.slot().orElseThrow().confirmed()).isLessThan(first);

        source.writeElsewhere(2 * MIB);
        passSeconds(10);

        assertThat(pipeline.slot().orElseThrow().confirmed()).isGreaterThan(84 * MIB);
        assertThat(progress().log().released()).isTrue();
        assertThat(warnings()).startsWith("LOG_RELEASED");
        assertThat(logged("LOG_RELEASED")).hasSize(1);
        agent.losePower();
        agent.boot();
        target.comeBack();
        catchUp();
        passSeconds(10);
        assertThat(warnings()).isEmpty();
    }

    @Test
    void itGivesWayOnlyToWhatCanBeReadBackAndHasTheRestCapturedAgain() {
        source.limitLog(100 * MIB);
        stream();
        target.goAway();
        insertOneByOne(2, 10);
        passSeconds(5);
        agent.disk().segments().forEach(agent.disk()::erase);

        source.writeElsewhere(90 * MIB);
        world.passUntil(() -> pipeline.slot().orElseThrow().confirmed() > 90 * MIB, MINUTE);

        assertThat(logged("SPOOL_DAMAGED")).isNotEmpty();
        target.comeBack();
        catchUp();
    }

    @Test
    void startsThatAreRefusedLeaveTheLogWatched() {
        stream();
        agent.disk().resize(500 * MIB);
        for (int start = 0; start < 3; start++) {
            pipeline.start();
            await(PipelineState.FAILED, PipelineFault.SPOOL_VOLUME_TOO_SMALL);
        }

        source.writeElsewhere(MIB);
        passSeconds(3);

        assertThat(progress().log().bytes()).isGreaterThanOrEqualTo(MIB);
    }

    @Test
    void aReloadThatMustWaitHoldsNoLog() {
        stream();
        target.goAway();

        pipeline.reload();
        passSeconds(5);

        assertThat(source.slots()).isEmpty();
        target.comeBack();
        catchUp();
    }

    @Test
    void figuresThatCannotBeRenewedAreSaidToBeOld() {
        stream();
        pipeline.pause();
        source.goAway();
        passSeconds(40);
        assertThat(warnings()).containsExactly("LOG_UNGUARDED");

        source.comeBack();
        passSeconds(3);
        assertThat(warnings()).isEmpty();
    }

    @Test
    void aPausedPipelineGivesWayToo() {
        source.limitLog(100 * MIB);
        stream();
        target.goAway();
        source.writeElsewhere(50 * MIB);
        long spooled = source.insert(10);
        passSeconds(5);
        pipeline.pause();
        agent.kill();
        agent.boot();

        source.writeElsewhere(40 * MIB);
        passSeconds(5);
        source.writeElsewhere(40 * MIB);

        assertThat(pipeline.slot().orElseThrow().confirmed()).isEqualTo(spooled);
        assertThat(warnings()).contains("LOG_RELEASED");
        target.comeBack();
        pipeline.start();
        catchUp();
    }
}
