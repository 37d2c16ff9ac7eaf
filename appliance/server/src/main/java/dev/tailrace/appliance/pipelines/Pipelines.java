package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.appliance.agents.Agents;
import dev.tailrace.appliance.connections.Connections;
import dev.tailrace.appliance.store.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What pipelines are, for those who configure them. */
public final class Pipelines {
    private final Connections connections;
    private final PipelineLogs logs;
    private final Agents agents;
    private final Streams streams;

    public Pipelines(Connections connections, PipelineLogs logs, Agents agents, Streams streams) {
        this.streams = streams;
        this.agents = agents;
        this.connections = connections;
        this.logs = logs;
    }

    public Optional<PipelineSpec> find(Sql sql, String name) {
        return PipelineRows.find(sql, name).map(StoredPipeline::spec);
    }

    /** Whether its targets hold, or are getting, rows that it must be able to go on from. */
    public boolean holdsLoad(Sql sql, String name) {
        return PipelineRows.find(sql, name).map(StoredPipeline::holdsLoad).orElse(false);
    }

    /** Whether it has been told to stop, and may still have something on its source or its targets. */
    public boolean isStopping(Sql sql, String name) {
        return PipelineRows.find(sql, name)
                .filter(pipeline -> pipeline.holdsLoad() && !pipeline.canResume())
                .isPresent();
    }

    public void refuseChangeInDryRun(Sql sql, String name) {
        PipelineRows.require(sql, name).refuseInDryRun("be changed");
    }

    /** The pipeline that is declared as its way back. */
    public Optional<PipelineSpec> reverseOf(Sql sql, String name) {
        return PipelineRows.reverseOf(sql, name).map(StoredPipeline::spec);
    }

    /** {@code deed} is as in "be reloaded". */
    public void refuseBothWays(Sql sql, String name, String deed) {
        Directions.refuseBothWays(sql, PipelineRows.require(sql, name), deed);
    }

    /** Whether it and its counterpart ran in both directions, under a policy that a restore has forgotten. */
    public boolean lacksPolicy(Sql sql, String name) {
        return Directions.of(sql, PipelineRows.require(sql, name))
                .filter(Directions::lackPolicy)
                .isPresent();
    }

    /** The source's names of the tables of its latest load, by their names on its only target. None where those are not known. */
    public SortedMap<TableName, TableName> namesBack(Sql sql, String name) {
        return PipelineRows.find(sql, name)
                .map(pipeline -> Directions.namesBack(sql, pipeline))
                .orElseGet(TreeMap::new);
    }

    /** Whether its rules were saved while no agent could check them. */
    public boolean hasUncheckedRules(Sql sql, String name) {
        return sql.first("SELECT id FROM pipelines WHERE name = ? AND rules_unchecked", row -> row.text("id"), name)
                .isPresent();
    }

    public void setUncheckedRules(Sql sql, String name, boolean unchecked) {
        sql.update("UPDATE pipelines SET rules_unchecked = ? WHERE name = ?", unchecked, name);
    }

    public void create(Sql sql, PipelineSpec spec, String user) {
        StoredPipeline pipeline = PipelineRows.insert(sql, spec);
        PipelineRows.linkConnections(sql, pipeline);
        logs.note(sql, pipeline, LogEntry.Level.INFO, "Created by " + user + ".");
    }

