package dev.tailrace.engine.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.compares.CompareSettings;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimetableTest {
    private static final Instant SINCE = Instant.parse("2030-01-01T10:00:00Z");

    @ParameterizedTest
    @CsvSource(textBlock = """
                  ,      , 2030-01-02T10:00:00Z
            3600  ,      , 2030-01-01T11:00:00Z
                  , 02:30, 2030-01-02T02:30:00Z
                  , 10:00, 2030-01-02T10:00:00Z
                  , 10:01, 2030-01-01T10:01:00Z
            21600 , 02:30, 2030-01-01T14:30:00Z
            604800, 02:30, 2030-01-08T02:30:00Z
            0     , 02:30,
            """)
    void theNextIsCountedFromTheLastOrFromATimeOfDay(Long everySeconds, String at, Instant next) {
        assertThat(new Timetable(SINCE, null).next(new CompareSettings(everySeconds, at, null, null)))
                .isEqualTo(next);
    }

    @Test
    void oneThatDidNotGetThroughIsTriedAgainInAnHourOrItsInterval() {
        Instant tried = SINCE.plus(Duration.ofDays(1));
        Timetable timetable = new Timetable(SINCE, tried);

        assertThat(timetable.next(CompareSettings.DEFAULT)).isEqualTo(tried.plusSeconds(3600));
        assertThat(timetable.next(new CompareSettings(60L, null, null, null))).isEqualTo(tried.plusSeconds(60));
    }

    @Test
    void aClockThatWasSetFarBackIsNoticed() {
        Timetable timetable = new Timetable(SINCE, null);

        assertThat(timetable.isAheadOf(SINCE.minusSeconds(60))).isFalse();
        assertThat(timetable.isAheadOf(SINCE.minus(Duration.ofDays(1)))).isTrue();
    }
}
