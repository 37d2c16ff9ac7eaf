package dev.tailrace.appliance.configuration;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.reverse.Reverse;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.appliance.connections.Connections;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.pipelines.Pipelines;
import dev.tailrace.appliance.pipelines.Resolver;
import dev.tailrace.appliance.pipelines.TableChanges;
import dev.tailrace.appliance.pipelines.TableSurvey;
import dev.tailrace.appliance.pipelines.TargetChanges;
import dev.tailrace.appliance.pipelines.TargetSurvey;
import dev.tailrace.appliance.store.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A configuration that has passed every check against the store, within the transaction that may go on to save it. */
final class Proposal {
    private final Sql sql;
    private final Connections connections;
    private final Pipelines pipelines;
    private final Resolver resolver;
    private final Map<String, Change<ConnectionSpec>> connectionChanges = new LinkedHashMap<>();
    private final Map<String, Change<PipelineSpec>> pipelineChanges = new LinkedHashMap<>();
    /** For each stored pipeline that is touched, itself or through a connection, what its log will say has changed. */
    private final Map<String, List<String>> touched = new LinkedHashMap<>();
    /** Those among them whose agent must hear of the change. */
    private final Set<String> told = new HashSet<>();
    /** Those among them that their agent must start again. */
    private final Set<String> restarting = new HashSet<>();

    /** Those among them that will read another source. */
    private final Set<String> repointed = new LinkedHashSet<>();

    private final Map<String, List<Fault>> consequences = new LinkedHashMap<>();

    private Proposal(Sql sql, Connections connections, Pipelines pipelines, Resolver resolver) {
        this.sql = sql;
        this.connections = connections;
        this.pipelines = pipelines;
        this.resolver = resolver;
    }

    static Proposal check(
            Sql sql,
            Configuration configuration,
            List<EngineDescriptor> engines,
            Connections connections,
            Pipelines pipelines,
            Resolver resolver) {
        var proposal = new Proposal(sql, connections, pipelines, resolver);
        var rules = new PipelineRules(engines, proposal::connection);
        configuration.connections().forEach(given -> proposal.add(ConnectionRules.normalise(given, engines), engines));
        configuration.pipelines().forEach(given -> proposal.add(pipelines.place(sql, rules.normalise(given))));
        // A pipeline that the file leaves out must still be valid with its connections as they will be.
        proposal.touched.keySet().forEach(name -> rules.normalise(proposal.pipeline(name)));
        proposal.checkReverses(new ReverseRules(engines, proposal::connection));
        proposal.repointed.forEach(name ->
                proposal.foresee(name, pipelines.judgeRepointing(sql, name, proposal.storedSource(name, engines))));
        return proposal;
    }

    /** The pipelines whose rules are new, changed, or were saved unchecked. */
    List<ResolvedPipeline> toReview() {
        return pipelineChanges.values().stream()
                .filter(change -> change.spec().targets().stream()
                        .anyMatch(target -> target.rules() != null || target.nameCase() != null))
                .filter(change -> change.changesRules()
                        || pipelines.hasUncheckedRules(sql, change.spec().name()))
                .map(change -> resolver.resolveUnsaved(sql, change.spec(), this::changedConnection))
                .toList();
    }

    /** The beginnings of the surveys that changed patterns need. */
    List<TableSurvey> surveys(TableChanges tables) {
        return pipelineChanges.values().stream()
                .filter(change -> !change.isNew() && change.changes(Change.TABLES))
                .flatMap(change -> tables.begin(sql, change.spec(), this::changedConnection).stream())
                .toList();
    }

    /** Likewise for changed targets and rules. */
    List<TargetSurvey> surveys(TargetChanges targets) {
        return pipelineChanges.values().stream()
                .filter(change -> !change.isNew())
                .flatMap(change -> targets.begin(sql, change.spec(), this::changedConnection).stream())
                .toList();
    }

