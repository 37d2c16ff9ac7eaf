package dev.tailrace.api.cutover;

import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.faults.Fault;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One cut-over: how far it is, and then its report.
 *
 * @param id unique within its pipeline
 * @param steps one of each kind that the request calls for, in the order in which they run
 * @param targets in the pipeline's order
 * @param compare its compare, once that has begun
 * @param reasons why it is a no-go, each with its remedy
 * @param reverse the name of the way back that was asked for, once that is known
 */
public record Cutover(
        String id,
        State state,
        CutoverRequest request,
        String startedBy,
        Instant startedAt,
        @Nullable Instant finishedAt,
        List<CutoverStep> steps,
        List<CutoverTarget> targets,
        @Nullable CompareRun compare,
        List<Fault> reasons,
        @Nullable String reverse) {
    public Cutover(
            String id,
            State state,
            CutoverRequest request,
            String startedBy,
            Instant startedAt,
            @Nullable Instant finishedAt,
            List<CutoverStep> steps,
            List<CutoverTarget> targets,
            @Nullable CompareRun compare,
            List<Fault> reasons) {
        this(id, state, request, startedBy, startedAt, finishedAt, steps, targets, compare, reasons, null);
    }

    public enum State {
        RUNNING,
        /** The application can move to the targets, and the pipeline is stopped. Of a dry run: nothing stands in the way. */
        GO,
        NO_GO
    }
}
