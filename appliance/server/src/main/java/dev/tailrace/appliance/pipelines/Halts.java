package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.Empty;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.work.Assignment.Goal;
import dev.tailrace.appliance.agents.AgentWatch;
import dev.tailrace.appliance.agents.Agents;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Pausing, stopping, archiving and deleting. Unless forced, each waits until the agent has done its part. */
public final class Halts {
    private static final Logger LOG = LoggerFactory.getLogger(Halts.class);
    private static final Duration LIMIT = Duration.ofSeconds(60);

    private final Store store;
    private final Reports reports;
    private final PipelineLogs logs;
    private final Agents agents;
    private final AgentWatch watch;

    public Halts(Store store, Reports reports, PipelineLogs logs, Agents agents, AgentWatch watch) {
        this.store = store;
        this.reports = reports;
        this.logs = logs;
        this.agents = agents;
        this.watch = watch;
    }

    CompletableFuture<PipelineStatus> pause(Call<HaltRequest> call) {
        if (!current(call.name()).canResume()) {
            throw ApplianceFault.PIPELINE_NOT_RUNNING.exception(
                    "Pipeline " + call.name() + " is not running, so there is nothing to pause.");
        }
        current(call.name()).refuseInDryRun("be paused");
        return halt(call, Goal.PAUSE).thenApply(this::status);
    }

    CompletableFuture<PipelineStatus> stop(Call<HaltRequest> call) {
        return halt(call, Goal.STOP).thenApply(this::status);
    }

    CompletableFuture<PipelineStatus> stop(String name, String user) {
        return halt(name, Goal.STOP, false, user).thenApply(this::status);
    }

    CompletableFuture<PipelineStatus> archive(Call<HaltRequest> call) {
        return halt(call, Goal.STOP)
                .thenApply(stopped -> store.write(sql -> {
                    StoredPipeline pipeline = PipelineRows.require(sql, call.name());
                    if (pipeline.state() != PipelineState.ARCHIVED) {
                        pipeline = pipeline.declare(PipelineState.ARCHIVED);
                        PipelineRows.update(sql, pipeline);
                        logs.note(
                                sql,
                                pipeline,
                                LogEntry.Level.INFO,
                                "Archived by " + call.caller().name() + ".");
                    }
                    return reports.status(sql, pipeline);
                }));
    }

    CompletableFuture<Empty> delete(Call<HaltRequest> call) {
        store.verify(sql -> requireNoWayBack(sql, call.name()));
        return halt(call, Goal.STOP).thenApply(stopped -> {
            StoredPipeline deleted = store.write(sql -> {
                StoredPipeline pipeline = PipelineRows.require(sql, call.name());
                requireNoWayBack(sql, call.name());
                PipelineRows.delete(sql, pipeline);
                return pipeline;
            });
            reports.forget(deleted);
            deleted.agents().forEach(watch::assignmentsChanged);
            LOG.info("{} deleted pipeline {}.", call.caller().name(), deleted.name());
            if (!deleted.hasHalted(Goal.STOP)) {
                LOG.warn(
                        "The source of pipeline {} may still hold its log for the id {}.",
                        deleted.name(),
                        deleted.id());
            }
            return new Empty();
        });
    }

    private static void requireNoWayBack(Sql sql, String name) {
        PipelineRows.reverseOf(sql, name).ifPresent(back -> {
            throw ApplianceFault.STILL_IN_USE.exception(
                    "Pipeline " + back.name() + " is the way back of pipeline " + name + ".",
                    "Delete that first, or archive this one.");
        });
    }

    /** Halts what an agent that is being shut out will never answer for, so that it can move to another. */
    public void abandon(Sql sql, String agent, String user) {
        for (StoredPipeline pipeline : PipelineRows.involving(sql, agent)) {
            Goal goal = pipeline.canResume() && !pipeline.isDryRun() ? Goal.PAUSE : Goal.STOP;
            if (pipeline.holdsLoad() && !pipeline.hasHalted(goal)) {
                PipelineRows.update(sql, pipeline.force(goal));
                logs.note(
                        sql,
                        pipeline,
                        LogEntry.Level.WARNING,
                        (goal == Goal.PAUSE ? "Paused" : "Stopped") + ", because " + user + " revoked agent " + agent
                                + ". The source holds its log until another agent "
                                + (pipeline.agent().equals(agent)
                                        ? "has the pipeline: tailrace pipeline move " + pipeline.name()
                                                + " --agent NAME"
                                        : "captures for the pipeline: apply it with another source.agent."));
            }
        }
    }

