package dev.tailrace.appliance.cutover;

import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.cutover.Cutover;
import dev.tailrace.api.cutover.CutoverRequest;
import dev.tailrace.api.cutover.CutoverStep;
import dev.tailrace.api.cutover.CutoverTarget;
import dev.tailrace.api.faults.Fault;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cut-over's report while it is written. Any thread may read it. */
final class Report {
    private final String id = UUID.randomUUID().toString();
    private final CutoverRequest request;
    private final String user;
    private final Instant startedAt;

    // Guarded by this.
    private final Map<CutoverStep.Kind, CutoverStep> steps = new EnumMap<>(CutoverStep.Kind.class);
    private final List<Fault> reasons = new ArrayList<>();
    private List<CutoverTarget> targets = List.of();
    private @Nullable CompareRun compare;
    private @Nullable String reverse;

    Report(CutoverRequest request, String user, Instant startedAt) {
        this.request = request;
        this.user = user;
        this.startedAt = startedAt;
        for (CutoverStep.Kind kind : CutoverStep.Kind.of(Boolean.TRUE.equals(request.reverse()))) {
            steps.put(kind, new CutoverStep(kind, CutoverStep.Outcome.PENDING, ""));
        }
    }

    synchronized void doing(CutoverStep.Kind kind, String sentence) {
        steps.put(kind, new CutoverStep(kind, CutoverStep.Outcome.RUNNING, sentence));
    }

    /** A step passes unless there are objections. */
    synchronized void done(CutoverStep.Kind kind, String summary, List<Fault> objections) {
        steps.put(
                kind,
                new CutoverStep(
                        kind, objections.isEmpty() ? CutoverStep.Outcome.PASSED : CutoverStep.Outcome.FAILED, summary));
        reasons.addAll(objections);
    }

    synchronized void show(List<CutoverTarget> found) {
        targets = found;
    }

    synchronized void show(CompareRun run) {
        compare = run;
    }

    synchronized void showWayBack(String name) {
        reverse = name;
    }

    synchronized boolean isClear() {
        return reasons.isEmpty();
    }

    synchronized Cutover soFar() {
        return new Cutover(
                id,
                Cutover.State.RUNNING,
                request,
                user,
                startedAt,
                null,
                List.copyOf(steps.values()),
                targets,
                compare,
                List.copyOf(reasons),
                reverse);
    }

    /**
     * The last word on a cut-over that has come this far.
     *
     * @param cause what cut it short
     */
    static Cutover conclude(Cutover soFar, @Nullable Fault cause, @Nullable Instant at) {
        List<Fault> reasons = Stream.concat(soFar.reasons().stream(), Stream.ofNullable(cause))
                .toList();
        List<CutoverStep> steps = soFar.steps().stream()
                .map(step -> switch (step.outcome()) {
                    case PENDING -> new CutoverStep(step.kind(), CutoverStep.Outcome.SKIPPED, "");
                    case RUNNING ->
                        new CutoverStep(step.kind(), CutoverStep.Outcome.FAILED, cause == null ? "" : cause.message());
                    case PASSED, FAILED, SKIPPED -> step;
                })
                .toList();
        return new Cutover(
                soFar.id(),
                reasons.isEmpty() ? Cutover.State.GO : Cutover.State.NO_GO,
                soFar.request(),
                soFar.startedBy(),
                soFar.startedAt(),
                at,
                steps,
                soFar.targets(),
                soFar.compare(),
                reasons,
                soFar.reverse());
    }
}
