package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.engine.threads.Scheduler;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides what follows a fault that ended a pipeline's run. It is kept in memory, so an agent's own restart counts for nothing. */
final class Restarts {
    private static final long WINDOW_MILLIS = TimeUnit.MINUTES.toMillis(30);

    /** Before each restart within the window. The next after these is not made. */
    private static final List<Long> PAUSES_MILLIS = List.of(1000L, 4000L, 16_000L, 60_000L);

    /**
     * What to show, and what to do.
     *
     * @param pauseMillis before the next run, unless the state is failed
     */
    record Verdict(PipelineState state, Fault fault, long pauseMillis) {}

    private record Counted(Fault fault, long nanos) {}

    private final Scheduler scheduler;
    private final Pauses pauses = new Pauses();
    private final Deque<Counted> counted = new ArrayDeque<>();

    Restarts(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** For a fault that the caller knows to be worth it, whatever its kind. */
    Verdict waitOut(Fault fault, long ranMillis) {
        return new Verdict(PipelineState.RESTARTING, fault, pauses.after(ranMillis));
    }

    Verdict after(Fault fault, long ranMillis) {
        counted.removeIf(each -> scheduler.millisSince(each.nanos) >= WINDOW_MILLIS);
        if (fault.recovery() == Recovery.OPERATOR) {
            return new Verdict(PipelineState.FAILED, fault, 0);
        }
        if (fault.is(PipelineFault.SPOOL_FULL)) {
            return new Verdict(PipelineState.DEGRADED, fault, pauses.after(ranMillis));
        }
        if (Patience.isAway(fault)) {
            return waitOut(fault, ranMillis);
        }
        if (counted.size() == PAUSES_MILLIS.size()) {
            return new Verdict(
                    PipelineState.FAILED,
                    PipelineFault.RESTARTS_EXHAUSTED.fault(
                            "Five faults within half an hour have parked the pipeline. The last, " + fault.code() + ": "
                                    + fault.message()),
                    0);
        }
        counted.add(new Counted(fault, scheduler.nanos()));
        return new Verdict(PipelineState.RESTARTING, fault, PAUSES_MILLIS.get(counted.size() - 1));
    }

    /** The oldest fault that still counted at the last verdict. */
    @Nullable
    Fault first() {
        return counted.isEmpty() ? null : counted.getFirst().fault;
    }
}
