package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultCode;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.SourceLog;
import dev.tailrace.api.relay.RelayProgress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether a pipeline's load can go on from where it is.
 *
 * @param logReleased whether the agent's spool alone has changes that a target needs, as the agent last said
 * @param captureReleased the same of a relay, as its capture agent last said
 * @param setbacks what has happened to the load since it last ran. With any, a start does not simply resume it
 */
record Footing(boolean logReleased, boolean captureReleased, List<Fault> setbacks) {
    static final Footing FRESH = new Footing(false, false, List.of());

    /** A report that says nothing of the log leaves what was last said. */
    Footing hear(@Nullable PipelineProgress progress) {
        SourceLog log = progress == null ? null : progress.log();
        // Another source, or an agent without the spool, knows nothing of what the load relies on.
        return log == null || (!setbacks.isEmpty() && !log.released())
                ? this
                : new Footing(log.released(), captureReleased, setbacks);
    }

    Footing hear(RelayProgress progress) {
        Boolean released = progress.released();
        return released == null || (!setbacks.isEmpty() && !released)
                ? this
                : new Footing(logReleased, released, setbacks);
    }

    /** Of a relay, either spool may hold what one end has released, so neither end can be replaced. */
    boolean restsOnSpool() {
        return logReleased || captureReleased;
    }

    Footing withoutSetbacks() {
        return new Footing(logReleased, captureReleased, List.of());
    }

    /** Keeps the first of each kind. */
    Footing suffer(List<Fault> more) {
        Map<String, Fault> byCode = new LinkedHashMap<>();
        Stream.concat(setbacks.stream(), more.stream()).forEach(setback -> byCode.putIfAbsent(setback.code(), setback));
        return new Footing(logReleased, captureReleased, List.copyOf(byCode.values()));
    }

    boolean has(FaultCode kind) {
        return setbacks.stream().anyMatch(setback -> setback.is(kind));
    }

    /** Whether the load can go on if the changed source proves to be the same. */
    boolean isOnlyRepointed() {
        return setbacks.stream()
                .allMatch(setback ->
                        setback.is(ApplianceFault.SOURCE_CHANGED) || setback.is(ApplianceFault.SOURCE_HOLD_LEFT));
    }

    /** Only a reload takes a table back, so that two pipelines that are started in turn do not keep emptying it. */
    void refuseIfTaken() {
        for (Fault setback : setbacks) {
            if (setback.is(TableFault.TARGET_TABLE_TAKEN)) {
                throw new FaultException(setback);
            }
        }
    }

    /** What is said again before the new load. */
    List<Fault> consequences() {
        return setbacks.stream()
                .filter(setback -> !setback.is(TableFault.TARGET_TABLE_TAKEN))
                .toList();
    }
}
