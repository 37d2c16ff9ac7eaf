package dev.tailrace.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultCatalogue;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.SchemaFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.rules.RuleReview;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TablePatterns;
import dev.tailrace.api.tables.TableSummary;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.engine.rules.Rulebook;
import dev.tailrace.engine.twoway.Fitness;
import dev.tailrace.spi.source.LogFiles;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.SourceCatalog;
import dev.tailrace.spi.streams.Outlet;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.target.Naming;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetCatalog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The jobs that look at databases before a pipeline runs, gains a table or copies one again. Each finds every problem that it can, not only the first. */
public final class Planner {
    private static final String BROKER = "Log broker";

    private final Databases databases;
    private final BiFunction<ResolvedPipeline, Integer, List<Fault>> refusals;

    /** {@code refusals} says why the agent itself could not run a pipeline of so many tables. */
    public Planner(Databases databases, BiFunction<ResolvedPipeline, Integer, List<Fault>> refusals) {
        this.refusals = refusals;
        this.databases = databases;
    }

    public JobResult.Checked test(Job.TestConnection job) {
        Set<Check> checks = new LinkedHashSet<>();
        AtomicReference<@Nullable String> logFolder = new AtomicReference<>();
        for (Role role : job.roles()) {
            try {
                checks.addAll(role == Role.SOURCE ? checkSource(job, logFolder::set) : checkTarget(job.connection()));
            } catch (FaultException e) {
                checks.add(Check.failed("Connection", e.fault()));
            }
        }
        if (job.broker() instanceof BrokerLink.Missing missing
                && checks.stream().noneMatch(check -> missing.fault().equals(check.fault()))) {
            checks.add(Check.failed(BROKER, missing.fault()));
        }
        return new JobResult.Checked(List.copyOf(checks), logFolder.get());
    }

    public List<TableSummary> tables(ConnectionSpec connection, @Nullable String mode) {
        try (Source source =
                databases.source(connection, new PipelineSpec.SourceSpec(connection.name(), mode), null, "")) {
            return source.catalog().tables();
        }
    }

    /** {@code loadedFrom} is the identity of a source that the plan says whether this one stands for. */
    public PipelinePlan plan(ResolvedPipeline pipeline, @Nullable String loadedFrom) {
        Problems problems = new Problems();
        List<TableDefinition> tables = List.of();
        TargetReview review = null;
        PipelinePlan.SourcePlan found = null;
        if (pipeline.broker() instanceof BrokerLink.Missing missing) {
            problems.add(Check.failed(BROKER, missing.fault()));
        }
        try (Source source = databases.source(pipeline)) {
            SourceCatalog catalog = source.catalog();
            // A test warns of every table in the database. Those of this pipeline are judged below, and the rest do not
            // matter.
            problems.addAll(
                    pipeline.source(),
                    catalog.check(pipeline.id()).stream()
                            .filter(check -> !isAboutTables(check))
                            .toList());
            found = new PipelinePlan.SourcePlan(catalog.identity(), loadedFrom != null && catalog.succeeds(loadedFrom));
            tables = catalog.describe(choose(pipeline.spec(), catalog.tables(), problems));
            review = new TargetReview(pipeline, found.identity(), tables);
            judgeRules(pipeline, catalog, tables, true, problems);
            if (pipeline.partner() != null) {
                Fitness.problems(pipeline, databases, catalog, tables).forEach(problems::add);
            }
        } catch (FaultException e) {
            problems.add(pipeline.source(), e.fault());
        }
        List<PipelinePlan.TargetPlan> targets = planTargets(pipeline, tables.size(), review, problems).stream()
                .map(target -> pipeline.spec().reverse() == null ? target : emptyingNothing(target))
                .toList();
        return new PipelinePlan(
                tables.stream().map(table -> table.layout().name()).toList(),
                problems.all(),
                targets,
                found,
                List.of());
    }

    /**
     * Creates the missing tables, and returns the plan that it ran, less the problem of their being missing. When anything else
     * would stand in the way of a start, it creates nothing, and the plan has that problem and no statements.
     */
    public PipelinePlan prepare(ResolvedPipeline pipeline) {
        return create(pipeline, plan(pipeline, null));
    }

    /** Tables that cannot be replicated are a plan's to tell of. */
    public RuleReview review(Job.ReviewRules job) {
        ResolvedPipeline pipeline = job.pipeline();
        try (Source source = databases.source(pipeline)) {
            SourceCatalog catalog = source.catalog();
            List<TableDefinition> tables = catalog.describe(choose(pipeline.spec(), catalog.tables(), new Problems()));
            return RuleReviews.of(rules(pipeline), catalog, tables, true, Set.copyOf(job.previewed()));
        }
    }

    public List<TableSummary> find(Job.FindTables job) {
        var patterns = new TablePatterns(job.pipeline().spec().tables());
        Set<TableName> held = Set.copyOf(job.held());
        return tables(job.pipeline().source(), job.pipeline().spec().source().mode()).stream()
                .filter(table -> !held.contains(table.table()) && patterns.selects(table.table()))
                .toList();
    }

