package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.TargetFault;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.work.Assignment.Goal;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.appliance.names.Names;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline, and every change of its state.
 *
 * @param state what users are shown
 * @param firstFault what began the run of retries or the outage, while it differs from the fault
 * @param answer the state that the agent last reported for the current command
 * @param reportedAt when a report last changed the state or the fault
 */
record StoredPipeline(
        String id,
        PipelineSpec spec,
        Orders orders,
        PipelineState state,
        @Nullable Fault fault,
        @Nullable Fault firstFault,
        @Nullable PipelineState answer,
        @Nullable Instant reportedAt,
        Footing footing) {

    String name() {
        return spec.name();
    }

    String agent() {
        return spec.agent();
    }

    /** Its own, and the one that captures for it. */
    Set<String> agents() {
        return Set.copyOf(List.of(agent(), spec.captureAgent()));
    }

    boolean isRelayed() {
        return spec.source().agent() != null;
    }

    /** By the orders first, so that no report can make a pipeline that is told to run look free to change. */
    boolean holdsLoad() {
        return canResume()
                || !Set.of(PipelineState.CREATED, PipelineState.STOPPED, PipelineState.ARCHIVED)
                        .contains(state);
    }

    /** Whether a start goes on with the current load. After a stop it cannot, even one that failed half-way. */
    boolean canResume() {
        return orders.goal() == Goal.RUN || orders.goal() == Goal.PAUSE;
    }

    boolean isRunning() {
        return orders.goal() == Goal.RUN && state != PipelineState.FAILED;
    }

    /** Whether it may be writing to its targets: it is told to run, or its agent has yet to say that it has halted. */
    boolean isActive() {
        return isRunning() || (holdsLoad() && state != PipelineState.PAUSED && state != PipelineState.FAILED);
    }

    /** Whether its load is a dry run that has not been told to stop. */
    boolean isDryRun() {
        return orders.dryRunUntil() != null && canResume();
    }

    /** {@code deed} is as in "be paused". */
    void refuseInDryRun(String deed) {
        if (isDryRun()) {
            throw TargetFault.DRY_RUN_IN_PROGRESS.exception(
                    "Pipeline " + name() + " is in a dry run, so it cannot " + deed + ".",
                    "End that with tailrace pipeline stop " + name() + ".");
        }
    }

    /** Its spec without the targets that wait to join the load. */
    PipelineSpec assigned() {
        List<String> waiting = orders.lineup().waiting();
        return spec.narrowedTo(spec.targetNames().stream()
                .filter(target -> !waiting.contains(target))
                .toList());
    }

    /** What a start would meet comes before what the agent says, which may be about a source that it was not loaded from. */
    @Nullable
    Fault shownFault() {
        return canResume() && !footing.setbacks().isEmpty() ? footing.setbacks().get(0) : fault;
    }

    /** Why its load could not go on once it had left an agent. */
    Optional<Fault> spoolNeeded(String agent) {
        return canResume() && footing.restsOnSpool()
                ? Optional.of(ApplianceFault.MOVED_WITHOUT_SPOOL.fault("Pipeline " + name()
                        + " needs a new load once it has left agent " + agent
                        + ", whose spool alone has changes that the source has released."))
                : Optional.empty();
    }

    /** Whether the agent has nothing left to do for that pause or stop. */
    boolean hasHalted(Goal halt) {
        return orders.goal() == null || (orders.goal() == halt && answer == stateAfter(halt));
    }

    StoredPipeline run(Orders next) {
        return new StoredPipeline(id, spec, next, PipelineState.QUEUED, null, null, null, reportedAt, footing);
    }

    /** A failed pipeline runs again, since what was changed may have been the cause. Any other stays as it is. */
    StoredPipeline retry() {
        return orders.goal() == Goal.RUN && state == PipelineState.FAILED ? run(orders.resume(false)) : this;
    }

    /** Throws when a request names a target that is not one of its own, or has yet to join. */
    void requireTarget(@Nullable String target) {
        if (target == null) {
            return;
        }
        if (!spec.targetNames().contains(target)) {
            throw ApplianceFault.NOT_FOUND.exception(
                    "Pipeline " + name() + " has no target named " + Names.quote(target) + ".",
                    "Name a target by its connection.");
        }
        if (orders.lineup().waiting().contains(target)) {
            throw new FaultException(Lineup.notJoined(name(), target));
        }
    }

    /** {@code deed} is as in "be compared". */
    Fault pausedTarget(String target, String deed) {
        return TargetFault.TARGET_PAUSED.fault(
                "Target " + target + " is paused, so it cannot " + deed + ".",
                "Run: tailrace pipeline resume " + name() + " --target " + target);
    }

    /** Gives the order. The state stays what it is until the agent answers. */
    StoredPipeline halt(Goal halt) {
        return new StoredPipeline(id, spec, orders.halt(halt), state, fault, firstFault, null, reportedAt, footing);
    }

    /** Gives the order, and takes it as done. The next start's epoch fences an agent that never hears of it. */
    StoredPipeline force(Goal halt) {
        return halt(halt).declare(stateAfter(halt));
    }

    /** Shows a state that the agent has not reported. An archived pipeline stays so. */
    StoredPipeline declare(PipelineState declared) {
        return state == PipelineState.ARCHIVED
                ? this
                : new StoredPipeline(id, spec, orders, declared, null, null, answer, reportedAt, footing);
    }

    StoredPipeline with(PipelineSpec next) {
        return new StoredPipeline(id, next, orders, state, fault, firstFault, answer, reportedAt, footing);
    }

    StoredPipeline with(Orders next) {
        return new StoredPipeline(id, spec, next, state, fault, firstFault, answer, reportedAt, footing);
    }

    StoredPipeline with(Footing next) {
        return new StoredPipeline(id, spec, orders, state, fault, firstFault, answer, reportedAt, next);
    }

    /** After a change to its settings or its connections, which the agent takes up if it has anything left to do. */
    StoredPipeline reconfigure(PipelineSpec next) {
        return command(next, orders.repeat());
    }

    /** With one agent in the place of another, at whichever end. It keeps its goal and its load. */
    StoredPipeline handedOver(String from, String to) {
        PipelineSpec next = replacing(from, to);
        return orders.goal() == null ? with(next) : command(next, orders.handedOver());
    }

    PipelineSpec replacing(String from, String to) {
        String own = agent().equals(from) ? to : agent();
        return Placement.on(spec, own, spec.captureAgent().equals(from) ? to : spec.captureAgent());
    }

    private StoredPipeline command(PipelineSpec next, Orders given) {
        if (hasHalted(Goal.STOP)) {
            return with(next);
        }
        return orders.goal() == Goal.RUN
                ? with(next).run(given)
                : new StoredPipeline(id, next, given, state, fault, firstFault, null, reportedAt, footing);
    }

    /** Equal to this unless the report answers the current command with something new. */
    StoredPipeline hear(PipelineReport report, Instant now) {
        // An agent that has just been given a halted pipeline, or has just started, says queued before it has looked.
        boolean unread = report.state() == PipelineState.QUEUED && orders.goal() != Goal.RUN;
        if (report.command() != orders.command() || hasHalted(Goal.STOP) || unread) {
            return this;
        }
        Footing heard = footing.hear(report.progress());
        if (report.state() == answer
                && Objects.equals(report.fault(), fault)
                && Objects.equals(report.firstFault(), firstFault)) {
            return with(heard);
        }
        // A forced stop has let the user change the pipeline, so a late failure to clean up only shows its fault.
        PipelineState shown = holdsLoad() ? report.state() : state;
        return new StoredPipeline(
                id,
                spec,
                hasBegun(report) ? orders.begun() : orders,
                shown,
                report.fault(),
                report.firstFault(),
                report.state(),
                now,
                heard);
    }

    /** Whether a report says that the load which is to run has begun on the targets. Only then is there a captured position. */
    boolean hasBegun(PipelineReport report) {
        PipelineProgress progress = report.progress();
        return report.command() == orders.command()
                && orders.goal() == Goal.RUN
                && (report.state() == PipelineState.LOADING
                        || report.state() == PipelineState.STREAMING
                        || (progress != null && progress.capturedPosition() != null));
    }

    static PipelineState stateAfter(Goal halt) {
        return halt == Goal.PAUSE ? PipelineState.PAUSED : PipelineState.STOPPED;
    }
}
