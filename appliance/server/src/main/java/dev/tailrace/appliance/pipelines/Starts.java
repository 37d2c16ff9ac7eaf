package dev.tailrace.appliance.pipelines;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.Empty;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.pipelines.StartResult.Outcome;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.appliance.agents.AgentWatch;
import dev.tailrace.appliance.agents.Agents;
import dev.tailrace.appliance.brokers.BrokerFinder;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Planning, preparing, starting and reloading. */
public final class Starts {
    static final Duration PREPARE_LIMIT = Duration.ofMinutes(10);

    private final Store store;
    private final Resolver resolver;
    private final Reports reports;
    private final PipelineLogs logs;
    private final Agents agents;
    private final AgentWatch watch;
    private final Jobs jobs;
    private final BrokerFinder brokers;
    private final Lookout lookout;
    private final TargetChanges targets;
    private final Streams streams;

    /** {@code otherAgents} are those of other pipelines whose orders it changed. */
    private record Decision(Outcome outcome, @Nullable PipelinePlan plan, Set<String> otherAgents) {}

    /**
     * Who starts a pipeline.
     *
     * @param confirmed whether they have agreed to what that costs
     * @param proven whether its two sides have just been found equal
     */
    private record Request(String pipeline, String user, boolean confirmed, boolean proven) {
        static Request of(Call<StartRequest> call) {
            return new Request(call.name(), call.caller().name(), call.body().emptyTargets(), false);
        }
    }

    public Starts(
            Store store,
            Resolver resolver,
            Reports reports,
            PipelineLogs logs,
            Agents agents,
            AgentWatch watch,
            Jobs jobs,
            BrokerFinder brokers,
            Lookout lookout,
            TargetChanges targets,
            Streams streams) {
        this.store = store;
        this.resolver = resolver;
        this.reports = reports;
        this.logs = logs;
        this.agents = agents;
        this.watch = watch;
        this.jobs = jobs;
        this.brokers = brokers;
        this.lookout = lookout;
        this.targets = targets;
        this.streams = streams;
    }

    CompletableFuture<PipelinePlan> plan(Call<Empty> call) {
        return locate(call.name())
                .thenCompose(pipeline -> planStart(pipeline, null))
                .thenApply(plan -> store.read(sql -> {
                    StoredPipeline pipeline = PipelineRows.require(sql, call.name());
                    return complete(sql, plan, pipeline, TargetTables.ofPlan(sql, pipeline, plan));
                }));
    }

    CompletableFuture<PipelinePlan> prepare(Call<Empty> call) {
        return locate(call.name())
                .thenCompose(pipeline -> jobs.run(
                        pipeline.spec().agent(), new Job.Prepare(pipeline), JobResult.Planned.class, PREPARE_LIMIT))
                .thenApply(result -> store.write(sql -> {
                    logs.note(
                            sql,
                            PipelineRows.require(sql, call.name()),
                            LogEntry.Level.INFO,
                            "Prepare run by " + call.caller().name() + ".");
                    return result.plan();
                }))
                .thenCompose(
                        plan -> targets.admit(call.name(), plan, call.caller().name()))
                .thenCompose(plan ->
                        lookout.prepared(call.name(), plan, call.caller().name()));
    }

    CompletableFuture<StartResult> start(Call<StartRequest> call) {
        StoredPipeline pipeline = store.read(sql -> PipelineRows.require(sql, call.name()));
        pipeline.refuseInDryRun("be started");
        if (!pipeline.canResume()) {
            return load(Request.of(call), "Started", null);
        }
        pipeline.footing().refuseIfTaken();
        if (!pipeline.footing().setbacks().isEmpty()) {
            return load(
                    Request.of(call),
                    "Started",
                    store.read(sql -> PipelineRows.loadedFrom(sql, pipeline)).orElse(null));
        }
        // An agent that the pipeline has moved to may have yet to say which machine the source is on.
        boolean lacksBroker = !pipeline.isRunning()
                && store.read(sql -> resolver.whyNoBroker(sql, pipeline.spec())).isPresent();
        return (lacksBroker ? locate(call.name()) : CompletableFuture.completedFuture(pipeline))
                .thenApply(located -> order(Request.of(call), (sql, now) -> {
                    if (!now.footing().setbacks().isEmpty()) {
                        throw changed(now);
                    }
                    return resume(sql, now, Request.of(call));
                }));
    }

