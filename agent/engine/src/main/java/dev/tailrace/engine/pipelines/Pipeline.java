package dev.tailrace.engine.pipelines;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.spi.changes.Position;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps one pipeline as its latest assignment asks, on a thread of its own. */
public final class Pipeline {
    private static final long FIRST_RETRY_MILLIS = 500;
    private static final long LONGEST_RETRY_MILLIS = 30_000;

    /** An attempt that lasted this long was a success, so the next fault is retried at once again. */
    private static final long SETTLED_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Surroundings surroundings;
    private final PipelineFolder folder;
    private final Journal journal;
    private final SourceMeter meter = new SourceMeter(System::nanoTime);
    private final CountDownLatch ended = new CountDownLatch(1);

    // Guarded by this, which is notified whenever they change.
    private Assignment wanted;
    private boolean dismissed;
    private boolean closed;
    private @Nullable Attempt attempt;
    private @Nullable Watch watch;
    private @Nullable Run run;
    private Shown shown;
    private @Nullable PipelineProgress lastProgress;

    private record Shown(
            long command, PipelineState state, @Nullable Fault fault) {}

    private Pipeline(Assignment first, Surroundings surroundings) {
        this.surroundings = surroundings;
        wanted = first;
        shown = new Shown(first.command(), PipelineState.QUEUED, null);
        folder = new PipelineFolder(surroundings, first.pipeline().id());
        journal = new Journal(first.pipeline().spec().name());
    }

    /** Begins once a dismissed predecessor with the same files has ended. */
    public static Pipeline start(Assignment first, Surroundings surroundings, @Nullable Pipeline predecessor) {
        Pipeline pipeline = new Pipeline(first, surroundings);
        Crew.thread(first.pipeline().spec().name(), () -> {
                    try {
                        if (predecessor != null) {
                            predecessor.awaitEnd();
                        }
                        pipeline.live();
                    } finally {
                        pipeline.ended.countDown();
                    }
                })
                .start();
        return pipeline;
    }

    /** Only a new command, or another way to its broker, interrupts what is under way. */
    public synchronized void assign(Assignment assignment) {
        boolean superseded = !isSameOrder(assignment, wanted);
        wanted = assignment;
        if (superseded) {
            interrupt();
        }
    }

    /** Ends the pipeline for good: it tries once to clean the source, and deletes its files. */
    public synchronized void dismiss() {
        dismissed = true;
        interrupt();
    }

    /** Halts the pipeline, and leaves all as it is for the agent's next start. */
    public synchronized void close() {
        closed = true;
        interrupt();
    }

    public void awaitEnd() {
        Crew.await(ended);
    }

    public boolean hasEnded() {
        return ended.getCount() == 0;
    }

    public synchronized PipelineReport report() {
        Fault fault = shown.fault == null && watch != null ? watch.concern() : shown.fault;
        double queries = meter.perSecond();
        PipelineProgress progress = run == null
                ? atRest(lastProgress, watch == null ? null : watch.heldBytes(), queries)
                : run.progress(queries);
        return new PipelineReport(
                wanted.pipeline().id(), shown.command, shown.state, fault, null, progress, journal.take());
    }

