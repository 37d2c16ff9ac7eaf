package dev.tailrace.console.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.reverse.Counterpart;
import dev.tailrace.api.reverse.Reverse;
import dev.tailrace.console.tables.TableActions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DirectionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shop  | STOPPED   | false | Has a way back  |                                     |
            shop  | PAUSED    | false | Has a way back  | its way back, other, is not stopped | its way back, other, is not stopped
            other | STOPPED   | false | Way back        | a way back loads nothing            | it is the way back of other
            shop  | STREAMING | true  | Both directions | both directions run                 | both directions run
            other | STREAMING | true  | Both directions | both directions run                 | both directions run
            """)
    void theOtherDirectionForbidsWhatWouldUndoIt(
            String first,
            PipelineState state,
            boolean bothWays,
            String mark,
            String againstLoad,
            String againstReverse) {
        PipelineStatus status =
                Statuses.beside(null, new Counterpart("other", state, new Reverse(first, null, null), bothWays, null));
        Directions directions = Directions.of(PipelineSummary.of(status));

        assertThat(directions.mark()).isEqualTo(mark);
        assertThat(directions.againstLoad().orElse(null)).isEqualTo(againstLoad);
        assertThat(directions.againstReverse().orElse(null)).isEqualTo(againstReverse);
        assertThat(TableActions.canChange(status)).isNotEqualTo(bothWays);
    }
}
