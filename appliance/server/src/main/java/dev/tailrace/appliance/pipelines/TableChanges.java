package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.InputLimits;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.RequestFault;
import dev.tailrace.api.faults.SchemaFault;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.schemas.TablesChange;
import dev.tailrace.api.schemas.TablesResult;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TablePattern;
import dev.tailrace.api.tables.TablePatterns;
import dev.tailrace.api.tables.TableSummary;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.appliance.agents.AgentWatch;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Adds and removes the tables of pipelines that hold a load: survey, create, commit. It takes no turn, so that a source which does not
 * answer holds up no pause. A commit instead refuses a survey that has been overtaken.
 */
public final class TableChanges {
    private final Store store;
    private final Pipelines pipelines;
    private final Resolver resolver;
    private final PipelineLogs logs;
    private final AgentWatch watch;
    private final Jobs jobs;
    private final InstantSource clock;

    public TableChanges(
            Store store,
            Pipelines pipelines,
            Resolver resolver,
            PipelineLogs logs,
            AgentWatch watch,
            Jobs jobs,
            InstantSource clock) {
        this.store = store;
        this.pipelines = pipelines;
        this.resolver = resolver;
        this.logs = logs;
        this.watch = watch;
        this.jobs = jobs;
        this.clock = clock;
    }

    /**
     * The start of a survey. There is none where the next start loads afresh, and so reads the patterns anyway.
     *
     * @param connections those that the same request changes, with their passwords
     */
    public Optional<TableSurvey> begin(
            Sql sql, PipelineSpec spec, Function<String, Optional<ConnectionSpec>> connections) {
        StoredPipeline pipeline = PipelineRows.require(sql, spec.name());
        PipelineSpec assigned = pipeline.with(spec).assigned();
        return pipeline.canResume()
                ? Optional.of(new TableSurvey(
                        pipeline,
                        resolver.resolve(sql, pipeline.id(), assigned, connections),
                        resolver.resolveAtSource(sql, pipeline.id(), assigned, connections),
                        LoadTables.read(sql, pipeline).tables(),
                        Addition.NONE))
                : Optional.empty();
    }

    /** Finds and plans what the change of patterns adds. One that only removes needs no agent. */
    public CompletableFuture<TableSurvey> survey(TableSurvey begun) {
        return survey(
                begun,
                begun.patterns.widenedSince(
                        new TablePatterns(begun.before.spec().tables())));
    }

    /**
     * Stores a survey that nothing blocks and whose consequences were agreed to. A table that a target lacks waits to be created.
     *
     * @return the agents to tell
     */
    public Set<String> commit(Sql sql, TableSurvey survey, String by) {
        StoredPipeline stored = PipelineRows.require(sql, survey.pipeline());

        Directions.refuseBothWays(sql, stored, "have its tables changed");
        PipelinePlan plan = survey.addition.plan();
        if (!stands(sql, survey) || !survey.addition.stands(sql, stored)) {
            throw overtaken(stored.name());
        }
        LoadTables load = LoadTables.read(sql, stored);
        Set<TableName> missing = survey.addition.missing();
        LoadTables next = survey.addition.joining(
                load.keeping(survey.patterns::selects), table -> !missing.contains(table), clock.instant());
        if (next.tables().isEmpty()) {
            throw leftEmpty(stored.name());
        }
        StoredPipeline pipeline = stored.with(stored.spec().withTables(survey.patterns.texts()));
        pipeline = next.tables().equals(load.tables()) ? pipeline : pipeline.retry();
        PipelineRows.update(sql, pipeline);
        next.save(sql, pipeline);
        saveOutsiders(sql, pipeline, survey);

        List<TableName> added =
                plan.tables().stream().filter(table -> !missing.contains(table)).toList();
        note(sql, pipeline, "Removed by " + by, survey.removed());
        note(
                sql,
                pipeline,
                "Added by " + by
                        + (survey.addition.filled().isEmpty()
                                ? ""
                                : ", who confirmed that rows on the targets are replaced"),
                added);
        note(sql, pipeline, "To be added once a prepare has created them", List.copyOf(missing));
        Set<String> agents = new HashSet<>(Set.of(pipeline.agent()));
        if (!added.isEmpty() && pipeline.isRunning()) {
            agents.addAll(TargetTables.ofLoad(sql, pipeline).pauseFailed(logs));
            TargetTables.ofLoad(sql, pipeline).dispossess(logs);
        }
        return agents;
    }

    /** Whether the pipeline still has the load, the patterns, the targets and the tables that it had when the survey began. */
    static boolean stands(Sql sql, TableSurvey survey) {
        StoredPipeline now = PipelineRows.require(sql, survey.pipeline());
        return now.canResume()
                && now.id().equals(survey.before.id())
                && now.orders().load() == survey.before.orders().load()
                && now.spec().tables().equals(survey.before.spec().tables())
                && now.assigned().targets().equals(survey.before.assigned().targets())
                && LoadTables.read(sql, now).tables().equals(survey.held);
    }

