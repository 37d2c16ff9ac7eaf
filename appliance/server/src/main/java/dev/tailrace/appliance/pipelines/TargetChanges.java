package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.configuration.TargetChange;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.Output;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.RuleFault;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelinePlan.Written;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineSpec.TargetSpec;
import dev.tailrace.api.schemas.ResyncRequest;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.api.work.TableOrder;
import dev.tailrace.appliance.agents.AgentWatch;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Adds and removes the targets of pipelines that hold a load, and changes their rules: survey, create, commit, as {@link TableChanges}
 * does for tables. The agent copies a table again by itself once its rules differ from the ledger's, so that takes no order.
 */
public final class TargetChanges {
    private final Store store;
    private final Resolver resolver;
    private final Streams streams;
    private final PipelineLogs logs;
    private final AgentWatch watch;
    private final Jobs jobs;
    private final InstantSource clock;

    public TargetChanges(
            Store store,
            Resolver resolver,
            Streams streams,
            PipelineLogs logs,
            AgentWatch watch,
            Jobs jobs,
            InstantSource clock) {
        this.store = store;
        this.resolver = resolver;
        this.streams = streams;
        this.logs = logs;
        this.watch = watch;
        this.jobs = jobs;
        this.clock = clock;
    }

    /**
     * The start of a survey, which also takes up the targets that wait. There is none where the next start loads afresh anyway. Throws
     * when the change cannot be made to the pipeline as it is now.
     *
     * @param connections those that the same request changes, with their passwords
     */
    public Optional<TargetSurvey> begin(
            Sql sql, PipelineSpec spec, Function<String, Optional<ConnectionSpec>> connections) {
        StoredPipeline pipeline = PipelineRows.require(sql, spec.name());
        boolean sameTables = spec.tables().equals(pipeline.spec().tables());
        boolean admits = sameTables && !pipeline.orders().lineup().waiting().isEmpty();
        if (!pipeline.canResume() || (spec.targets().equals(pipeline.spec().targets()) && !admits)) {
            return Optional.empty();
        }
        requireContinuity(pipeline, spec, sameTables);
        LoadTables load = LoadTables.read(sql, pipeline);
        ResolvedPipeline after = resolver.resolve(sql, pipeline.id(), spec, connections);
        var bare = new TargetSurvey(pipeline, after, load, List.of(), List.of());
        Map<String, TargetSpec> loaded = new HashMap<>();
        pipeline.assigned().targets().forEach(target -> loaded.put(target.connection(), target));
        List<TargetStep> steps = new ArrayList<>();
        for (int index = 0; index < spec.targets().size(); index++) {
            TargetSpec target = spec.targets().get(index);
            String name = target.connection();
            TargetSpec before = loaded.get(name);
            RuleChange rules = before == null ? null : RuleChange.between(before, target, bare.kept());
            if (rules != null && rules.renames()) {
                requirePaused(pipeline, name);
            }
            if (rules == null ? sameTables : !rules.isEmpty()) {
                Output output = streams.outputOf(sql, after.targets().get(index));
                steps.add(new TargetStep(
                        name,
                        output,
                        rules,
                        Addition.NONE,
                        load.namesIn(bare.writtenBefore().get(name))));
            }
        }
        List<String> joining =
                steps.stream().filter(TargetStep::joins).map(TargetStep::target).toList();
        return Optional.of(new TargetSurvey(pipeline, after, load, steps, streams.judgeLoad(sql, pipeline, joining)));
    }

    /** Asks the agent about each target that is concerned, and throws what stands in the way. One that only leaves needs no agent. */
    public CompletableFuture<TargetSurvey> survey(TargetSurvey begun) {
        return Jobs.inOrder(
                        begun.steps, step -> plan(begun, step, false).thenCompose(planned -> checkKeys(begun, planned)))
                .thenApply(steps -> {
                    TargetSurvey survey = begun.with(steps);
                    survey.requireUnblocked();
                    return survey;
                });
    }

    /** Creates the tables that joining targets lack. What was agreed to stays as it was surveyed, so one that has got rows since is not emptied. */
    public CompletableFuture<TargetSurvey> create(TargetSurvey survey) {
        return Jobs.inOrder(
                        survey.steps,
                        step -> survey.unprepared().contains(step.target())
                                ? plan(survey, step, true).thenApply(created -> {
                                    survey.with(List.of(created)).requireUnblocked();
                                    return step;
                                })
                                : CompletableFuture.completedFuture(step))
                .thenApply(steps -> survey);
    }

