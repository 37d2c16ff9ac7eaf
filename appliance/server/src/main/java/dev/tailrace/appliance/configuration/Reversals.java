package dev.tailrace.appliance.configuration;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.InputLimits;
import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.reverse.Reverse;
import dev.tailrace.api.reverse.ReverseRequest;
import dev.tailrace.api.rules.TableRule;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TablePattern;
import dev.tailrace.appliance.agents.Agents;
import dev.tailrace.appliance.connections.Connections;
import dev.tailrace.appliance.engines.Engines;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.pipelines.Pipelines;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Derives a pipeline's way back, which is then checked and saved as any other pipeline is. */
public final class Reversals {
    private static final String SUFFIX = "-back";

    private final Store store;
    private final Engines engines;
    private final Connections connections;
    private final Pipelines pipelines;
    private final Agents agents;
    private final Apply apply;

    public Reversals(
            Store store, Engines engines, Connections connections, Pipelines pipelines, Agents agents, Apply apply) {
        this.store = store;
        this.engines = engines;
        this.connections = connections;
        this.pipelines = pipelines;
        this.agents = agents;
        this.apply = apply;
    }

    public void bind(Router router) {
        router.bind(
                TopologyRoutes.REVERSE,
                call -> reverse(call.name(), call.body(), call.caller().name()));
    }

    /** The way back that a pipeline has, or else one that runs one way, which is created unless this is a dry run. */
    public PipelineSpec ensure(String name, boolean dryRun, String user) {
        return store.read(sql -> pipelines.reverseOf(sql, name))
                .orElseGet(() -> reverse(name, new ReverseRequest(null, null, null, dryRun), user));
    }

    private PipelineSpec reverse(String name, ReverseRequest request, String user) {
        return apply.put(sql -> derive(sql, name, request), request.dryRun(), user);
    }

    /** One that exists keeps the settings that do not follow from the first. */
    private PipelineSpec derive(Sql sql, String name, ReverseRequest request) {
        PipelineSpec first = pipelines.find(sql, name).orElseThrow(() -> Names.notFound("pipeline", name));
        new ReverseRules(engines.all(sql), connection -> connections.withoutPassword(sql, connection))
                .requireReversible(first);
        SortedMap<TableName, TableName> names = pipelines.namesBack(sql, name);
        if (names.isEmpty()) {
            throw ReverseFault.REVERSE_OUT_OF_TURN.exception(
                    "It is not known yet which tables pipeline " + name + " writes.", "Start it first.");
        }
        var reverse = new Reverse(name, request.conflicts(), request.prefer());
        PipelineSpec known = pipelines.reverseOf(sql, name).orElseGet(() -> blank(sql, first, request));
        if (request.name() != null && !request.name().equals(known.name())) {
            throw ReverseRules.second(name, known.name(), Names.quote(request.name()));
        }
        return known.withTables(
                        names.keySet().stream().map(TablePattern::naming).toList())
                .withTargets(List.of(namingBack(sql, first, names)))
                .withReverse(reverse);
    }

    /** Of a relay, the two agents change ends, so that each goes on to reach the database that it does. */
    private PipelineSpec blank(Sql sql, PipelineSpec first, ReverseRequest request) {
        String name = Objects.requireNonNullElse(request.name(), first.name() + SUFFIX);
        if (pipelines.find(sql, name).isPresent()) {
            throw Subject.pipeline(name)
                    .invalid("it exists, and is no way back of pipeline " + first.name(), "Give another name.");
        }
        boolean relayed = first.source().agent() != null;
        boolean oneWay = request.conflicts() == null && request.prefer() == null;
        if (relayed && oneWay && agents.relayAddress(sql, first.captureAgent()).isEmpty()) {
            throw new FaultException(Agents.noRelayAddress(first.captureAgent()));
        }
        var source = new PipelineSpec.SourceSpec(first.targetNames().get(0), null).on(relayed ? first.agent() : null);
        return new PipelineSpec(name, first.captureAgent(), source, List.of(), List.of(), null, first.lagGoalSeconds());
    }

    /** With as few rules as give each table the name that it came from. */
    private PipelineSpec.TargetSpec namingBack(Sql sql, PipelineSpec first, SortedMap<TableName, TableName> names) {
        String connection = first.source().connection();
        // Another engine may have its own idea of where a table goes when nothing is said.
        boolean keepsSchemas = engineOf(sql, connection)
                        .equals(engineOf(sql, first.targetNames().get(0)))
                && names.entrySet().stream()
                        .allMatch(name ->
                                name.getKey().schema().equals(name.getValue().schema()));
        Set<String> all = names.values().stream().map(TableName::schema).collect(Collectors.toSet());
        Map<String, Set<String>> bySchema = new TreeMap<>();
        names.forEach((there, here) ->
                bySchema.computeIfAbsent(there.schema(), any -> new HashSet<>()).add(here.schema()));
        boolean byRules = !keepsSchemas && all.size() > 1;
        List<TableRule> rules = new ArrayList<>();
        bySchema.forEach((there, here) -> {
            if (byRules && here.size() == 1) {
                rules.add(TableRule.of(TablePattern.allOf(there))
                        .withName(here.iterator().next(), null));
            }
        });
        names.forEach((there, here) -> {
            String schema =
                    byRules && requireNonNull(bySchema.get(there.schema())).size() > 1 ? here.schema() : null;
            String rename = there.name().equals(here.name()) ? null : here.name();
            if (schema != null || rename != null) {
                rules.add(TableRule.of(TablePattern.naming(there)).withName(schema, rename));
            }
        });
        if (rules.size() > InputLimits.RULES) {
            throw ReverseFault.NOT_REVERSIBLE.exception("Pipeline " + first.name()
                    + " can have no way back, because naming its tables back takes more than " + InputLimits.RULES
                    + " rules.");
        }
        return new PipelineSpec.TargetSpec(
                connection, keepsSchemas || byRules ? null : all.iterator().next(), null, null, rules);
    }

    private String engineOf(Sql sql, String connection) {
        return connections.withoutPassword(sql, connection).orElseThrow().engine();
    }
}
