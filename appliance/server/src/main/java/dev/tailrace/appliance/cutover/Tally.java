package dev.tailrace.appliance.cutover;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.cutover.CounterMove;
import dev.tailrace.api.cutover.CutoverTarget;
import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.cutover.TargetFindings;
import dev.tailrace.api.faults.CutoverFault;
import dev.tailrace.api.faults.Fault;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a cut-over has found and done on one target. */
final class Tally {
    private static final int NAMES_IN_REASON = 5;

    private final String target;
    private final Acceptance acceptance;
    private final List<Gap> gaps = new ArrayList<>();
    private final List<CounterMove> counters = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final Map<String, Fault> refusals = new HashMap<>();
    private int created;

    Tally(String target, Acceptance acceptance) {
        this.target = target;
        this.acceptance = acceptance;
    }

    /** With {@code supposeCreated}, what statements would create counts as created, and not as lacking. */
    void take(TargetFindings found, boolean supposeCreated) {
        created += found.created() + (supposeCreated ? found.creatable().size() : 0);
        Stream.concat(supposeCreated ? Stream.empty() : found.creatable().stream(), found.gaps().stream())
                .map(acceptance::judge)
                .forEach(gaps::add);
        counters.addAll(found.counters());
        notes.addAll(found.notes());
        refusals.putAll(found.refusals());
    }

    /** Goes by a later survey. */
    void retake(TargetFindings found) {
        gaps.removeIf(gap -> gap.kind() != Gap.Kind.COUNTER);
        Stream.concat(found.creatable().stream(), found.gaps().stream())
                .map(acceptance::judge)
                .forEach(gaps::add);
    }

    int created() {
        return created;
    }

    Stream<CounterMove> counters() {
        return counters.stream();
    }

    Stream<Gap> gaps(Predicate<Gap.Kind> kinds) {
        return gaps.stream().filter(gap -> kinds.test(gap.kind()));
    }

    /** Why gaps of some kinds make a no-go: the first that the target refused to close, and all that are not accepted. */
    List<Fault> objections(Predicate<Gap.Kind> kinds, String remedy) {
        List<String> open =
                gaps(kinds).filter(gap -> !gap.accepted()).map(Gap::item).toList();
        if (open.isEmpty()) {
            return List.of();
        }
        String named = open.stream().limit(NAMES_IN_REASON).collect(joining(", "))
                + (open.size() > NAMES_IN_REASON ? " and " + (open.size() - NAMES_IN_REASON) + " more" : "");
        return Stream.concat(
                        open.stream()
                                .flatMap(item -> Stream.ofNullable(refusals.get(item)))
                                .limit(NAMES_IN_REASON),
                        Stream.of(CutoverFault.CUTOVER_TARGET_LACKS.fault(
                                "Target " + target + " falls short of the source in " + named + ".", remedy)))
                .toList();
    }

    CutoverTarget shown() {
        int most = CutoverTarget.MAX_LISTED;
        return new CutoverTarget(
                target,
                created,
                gaps.stream()
                        .sorted(Comparator.comparing(Gap::accepted))
                        .limit(most)
                        .toList(),
                counters.stream()
                        .sorted(Comparator.comparing(move -> !move.moved()))
                        .limit(most)
                        .toList(),
                Math.max(0, gaps.size() - most) + Math.max(0, counters.size() - most),
                List.copyOf(notes));
    }
}