    public JobResult.Awaited await(Job.AwaitMark job) {
        long start = System.nanoTime();
        Run current;
        synchronized (this) {
            Crew.waitUntil(
                    this,
                    () -> shown.command >= job.command() && (run != null || shown.state == PipelineState.FAILED),
                    job.waitMillis());
            current = shown.command >= job.command() ? run : null;
        }
        if (current == null) {
            return new JobResult.Awaited(false, job.mark());
        }
        Position mark;
        try {
            mark = job.mark() == null ? current.mark() : Position.parse(job.mark());
        } catch (FaultException e) {
            // The run meets the same fault, and shows it.
            return new JobResult.Awaited(false, null);
        }
        boolean reached =
                current.await(mark, job.waitMillis() - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
        if (reached) {
            synchronized (this) {
                // Whoever is told of this next asks for the state, which must not lag behind.
                Crew.waitUntil(this, () -> shown.state != PipelineState.LOADING, 1000);
            }
        }
        return new JobResult.Awaited(reached, mark.toString());
    }

    private void live() {
        for (Assignment assignment = next(); assignment != null; assignment = next()) {
            if (assignment.goal() == Assignment.Goal.STOP) {
                stop(assignment);
            } else {
                hold(assignment);
            }
        }
        Assignment last;
        synchronized (this) {
            if (closed) {
                return;
            }
            last = wanted;
            attempt = new Attempt(last, surroundings.databases(), meter);
        }
        leave(requireNonNull(attempt));
    }

    private synchronized @Nullable Assignment next() {
        return closed || dismissed ? null : wanted;
    }

    /** Keeps the hold on the source, running or not, until the assignment is superseded. */
    private void hold(Assignment assignment) {
        try (Watch started = new Watch(assignment, surroundings, folder, journal, meter)) {
            synchronized (this) {
                watch = started;
            }
            started.start();
            if (assignment.goal() == Assignment.Goal.RUN) {
                keepRunning(assignment, started);
            } else {
                show(assignment, PipelineState.PAUSED, null);
            }
            rest(assignment, Long.MAX_VALUE);
        } finally {
            synchronized (this) {
                watch = null;
            }
        }
    }

    /** Returns when the assignment is superseded, or the pipeline needs an operator. */
    private void keepRunning(Assignment assignment, Watch watch) {
        long retryMillis = FIRST_RETRY_MILLIS;
        show(assignment, PipelineState.QUEUED, null);
        while (true) {
            long startedAt = System.nanoTime();
            Fault fault = runOnce(assignment, watch);
            if (fault == null) {
                return;
            }
            if (fault.recovery() == Recovery.OPERATOR) {
                show(assignment, PipelineState.FAILED, fault);
                return;
            }
            show(assignment, PipelineState.RESTARTING, fault);
            if (fault.is(PipelineFault.SPOOL_DAMAGED)) {
                attempt(assignment, any -> folder.deleteSpool());
            }
            retryMillis = System.nanoTime() - startedAt > SETTLED_NANOS ? FIRST_RETRY_MILLIS : retryMillis;
            rest(assignment, retryMillis);
            retryMillis = Math.min(LONGEST_RETRY_MILLIS, 2 * retryMillis);
        }
    }

    private @Nullable Fault runOnce(Assignment assignment, Watch watch) {
        Fault fault = attempt(assignment, attempt -> {
            Run opened = Run.open(attempt, watch, folder, surroundings.limits(), journal);
            synchronized (this) {
                run = opened;
            }
            opened.run((state, cause) -> show(assignment, state, cause));
        });
        Run over;
        synchronized (this) {
            over = run;
            run = null;
            lastProgress = over == null ? lastProgress : over.progress(meter.perSecond());
        }
        if (over != null) {
            over.close();
        }
        return fault;
    }

    private void stop(Assignment assignment) {
        synchronized (this) {
            lastProgress = null;
        }
        while (isWanted(assignment)) {
            Fault fault = attempt(assignment, attempt -> {
                release(attempt);
                show(assignment, PipelineState.STOPPED, null);
            });
            if (fault != null) {
                show(assignment, PipelineState.FAILED, fault);
            }
            rest(assignment, fault == null ? Long.MAX_VALUE : LONGEST_RETRY_MILLIS);
        }
    }

    private void leave(Attempt last) {
        Fault fault = last.run(attempt -> {
            try {
                release(attempt);
            } finally {
                folder.deleteAll();
            }
        });
        if (fault != null) {
            journal.warning("The pipeline is gone, and the source may still hold its log for it: " + fault);
        }
    }

    private void release(Attempt attempt) {
        long load = attempt.assignment().load();
        PipelineFolder.Note note = folder.note();
        if (note == null || note.load() != load || note.stage() != PipelineFolder.Stage.RELEASED) {
            attempt.ends().source().hold(Attempt.tenure(attempt.assignment())).release();
            folder.deleteSpool();
            folder.save(new PipelineFolder.Note(load, PipelineFolder.Stage.RELEASED, List.of(), null, null));
        }
    }

    /** Returns null when the work was done, and also when the assignment is superseded. */
    private @Nullable Fault attempt(Assignment assignment, Consumer<Attempt> work) {
        Attempt current;
        synchronized (this) {
            if (!isWanted(assignment)) {
                return null;
            }
            current = new Attempt(wanted, surroundings.databases(), meter);
            attempt = current;
        }
        return current.run(work);
    }

    private void interrupt() {
        if (attempt != null) {
            attempt.halt();
            attempt = null;
        }
        if (watch != null) {
            Crew.thread("halt", watch::halt).start();
        }
        notifyAll();
    }

    private synchronized boolean isWanted(Assignment assignment) {
        return !closed && !dismissed && isSameOrder(assignment, wanted);
    }

    private static boolean isSameOrder(Assignment one, Assignment other) {
        return one.command() == other.command()
                && one.epoch() == other.epoch()
                && one.goal() == other.goal()
                && Objects.equals(one.pipeline().broker(), other.pipeline().broker());
    }

    /** Sleeps, and returns false as soon as the assignment is superseded. */
    private synchronized boolean rest(Assignment assignment, long millis) {
        return !Crew.waitUntil(this, () -> !isWanted(assignment), millis);
    }

    private synchronized void show(Assignment assignment, PipelineState state, @Nullable Fault fault) {
        Shown now = new Shown(assignment.command(), state, fault);
        if (now.equals(shown)) {
            return;
        }
        shown = now;
        String words = "Now " + state.name().toLowerCase(Locale.ROOT) + (fault == null ? "." : ": " + fault);
        if (state == PipelineState.FAILED) {
            journal.error(words);
        } else if (fault != null) {
            journal.warning(words);
        } else if (state != PipelineState.QUEUED) {
            journal.info(words);
        }
        notifyAll();
        surroundings.onStateChange().run();
    }

    /** Rates and lag mean nothing once the pipeline has halted. The watch still queries the source. */
    private static @Nullable PipelineProgress atRest(
            @Nullable PipelineProgress last, @Nullable Long heldBytes, double queries) {
        if (last == null) {
            return heldBytes == null
                    ? null
                    : new PipelineProgress(null, null, 0, 0, null, List.of(), queries, List.of());
        }
        List<TargetProgress> targets = last.targets().stream()
                .map(target -> new TargetProgress(
                        target.connection(),
                        target.position(),
                        null,
                        target.changesApplied(),
                        0,
                        null,
                        target.tables()))
                .toList();
        return new PipelineProgress(
                last.capturedPosition(), last.lastChangeAt(), last.spoolBytes(), 0, null, targets, queries, List.of());
    }
}
