package dev.tailrace.appliance.configuration;

import dev.tailrace.api.TargetRoutes;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.RuleFault;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.rules.RuleReview;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.appliance.connections.Connections;
import dev.tailrace.appliance.engines.Engines;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.pipelines.Pipelines;
import dev.tailrace.appliance.pipelines.Resolver;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has the agent that reads a pipeline's source check its rules against that, since the appliance knows neither CEL nor the tables. */
public final class RuleReviews {
    private static final int SHOWN = 10;

    private final Store store;
    private final Engines engines;
    private final Connections connections;
    private final Pipelines pipelines;
    private final Resolver resolver;
    private final Jobs jobs;

    /**
     * What came of the review before a save.
     *
     * @param unchecked present when there was no answer
     */
    record Reviewed(
            String pipeline,
            List<RuleReview.Problem> problems,
            @Nullable Fault unchecked) {
        boolean blocks() {
            return problems.stream().anyMatch(problem -> problem.check().blocks());
        }

        /** Throws every problem that blocks, under the code of the first. */
        void requirePassed() {
            List<Fault> faults = problems.stream()
                    .map(RuleReview.Problem::check)
                    .filter(Check::blocks)
                    .flatMap(check -> Stream.ofNullable(check.fault()))
                    .toList();
            if (!faults.isEmpty()) {
                Fault first = faults.get(0);
                throw new FaultException(new Fault(
                        first.code(),
                        "The rules of pipeline " + pipeline + " are refused, so nothing was applied. "
                                + faults.stream()
                                        .limit(SHOWN)
                                        .map(Fault::message)
                                        .collect(Collectors.joining(" ")),
                        first.remedy()));
            }
        }
    }

    public RuleReviews(
            Store store, Engines engines, Connections connections, Pipelines pipelines, Resolver resolver, Jobs jobs) {
        this.store = store;
        this.engines = engines;
        this.connections = connections;
        this.pipelines = pipelines;
        this.resolver = resolver;
        this.jobs = jobs;
    }

    public void bind(Router router) {
        router.bindWaiting(
                TargetRoutes.REVIEW_RULES,
                call -> review(
                        store.read(sql -> resolve(sql, call.body().pipeline())),
                        call.body().previewed()));
    }

    /** An agent or a source that is away does not keep rules from being saved: the plan before a start checks them again. */
    CompletableFuture<Reviewed> beforeSaving(ResolvedPipeline pipeline) {
        String name = pipeline.spec().name();
        return review(pipeline, List.of()).handle((review, failure) -> {
            if (failure == null) {
                return new Reviewed(name, review.problems(), null);
            }
            Fault reason = Jobs.faultOf(failure).orElseThrow(() -> new CompletionException(failure));
            return new Reviewed(
                    name,
                    List.of(),
                    RuleFault.RULES_NOT_CHECKED.fault(
                            "The rules of pipeline " + name + " have not been checked. " + reason.message()));
        });
    }

    private CompletableFuture<RuleReview> review(ResolvedPipeline pipeline, List<TableName> previewed) {
        List<RuleReview.Problem> misshapen = RuleShapes.problems(pipeline.spec());
        return misshapen.isEmpty()
                ? jobs.run(
                                pipeline.spec().captureAgent(),
                                new Job.ReviewRules(pipeline, previewed),
                                JobResult.RulesReviewed.class,
                                Jobs.USUAL_LIMIT)
                        .thenApply(JobResult.RulesReviewed::review)
                : CompletableFuture.completedFuture(new RuleReview(misshapen, List.of()));
    }

    private ResolvedPipeline resolve(Sql sql, PipelineSpec given) {
        PipelineSpec spec =
                new PipelineRules(engines.all(sql), name -> connections.withoutPassword(sql, name)).normalise(given);
        return resolver.resolveUnsaved(sql, pipelines.place(sql, spec), name -> Optional.empty());
    }
}