    /**
     * Stores a survey whose consequences were agreed to, apart from the new spec.
     *
     * @param created whether the missing tables have been created. If not, their targets wait
     * @return the agents to tell
     */
    public Set<String> commit(Sql sql, TargetSurvey survey, boolean created, String by) {
        StoredPipeline stored = PipelineRows.require(sql, survey.pipeline());
        requireStanding(sql, stored, survey);
        Orders orders = stored.orders();
        LoadTables load = LoadTables.read(sql, stored);
        for (String target : survey.removed()) {
            orders = orders.with(orders.lineup().without(target));
            load = load.withoutOrdersFor(target);
            OutdatedFindings.mark(sql, stored, target, load.tables());
            note(sql, stored, "Target " + target + " removed by " + by + ". It keeps what it has.");
        }
        for (TargetStep step : survey.steps) {
            String target = step.target();
            if (!step.joins()) {
                OutdatedFindings.mark(sql, stored, target, step.copied());
                step.changes().forEach(change -> note(sql, stored, describe(change, by)));
            } else if (!created && survey.unprepared().contains(target)) {
                orders = orders.with(orders.lineup().awaiting(target));
                note(sql, stored, "Target " + target + " joins once a prepare has created its tables.");
            } else {
                orders = orders.joinedBy(target, step.plan().orElseThrow().epoch());
                // Without an order of its own, a table would go by an earlier resync of all targets, which may empty
                // it.
                load = load.ordering(TableOrder.Action.ADD, load.tables(), target, null, clock.instant())
                        .ordering(TableOrder.Action.RESYNC, step.filled(), target, null, clock.instant());
                streams.loading(
                        sql, stored, survey.after.narrowedTo(List.of(target)).targets());
                note(
                        sql,
                        stored,
                        "Target " + target + " added by " + by
                                + (step.filled().isEmpty() ? "." : ", who confirmed that its rows are replaced."));
            }
        }
        StoredPipeline pipeline = stored.with(orders);
        if (orders.epoch() != stored.orders().epoch()) {
            pipeline = pipeline.reconfigure(pipeline.spec());
        }
        PipelineRows.update(sql, pipeline);
        load.writing(inOrder(
                        survey.writtenAfter(),
                        pipeline.with(survey.after.spec()).assigned().targetNames()))
                .save(sql, pipeline);
        Set<String> agents = new HashSet<>(Set.of(pipeline.agent()));
        if (pipeline.isRunning()
                && survey.steps.stream().anyMatch(step -> !step.placed().isEmpty())) {
            agents.addAll(TargetTables.ofLoad(sql, pipeline).pauseFailed(logs));
            TargetTables.ofLoad(sql, pipeline).dispossess(logs);
        }
        return agents;
    }

    /** Follows a prepare: the targets that wait join, unless something has come up that needs confirming. */
    CompletableFuture<PipelinePlan> admit(String name, PipelinePlan plan, String user) {
        Optional<TargetSurvey> begun =
                store.read(sql -> begin(sql, PipelineRows.require(sql, name).spec(), any -> Optional.empty()));
        if (begun.isEmpty()) {
            return CompletableFuture.completedFuture(plan);
        }
        return survey(begun.get())
                .thenCompose(survey -> {
                    if (!survey.consequences().isEmpty()) {
                        throw ApplianceFault.CHANGE_NOT_CONFIRMED.exception(
                                survey.consequences().stream()
                                        .map(Fault::message)
                                        .collect(Collectors.joining(" ")),
                                "To confirm that, apply the pipeline again with --yes.");
                    }
                    return create(survey);
                })
                .thenApply(survey -> {
                    store.write(sql -> commit(sql, survey, true, user)).forEach(watch::assignmentsChanged);
                    return plan;
                });
    }

