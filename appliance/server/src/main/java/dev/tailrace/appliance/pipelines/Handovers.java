package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.StandbyFault;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.work.WorkRequest;
import dev.tailrace.appliance.brokers.BrokerFinder;
import dev.tailrace.appliance.connections.Connections;
import dev.tailrace.appliance.store.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives one agent's pipelines and capture duties to another, with their loads and whatever their state. */
public final class Handovers {
    private final Resolver resolver;
    private final Connections connections;
    private final Streams streams;
    private final BrokerFinder brokers;
    private final PipelineLogs logs;

    /**
     * An agent's part in one pipeline.
     *
     * @param loaded whether it holds a load, and so has something to lose on an agent that cannot run it
     * @param source absent where another agent captures it, and this one is dialled
     * @param targets none where this agent only captures
     * @param anchors why it cannot leave this agent for that other, whatever connectors and secrets are there
     * @param companion the pipeline that it must share an agent with
     */
    public record Charge(
            String pipeline,
            boolean loaded,
            @Nullable ConnectionSpec source,
            @Nullable String mode,
            List<ConnectionSpec> targets,
            List<Fault> anchors,
            @Nullable String companion) {
        /** Without their stored passwords. */
        public List<ConnectionSpec> connections() {
            return Stream.concat(Stream.ofNullable(source), targets.stream()).toList();
        }
    }

    public Handovers(
            Resolver resolver, Connections connections, Streams streams, BrokerFinder brokers, PipelineLogs logs) {
        this.resolver = resolver;
        this.connections = connections;
        this.streams = streams;
        this.brokers = brokers;
        this.logs = logs;
    }

    /** An archived pipeline asks nothing of an agent. */
    public List<Charge> charges(Sql sql, String from, String to) {
        return PipelineRows.involving(sql, from).stream()
                .filter(pipeline -> pipeline.state() != PipelineState.ARCHIVED)
                .map(pipeline -> charge(sql, pipeline, from, to))
                .toList();
    }

    /**
     * Hands over all but some.
     *
     * @param staying why each of those stays, by its name
     * @param why a sentence
     * @return the agents to tell
     */
    public Set<String> handOver(Sql sql, String from, String to, Map<String, Fault> staying, String why) {
        Set<String> told = new HashSet<>(Set.of(from, to));
        for (StoredPipeline pipeline : PipelineRows.involving(sql, from)) {
            if (!staying.containsKey(pipeline.name())) {
                PipelineRows.update(sql, pipeline.handedOver(from, to));
                noteTakeover(sql, pipeline, from, to, why);
                told.addAll(pipeline.agents());
            }
        }
        noteStaying(sql, from, to, staying);
        brokers.bequeathHosts(sql, from, to);
        return told;
    }

    public void noteStaying(Sql sql, String from, String to, Map<String, Fault> staying) {
        staying.forEach((name, reason) -> logs.note(
                sql,
                PipelineRows.require(sql, name),
                LogEntry.Level.WARNING,
                "It stays with agent " + from + ", since agent " + to + " cannot take it over. " + reason));
    }

    /** The pipelines of {@code from} for which another agent holds a later command, as after a restore from before a takeover. */
    public List<String> forgotten(Sql sql, String from, List<WorkRequest.Held> held) {
        Map<String, Long> commands = new HashMap<>();
        held.forEach(told -> commands.put(told.id(), told.command()));
        return PipelineRows.ofAgent(sql, from).stream()
                .filter(pipeline -> commands.getOrDefault(pipeline.id(), 0L)
                        > pipeline.orders().command())
                .map(StoredPipeline::name)
                .toList();
    }

    /** Gives no order, since {@link Recollection} takes up the one that the agent holds. */
    public void restore(Sql sql, String name, String from, String to, String why) {
        StoredPipeline pipeline = PipelineRows.require(sql, name);
        PipelineRows.update(sql, pipeline.with(pipeline.replacing(from, to)));
        noteTakeover(sql, pipeline, from, to, why);
    }

    /** One for each end of a load that a takeover has left with a standby. */
    static List<Fault> warnings(StoredPipeline pipeline, Set<String> standbys) {
        return pipeline.agents().stream()
                .filter(agent -> pipeline.canResume() && standbys.contains(agent))
                .sorted()
                .map(agent -> StandbyFault.LEFT_WITH_STANDBY.fault(
                        "Pipeline " + pipeline.name() + " stayed with agent " + agent + ", which now stands by."))
                .toList();
    }

    private void noteTakeover(Sql sql, StoredPipeline pipeline, String from, String to, String why) {
        logs.note(
                sql,
                pipeline,
                LogEntry.Level.WARNING,
                "Agent " + to + " took " + (pipeline.agent().equals(from) ? "it" : "its capture") + " over from agent "
                        + from + ". " + why);
    }

    private Charge charge(Sql sql, StoredPipeline pipeline, String from, String to) {
        PipelineSpec spec = pipeline.spec();
        boolean applies = spec.agent().equals(from);
        boolean captures = spec.captureAgent().equals(from);
        List<Fault> anchors = new ArrayList<>();
        if (!pipeline.footing().has(ApplianceFault.MOVED_WITHOUT_SPOOL)) {
            pipeline.spoolNeeded(from)
                    .ifPresent(fault -> anchors.add(new Fault(
                            fault.code(), fault.message(), "Let its targets catch up, on the agents that it has.")));
        }
        if (applies) {
            streams.whyImmovable(sql, pipeline, to).ifPresent(anchors::add);
        }
        if (captures) {
            resolver.brokerNeed(sql, spec)
                    .flatMap(need -> brokers.whyNotServing(sql, need, to))
                    .ifPresent(anchors::add);
        }
        Function<String, ConnectionSpec> connection =
                name -> connections.withoutPassword(sql, name).orElseThrow();
        return new Charge(
                pipeline.name(),
                pipeline.holdsLoad(),
                captures ? connection.apply(spec.source().connection()) : null,
                spec.source().mode(),
                applies ? spec.targetNames().stream().map(connection).toList() : List.of(),
                anchors,
                Directions.of(sql, pipeline)
                        .filter(Directions::settleConflicts)
                        .map(both -> both.other(pipeline).name())
                        .orElse(null));
    }
}
