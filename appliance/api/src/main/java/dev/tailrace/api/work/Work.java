package dev.tailrace.api.work;

import dev.tailrace.api.pairs.Pairing;
import dev.tailrace.api.relay.RelayWork;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an agent should do.
 *
 * @param assignments all of its pipelines that were ever started; one that is absent, and has not moved, has been deleted
 * @param moved the ids of the pipelines that other agents have. It gives up any of them without touching the source
 * @param jobs each is handed out once
 * @param pairing present for either agent of a pair
 */
public record Work(
        String revision,
        List<Assignment> assignments,
        List<String> moved,
        List<JobOrder> jobs,
        @Nullable Pairing pairing,
        RelayWork relay) {
    public Work(String revision, List<Assignment> assignments, List<String> moved, List<JobOrder> jobs) {
        this(revision, assignments, moved, jobs, null, RelayWork.NONE);
    }
}