    private CompletableFuture<TargetStep> plan(TargetSurvey survey, TargetStep step, boolean create) {
        RuleChange rules = step.rules();
        Map<Boolean, List<TableName>> moving = survey.kept().stream()
                .collect(Collectors.partitioningBy(
                        table -> rules == null || rules.moved().contains(table)));
        List<TableName> added = moving.getOrDefault(true, List.of());
        if (added.isEmpty()) {
            return CompletableFuture.completedFuture(step);
        }
        var job = new Job.PlanTables(
                survey.after.narrowedTo(List.of(step.target())), moving.getOrDefault(false, List.of()), added, create);
        return jobs.run(
                        survey.after.spec().agent(),
                        job,
                        JobResult.Planned.class,
                        create ? Starts.PREPARE_LIMIT : Jobs.USUAL_LIMIT)
                .thenApply(
                        planned -> step.with(store.read(sql -> Addition.judged(sql, survey.before, planned.plan()))));
    }

    /** A table that is copied again where it is has its rows replaced, as in a resync. */
    private CompletableFuture<TargetStep> checkKeys(TargetSurvey survey, TargetStep step) {
        if (step.output().isStream() || step.rewritten().isEmpty()) {
            return CompletableFuture.completedFuture(step);
        }
        var job = new Job.CheckResync(
                survey.after.narrowedTo(List.of(step.target())),
                survey.kept(),
                new ResyncRequest(step.rewritten(), step.target()));
        return jobs.run(survey.after.spec().agent(), job, JobResult.Done.class, Jobs.USUAL_LIMIT)
                .thenApply(done -> step);
    }

    private static void requireContinuity(StoredPipeline pipeline, PipelineSpec spec, boolean sameTables) {
        if (Collections.disjoint(spec.targetNames(), pipeline.assigned().targetNames())) {
            throw ApplianceFault.PIPELINE_HOLDS_LOAD.exception(
                    "Pipeline " + spec.name() + " holds a load, and the change would leave no target that has it.",
                    "Add the new target first and remove the old one afterwards, or stop the pipeline with tailrace pipeline stop "
                            + spec.name() + ".");
        }
        if (!sameTables && !spec.targetNames().equals(pipeline.spec().targetNames())) {
            throw ApplianceFault.PIPELINE_HOLDS_LOAD.exception(
                    "Pipeline " + spec.name()
                            + " holds a load, so its tables and its list of targets cannot change at once.",
                    "Apply one change, and then the other.");
        }
    }

    private static void requirePaused(StoredPipeline pipeline, String target) {
        boolean paused = pipeline.orders().goal() == Assignment.Goal.PAUSE && !pipeline.isActive();
        if (!paused && !pipeline.orders().lineup().paused().contains(target)) {
            throw RuleFault.NAMES_CHANGE_WHILE_RUNNING.exception(
                    "The change gives a schema, a table or a column of pipeline " + pipeline.name()
                            + " another name on " + target + ", which is not paused.",
                    "Run tailrace pipeline pause " + pipeline.name() + " --target " + target + ", and apply again.");
        }
    }

    /** Throws unless the pipeline is as it was when the survey began, and no other pipeline has come in its way. */
    private static void requireStanding(Sql sql, StoredPipeline now, TargetSurvey survey) {
        LoadTables load = LoadTables.read(sql, now);
        boolean stands = now.canResume()
                && now.id().equals(survey.before.id())
                && now.orders().load() == survey.before.orders().load()
                && now.spec().targets().equals(survey.before.spec().targets())
                && now.orders()
                        .lineup()
                        .waiting()
                        .equals(survey.before.orders().lineup().waiting())
                && load.tables().equals(survey.load.tables())
                && survey.steps.stream().allMatch(step -> step.planned().stands(sql, now));
        if (!stands) {
            throw TableChanges.overtaken(now.name());
        }
    }

    /** None when any is unknown, since they go by their places. */
    private static List<Written> inOrder(Map<String, Written> written, List<String> targets) {
        List<Written> ordered = targets.stream()
                .flatMap(target -> Stream.ofNullable(written.get(target)))
                .toList();
        return ordered.size() == targets.size() ? ordered : List.of();
    }

    private static String describe(TargetChange change, String by) {
        return (change.effect() == TargetChange.Effect.LATER_EVENTS
                        ? "Later events on " + change.connection() + " follow other rules"
                        : "Copied to " + change.connection() + " again under other rules, as " + by + " confirmed")
                + ": " + TargetTables.list(change.tables()) + ".";
    }

    private void note(Sql sql, StoredPipeline pipeline, String message) {
        logs.note(sql, pipeline, LogEntry.Level.INFO, message);
    }
}
