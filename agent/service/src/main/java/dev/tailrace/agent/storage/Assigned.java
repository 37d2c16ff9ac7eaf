package dev.tailrace.agent.storage;

import dev.tailrace.api.pairs.Pairing;
import dev.tailrace.api.relay.RelayWork;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.Work;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the appliance last said that an agent has. The parts are stored as one, because a pipeline that is neither assigned nor moved
 * counts as deleted, and is cleaned from its source, and because a paired agent must not run one without a lease.
 *
 * @param moved the ids of the pipelines that other agents have
 */
public record Assigned(
        List<Assignment> assignments,
        Set<String> moved,
        @Nullable Pairing pairing,
        RelayWork relay) {
    public Assigned(List<Assignment> assignments, Set<String> moved) {
        this(assignments, moved, null, RelayWork.NONE);
    }

    public static Assigned of(Work work) {
        return new Assigned(work.assignments(), Set.copyOf(work.moved()), work.pairing(), work.relay());
    }

    /** The ids of the pipelines that this or another agent runs. */
    public Set<String> existing() {
        return Stream.concat(
                        moved.stream(),
                        assignments.stream()
                                .map(assignment -> assignment.pipeline().id()))
                .collect(Collectors.toSet());
    }
}
