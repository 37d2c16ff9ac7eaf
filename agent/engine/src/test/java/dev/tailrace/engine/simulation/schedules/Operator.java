package dev.tailrace.engine.simulation.schedules;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.engine.simulation.SimulatedAgent;
import dev.tailrace.engine.simulation.SimulatedPipeline;
import dev.tailrace.engine.simulation.World;
import dev.tailrace.engine.simulation.databases.Slot;
import dev.tailrace.engine.simulation.time.Hazard;
import dev.tailrace.engine.simulation.time.Invariant;
import dev.tailrace.engine.simulation.time.Timeline;
import java.util.Optional;

/** Judges every fault that parks the pipeline, and does what its remedy says, but only where the schedule has earned it. */
final class Operator {
    private final Timeline timeline;
    private final SimulatedPipeline pipeline;
    private Runnable remedy;
    private long remedyFor;

    // What the schedule has done to the current load.
    private boolean moved;
    private boolean restored;
    private boolean hasRun;

    Operator(World world, SimulatedPipeline pipeline) {
        this.pipeline = pipeline;
        timeline = world.timeline();
        pipeline.onReport(this::judge);
    }

    void reload() {
        moved = false;
        restored = false;
        hasRun = false;
        pipeline.reload();
    }

    void moveTo(SimulatedAgent agent) {
        noteMove();
        agent.start(pipeline);
    }

    void noteMove() {
        moved = true;
        hasRun = false;
    }

    void noteRestore() {
        restored = true;
    }

    /** Returns whether there was something to do. */
    boolean attend() {
        pipeline.report();
        if (remedy == null || remedyFor != pipeline.command()) {
            return false;
        }
        remedy.run();
        return true;
    }

    private void judge(PipelineReport report) {
        Fault fault = report.fault();
        hasRun |= report.state() == PipelineState.LOADING || report.state() == PipelineState.STREAMING;
        if (fault != null && fault.is(PipelineFault.SPOOL_FULL)) {
            timeline.met(Hazard.SPOOL_FULL);
        }
        boolean judged = remedy != null && remedyFor == report.command();
        if (report.state() == PipelineState.FAILED && pipeline.goal() == Assignment.Goal.RUN && !judged) {
            remedy = remedy(fault);
            remedyFor = report.command();
        }
    }

    private Runnable remedy(Fault fault) {
        if (fault.is(PipelineFault.RESTARTS_EXHAUSTED)) {
            timeline.met(Hazard.RESTARTS_EXHAUSTED);
            return pipeline::start;
        }
        // A target's refusal is waited out once there is a spool for its changes to wait in.
        if (fault.is(ConnectionFault.PRIVILEGE_MISSING)
                && (!hasRun || fault.message().startsWith(pipeline.source().name()))) {
            return pipeline::start;
        }
        if (fault.is(PipelineFault.TARGET_RESTORED) && restored) {
            timeline.met(Hazard.TARGET_RESTORED);
            return fault.remedy().startsWith("Reload") && isOnlyCopyDestroyed() ? this::reload : pipeline::start;
        }
        if ((fault.is(PipelineFault.SPOOL_LOST) || fault.is(PipelineFault.LOG_GAP)) && isOnlyCopyDestroyed()) {
            if (fault.is(PipelineFault.SPOOL_LOST)) {
                timeline.met(Hazard.SPOOL_LOST);
            }
            return this::reload;
        }
        throw timeline.violated(Invariant.JUSTIFIED_FAULTS, "nothing calls for " + fault);
    }

    /** Whether a target needs something that the source has dropped, and that the schedule took from the spool. */
    private boolean isOnlyCopyDestroyed() {
        Optional<Slot> slot = pipeline.slot();
        if (slot.isEmpty() || slot.get().isOverrun()) {
            return slot.isPresent();
        }
        long dropped = slot.get().confirmed();
        long needed = pipeline.targets().stream()
                .flatMapToLong(target -> target.position(pipeline.id(), pipeline.loadOn(target)).stream())
                .min()
                .orElse(dropped);
        boolean released = slot.get().peakBytes() >= Schedule.LOG_LIMIT * World.RELEASE_PERCENT / 100;
        return needed < dropped
                && ((moved && released)
                        || restored
                        || pipeline.agent().disk().damagedSpans(pipeline.id()).stream()
                                .anyMatch(span -> span.from() < dropped && span.to() > needed));
    }
}
