package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.relay.RelayPeer;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds out whether a way back would start, while the first pipeline still runs and before anything is saved. */
final class Rehearsal {
    private final Store store;
    private final Resolver resolver;
    private final Starts starts;
    private final Jobs jobs;

    Rehearsal(Store store, Resolver resolver, Starts starts, Jobs jobs) {
        this.store = store;
        this.resolver = resolver;
        this.starts = starts;
        this.jobs = jobs;
    }

    /** Why a plan would not start unconfirmed, given that the two sides are equal. */
    static List<Fault> objections(PipelinePlan plan) {
        List<Fault> faults = new ArrayList<>(failures(plan.problems()));
        plan.consequences().stream()
                .filter(fault -> !fault.is(ReverseFault.SIDES_TAKEN_AS_EQUAL))
                .forEach(faults::add);
        for (PipelinePlan.TargetPlan target : plan.targets()) {
            List<TableName> unfit = Stream.concat(target.missing().stream(), target.holdingRows().stream())
                    .toList();
            if (faults.isEmpty() && !unfit.isEmpty()) {
                faults.add(ReverseFault.REVERSE_MISMATCH.fault("The way back would have to create or empty "
                        + TargetTables.list(unfit) + " on " + target.connection() + "."));
            }
        }
        return faults;
    }

    CompletableFuture<List<Fault>> of(StoredPipeline first, PipelineSpec back) {
        if (store.read(sql -> PipelineRows.find(sql, back.name())).isPresent()) {
            return starts.locate(back.name()).thenCompose(located -> planned(first, located));
        }
        return starts.resolveHost(back)
                .thenCompose(done -> back.source().agent() == null
                        ? planned(
                                first, store.read(sql -> resolver.resolveUnsaved(sql, back, name -> Optional.empty())))
                        : endByEnd(back));
    }

    private CompletableFuture<List<Fault>> planned(StoredPipeline first, ResolvedPipeline back) {
        return starts.plan(back, null)
                .thenApply(plan -> store.read(sql -> {
                    // The first pipeline will have stopped, so it may stand in for a way back that has yet to be saved.
                    StoredPipeline writer =
                            PipelineRows.find(sql, back.spec().name()).orElse(first);
                    TargetTables tables = TargetTables.ofPlan(sql, writer, plan);
                    return Stream.of(
                                    objections(plan),
                                    Directions.whyNotMirrored(sql, first, plan).stream()
                                            .toList(),
                                    tables.obstacles(),
                                    tables.consequences())
                            .flatMap(List::stream)
                            .toList();
                }));
    }

    /** An apply agent reaches only the source of a pipeline that exists, so the link and each end are asked by themselves. */
    private CompletableFuture<List<Fault>> endByEnd(PipelineSpec back) {
        Function<String, Optional<ConnectionSpec>> unchanged = name -> Optional.empty();
        ResolvedPipeline capturing =
                store.read(sql -> resolver.resolveUnsaved(sql, back.narrowedTo(List.of()), unchanged));
        ConnectionSpec target = store.read(sql -> resolver.resolve(sql, capturing.id(), back, unchanged))
                .targets()
                .get(0);
        RelayPeer peer = store.read(sql -> resolver.peerOf(sql, back));
        List<Supplier<CompletableFuture<List<Check>>>> questions = List.of(
                () -> checked(back.captureAgent(), new Job.TestLink(peer)),
                () -> jobs.run(
                                back.captureAgent(),
                                new Job.Plan(capturing, null),
                                JobResult.Planned.class,
                                Jobs.USUAL_LIMIT)
                        .thenApply(result -> result.plan().problems()),
                () -> checked(
                        back.agent(),
                        new Job.TestConnection(
                                target, List.of(Role.TARGET), new PipelineSpec.SourceSpec(target.name(), null), null)));
        return Jobs.inOrder(questions, Supplier::get)
                .thenApply(answers ->
                        failures(answers.stream().flatMap(List::stream).toList()));
    }

    private CompletableFuture<List<Check>> checked(String agent, Job job) {
        return jobs.run(agent, job, JobResult.Checked.class, Jobs.USUAL_LIMIT).thenApply(JobResult.Checked::checks);
    }

    private static List<Fault> failures(List<Check> checks) {
        return checks.stream()
                .filter(Check::blocks)
                .flatMap(check -> Stream.ofNullable(check.fault()))
                .toList();
    }
}