    /** Of the tables that the pipeline has, only the names are judged: one that waits for a decision is in no other's way. */
    public PipelinePlan plan(Job.PlanTables job) {
        ResolvedPipeline pipeline = job.pipeline();
        TargetReview review;
        Problems problems = new Problems();
        try (Source source = databases.source(pipeline)) {
            SourceCatalog catalog = source.catalog();
            List<TableDefinition> tables = catalog.describe(job.added());
            review = new TargetReview(pipeline, catalog.identity(), tables, job.held());
            judgeRules(pipeline, catalog, tables, false, problems);
        }
        List<PipelinePlan.TargetPlan> targets =
                planTargets(pipeline, job.held().size() + job.added().size(), review, problems);
        // A table that holds rows joins by a resync.
        List<TableName> all =
                Stream.concat(job.held().stream(), job.added().stream()).toList();
        for (int index = 0; index < targets.size(); index++) {
            List<TableName> filled = targets.get(index).holdingRows();
            if (!filled.isEmpty()) {
                brokenKeys(pipeline, index, all, naming -> filled)
                        .forEach(fault -> problems.add(Check.failed("Foreign keys", fault)));
            }
        }
        var plan = new PipelinePlan(job.added(), besidesMissing(problems.all()), targets);
        return job.create() ? create(pipeline, plan) : plan;
    }

    /** Throws when a table that the pipeline does not write could be left with rows that have no parent. */
    public void check(Job.CheckResync job) {
        ResolvedPipeline pipeline = job.pipeline();
        String only = job.request().target();
        for (int index = 0; index < pipeline.targets().size(); index++) {
            PipelineSpec.TargetSpec spec = pipeline.spec().targets().get(index);
            if (only == null || only.equals(spec.connection())) {
                List<Fault> broken = brokenKeys(
                        pipeline,
                        index,
                        job.held(),
                        naming -> Placements.names(job.request().tables(), spec, naming));
                if (!broken.isEmpty()) {
                    throw new FaultException(broken.get(0));
                }
            }
        }
    }

    /** {@code resynced} gives tables by their names on the target. */
    private List<Fault> brokenKeys(
            ResolvedPipeline pipeline, int index, List<TableName> all, Function<Naming, List<TableName>> resynced) {
        try (Target target = databases.lookAt(pipeline, index)) {
            TargetCatalog catalog = target.catalog();
            Naming naming = catalog.naming();
            Set<TableName> written =
                    Set.copyOf(Placements.names(all, pipeline.spec().targets().get(index), naming));
            return resynced.apply(naming).stream()
                    .flatMap(table -> refusal(catalog, table, written).stream())
                    .toList();
        }
    }

    private static Optional<Fault> refusal(TargetCatalog catalog, TableName table, Set<TableName> written) {
        List<TableName> others = catalog.referrers(table).stream()
                .filter(other -> !written.contains(other))
                .toList();
        return others.isEmpty()
                ? Optional.empty()
                : Optional.of(SchemaFault.RESYNC_BREAKS_FOREIGN_KEY.fault(
                        "Rows of " + Placements.list(others) + " refer to " + table + "."));
    }

    private void judgeRules(
            ResolvedPipeline pipeline,
            SourceCatalog catalog,
            List<TableDefinition> tables,
            boolean all,
            Problems problems) {
        RuleReviews.of(rules(pipeline), catalog, tables, all, Set.of())
                .problems()
                .forEach(problem -> problems.add(problem.check()));
    }

    private List<Rulebook> rules(ResolvedPipeline pipeline) {
        return IntStream.range(0, pipeline.targets().size())
                .mapToObj(index -> databases.rules(pipeline, index))
                .toList();
    }

    private static List<Check> besidesMissing(List<Check> problems) {
        return problems.stream()
                .filter(problem -> !requireNonNull(problem.fault()).is(PipelineFault.TABLE_NOT_PREPARED))
                .toList();
    }

    private PipelinePlan create(ResolvedPipeline pipeline, PipelinePlan plan) {
        List<Check> problems = besidesMissing(plan.problems());
        if (problems.stream().anyMatch(Check::blocks)) {
            List<PipelinePlan.TargetPlan> untouched = plan.targets().stream()
                    .map(target -> new PipelinePlan.TargetPlan(
                            target.connection(),
                            target.missing(),
                            List.of(),
                            target.holdingRows(),
                            target.epoch(),
                            target.written()))
                    .toList();
            return new PipelinePlan(plan.tables(), problems, untouched);
        }
        for (int index = 0; index < plan.targets().size(); index++) {
            List<String> statements = plan.targets().get(index).statements();
            if (!statements.isEmpty()) {
                try (Target target = databases.lookAt(pipeline, index)) {
                    target.catalog().create(statements);
                }
            }
        }
        return new PipelinePlan(plan.tables(), problems, plan.targets());
    }