    ApplyResult result(Findings findings, boolean confirmed) {
        List<ApplyResult.Item> items = new ArrayList<>();
        connectionChanges.forEach(
                (name, change) -> items.add(change.item(ApplyResult.Kind.CONNECTION, name, Findings.NONE)));
        pipelineChanges.forEach((name, change) -> items.add(change.item(ApplyResult.Kind.PIPELINE, name, findings)));
        return new ApplyResult(
                items,
                Stream.concat(consequences.values().stream().flatMap(List::stream), findings.consequences())
                        .toList(),
                Stream.concat(findings.warnings(confirmed).stream(), unlinked()).toList());
    }

    /** A pipeline may be saved ahead of its agents, so this only warns. */
    private Stream<Fault> unlinked() {
        return pipelineChanges.values().stream()
                .flatMap(change -> resolver.whyNoLink(sql, change.spec()).stream())
                .filter(fault -> fault.is(RelayFault.RELAY_ADDRESS_MISSING))
                .distinct();
    }

    /** Returns the agents whose assignments may have changed. */
    Set<String> save(String user) {
        connectionChanges.values().stream()
                .filter(Change::changesAnything)
                .forEach(change -> connections.save(sql, change.spec()));
        Set<String> agents = new HashSet<>();
        for (Change<PipelineSpec> change : pipelineChanges.values()) {
            if (change.isNew()) {
                pipelines.create(sql, change.spec(), user);
                // It has no assignment yet, but a capture agent has a duty and a standby has connections.
                agents.add(change.spec().agent());
            }
        }
        touched.forEach((name, changes) -> {
            PipelineSpec spec = pipeline(name);
            if (told.contains(name)) {
                PipelineSpec stored = pipelines.find(sql, name).orElseThrow();
                agents.addAll(List.of(stored.agent(), stored.captureAgent(), spec.agent()));
            }
            if (restarting.contains(name)) {
                pipelines.reconfigure(sql, spec, changes, consequences.getOrDefault(name, List.of()), user);
            } else {
                pipelines.amend(sql, spec, changes, user);
            }
        });
        return agents;
    }

    private void add(ConnectionSpec spec, List<EngineDescriptor> engines) {
        Subject subject = Subject.connection(spec.name());
        Change<ConnectionSpec> change =
                Change.of(connections.withPassword(sql, spec.name()), spec, subject.engine(engines, spec.engine()));
        subject.require(
                connectionChanges.put(spec.name(), change) == null,
                "it is there twice",
                "Give each connection its own name.");
        for (Connections.Use use : connections.uses(sql, spec.name())) {
            String whose = " of connection " + spec.name();
            if (use.role() != Role.SOURCE) {
                refuseUnderLoad(use.pipeline(), change.relocating(), whose);
            } else if (!change.relocating().isEmpty()) {
                pipelines.refuseChangeInDryRun(sql, use.pipeline());
                repointed.add(use.pipeline());
            }
            touch(use.pipeline(), change, whose);
        }
    }

    private void add(PipelineSpec spec) {
        Change<PipelineSpec> change = Change.of(pipelines.find(sql, spec.name()), spec);
        Subject.pipeline(spec.name())
                .require(
                        pipelineChanges.put(spec.name(), change) == null,
                        "it is there twice",
                        "Give each pipeline its own name.");
        if (change.isNew()) {
            return;
        }
        if (change.concernsAgent()) {
            pipelines.refuseChangeInDryRun(sql, spec.name());
        }
        if (!change.mirrored().isEmpty()) {
            pipelines.refuseBothWays(sql, spec.name(), "have its " + String.join(", ", change.mirrored()) + " changed");
        }
        List<String> relocating = new ArrayList<>(change.relocating());
        if (pipelines.isStopping(sql, spec.name())) {
            relocating.addAll(change.retargeting());
        }
        if (pipelines.lacksPolicy(sql, spec.name())) {
            relocating.removeAll(List.of(Change.CONFLICTS, Change.PREFER));
        }
        if (relocating.remove(Change.SOURCE)) {
            repointed.add(spec.name());
        }
        if (relocating.removeAll(List.of(Change.AGENT, Change.CAPTURE_AGENT))) {
            foresee(spec.name(), pipelines.judgeMove(sql, spec));
        }
        refuseUnderLoad(spec.name(), relocating, "");
        touch(spec.name(), change, "");
    }

