package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.api.brokers.BrokerLookupRequest;
import dev.tailrace.api.compares.CompareSettings;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.relay.RelayDuty;
import dev.tailrace.api.relay.RelayPeer;
import dev.tailrace.api.rules.Mask;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.appliance.agents.Agents;
import dev.tailrace.appliance.brokers.BrokerFinder;
import dev.tailrace.appliance.connections.Connections;
import dev.tailrace.appliance.store.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** What pipelines are, for those who configure them and for the agents that run them. */
public final class Pipelines {
    private static final String UNSAVED_ID = "0".repeat(16);

    private final Connections connections;
    private final PipelineLogs logs;
    private final BrokerFinder brokers;
    private final Agents agents;
    private final Streams streams;
    private final Secret maskKey;

    public Pipelines(
            Connections connections,
            PipelineLogs logs,
            BrokerFinder brokers,
            Agents agents,
            Streams streams,
            Secret maskKey) {
        this.streams = streams;
        this.maskKey = maskKey;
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

    /** With passwords, and so for that agent alone. */
    public List<Assignment> assignments(Sql sql, String agent) {
        List<Assignment> assignments = new ArrayList<>();
        for (StoredPipeline pipeline : PipelineRows.ofAgent(sql, agent)) {
            Orders orders = pipeline.orders();
            Assignment.Goal goal = orders.goal();
            if (goal != null) {
                LoadTables load = LoadTables.read(sql, pipeline);
                assignments.add(new Assignment(
                        resolve(sql, pipeline.id(), toRun(sql, pipeline), name -> Optional.empty())
                                .withPartner(Directions.running(sql, pipeline)
                                        .map(both -> both.partnerOf(pipeline))
                                        .orElse(null)),
                        goal,
                        orders.command(),
                        orders.epoch(),
                        orders.load(),
                        load.tables(),
                        orders.emptyTargets(),
                        load.orders(),
                        orders.lineup().orders(),
                        orders.dryRunUntil() != null));
            }
        }
        return assignments;
    }

    /** With the passwords of the sources, and so for that agent alone. */
    public List<RelayDuty> duties(Sql sql, String agent) {
        return PipelineRows.capturedBy(sql, agent).stream()
                .map(pipeline -> new RelayDuty(
                        resolveAtSource(
                                sql, pipeline.id(), pipeline.spec().narrowedTo(List.of()), name -> Optional.empty()),
                        agents.peer(sql, pipeline.agent()).orElse(null),
                        Objects.requireNonNullElse(pipeline.orders().goal(), Assignment.Goal.STOP),
                        pipeline.orders().epoch(),
                        pipeline.orders().load()))
                .toList();
    }

    /**
     * The ids of the pipelines that an agent must not take for deleted. All of them, and not only those that it is known to
     * have had: a data folder may come back at any time, and under another name.
     */
    public List<String> elsewhere(Sql sql, String agent) {
        return PipelineRows.idsElsewhere(sql, agent);
    }

    /** With every target, also those that wait to join. */
    ResolvedPipeline resolve(Sql sql, StoredPipeline pipeline) {
        return resolve(sql, pipeline.id(), pipeline.spec(), name -> Optional.empty());
    }

    /** A pipeline as it would be saved, with the connections that would change, for a job that needs only its source. */
    public ResolvedPipeline resolveUnsaved(
            Sql sql, PipelineSpec spec, Function<String, Optional<ConnectionSpec>> changed) {
        return resolveAtSource(
                sql, PipelineRows.find(sql, spec.name()).map(StoredPipeline::id).orElse(UNSAVED_ID), spec, changed);
    }

    /** For its own agent, as it will be once some connections have changed. */
    ResolvedPipeline resolve(
            Sql sql, String id, PipelineSpec spec, Function<String, Optional<ConnectionSpec>> changed) {
        ResolvedPipeline whole = resolveWhole(sql, id, spec, changed);
        if (spec.source().agent() == null) {
            return whole;
        }
        return new ResolvedPipeline(
                id,
                spec,
                withoutLogin(whole.source()),
                whole.targets(),
                null,
                whole.maskKey(),
                agents.fingerprint(sql, spec.captureAgent()).orElse(""),
                null);
    }

    /** The same for the agent that reads its source. */
    ResolvedPipeline resolveAtSource(
            Sql sql, String id, PipelineSpec spec, Function<String, Optional<ConnectionSpec>> changed) {
        ResolvedPipeline whole = resolveWhole(sql, id, spec, changed);
        if (spec.source().agent() == null) {
            return whole;
        }
        return new ResolvedPipeline(
                id,
                spec,
                whole.source(),
                whole.targets().stream().map(Pipelines::withoutLogin).toList(),
                whole.broker(),
                whole.maskKey());
    }

    private ResolvedPipeline resolveWhole(
            Sql sql, String id, PipelineSpec spec, Function<String, Optional<ConnectionSpec>> changed) {
        Function<String, ConnectionSpec> connection = name -> changed.apply(name)
                .or(() -> connections.withPassword(sql, name))
                .orElseThrow();
        ConnectionSpec source = connection.apply(spec.source().connection());
        return new ResolvedPipeline(
                id,
                spec,
                source,
                spec.targets().stream()
                        .map(target -> connection.apply(target.connection()))
                        .toList(),
                brokers.need(sql, spec.captureAgent(), source, spec.source())
                        .map(need -> brokers.link(sql, need))
                        .orElse(null),
                hashes(spec) ? maskKey : null);
    }

    private static ConnectionSpec withoutLogin(ConnectionSpec connection) {
        return new ConnectionSpec(connection.name(), connection.engine(), connection.fields(), null, null);
    }

    /** Why its source has no broker, if it needs one. */
    Optional<Fault> whyNoBroker(Sql sql, PipelineSpec spec) {
        return brokerNeed(sql, spec)
                .map(need -> brokers.link(sql, need) instanceof BrokerLink.Missing missing ? missing.fault() : null);
    }

    /** Where its capture agent dials. */
    RelayPeer peerOf(Sql sql, PipelineSpec spec) {
        return agents.peer(sql, spec.agent())
                .orElseThrow(() -> new FaultException(whyNoLink(sql, spec).orElseThrow()));
    }

    /** Why its two agents could have no link, if it is relayed. */
    public Optional<Fault> whyNoLink(Sql sql, PipelineSpec spec) {
        if (spec.source().agent() == null) {
            return Optional.empty();
        }
        return agents.whyBarred(sql, spec.captureAgent())
                .or(() -> agents.whyBarred(sql, spec.agent()))
                .or(() -> agents.relayAddress(sql, spec.agent()).isPresent()
                        ? Optional.empty()
                        : Optional.of(Agents.noRelayAddress(spec.agent())));
    }

    private static boolean hashes(PipelineSpec spec) {
        return spec.targets().stream()
                .flatMap(target -> target.allRules().stream())
                .flatMap(rule -> Stream.ofNullable(rule.mask()))
                .anyMatch(masks -> masks.containsValue(Mask.HASH));
    }

    /** The agent keeps the schedule of compares, so it is given none where there is nothing to compare. */
    private PipelineSpec toRun(Sql sql, StoredPipeline pipeline) {
        boolean comparable = pipeline.orders().dryRunUntil() == null
                && !streams.databases(sql, pipeline).isEmpty();
        return comparable ? pipeline.assigned() : pipeline.assigned().withCompare(CompareSettings.NEVER);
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
                spec.captureAgent(),
                connections.withoutPassword(sql, spec.source().connection()).orElseThrow(),
                spec.source());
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