    /** Starts the way back of a pipeline that a cut-over has just stopped, and whose two sides it has thereby proved equal. */
    CompletableFuture<StartResult> startWayBack(String name, String user) {
        return load(new Request(name, user, false, true), "Started after a cut-over", null);
    }

    CompletableFuture<StartResult> reload(Call<StartRequest> call) {
        store.verify(sql -> {
            StoredPipeline pipeline = PipelineRows.require(sql, call.name());
            pipeline.refuseInDryRun("be reloaded");
            Directions.refuseBothWays(sql, pipeline, "be reloaded");
            Directions.refuseIfReverse(pipeline, "be reloaded");
            streams.requireReloadable(sql, pipeline);
        });
        return load(Request.of(call), "Reloaded", null);
    }

    /** Needs no answer from the agent, so one that is offline finds the order when it returns. */
    private Decision resume(Sql sql, StoredPipeline pipeline, Request request) {
        if (!pipeline.canResume()) {
            throw changed(pipeline);
        }
        agents.whyBarred(sql, pipeline.agent()).ifPresent(fault -> {
            throw new FaultException(fault);
        });
        if (pipeline.isRunning()) {
            return new Decision(Outcome.ALREADY_RUNNING, null, Set.of());
        }
        resolver.whyNoLink(sql, pipeline.spec())
                .or(() -> resolver.whyNoBroker(sql, pipeline.spec()))
                .or(() -> Directions.of(sql, pipeline)
                        .filter(Directions::lackPolicy)
                        .map(Directions::forgottenPolicy))
                .ifPresent(fault -> {
                    throw new FaultException(fault);
                });
        TargetTables tables = TargetTables.ofLoad(sql, pipeline);
        Stream.concat(tables.obstacles().stream(), Loops.ofLoad(sql, pipeline).stream())
                .findFirst()
                .ifPresent(fault -> {
                    throw new FaultException(fault);
                });
        boolean empties = request.confirmed() && pipeline.spec().reverse() == null;
        StoredPipeline resumed = pipeline.run(pipeline.orders().resume(empties))
                .with(pipeline.footing().withoutSetbacks());
        PipelineRows.update(sql, resumed);
        logs.note(sql, resumed, LogEntry.Level.INFO, byWhom("Resumed", request.user(), empties));
        return new Decision(Outcome.RESUMED, null, tables.pauseFailed(logs));
    }

    /** With {@code loadedFrom}, it resumes instead if a changed source proves to be that one, or its successor. */
    private CompletableFuture<StartResult> load(Request request, String verb, @Nullable String loadedFrom) {
        store.verify(sql -> requireTurn(sql, PipelineRows.require(sql, request.pipeline()), loadedFrom != null));
        return locate(request.pipeline())
                .thenCompose(planned -> planStart(planned, loadedFrom)
                        .thenApply(plan -> order(request, (sql, pipeline) -> {
                            requireUnchanged(sql, pipeline, planned);
                            PipelinePlan.SourcePlan source = plan.source();
                            return source != null
                                            && source.loaded()
                                            && pipeline.footing().isOnlyRepointed()
                                    ? resume(sql, pipeline, request)
                                    : load(sql, pipeline, plan, request, verb);
                        })));
    }

    /** One that may yet prove able to resume is judged once its plan is known. */
    private void requireTurn(Sql sql, StoredPipeline pipeline, boolean mayResume) {
        if (!mayResume) {
            Directions.of(sql, pipeline)
                    .ifPresent(both -> both.requireTurn(pipeline, () -> reports.status(sql, both.first())));
        }
    }