    private List<Check> checkSource(Job.TestConnection job, Consumer<String> onFolder) {
        BrokerLink broker = job.broker();
        LogFiles files = broker == null ? null : new ObservedFiles(databases.logFiles(broker), onFolder);
        try (Source source = databases.source(job.connection(), job.source(), files, "")) {
            return source.catalog().check(null);
        }
    }

    private List<Check> checkTarget(ConnectionSpec connection) {
        if (databases.output(connection).isStream()) {
            try (Outlet outlet = databases.outlet(connection)) {
                return outlet.check();
            }
        }
        try (Target target = databases.target(connection)) {
            return target.catalog().check();
        }
    }

    private List<PipelinePlan.TargetPlan> planTargets(
            ResolvedPipeline pipeline, int tables, @Nullable TargetReview review, Problems problems) {
        refusals.apply(pipeline, tables).forEach(fault -> problems.add(Check.failed("Agent", fault)));
        List<PipelinePlan.TargetPlan> targets = new ArrayList<>();
        for (int index = 0; index < pipeline.targets().size(); index++) {
            targets.add(planTarget(pipeline, index, review, problems));
        }
        return targets;
    }

    private PipelinePlan.TargetPlan planTarget(
            ResolvedPipeline pipeline, int index, @Nullable TargetReview review, Problems problems) {
        ConnectionSpec connection = pipeline.targets().get(index);
        try (Target target = databases.lookAt(pipeline, index)) {
            problems.addAll(connection, target.catalog().check());
            if (review != null) {
                TargetCatalog.Review found = review.of(index, databases.rules(pipeline, index), target.catalog());
                found.problems().forEach(problems::add);
                return new PipelinePlan.TargetPlan(
                        connection.name(),
                        found.missing(),
                        found.statements(),
                        found.holdingRows(),
                        found.epoch(),
                        review.written(index));
            }
        } catch (FaultException e) {
            problems.add(connection, e.fault());
        }
        return new PipelinePlan.TargetPlan(connection.name(), List.of(), List.of(), List.of(), 0, null);
    }

    /** A way back takes the rows that are there for its own. */
    private static PipelinePlan.TargetPlan emptyingNothing(PipelinePlan.TargetPlan plan) {
        return new PipelinePlan.TargetPlan(
                plan.connection(), plan.missing(), plan.statements(), List.of(), plan.epoch(), plan.written());
    }

    private static boolean isAboutTables(Check check) {
        Fault fault = check.fault();
        return fault != null && FaultCatalogue.find(fault.code()).orElse(null) instanceof TableFault;
    }

    private static List<TableName> choose(PipelineSpec spec, List<TableSummary> offered, Problems problems) {
        var patterns = new TablePatterns(spec.tables());
        Set<TableName> names = offered.stream().map(TableSummary::table).collect(Collectors.toSet());
        List<TableSummary> chosen = offered.stream()
                .filter(table -> patterns.selects(table.table()))
                .sorted(Comparator.comparing(TableSummary::table))
                .toList();
        List<String> unmatched = TablePatterns.unmatched(patterns.inclusions(), names);
        for (String text : unmatched) {
            Fault fault = PipelineFault.NO_TABLE_MATCHES.fault("No table on the source matches " + text + ".");
            boolean awaited = spec.addNewTables() != null && !chosen.isEmpty();
            problems.add(awaited ? Check.warning("Tables", fault) : Check.failed("Tables", fault));
        }
        // A misspelt exclusion lets a table through, and one whose table was dropped must not stand in the way.
        for (String text : TablePatterns.unmatched(patterns.exclusions(), names)) {
            problems.add(Check.warning(
                    "Tables",
                    PipelineFault.NO_TABLE_MATCHES.fault("!" + text + " leaves out no table of the source.")));
        }
        if (chosen.isEmpty() && unmatched.isEmpty()) {
            problems.add(Check.failed(
                    "Tables",
                    PipelineFault.NO_TABLE_MATCHES.fault("The exclusions leave no table.", "Remove one of them.")));
        }
        List<TableName> usable = new ArrayList<>();
        for (TableSummary table : chosen) {
            Check refusal = table.refusal();
            if (refusal == null) {
                usable.add(table.table());
            } else {
                problems.add(refusal);
            }
        }
        return usable;
    }

    /** Failures and warnings, each once: a server that a check cannot reach fails the next step in the same words. */
    private static final class Problems {
        private final Map<Fault, Check> byFault = new LinkedHashMap<>();

        void add(Check check) {
            if (check.fault() != null) {
                byFault.merge(
                        check.fault(), check, (first, again) -> first.blocks() || !again.blocks() ? first : again);
            }
        }

        void add(ConnectionSpec connection, Fault fault) {
            add(Check.failed(connection.name(), fault));
        }

        void addAll(ConnectionSpec connection, List<Check> checks) {
            for (Check check : checks) {
                add(new Check(
                        connection.name() + ": " + check.subject(),
                        check.outcome(),
                        check.detail(),
                        check.fault(),
                        check.statements()));
            }
        }

        List<Check> all() {
            return List.copyOf(byFault.values());
        }
    }
}
