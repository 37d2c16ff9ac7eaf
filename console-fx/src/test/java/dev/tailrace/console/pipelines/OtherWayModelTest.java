package dev.tailrace.console.pipelines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.reverse.ConflictCounts;
import dev.tailrace.api.reverse.Counterpart;
import dev.tailrace.api.reverse.Reverse;
import dev.tailrace.console.link.Statuses;
import org.junit.jupiter.api.Test;

class OtherWayModelTest {
    @Test
    void theOtherPipelinesConflictsAreThoseOnTheSource() {
        ConflictCounts counts = new ConflictCounts(1, 2, 3, 4, null, "tailrace.conflicts");
        Counterpart other = new Counterpart(
                "back",
                PipelineState.STREAMING,
                new Reverse("shop", Reverse.Conflicts.PREFERRED_SIDE, "store"),
                true,
                counts);

        assertThat(OtherWayModel.sides(Statuses.beside(null, other)))
                .containsExactly(new OtherWayModel.Side("store", counts));
        assertThat(OtherWayModel.policy(other))
                .isEqualTo("Both directions run. In a conflict, the write on store wins.");
    }
}