    /** A plan, and with it a confirmation, is about the databases that the pipeline named then. */
    void requireUnchanged(Sql sql, StoredPipeline pipeline, ResolvedPipeline planned) {
        if (pipeline.state() == PipelineState.ARCHIVED
                || !resolver.resolve(sql, pipeline).equals(planned)) {
            throw changed(pipeline);
        }
    }

    private Decision load(Sql sql, StoredPipeline pipeline, PipelinePlan found, Request request, String verb) {
        requireTurn(sql, pipeline, false);
        TargetTables tables = TargetTables.ofPlan(sql, pipeline, found);
        PipelinePlan plan = complete(sql, found, pipeline, tables);
        Outcome outcome = judge(plan, request);
        if (outcome != Outcome.STARTED) {
            return new Decision(outcome, plan, Set.of());
        }
        long ledgerEpoch = plan.targets().stream()
                .mapToLong(PipelinePlan.TargetPlan::epoch)
                .max()
                .orElse(0);
        // What is confirmed of a way back is never that it may empty a table.
        boolean empties = request.confirmed() && pipeline.spec().reverse() == null;
        StoredPipeline started =
                pipeline.run(pipeline.orders().newLoad(ledgerEpoch, empties)).with(Footing.FRESH);
        PipelineRows.update(sql, started);
        PipelineRows.setLoad(sql, started, plan);
        streams.loading(sql, started, resolver.resolve(sql, started).targets());
        logs.note(sql, started, LogEntry.Level.INFO, byWhom(verb, request.user(), empties));
        return new Decision(outcome, plan, tables.pauseFailed(logs));
    }

    /** Adds what only the appliance knows: the other pipelines, and what has happened to this one. */
    PipelinePlan complete(Sql sql, PipelinePlan plan, StoredPipeline pipeline, TargetTables tables) {
        List<Check> problems = new ArrayList<>(plan.problems());
        tables.obstacles().forEach(fault -> problems.add(Check.failed("Target tables", fault)));
        Loops.ofPlan(sql, pipeline, plan).forEach(fault -> problems.add(Check.failed("Target tables", fault)));
        List<Fault> consequences =
                new ArrayList<>(pipeline.canResume() ? pipeline.footing().consequences() : List.of());
        consequences.addAll(tables.consequences());
        consequences.addAll(streams.judgeLoad(sql, pipeline, pipeline.spec().targetNames()));
        Directions.of(sql, pipeline).filter(both -> both.isBack(pipeline)).ifPresent(both -> {
            Directions.whyNotMirrored(sql, both.first(), plan)
                    .ifPresent(fault -> problems.add(Check.failed("Tables", fault)));
            consequences.addAll(both.consequences());
        });
        return new PipelinePlan(plan.tables(), problems, plan.targets(), plan.source(), consequences);
    }

    private static Outcome judge(PipelinePlan plan, Request request) {
        if (plan.problems().stream().anyMatch(Check::blocks)
                || plan.targets().stream().anyMatch(target -> !target.missing().isEmpty())) {
            return Outcome.REFUSED;
        }
        boolean harms = plan.consequences().stream()
                        .anyMatch(fault -> !(request.proven() && fault.is(ReverseFault.SIDES_TAKEN_AS_EQUAL)))
                || plan.targets().stream()
                        .anyMatch(target -> !target.holdingRows().isEmpty());
        return harms && !request.confirmed() ? Outcome.NEEDS_CONFIRMATION : Outcome.STARTED;
    }

