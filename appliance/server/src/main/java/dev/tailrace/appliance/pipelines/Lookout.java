package dev.tailrace.appliance.pipelines;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TableSummary;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Adds the tables that need no operator: those that were asked for and have been created since, and with {@code add-new-tables} those that
 * have come to match a pattern. It never empties a table, nor takes one from another pipeline.
 */
public final class Lookout {
    public static final Duration INTERVAL = Duration.ofSeconds(30);

    private static final Logger LOG = LoggerFactory.getLogger(Lookout.class);
    /** A table that could not be added costs a plan each time that it is tried. */
    private static final Duration RETRY = Duration.ofMinutes(5);

    private static final String ITSELF = "the pipeline itself";
    private static final CompletableFuture<Boolean> DONE = CompletableFuture.completedFuture(true);

    private final Store store;
    private final TableChanges changes;
    private final PipelineLogs logs;
    private final InstantSource clock;
    private final Turns turns = new Turns();
    private final Set<String> looking = ConcurrentHashMap.newKeySet();
    private Instant retriedAt;

    public Lookout(Store store, TableChanges changes, PipelineLogs logs, InstantSource clock) {
        this.store = store;
        this.changes = changes;
        this.logs = logs;
        this.clock = clock;
        this.retriedAt = clock.instant();
    }

    /** Begins a look for every pipeline that needs one. One thread calls it. */
    public void lookAround() {
        boolean retry = Duration.between(retriedAt, clock.instant()).abs().compareTo(RETRY) >= 0;
        retriedAt = retry ? clock.instant() : retriedAt;
        for (StoredPipeline pipeline : store.read(PipelineRows::all)) {
            if (pipeline.state() == PipelineState.STREAMING || pipeline.state() == PipelineState.DEGRADED) {
                var unused = look(pipeline, retry);
            }
        }
    }

    /** It does not fail: a source or an agent that is away shows in the pipeline's status, and the next look tries again. */
    CompletableFuture<Boolean> look(StoredPipeline pipeline, boolean retry) {
        String name = pipeline.name();
        if (isFixed(pipeline)
                || (pipeline.spec().addNewTables() == null
                        && store.read(sql -> Outsider.read(sql, pipeline)).isEmpty())) {
            return DONE;
        }
        if (!looking.add(name)) {
            return turns.take(name, () -> DONE);
        }
        return turns.take(name, () -> find(name, retry, ITSELF)).handle((done, failure) -> {
            looking.remove(name);
            if (failure != null && Jobs.faultOf(failure).isEmpty()) {
                LOG.error("Looking for new tables of pipeline {} failed.", name, failure);
            }
            return true;
        });
    }

    /**
     * Follows a prepare of a pipeline that holds a load, so that no table is created and then left empty. Where one of the pipeline's
     * other tables kept it from creating anything, the tables that wait are prepared by themselves.
     */
    CompletableFuture<PipelinePlan> prepared(String name, PipelinePlan plan, String user) {
        StoredPipeline pipeline = store.read(sql -> PipelineRows.require(sql, name));
        if (!pipeline.canResume()
                || isFixed(pipeline)
                || !pipeline.footing().setbacks().isEmpty()) {
            return CompletableFuture.completedFuture(plan);
        }
        TableSurvey survey = changes.begin(name);
        var whole = new Addition(plan);
        boolean blocked = !whole.blockers().isEmpty();
        Set<TableName> waiting = new TreeSet<>(blocked ? Set.of() : whole.missing());
        survey.held.forEach(waiting::remove);
        record(
                survey,
                known -> waiting.forEach(table -> known.put(table, Outsider.unprepared(pipeline, table))),
                false);
        store.read(sql -> Outsider.read(sql, pipeline)).stream()
                .filter(Outsider::asked)
                .forEach(outsider -> waiting.add(outsider.table()));
        if (waiting.isEmpty()) {
            return CompletableFuture.completedFuture(plan);
        }
        CompletableFuture<PipelinePlan> ran = blocked
                ? changes.plan(survey, List.copyOf(waiting), true).thenApply(created -> created.addition.plan())
                : CompletableFuture.completedFuture(plan);
        return ran.thenCompose(
                created -> turns.take(name, () -> find(name, false, user)).thenApply(done -> created));
    }

    /** Whether no table may join its load. */
    private boolean isFixed(StoredPipeline pipeline) {
        return pipeline.isDryRun()
                || store.read(sql -> Directions.running(sql, pipeline)).isPresent();
    }

