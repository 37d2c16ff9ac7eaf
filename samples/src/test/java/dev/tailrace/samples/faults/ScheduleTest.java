package dev.tailrace.samples.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.samples.faults.Strike.Kind;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    private static List<Strike> strikes(long seed, int faults, boolean freezes) {
        return Schedule.of(seed, faults, freezes).stream()
                .flatMap(round -> round.strikes().stream())
                .toList();
    }

    @Test
    void aSeedStandsForOneScheduleOfWhichAShorterOneIsTheBeginning() {
        assertThat(strikes(7, 200, true))
                .hasSize(200)
                .startsWith(strikes(7, 30, true).toArray(Strike[]::new))
                .isNotEqualTo(strikes(8, 200, true));
    }

    @Test
    void theOpeningOfEverySeedKillsAndFreezesEachPartAndLosesConnectionsInEachWay() {
        for (long seed = 0; seed < 100; seed++) {
            List<Strike> opening = strikes(seed, Schedule.OPENING, true);

            assertThat(opening).extracting(Strike::kind).contains(Kind.CUT, Kind.CUT_MID_MESSAGE, Kind.BLACK_HOLE);
            for (Kind kind : List.of(Kind.KILL, Kind.FREEZE)) {
                assertThat(opening.stream().filter(strike -> strike.kind() == kind))
                        .extracting(strike -> strike.victim().name().replaceAll(".*_", ""))
                        .contains("AGENT", "APPLIANCE", "SOURCE", "TARGET");
            }
        }
    }

    @Test
    void freezesAreLeftOutWhereThereAreNone() {
        assertThat(strikes(1, 200, false))
                .hasSize(200)
                .noneMatch(strike -> strike.kind().isFreeze());
    }
}
