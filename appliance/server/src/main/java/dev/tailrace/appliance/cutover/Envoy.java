package dev.tailrace.appliance.cutover;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.cutover.CutoverTask;
import dev.tailrace.api.faults.CutoverFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.pipelines.Engagements;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** Waits for what an agent does for a cut-over, and gives up as soon as there is a reason to. It belongs to the cut-over's thread. */
final class Envoy {
    private static final Duration TURN = Duration.ofSeconds(2);
    private static final long LOOK_MILLIS = 100;

    private final Engagements.Engagement pipeline;
    private final Runnable check;

    /** {@code check} throws the fault for which to give up. */
    Envoy(Engagements.Engagement pipeline, Runnable check) {
        this.pipeline = pipeline;
        this.check = check;
    }

    /** {@code progress} is given sentences. */
    <R extends JobResult> R run(CutoverTask kind, Class<R> expected, Consumer<String> progress) {
        String task = UUID.randomUUID().toString();
        try {
            JobResult result = await(pipeline.pursue(task, kind, TURN));
            while (result instanceof JobResult.CutoverWorking working) {
                progress.accept(working.doing());
                result = await(pipeline.pursue(task, kind, TURN));
            }
            return expected.cast(result);
        } catch (FaultException e) {
            var unused = pipeline.drop(task);
            throw e;
        }
    }

    /** Returns once the targets have all that the source has committed by now, but for tables that wait for an operator. */
    JobResult.Awaited catchUp() {
        JobResult.Awaited turn = await(pipeline.awaitMark(null, TURN));
        String mark = turn.mark();
        while (!turn.reached() && turn.obstacle() == null) {
            rest();
            turn = await(pipeline.awaitMark(mark, TURN));
            mark = mark == null ? turn.mark() : mark;
        }
        return turn;
    }

    /** One that was running began before the source went quiet and proves nothing, so it is cancelled. */
    CompareRun compare(Consumer<CompareRun> progress) {
        await(pipeline.cancelCompare());
        try {
            CompareRun run = await(pipeline.compare());
            while (run.state() == CompareRun.State.RUNNING) {
                progress.accept(run);
                rest();
                run = pipeline.findCompare(run.id())
                        .orElseThrow(() -> CutoverFault.CUTOVER_NOT_COMPARED.exception(
                                "The appliance no longer has the compare."));
            }
            progress.accept(run);
            return run;
        } catch (FaultException e) {
            var unused = pipeline.cancelCompare();
            throw e;
        }
    }

    /** Lets a moment pass. */
    void rest() {
        check.run();
        isDoneSoon(new CompletableFuture<>());
    }

    <T> T await(CompletableFuture<T> answer) {
        do {
            check.run();
        } while (!isDoneSoon(answer));
        return outcome(answer);
    }

    /** Waits for an answer whatever happens meanwhile, short of the appliance's end. */
    static <T> T outcome(CompletableFuture<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw new FaultException(Jobs.faultOf(requireNonNull(e.getCause()))
                    .orElseThrow(() -> new CompletionException(e.getCause())));
        } catch (InterruptedException e) {
            throw shutDown();
        }
    }

    private static boolean isDoneSoon(CompletableFuture<?> answer) {
        try {
            answer.get(LOOK_MILLIS, TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            return answer.isDone();
        } catch (InterruptedException e) {
            throw shutDown();
        }
        return true;
    }

    /** The interrupt is spent here, since the thread has yet to store its report. */
    static FaultException shutDown() {
        return CutoverFault.CUTOVER_INTERRUPTED.exception("The appliance stopped during the cut-over.");
    }
}
