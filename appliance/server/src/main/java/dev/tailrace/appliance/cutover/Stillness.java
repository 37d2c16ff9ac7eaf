package dev.tailrace.appliance.cutover;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.cutover.CutoverTask;
import dev.tailrace.api.faults.CutoverFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.work.JobResult;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a source stood at one moment. Open writers are looked for before the log is, so a transaction that had begun to write by then shows
 * in one or the other.
 */
record Stillness(JobResult.CutoverHeard heard, JobResult.Awaited log) {
    private static final int NAMES_IN_REASON = 5;

    static Stillness observe(Envoy envoy) {
        JobResult.CutoverHeard heard = envoy.run(CutoverTask.LISTEN, JobResult.CutoverHeard.class, doing -> {});
        return new Stillness(heard, envoy.catchUp());
    }

    /** Why the source cannot be called quiet since an earlier moment. {@code when} is as in "during the cut-over". */
    Optional<Fault> stirSince(Stillness earlier, String when) {
        if (log.quietSince() == null || !log.quietSince().equals(earlier.log.quietSince())) {
            return busy("The source committed a change to the pipeline's tables " + when + ".");
        }
        if (!heard.writers().isEmpty()) {
            return busy("The source has an open transaction that has written to the pipeline's tables: "
                    + some(heard.writers().stream()) + ".");
        }
        String drawn = some(heard.counters().entrySet().stream()
                .filter(counter ->
                        !counter.getValue().equals(earlier.heard.counters().get(counter.getKey())))
                .map(Map.Entry::getKey));
        return drawn.isEmpty()
                ? Optional.empty()
                : busy("The source gave out numbers " + when + ", for " + drawn + ".");
    }

    private static String some(Stream<String> names) {
        return names.limit(NAMES_IN_REASON).collect(joining(", "));
    }

    private static Optional<Fault> busy(String message) {
        return Optional.of(CutoverFault.CUTOVER_SOURCE_BUSY.fault(message));
    }
}
