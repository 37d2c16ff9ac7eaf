package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.api.brokers.BrokerLookupRequest;
import dev.tailrace.api.compares.CompareSettings;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.relay.RelayDuty;
import dev.tailrace.api.relay.RelayPeer;
import dev.tailrace.api.rules.Mask;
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
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Pipelines as agents are told of them: with their connections, their broker, and the logins that each end of a relay may have. */
public final class Resolver {
    private static final String UNSAVED_ID = "0".repeat(16);

    private final Connections connections;
    private final BrokerFinder brokers;
    private final Agents agents;
    private final Streams streams;
    private final Secret maskKey;

    public Resolver(Connections connections, BrokerFinder brokers, Agents agents, Streams streams, Secret maskKey) {
        this.connections = connections;
        this.brokers = brokers;
        this.agents = agents;
        this.streams = streams;
        this.maskKey = maskKey;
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

    /** The same for the agent that reads its source. A capture agent masks nothing, and so gets no key for that. */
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
                whole.targets().stream().map(Resolver::withoutLogin).toList(),
                whole.broker(),
                null);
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
}
