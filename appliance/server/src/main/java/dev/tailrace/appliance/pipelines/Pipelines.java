package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.brokers.BrokerLookupRequest;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.appliance.agents.Agents;
import dev.tailrace.appliance.brokers.BrokerFinder;
import dev.tailrace.appliance.connections.Connections;
import dev.tailrace.appliance.store.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** What pipelines are, for those who configure them and for the agents that run them. */
public final class Pipelines {
    private final Connections connections;
    private final PipelineLogs logs;
    private final BrokerFinder brokers;
    private final Agents agents;

    public Pipelines(Connections connections, PipelineLogs logs, BrokerFinder brokers, Agents agents) {
        this.agents = agents;
        this.brokers = brokers;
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

    public void create(Sql sql, PipelineSpec spec, String user) {
        StoredPipeline pipeline = PipelineRows.insert(sql, spec);
        PipelineRows.linkConnections(sql, pipeline);
        logs.note(sql, pipeline, LogEntry.Level.INFO, "Created by " + user + ".");
    }

    /** What giving a pipeline to another agent would cost it. Throws when it cannot move now. */
    public List<Fault> judgeMove(Sql sql, String name, String agent) {
        StoredPipeline pipeline = PipelineRows.require(sql, name);
        if (pipeline.isActive() || pipeline.orders().goal() == Assignment.Goal.RUN) {
            throw ApplianceFault.PIPELINE_NOT_PAUSED.exception(
                    "Pipeline " + name + " is not paused, so it cannot move to agent " + agent + ".",
                    "Run tailrace pipeline pause " + name + " first, with --force if agent " + pipeline.agent()
                            + " is gone.");
        }
        if (!pipeline.hasHalted(Assignment.Goal.STOP)) {
            // The former agent stops minding the hold on the source, so there must be one to take that up.
            agents.whyBarred(sql, agent).ifPresent(fault -> {
                throw new FaultException(fault);
            });
        }
        return pipeline.canResume() && pipeline.footing().logReleased()
                ? List.of(ApplianceFault.MOVED_WITHOUT_SPOOL.fault(
                        "Pipeline " + name + " needs a new load once it has left agent " + pipeline.agent()
                                + ", whose spool alone has changes that the source has released."))
                : List.of();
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

    /** With passwords, and so for that agent alone. */
    public List<Assignment> assignments(Sql sql, String agent) {
        List<Assignment> assignments = new ArrayList<>();
        for (StoredPipeline pipeline : PipelineRows.ofAgent(sql, agent)) {
            Orders orders = pipeline.orders();
            Assignment.Goal goal = orders.goal();
            if (goal != null) {
                LoadTables load = LoadTables.read(sql, pipeline);
                assignments.add(new Assignment(
                        resolve(sql, pipeline),
                        goal,
                        orders.command(),
                        orders.epoch(),
                        orders.load(),
                        load.tables(),
                        orders.emptyTargets(),
                        load.orders()));
            }
        }
        return assignments;
    }

    /**
     * The ids of the pipelines that an agent must not take for deleted. All of them, and not only those that it is known to
     * have had: a data folder may come back at any time, and under another name.
     */
    public List<String> elsewhere(Sql sql, String agent) {
        return PipelineRows.idsElsewhere(sql, agent);
    }

    ResolvedPipeline resolve(Sql sql, StoredPipeline pipeline) {
        return resolve(sql, pipeline, name -> Optional.empty());
    }

    /** As it will be once some connections have changed. */
    ResolvedPipeline resolve(Sql sql, StoredPipeline pipeline, Function<String, Optional<ConnectionSpec>> changed) {
        PipelineSpec spec = pipeline.spec();
        Function<String, ConnectionSpec> connection = name -> changed.apply(name)
                .or(() -> connections.withPassword(sql, name))
                .orElseThrow();
        ConnectionSpec source = connection.apply(spec.source().connection());
        return new ResolvedPipeline(
                pipeline.id(),
                spec,
                source,
                spec.targets().stream()
                        .map(target -> connection.apply(target.connection()))
                        .toList(),
                brokers.need(sql, spec.agent(), source, spec.source())
                        .map(need -> brokers.link(sql, need))
                        .orElse(null));
    }

    /** What each pipeline that reads through a broker is looking for, by its name. An archived one needs none. */
    public Map<String, BrokerLookupRequest> brokerNeeds(Sql sql) {
        Map<String, BrokerLookupRequest> needs = new TreeMap<>();
        for (StoredPipeline pipeline : PipelineRows.all(sql)) {
            if (pipeline.state() != PipelineState.ARCHIVED) {
                brokerNeed(sql, pipeline.spec()).ifPresent(need -> needs.put(pipeline.name(), need));
            }
        }
        return needs;
    }

    Optional<BrokerLookupRequest> brokerNeed(Sql sql, PipelineSpec spec) {
        return brokers.need(
                sql,
                spec.agent(),
                connections.withoutPassword(sql, spec.source().connection()).orElseThrow(),
                spec.source());
    }

    Configuration export(Sql sql, StoredPipeline pipeline) {
        PipelineSpec spec = pipeline.spec();
        return new Configuration(
                Stream.concat(
                                Stream.of(spec.source().connection()),
                                spec.targets().stream().map(PipelineSpec.TargetSpec::connection))
                        .map(name -> connections.withoutPassword(sql, name).orElseThrow())
                        .toList(),
                List.of(spec));
    }
}