    /** Decides in one transaction, so that of two starts at the same moment the second sees the first. */
    private StartResult order(Request request, BiFunction<Sql, StoredPipeline, Decision> decide) {
        Set<String> told = new HashSet<>();
        StartResult result = store.write(sql -> {
            Decision decision = decide.apply(sql, PipelineRows.require(sql, request.pipeline()));
            StoredPipeline pipeline = PipelineRows.require(sql, request.pipeline());
            told.addAll(decision.otherAgents());
            if (decision.outcome() == Outcome.STARTED || decision.outcome() == Outcome.RESUMED) {
                told.add(pipeline.agent());
            }
            return new StartResult(decision.outcome(), decision.plan(), reports.status(sql, pipeline));
        });
        told.forEach(watch::assignmentsChanged);
        return result;
    }

    private static FaultException changed(StoredPipeline pipeline) {
        return ApplianceFault.PIPELINE_CHANGED.exception(
                "Pipeline " + pipeline.name() + " was changed while its start was being checked.");
    }

    /** Where the start would make both directions run, both pipelines are planned for that. */
    private CompletableFuture<PipelinePlan> planStart(ResolvedPipeline pipeline, @Nullable String loadedFrom) {
        Optional<Directions> joining = store.read(sql -> {
            StoredPipeline stored = PipelineRows.require(sql, pipeline.spec().name());
            return Directions.of(sql, stored)
                    .filter(both -> both.isBack(stored)
                            && both.settleConflicts()
                            && both.first().canResume());
        });
        if (joining.isEmpty()) {
            return plan(pipeline, loadedFrom);
        }
        Directions both = joining.get();
        ResolvedPipeline first = resolve(both.first().name()).withPartner(both.partnerOf(both.first()));
        return plan(pipeline.withPartner(both.partnerOf(both.back())), loadedFrom)
                .thenCompose(own -> plan(first, null).thenApply(other -> {
                    Set<Check> problems = new LinkedHashSet<>(own.problems());
                    // A table that has come to match the first one's patterns is no part of its load.
                    other.problems().stream()
                            .filter(check -> check.blocks()
                                    && !requireNonNull(check.fault()).is(PipelineFault.TABLE_NOT_PREPARED))
                            .forEach(problems::add);
                    return new PipelinePlan(
                            own.tables(), List.copyOf(problems), own.targets(), own.source(), own.consequences());
                }));
    }

    CompletableFuture<PipelinePlan> plan(ResolvedPipeline pipeline, @Nullable String loadedFrom) {
        return jobs.run(
                        pipeline.spec().agent(),
                        new Job.Plan(pipeline, loadedFrom),
                        JobResult.Planned.class,
                        Jobs.USUAL_LIMIT)
                .thenApply(JobResult.Planned::plan);
    }

    /** Resolves a pipeline once its agent has said, if need be, which machine the source is on. */
    CompletableFuture<ResolvedPipeline> locate(String name) {
        return resolveHost(resolve(name).spec()).thenApply(done -> resolve(name));
    }

    CompletableFuture<Empty> resolveHost(PipelineSpec spec) {
        return store.read(sql -> resolver.brokerNeed(sql, spec))
                .map(brokers::resolveHost)
                .orElseGet(() -> CompletableFuture.completedFuture(new Empty()));
    }

    private ResolvedPipeline resolve(String name) {
        return store.read(sql -> {
            StoredPipeline pipeline = PipelineRows.require(sql, name);
            if (pipeline.state() == PipelineState.ARCHIVED) {
                throw ApplianceFault.PIPELINE_ARCHIVED.exception("Pipeline " + name + " is archived.");
            }
            resolver.whyNoLink(sql, pipeline.spec())
                    .or(() -> pipeline.isRelayed()
                            ? agents.whyUnreachable(sql, pipeline.spec().captureAgent())
                            : Optional.empty())
                    .ifPresent(fault -> {
                        throw new FaultException(fault);
                    });
            return resolver.resolve(sql, pipeline);
        });
    }

    private static String byWhom(String verb, String user, boolean empties) {
        return verb + " by " + user + (empties ? ", who confirmed that the load may empty target tables." : ".");
    }
}
