package dev.tailrace.appliance.cutover;

import dev.tailrace.api.CutoverRoutes;
import dev.tailrace.api.cutover.Cutover;
import dev.tailrace.api.cutover.CutoverRequest;
import dev.tailrace.api.cutover.CutoverScript;
import dev.tailrace.api.cutover.CutoverTask;
import dev.tailrace.api.cutover.LastCutover;
import dev.tailrace.api.cutover.TargetFindings;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.CutoverFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.appliance.configuration.Reversals;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.pipelines.Engagements;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs each cut-over on a thread of its own, so that it goes on when whoever asked for it has gone. */
public final class Cutovers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Cutovers.class);
    private static final long PARTING_SECONDS = 10;

    private final Store store;
    private final Engagements engagements;
    private final Reversals reversals;
    private final InstantSource clock;
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> new Thread(work, "cutover"));

    /** By the pipeline's id. One leaves once its last word is stored. */
    private final Map<String, Running> running = new ConcurrentHashMap<>();

    private record Running(Procedure procedure, CompletableFuture<Cutover> ended) {}

    public Cutovers(Store store, Engagements engagements, Reversals reversals, InstantSource clock) {
        this.reversals = reversals;
        this.store = store;
        this.engagements = engagements;
        this.clock = clock;
    }

    public void bind(Router router) {
        router.bind(CutoverRoutes.START, call -> start(engage(call), call.body()));
        router.bind(CutoverRoutes.LAST, call -> last(engage(call)));
        router.bindWaiting(CutoverRoutes.CANCEL, call -> cancel(engage(call)));
        router.bindWaiting(CutoverRoutes.SCRIPT, call -> script(engage(call)));
    }

    private Engagements.Engagement engage(Call<?> call) {
        return engagements.engage(call.name(), call.caller().name());
    }

    private Cutover start(Engagements.Engagement pipeline, CutoverRequest request) {
        requireWithin("quiet time", request.quietSeconds(), CutoverRequest.MAX_QUIET_SECONDS);
        requireWithin("time limit", request.timeoutSeconds(), CutoverRequest.MAX_TIMEOUT_SECONDS);
        var run = new Running(
                new Procedure(pipeline, request, reversals, clock, soFar -> save(pipeline, soFar, null)),
                new CompletableFuture<>());
        pipeline.requireDatabase();
        if (!pipeline.wasRunning()) {
            throw CutoverFault.CUTOVER_NOT_IN_STEP.exception(
                    "Pipeline " + pipeline.name() + " is not running, so its targets cannot be shown to be right.",
                    "Start it, and cut over again.");
        }
        pipeline.requireEveryTarget();
        pipeline.requireOneWay();
        if (running.putIfAbsent(pipeline.id(), run) != null) {
            throw CutoverFault.CUTOVER_RUNNING.exception("Pipeline " + pipeline.name() + " is being cut over already.");
        }
        Cutover begun = run.procedure().soFar();
        try {
            save(pipeline, begun, title(begun) + " begun by " + pipeline.user() + ".");
            threads.execute(() -> lead(pipeline, run));
        } catch (RuntimeException e) {
            running.remove(pipeline.id());
            throw e;
        }
        return begun;
    }

    private void lead(Engagements.Engagement pipeline, Running run) {
        Fault cause = null;
        try {
            run.procedure().run();
        } catch (FaultException e) {
            cause = e.fault();
        } catch (RuntimeException e) {
            LOG.error("The cut-over of pipeline {} failed.", pipeline.name(), e);
            cause = ApplianceFault.APPLIANCE_ERROR.fault("The appliance failed during the cut-over.");
        }
        Cutover ended = Report.conclude(run.procedure().soFar(), cause, clock.instant());
        try {
            save(
                    pipeline,
                    ended,
                    title(ended)
                            + ended.reasons().stream()
                                    .findFirst()
                                    .map(reason -> ": no-go. " + reason)
                                    .orElse(": go."));
        } finally {
            running.remove(pipeline.id());
            run.ended().complete(ended);
        }
    }

    /** One that is stored as running, and is not, ended with the appliance. */
    private LastCutover last(Engagements.Engagement pipeline) {
        return store.read(sql -> {
            Running run = running.get(pipeline.id());
            return new LastCutover(
                    run != null
                            ? run.procedure().soFar()
                            : sql.first(
                                            "SELECT cutover_json FROM cutovers WHERE pipeline_id = ?",
                                            row -> row.json("cutover_json", Cutover.class),
                                            pipeline.id())
                                    .map(stored -> stored.state() == Cutover.State.RUNNING
                                            ? Report.conclude(
                                                    stored, Envoy.shutDown().fault(), null)
                                            : stored)
                                    .orElse(null));
        });
    }

    private CompletableFuture<LastCutover> cancel(Engagements.Engagement pipeline) {
        Running run = running.get(pipeline.id());
        if (run == null) {
            return CompletableFuture.completedFuture(last(pipeline));
        }
        run.procedure().cancel(pipeline.user());
        return run.ended().thenApply(LastCutover::new);
    }

    private CompletableFuture<CutoverScript> script(Engagements.Engagement pipeline) {
        pipeline.requireDatabase();
        if (pipeline.tableCount() == 0) {
            throw CutoverFault.CUTOVER_NOT_IN_STEP.exception(
                    "Pipeline " + pipeline.name() + " has not been started, so it has no tables yet.",
                    "Start it first.");
        }
        Instant until = clock.instant().plus(Jobs.USUAL_LIMIT);
        var envoy = new Envoy(pipeline, () -> {
            if (clock.instant().isAfter(until)) {
                throw ApplianceFault.AGENT_TIMED_OUT.exception(
                        "The catalogs had not been read after " + Jobs.USUAL_LIMIT.toSeconds() + " seconds.");
            }
        });
        return CompletableFuture.supplyAsync(
                () -> new CutoverScript(
                        envoy.run(CutoverTask.SURVEY, JobResult.CutoverFound.class, doing -> {}).targets().stream()
                                .map(Cutovers::scripted)
                                .toList()),
                threads);
    }

    private static CutoverScript.Target scripted(TargetFindings found) {
        if (found.fault() != null) {
            throw new FaultException(found.fault());
        }
        return new CutoverScript.Target(
                found.target(),
                found.statements(),
                found.gaps().stream().filter(gap -> gap.kind().isPartOfTable()).toList());
    }

    private void save(Engagements.Engagement pipeline, Cutover cutover, @Nullable String news) {
        store.change(sql -> {
            if (!pipeline.exists(sql)) {
                return;
            }
            sql.update(
                    "MERGE INTO cutovers (pipeline_id, cutover_json) KEY (pipeline_id) VALUES (?, ?)",
                    pipeline.id(),
                    Sql.json(cutover));
            if (news != null) {
                pipeline.note(
                        sql,
                        cutover.state() == Cutover.State.NO_GO ? LogEntry.Level.WARNING : LogEntry.Level.INFO,
                        news);
            }
        });
    }

    private static String title(Cutover cutover) {
        return cutover.request().dryRun() ? "Dry run of a cut-over" : "Cut-over";
    }

    private static void requireWithin(String what, @Nullable Number seconds, long most) {
        if (seconds != null && (seconds.longValue() < 1 || seconds.longValue() > most)) {
            throw ApplianceFault.REQUEST_MALFORMED.exception(
                    "A cut-over's " + what + " cannot be " + seconds + " seconds.", "Give from 1 to " + most + ".");
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        try {
            if (!threads.awaitTermination(PARTING_SECONDS, TimeUnit.SECONDS)) {
                LOG.warn("A cut-over has not stored its report.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