    public static FaultException overtaken(String pipeline) {
        return ApplianceFault.PIPELINE_CHANGED.exception(
                "Pipeline " + pipeline + " was changed while its tables were being checked.");
    }

    CompletableFuture<TablesResult> change(Call<TablesChange> call) {
        TablesChange change = call.body();
        StoredPipeline pipeline = store.read(sql -> PipelineRows.require(sql, call.name()));
        PipelineSpec spec = store.read(sql -> edited(sql, pipeline, change));
        Optional<TableSurvey> begun = store.read(sql -> begin(sql, spec, name -> Optional.empty()));
        if (begun.isEmpty()) {
            return CompletableFuture.completedFuture(changePatterns(pipeline, spec, call));
        }
        if (!begun.get().before.spec().equals(pipeline.spec())) {
            throw overtaken(pipeline.name());
        }
        return survey(begun.get(), change.add()).thenCompose(survey -> {
            TablesResult result = survey.result(change.create(), change.emptyTargets());
            if (change.dryRun() || result.outcome() != TablesResult.Outcome.CHANGED) {
                return CompletableFuture.completedFuture(result);
            }
            return create(survey).thenApply(created -> {
                commit(created, call.caller().name());
                return result;
            });
        });
    }

    TableSurvey begin(String name) {
        return store.read(sql -> begin(sql, PipelineRows.require(sql, name).spec(), connection -> Optional.empty()))
                .orElseThrow(() -> overtaken(name));
    }

    /** The tables that the patterns select and that the pipeline does not have. */
    CompletableFuture<List<TableSummary>> find(TableSurvey survey) {
        return jobs.run(
                        survey.after.spec().captureAgent(),
                        new Job.FindTables(survey.atSource, survey.held),
                        JobResult.Listed.class,
                        Jobs.USUAL_LIMIT)
                .thenApply(JobResult.Listed::tables);
    }

    CompletableFuture<TableSurvey> plan(TableSurvey survey, List<TableName> added, boolean create) {
        var job = new Job.PlanTables(survey.after, survey.kept(), added, create);
        return jobs.run(
                        survey.after.spec().agent(),
                        job,
                        JobResult.Planned.class,
                        create ? Starts.PREPARE_LIMIT : Jobs.USUAL_LIMIT)
                .thenApply(
                        planned -> survey.with(store.read(sql -> Addition.judged(sql, survey.before, planned.plan()))));
    }

    /** Creates what is missing. What was agreed to stays as it was surveyed, so a table that has got rows since is not emptied. */
    CompletableFuture<TableSurvey> create(TableSurvey survey) {
        PipelinePlan plan = survey.addition.plan();
        if (survey.addition.missing().isEmpty()) {
            return CompletableFuture.completedFuture(survey);
        }
        return plan(survey, plan.tables(), true).thenApply(created -> {
            created.addition.blockers().stream().findFirst().ifPresent(fault -> {
                throw new FaultException(fault);
            });
            List<PipelinePlan.TargetPlan> targets = plan.targets().stream()
                    .map(target -> new PipelinePlan.TargetPlan(
                            target.connection(),
                            List.of(),
                            List.of(),
                            target.holdingRows(),
                            target.epoch(),
                            target.written()))
                    .toList();
            return survey.with(
                    new Addition(new PipelinePlan(plan.tables(), plan.problems(), targets, null, plan.consequences())));
        });
    }

    void commit(TableSurvey survey, String by) {
        store.write(sql -> commit(sql, survey, by)).forEach(watch::assignmentsChanged);
    }

    /** Only tables that {@code among} match are added, so one that came to match an older pattern is in no change's way. */
    private CompletableFuture<TableSurvey> survey(TableSurvey begun, List<String> among) {
        if (among.isEmpty()) {
            if (begun.kept().isEmpty()) {
                throw leftEmpty(begun.pipeline());
            }
            return CompletableFuture.completedFuture(begun);
        }
        return find(begun).thenCompose(found -> {
            var asked = new TablePatterns(among);
            List<TableSummary> wanted =
                    found.stream().filter(table -> asked.selects(table.table())).toList();
            List<Check> problems = new ArrayList<>(unmatched(begun, among, found));
            wanted.forEach(table -> Optional.ofNullable(table.refusal()).ifPresent(problems::add));
            return wanted.isEmpty() || !problems.isEmpty()
                    ? CompletableFuture.completedFuture(begun.with(Addition.refused(problems)))
                    : plan(
                            begun,
                            wanted.stream().map(TableSummary::table).sorted().toList(),
                            false);
        });
    }

