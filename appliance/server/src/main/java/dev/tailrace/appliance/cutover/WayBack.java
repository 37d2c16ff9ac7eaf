package dev.tailrace.appliance.cutover;

import dev.tailrace.api.cutover.CutoverStep;
import dev.tailrace.api.faults.CutoverFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.appliance.configuration.Reversals;
import dev.tailrace.appliance.pipelines.Engagements;
import java.util.List;
import java.util.Set;

/** The two steps of a cut-over that leaves a pipeline running from the target back to the source. */
final class WayBack {
    private final Engagements.Engagement pipeline;
    private final Reversals reversals;
    private final Report report;

    WayBack(Engagements.Engagement pipeline, Reversals reversals, Report report) {
        this.pipeline = pipeline;
        this.reversals = reversals;
        this.report = report;
    }

    /** Saves nothing, so that a no-go leaves no pipeline behind. */
    void judge(Envoy envoy) {
        report.doing(CutoverStep.Kind.REVERSIBLE, "Planning it.");
        try {
            PipelineSpec back = reversals.ensure(pipeline.name(), true, pipeline.user());
            report.showWayBack(back.name());
            List<Fault> objections = envoy.await(pipeline.rehearse(back));
            report.done(
                    CutoverStep.Kind.REVERSIBLE,
                    objections.isEmpty()
                            ? "Nothing stands in the way of pipeline " + back.name() + "."
                            : objections.get(0).message(),
                    objections);
        } catch (FaultException e) {
            if (e.fault().is(CutoverFault.CUTOVER_INTERRUPTED) || e.fault().is(CutoverFault.CUTOVER_TIMED_OUT)) {
                throw e;
            }
            report.done(CutoverStep.Kind.REVERSIBLE, e.fault().message(), List.of(e.fault()));
        }
    }

    /** Returns once it streams, since only then is a write to the target sure to be carried. */
    void start(Envoy envoy) {
        report.doing(CutoverStep.Kind.REVERSE, "Starting it.");
        try {
            String name =
                    reversals.ensure(pipeline.name(), false, pipeline.user()).name();
            report.showWayBack(name);
            PipelineStatus status = envoy.await(pipeline.startWayBack(name));
            while (status.state() != PipelineState.STREAMING) {
                requireOnItsWay(status);
                Fault fault = status.fault();
                report.doing(
                        CutoverStep.Kind.REVERSE,
                        "Waiting for it to stream." + (fault == null ? "" : " " + fault.message()));
                envoy.rest();
                status = pipeline.statusOf(name);
            }
            report.done(CutoverStep.Kind.REVERSE, "Pipeline " + name + " streams.", List.of());
        } catch (FaultException e) {
            Fault fault = e.fault();
            throw new FaultException(new Fault(
                    fault.code(),
                    "The targets are right and the pipeline has stopped, but its way back does not stream. "
                            + fault.message(),
                    fault.remedy() + " Keep the application down until it does: tailrace pipeline reverse "
                            + pipeline.name() + " starts it."));
        }
    }

    private static void requireOnItsWay(PipelineStatus status) {
        Fault fault = status.fault();
        if (fault != null && (status.state() == PipelineState.FAILED || fault.recovery() == Recovery.OPERATOR)) {
            throw new FaultException(fault);
        }
        if (Set.of(PipelineState.FAILED, PipelineState.PAUSED, PipelineState.STOPPED, PipelineState.ARCHIVED)
                .contains(status.state())) {
            throw CutoverFault.CUTOVER_INTERRUPTED.exception("Pipeline " + status.name() + " was halted.");
        }
    }
}
