package dev.tailrace.appliance.pairs;

import dev.tailrace.api.faults.Fault;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a standby could take over now.
 *
 * @param unfit why it can take nothing
 * @param hindered why it could not run some of the pipelines, by their names
 * @param staying the loads that a takeover would leave behind, each with its reason
 * @param futile whether that is every load
 */
record Verdict(List<Fault> unfit, Map<String, List<Fault>> hindered, Map<String, Fault> staying, boolean futile) {
    List<Fault> obstacles() {
        return Stream.concat(unfit.stream(), hindered.values().stream().flatMap(List::stream))
                .distinct()
                .toList();
    }

    boolean allowsTakeover() {
        return unfit.isEmpty() && !futile;
    }
}