    private CompletableFuture<Boolean> find(String name, boolean retry, String by) {
        TableSurvey survey = changes.begin(name);
        return changes.find(survey).thenCompose(found -> {
            List<TableName> candidates = new ArrayList<>();
            record(
                    survey,
                    known -> {
                        known.keySet()
                                .retainAll(
                                        found.stream().map(TableSummary::table).collect(Collectors.toSet()));
                        for (TableSummary table : found) {
                            Outsider before = known.get(table.table());
                            Check refusal = table.refusal();
                            if (before == null && survey.before.spec().addNewTables() == null) {
                                continue;
                            }
                            if (refusal != null) {
                                refuse(known, table.table(), requireNonNull(refusal.fault()));
                            } else if (before == null || before.asked() || retry) {
                                candidates.add(table.table());
                            }
                        }
                    },
                    true);
            return admit(name, candidates, by);
        });
    }

    /** A plan does not say which table a problem is about, so tables that are refused together are tried again in halves. */
    @SuppressWarnings("FutureReturnValueIgnored") // The future that handle gives is composed right after it.
    private CompletableFuture<Boolean> admit(String name, List<TableName> candidates, String by) {
        if (candidates.isEmpty()) {
            return DONE;
        }
        TableSurvey begun = changes.begin(name);
        Set<TableName> held = Set.copyOf(begun.held);
        List<TableName> tables = candidates.stream()
                .filter(table -> begun.patterns.selects(table) && !held.contains(table))
                .sorted()
                .toList();
        if (tables.isEmpty()) {
            return DONE;
        }
        return changes.plan(begun, tables, false)
                .thenCompose(survey -> add(survey, by))
                .handle((rest, failure) -> {
                    if (failure == null) {
                        return admit(name, rest, by);
                    }
                    Fault fault = Jobs.faultOf(failure)
                            .filter(cause -> cause.recovery() != Recovery.TRANSIENT)
                            .orElseThrow(() -> new CompletionException(failure));
                    if (tables.size() == 1) {
                        record(begun, known -> refuse(known, tables.get(0), fault), true);
                        return DONE;
                    }
                    int half = tables.size() / 2;
                    return admit(name, tables.subList(0, half), by)
                            .thenCompose(done -> admit(name, tables.subList(half, tables.size()), by));
                })
                .thenCompose(next -> next);
    }

    /** Adds all of a survey's tables, or else sets some aside and returns the rest. */
    private CompletableFuture<List<TableName>> add(TableSurvey survey, String by) {
        Addition addition = survey.addition;
        Stream.concat(addition.blockers().stream(), addition.plan().consequences().stream())
                .findFirst()
                .ifPresent(fault -> {
                    throw new FaultException(fault);
                });
        Set<TableName> aside = new HashSet<>(addition.filled());
        Fault holdsRows = PipelineFault.TARGET_NOT_EMPTY.fault(
                "A target holds rows under that name.",
                "Replace them with tailrace pipeline add-tables --yes, or leave the table out with tailrace pipeline remove-tables.");
        record(survey, known -> aside.forEach(table -> refuse(known, table, holdsRows)), true);
        if (survey.before.spec().addNewTables() == null) {
            aside.addAll(addition.missing());
        }
        if (!aside.isEmpty()) {
            return CompletableFuture.completedFuture(addition.plan().tables().stream()
                    .filter(table -> !aside.contains(table))
                    .toList());
        }
        return changes.create(survey).thenApply(created -> {
            changes.commit(created, by);
            return List.of();
        });
    }

    private static void refuse(Map<TableName, Outsider> known, TableName table, Fault reason) {
        Outsider before = known.get(table);
        known.put(table, new Outsider(table, reason, before != null && before.asked()));
    }

    /** Edits the outsiders, unless the pipeline's tables have changed since the survey. A table's reason is logged when it is new. */
    private void record(TableSurvey survey, Consumer<Map<TableName, Outsider>> edit, boolean warn) {
        store.change(sql -> {
            StoredPipeline pipeline = PipelineRows.require(sql, survey.pipeline());
            if (!TableChanges.stands(sql, survey)) {
                throw TableChanges.overtaken(pipeline.name());
            }
            Map<TableName, Outsider> before = new TreeMap<>();
            Outsider.read(sql, pipeline).forEach(outsider -> before.put(outsider.table(), outsider));
            Map<TableName, Outsider> after = new TreeMap<>(before);
            edit.accept(after);
            if (after.equals(before)) {
                return;
            }
            Outsider.save(sql, pipeline, after.values());
            List<Outsider> news = after.values().stream()
                    .filter(outsider -> warn && !outsider.equals(before.get(outsider.table())))
                    .toList();
            Outsider.warnings(news)
                    .forEach(warning -> logs.note(sql, pipeline, LogEntry.Level.WARNING, warning.toString()));
        });
    }
}