    /** A pipeline and its way back are judged as they will be, whichever of the two the file has. */
    private void checkReverses(ReverseRules rules) {
        Set<String> concerned = new LinkedHashSet<>(pipelineChanges.keySet());
        concerned.addAll(touched.keySet());
        for (String name : List.copyOf(concerned)) {
            Stream.concat(
                            Stream.of(name),
                            Stream.ofNullable(pipeline(name).reverse()).map(Reverse::of))
                    .forEach(first -> pipelines.reverseOf(sql, first).ifPresent(back -> concerned.add(back.name())));
        }
        Map<String, String> backs = new HashMap<>();
        for (String name : concerned) {
            PipelineSpec back = pipeline(name);
            Reverse reverse = back.reverse();
            if (reverse == null) {
                continue;
            }
            String other = backs.put(reverse.of(), name);
            if (other != null) {
                throw ReverseRules.second(reverse.of(), name, other);
            }
            PipelineSpec first = find(reverse.of())
                    .orElseThrow(() -> Subject.pipeline(name)
                            .invalid(
                                    "it is the way back of " + Names.quote(reverse.of())
                                            + ", and there is no such pipeline",
                                    "Add that, or check the spelling with tailrace pipeline list."));
            rules.check(first, back);
            Change<PipelineSpec> change = pipelineChanges.get(name);
            // The tables of the first may change while its way back rests, whose start then checks them.
            if (change != null
                    && !change.mirrored().isEmpty()
                    && !pipelines.holdsLoad(sql, name)
                    && !isReshaped(first.name())) {
                ReverseRules.checkTables(
                        first, back, pipelines.namesBack(sql, first.name()).keySet());
            }
        }
    }

    private boolean isReshaped(String pipeline) {
        Change<PipelineSpec> change = pipelineChanges.get(pipeline);
        return change != null && !change.mirrored().isEmpty();
    }

    private void foresee(String pipeline, List<Fault> more) {
        consequences.computeIfAbsent(pipeline, name -> new ArrayList<>()).addAll(more);
    }

    private void refuseUnderLoad(String pipeline, List<String> settings, String whose) {
        if (!settings.isEmpty() && pipelines.holdsLoad(sql, pipeline)) {
            throw ApplianceFault.PIPELINE_HOLDS_LOAD.exception(
                    "Pipeline " + pipeline + " holds a load, so " + String.join(", ", settings) + whose
                            + " cannot change.",
                    "Stop it first with tailrace pipeline stop " + pipeline
                            + ", then apply again. Its next start loads afresh.");
        }
    }

    /** As in "host db1, port 5432, database shop". */
    private String storedSource(String pipeline, List<EngineDescriptor> engines) {
        String name = pipelines.find(sql, pipeline).orElseThrow().source().connection();
        ConnectionSpec source = connections.withoutPassword(sql, name).orElseThrow();
        return Subject.connection(name).engine(engines, source.engine()).fields().stream()
                .filter(field -> field.locates() && source.fields().containsKey(field.key()))
                .map(field -> field.key() + " " + source.fields().get(field.key()))
                .collect(joining(", ", "its former source (", ")"));
    }

    private void touch(String pipeline, Change<?> change, String whose) {
        if (!change.changesAnything()) {
            return;
        }
        String settings = change.differences().stream()
                .map(ApplyResult.Difference::setting)
                .collect(joining(", "));
        touched.computeIfAbsent(pipeline, name -> new ArrayList<>()).add(settings + whose);
        if (change.concernsAgent()) {
            told.add(pipeline);
        }
        if (change.needsNewCommand()) {
            restarting.add(pipeline);
        }
    }

    private Optional<ConnectionSpec> changedConnection(String name) {
        return Optional.ofNullable(connectionChanges.get(name)).map(Change::spec);
    }

    private Optional<ConnectionSpec> connection(String name) {
        return changedConnection(name).or(() -> connections.withoutPassword(sql, name));
    }

    private Optional<PipelineSpec> find(String name) {
        return Optional.ofNullable(pipelineChanges.get(name)).map(Change::spec).or(() -> pipelines.find(sql, name));
    }

    /** As it will be. */
    PipelineSpec pipeline(String name) {
        return find(name).orElseThrow();
    }
}
