package dev.tailrace.postgres.capture;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.function.LongToIntFunction;
import org.junit.jupiter.api.Test;

class PausesTest {
    private static final int ROUNDS = 80;

    private final Pauses pauses = new Pauses();
    private long now;

    @Test
    void aSenderThatGainsFromLongPausesGetsThem() {
        assertThat(longPauses(pause -> pause == Pauses.LONG_NANOS ? 1_000_000 : 150_000))
                .isGreaterThanOrEqualTo(ROUNDS * 7 / 8);
    }

    @Test
    void aSenderWithASmallBufferIsNotKeptWaiting() {
        longPauses(pause -> 200_000);

        assertThat(longPauses(pause -> 200_000)).isLessThanOrEqualTo(ROUNDS / 8);
    }

    @Test
    void theChoiceFollowsASenderThatChanges() {
        longPauses(pause -> 200_000);
        longPauses(pause -> pause == Pauses.LONG_NANOS ? 1_000_000 : 150_000);

        assertThat(longPauses(pause -> pause == Pauses.LONG_NANOS ? 1_000_000 : 150_000))
                .isGreaterThanOrEqualTo(ROUNDS * 7 / 8);
    }

    @Test
    void aQuietHourIsHeldAgainstNeitherPause() {
        longPauses(pause -> pause == Pauses.LONG_NANOS ? 1_000_000 : 150_000);
        assertThat(pauses.next(now)).isEqualTo(Pauses.LONG_NANOS);

        pauses.caughtUp();

        assertThat(pauses.next(now + TimeUnit.HOURS.toNanos(1))).isEqualTo(Pauses.LONG_NANOS);
    }

    /** Counts them, over rounds in which the sender delivers so many bytes for each length of pause. */
    private int longPauses(LongToIntFunction sender) {
        int count = 0;
        for (int round = 0; round < ROUNDS; round++) {
            long pause = pauses.next(now);
            now += pause;
            pauses.read(sender.applyAsInt(pause));
            count += pause == Pauses.LONG_NANOS ? 1 : 0;
        }
        return count;
    }
}
