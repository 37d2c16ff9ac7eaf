package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.work.Assignment;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a pipeline shows of its state. Every change is logged and reported at once. It is safe for use by many threads. */
final class Display {
    /**
     * A state.
     *
     * @param command to which it is the answer
     * @param firstFault what began the trouble, which may be the fault itself
     */
    record Shown(
            long command,
            PipelineState state,
            @Nullable Fault fault,
            @Nullable Fault firstFault) {}

    private final Journal journal;
    private final Surroundings surroundings;
    private Shown shown;

    Display(long command, Journal journal, Surroundings surroundings) {
        this.journal = journal;
        this.surroundings = surroundings;
        shown = new Shown(command, PipelineState.QUEUED, null, null);
    }

    synchronized Shown shown() {
        return shown;
    }

    void show(Assignment assignment, PipelineState state, @Nullable Fault fault) {
        show(assignment, state, fault, null);
    }

    /** The first fault stays until the pipeline has none. One that {@code began} a run of restarts outlasts the calm between them. */
    synchronized void show(Assignment assignment, PipelineState state, @Nullable Fault fault, @Nullable Fault began) {
        Fault earlier = began == null && shown.command == assignment.command() ? shown.firstFault : began;
        Shown now = new Shown(assignment.command(), state, fault, fault == null || earlier == null ? fault : earlier);
        if (now.equals(shown)) {
            return;
        }
        shown = now;
        String words = "Now " + state.name().toLowerCase(Locale.ROOT) + (fault == null ? "." : ": " + fault);
        if (state == PipelineState.FAILED) {
            journal.error(words);
        } else if (fault != null) {
            journal.warning(words);
        } else if (state != PipelineState.QUEUED) {
            journal.info(words);
        }
        notifyAll();
        surroundings.onStateChange().run();
    }

    synchronized void await(Predicate<Shown> condition, long millis) {
        surroundings.scheduler().waitUntil(this, () -> condition.test(shown), millis);
    }
}
