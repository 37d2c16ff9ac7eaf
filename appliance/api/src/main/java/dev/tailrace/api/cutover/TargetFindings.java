package dev.tailrace.api.cutover;

import dev.tailrace.api.faults.Fault;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an agent's task found and did on one target. Nothing in it is accepted yet.
 *
 * @param creatable the gaps that the statements would close
 * @param gaps the others
 * @param refusals why the target did not take a statement, by the {@link Gap#item} that it was for
 * @param fault why the target could not be judged
 */
public record TargetFindings(
        String target,
        int created,
        List<Gap> creatable,
        List<String> statements,
        List<Gap> gaps,
        List<CounterMove> counters,
        List<String> notes,
        Map<String, Fault> refusals,
        @Nullable Fault fault) {
    public static TargetFindings failed(String target, Fault fault) {
        return new TargetFindings(target, 0, List.of(), List.of(), List.of(), List.of(), List.of(), Map.of(), fault);
    }
}