    private CompletableFuture<StoredPipeline> halt(Call<HaltRequest> call, Goal goal) {
        return halt(call.name(), goal, call.body().force(), call.caller().name());
    }

    private CompletableFuture<StoredPipeline> halt(String name, Goal goal, boolean force, String user) {
        StoredPipeline ordered = store.write(sql -> order(sql, PipelineRows.require(sql, name), goal, force, user));
        if (ordered.hasHalted(goal)) {
            return CompletableFuture.completedFuture(ordered);
        }
        watch.assignmentsChanged(ordered.agent());
        if (force) {
            return CompletableFuture.completedFuture(ordered);
        }
        return watch.await(ordered.agent(), LIMIT, () -> store.read(sql -> halted(sql, name, goal)), () -> {
            throw overdue(current(name), goal);
        });
    }

    private StoredPipeline order(Sql sql, StoredPipeline pipeline, Goal goal, boolean force, String user) {
        String verb = goal == Goal.PAUSE ? "Pause" : "Stop";
        StoredPipeline ordered;
        if (pipeline.state() == PipelineState.CREATED) {
            ordered = pipeline.declare(PipelineState.STOPPED);
            logs.note(sql, pipeline, LogEntry.Level.INFO, verb + " ordered by " + user + ".");
        } else if (pipeline.hasHalted(goal)) {
            return pipeline;
        } else if (force) {
            ordered = pipeline.force(goal);
            logs.note(
                    sql,
                    pipeline,
                    LogEntry.Level.WARNING,
                    verb + " forced by " + user + ", without waiting for the agent.");
        } else {
            requireAgent(sql, pipeline, goal);
            ordered = pipeline.halt(goal);
            logs.note(sql, pipeline, LogEntry.Level.INFO, verb + " ordered by " + user + ".");
        }
        PipelineRows.update(sql, ordered);
        return ordered;
    }

    private Optional<StoredPipeline> halted(Sql sql, String name, Goal goal) {
        StoredPipeline pipeline = PipelineRows.require(sql, name);
        if (pipeline.hasHalted(goal)) {
            return Optional.of(pipeline);
        }
        if (pipeline.answer() == PipelineState.FAILED) {
            throw new FaultException(Objects.requireNonNullElse(
                    pipeline.fault(),
                    PipelineFault.INTERNAL_ERROR.fault("Pipeline " + name + " failed, and its agent gave no reason.")));
        }
        requireAgent(sql, pipeline, goal);
        return Optional.empty();
    }

    private void requireAgent(Sql sql, StoredPipeline pipeline, Goal goal) {
        agents.whyUnreachable(sql, pipeline.agent()).ifPresent(fault -> {
            throw new FaultException(
                    new Fault(fault.code(), fault.message(), fault.remedy() + " " + forceRemedy(goal)));
        });
    }

    private static FaultException overdue(StoredPipeline pipeline, Goal goal) {
        Fault fault = pipeline.fault();
        return ApplianceFault.AGENT_TIMED_OUT.exception(
                "Agent " + pipeline.agent() + " has not halted pipeline " + pipeline.name() + " within "
                        + LIMIT.toSeconds() + " seconds." + (fault == null ? "" : " " + fault.message()),
                "The order stands: watch it with tailrace pipeline status. " + forceRemedy(goal));
    }

    private static String forceRemedy(Goal goal) {
        return "Or use --force, which does not wait for the agent"
                + (goal == Goal.STOP
                        ? " and may leave the source's log held. A paused pipeline can move to another agent, which then cleans the source."
                        : ".");
    }

    private StoredPipeline current(String name) {
        return store.read(sql -> PipelineRows.require(sql, name));
    }

    private PipelineStatus status(StoredPipeline pipeline) {
        return store.read(sql -> reports.status(sql, pipeline));
    }
}