    /** What giving either end of a pipeline to another agent would cost it. Throws when it cannot move now. */
    public List<Fault> judgeMove(Sql sql, PipelineSpec next) {
        String name = next.name();
        StoredPipeline pipeline = PipelineRows.require(sql, name);
        boolean whole = !next.agent().equals(pipeline.agent());
        String from = whole ? pipeline.agent() : pipeline.spec().captureAgent();
        String to = whole ? next.agent() : next.captureAgent();
        if (pipeline.isActive() || pipeline.orders().goal() == Assignment.Goal.RUN) {
            throw ApplianceFault.PIPELINE_NOT_PAUSED.exception(
                    "Pipeline " + name + " is not paused, so " + (whole ? "it" : "its capture")
                            + " cannot move to agent " + to + ".",
                    "Run tailrace pipeline pause " + name + " first, with --force if agent " + from + " is gone.");
        }
        List<Fault> refusals = new ArrayList<>();
        if (whole) {
            streams.whyImmovable(sql, pipeline, to).ifPresent(refusals::add);
        }
        if (!pipeline.hasHalted(Assignment.Goal.STOP)) {
            // The former agent stops minding the hold on the source, so there must be one to take that up.
            Stream.of(next.agent(), next.captureAgent())
                    .filter(agent -> !pipeline.agents().contains(agent))
                    .forEach(agent -> agents.whyBarred(sql, agent).ifPresent(refusals::add));
        }
        if (!refusals.isEmpty()) {
            throw new FaultException(refusals.get(0));
        }
        return pipeline.spoolNeeded(from).stream().toList();
    }

    /** A pipeline with the agents that its names stand for now. */
    public PipelineSpec place(Sql sql, PipelineSpec given) {
        return Placement.of(sql, given);
    }

    /**
     * What pointing a pipeline at another source would cost it, and leave behind.
     *
     * @param former the source as it is now, in words
     */
    public List<Fault> judgeRepointing(Sql sql, String name, String former) {
        StoredPipeline pipeline = PipelineRows.require(sql, name);
        List<Fault> consequences = new ArrayList<>();
        if (pipeline.canResume()) {
            consequences.add(ApplianceFault.SOURCE_CHANGED.fault(
                    "A changed source pauses pipeline " + name + ", and means a new load."));
        }
        if (!pipeline.hasHalted(Assignment.Goal.STOP) && !pipeline.footing().has(ApplianceFault.SOURCE_CHANGED)) {
            consequences.add(ApplianceFault.SOURCE_HOLD_LEFT.fault("What pipeline " + name + " made on " + former
                    + " stays there. If that is a replication slot, its name begins with tailrace_" + pipeline.id()
                    + ", and it goes on holding the log."));
        }
        return consequences;
    }

    /**
     * Stores a change to a pipeline or to a connection that it names.
     *
     * @param changes what the log should say has changed
     * @param consequences as judged in this transaction. With any, the pipeline waits for a start
     */
    public void reconfigure(Sql sql, PipelineSpec spec, List<String> changes, List<Fault> consequences, String user) {
        StoredPipeline pipeline = PipelineRows.require(sql, spec.name());
        if (!consequences.isEmpty() && pipeline.canResume()) {
            pipeline = pipeline.force(Assignment.Goal.PAUSE)
                    .with(pipeline.footing().suffer(consequences));
        }
        save(sql, pipeline.reconfigure(spec), changes, user);
        for (Fault consequence : consequences) {
            logs.note(sql, pipeline, LogEntry.Level.WARNING, consequence.toString());
        }
    }

    /** Stores a change that the agent takes up as it runs, if at all, and so leaves the pipeline's orders and state as they are. */
    public void amend(Sql sql, PipelineSpec spec, List<String> changes, String user) {
        save(sql, PipelineRows.require(sql, spec.name()).with(spec), changes, user);
    }

    private void save(Sql sql, StoredPipeline pipeline, List<String> changes, String user) {
        PipelineRows.update(sql, pipeline);
        PipelineRows.linkConnections(sql, pipeline);
        logs.note(sql, pipeline, LogEntry.Level.INFO, "Changed by " + user + ": " + String.join(", ", changes) + ".");
    }

    Configuration export(Sql sql, StoredPipeline pipeline) {
        PipelineSpec spec = pipeline.spec();
        return new Configuration(
                Stream.concat(Stream.of(spec.source().connection()), spec.targetNames().stream())
                        .map(name -> connections.withoutPassword(sql, name).orElseThrow())
                        .toList(),
                List.of(spec));
    }
}
