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
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TableSummary;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.spi.source.LogFiles;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.SourceCatalog;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetCatalog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The jobs that look at databases before a pipeline runs. Each finds every problem that it can, not only the first. */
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

    public List<TableSummary> tables(ConnectionSpec connection) {
        try (Source source = databases.source(connection, new PipelineSpec.SourceSpec(connection.name(), null), null)) {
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
            tables = catalog.describe(choose(pipeline.spec().tables(), new OfferedTables(catalog.tables()), problems));
            review = new TargetReview(pipeline, found.identity(), tables);
        } catch (FaultException e) {
            problems.add(pipeline.source(), e.fault());
        }
        refusals.apply(pipeline, tables.size()).forEach(fault -> problems.add(Check.failed("Agent", fault)));
        List<PipelinePlan.TargetPlan> targets = new ArrayList<>();
        for (int index = 0; index < pipeline.targets().size(); index++) {
            targets.add(planTarget(pipeline.targets().get(index), index, review, problems));
        }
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
        PipelinePlan plan = plan(pipeline, null);
        List<Check> problems = plan.problems().stream()
                .filter(problem -> !requireNonNull(problem.fault()).is(PipelineFault.TABLE_NOT_PREPARED))
                .toList();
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
                try (Target target = databases.target(pipeline.targets().get(index))) {
                    target.catalog().create(statements);
                }
            }
        }
        return new PipelinePlan(plan.tables(), problems, plan.targets());
    }

    private List<Check> checkSource(Job.TestConnection job, Consumer<String> onFolder) {
        BrokerLink broker = job.broker();
        LogFiles files = broker == null ? null : new ObservedFiles(databases.logFiles(broker), onFolder);
        try (Source source = databases.source(job.connection(), job.source(), files)) {
            return source.catalog().check(null);
        }
    }

    private List<Check> checkTarget(ConnectionSpec connection) {
        try (Target target = databases.target(connection)) {
            return target.catalog().check();
        }
    }

    private PipelinePlan.TargetPlan planTarget(
            ConnectionSpec connection, int index, @Nullable TargetReview review, Problems problems) {
        try (Target target = databases.target(connection)) {
            problems.addAll(connection, target.catalog().check());
            if (review != null) {
                TargetCatalog.Review found = review.of(index, target.catalog());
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

    private static boolean isAboutTables(Check check) {
        Fault fault = check.fault();
        return fault != null && FaultCatalogue.find(fault.code()).orElse(null) instanceof TableFault;
    }

    private static List<TableName> choose(List<String> patterns, OfferedTables offered, Problems problems) {
        Set<TableSummary> chosen = new TreeSet<>(Comparator.comparing(TableSummary::table));
        for (String text : patterns) {
            List<TableSummary> matched = offered.matching(new TablePattern(text));
            if (matched.isEmpty()) {
                problems.add(Check.failed(
                        "Tables",
                        PipelineFault.NO_TABLE_MATCHES.fault("No table on the source matches " + text + ".")));
            }
            chosen.addAll(matched);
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