    private static List<Check> unmatched(TableSurvey survey, List<String> among, List<TableSummary> found) {
        Set<TableName> known = Stream.concat(
                        survey.held.stream(), found.stream().map(TableSummary::table))
                .collect(Collectors.toSet());
        Set<String> formerlyExcluded =
                Set.copyOf(new TablePatterns(survey.before.spec().tables()).exclusions());
        // A pipeline that adds new tables by itself may be told of some that are yet to come.
        boolean awaits = survey.after.spec().addNewTables() != null;
        return TablePatterns.unmatched(among, known).stream()
                .filter(text -> !formerlyExcluded.contains(text)
                        && !(awaits && new TablePattern(text).onlyName().isEmpty()))
                .map(text -> Check.failed(
                        "Tables", PipelineFault.NO_TABLE_MATCHES.fault("No table on the source matches " + text + ".")))
                .toList();
    }

    private static PipelineSpec edited(Sql sql, StoredPipeline pipeline, TablesChange change) {
        if (pipeline.state() == PipelineState.ARCHIVED) {
            throw ApplianceFault.PIPELINE_ARCHIVED.exception("Pipeline " + pipeline.name() + " is archived.");
        }
        pipeline.refuseInDryRun("have its tables changed");
        Directions.refuseBothWays(sql, pipeline, "have its tables changed");
        Stream.concat(change.add().stream(), change.remove().stream()).forEach(text -> {
            if (!TablePattern.isValid(text)) {
                throw ApplianceFault.CONFIGURATION_INVALID.exception(
                        Names.quote(text) + " is not a pattern of tables.", TablePattern.RULE);
            }
        });
        Set<TableName> known = new HashSet<>();
        // Beside an addition, a removal may be about tables that are yet to be found.
        if (pipeline.canResume() && change.add().isEmpty()) {
            known.addAll(LoadTables.read(sql, pipeline).tables());
            Outsider.read(sql, pipeline).forEach(outsider -> known.add(outsider.table()));
            TablePatterns.unmatched(change.remove(), known).stream()
                    .filter(text -> !pipeline.spec().tables().contains(text))
                    .findFirst()
                    .ifPresent(text -> {
                        throw SchemaFault.TABLE_NOT_IN_PIPELINE.exception(
                                "No table of pipeline " + pipeline.name() + " matches " + Names.quote(text) + ".");
                    });
        }
        TablePatterns patterns =
                new TablePatterns(pipeline.spec().tables()).with(change.add()).without(change.remove(), known);
        if (patterns.inclusions().isEmpty()) {
            throw leftEmpty(pipeline.name());
        }
        if (patterns.texts().size() > InputLimits.TABLE_PATTERNS) {
            throw RequestFault.TOO_MANY_ENTRIES.exception("Pipeline " + pipeline.name() + " would have more than "
                    + InputLimits.TABLE_PATTERNS + " patterns.");
        }
        return pipeline.spec().withTables(patterns.texts());
    }

    private TablesResult changePatterns(StoredPipeline before, PipelineSpec spec, Call<TablesChange> call) {
        boolean changes = !spec.equals(before.spec());
        if (changes && !call.body().dryRun()) {
            store.change(sql -> {
                StoredPipeline now = PipelineRows.require(sql, call.name());
                if (now.canResume() || !now.spec().equals(before.spec())) {
                    throw overtaken(now.name());
                }
                pipelines.amend(sql, spec, List.of("tables"), call.caller().name());
            });
        }
        return new TablesResult(
                changes ? TablesResult.Outcome.CHANGED : TablesResult.Outcome.UNCHANGED,
                List.of(),
                List.of(),
                Addition.NONE.plan());
    }

    private static void saveOutsiders(Sql sql, StoredPipeline pipeline, TableSurvey survey) {
        Set<TableName> planned = Set.copyOf(survey.addition.plan().tables());
        Outsider.save(
                sql,
                pipeline,
                Stream.concat(
                                Outsider.read(sql, pipeline).stream()
                                        .filter(outsider -> survey.patterns.selects(outsider.table())
                                                && !planned.contains(outsider.table())),
                                survey.addition.missing().stream().map(table -> Outsider.unprepared(pipeline, table)))
                        .toList());
    }

    private void note(Sql sql, StoredPipeline pipeline, String what, List<TableName> tables) {
        if (!tables.isEmpty()) {
            logs.note(sql, pipeline, LogEntry.Level.INFO, what + ": " + TargetTables.list(tables) + ".");
        }
    }

    private static FaultException leftEmpty(String pipeline) {
        return ApplianceFault.CONFIGURATION_INVALID.exception(
                "The change would leave pipeline " + pipeline + " with no table to stream.",
                "Add the new tables first, with tailrace pipeline add-tables, or stop the pipeline.");
    }
}
