package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.engine.compare.Compares;
import dev.tailrace.engine.compare.Vantage;
import dev.tailrace.engine.spool.Volume;
import dev.tailrace.engine.standby.Lease;
import dev.tailrace.engine.threads.Latch;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.changes.Position;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps one pipeline as its latest assignment asks, on a thread of its own. */
public final class Pipeline {
    private static final long RETRY_STOP_MILLIS = 30_000;

    /** How a pipeline leaves its agent. */
    public enum Exit {
        /** All stays as it is, for the agent's next start. */
        HALTED,
        /** Its files go. The hold on the source is now another agent's. */
        MOVED,
        /** Its files go, and so does its hold. */
        DELETED
    }

    private final Surroundings surroundings;
    private final Scheduler scheduler;
    private final Lease lease;
    private final PipelineFolder folder;
    private final Journal journal;
    private final Display display;
    private final SourceMeter meter;
    private final Compares compares;
    private final Release release;
    private final Latch ended;

    // Guarded by this, which is notified whenever they change.
    private Assignment wanted;
    private @Nullable Exit exit;
    private @Nullable Attempt attempt;
    private @Nullable Holding holding;
    private @Nullable Run run;
    private @Nullable PipelineProgress lastProgress;

    /** The lease's term as it was last told, and that in which the work under way began. */
    private long term;

    private long workingTerm = Lease.NONE;

    /** How much of a transaction the last run had spooled when the volume ran out. */
    private long abandonedBytes;

    private Pipeline(Assignment first, Surroundings surroundings, Lease lease) {
        this.surroundings = surroundings;
        this.lease = lease;
        term = lease.term();
        scheduler = surroundings.scheduler();
        wanted = first;
        folder = new PipelineFolder(surroundings, first.pipeline().id());
        journal = new Journal(first.pipeline().spec().name(), scheduler);
        display = new Display(first.command(), journal, surroundings);
        meter = new SourceMeter(scheduler::nanos);
        compares = folder.compares(new Host());
        release = new Release(folder, journal);
        ended = new Latch(scheduler);
    }

    /** Begins once a predecessor with the same files has ended. */
    public static Pipeline start(
            Assignment first, Surroundings surroundings, Lease lease, @Nullable Pipeline predecessor) {
        Pipeline pipeline = new Pipeline(first, surroundings, lease);
        surroundings.scheduler().start(first.pipeline().spec().name(), () -> {
            try {
                if (predecessor != null) {
                    predecessor.end(Exit.HALTED);
                    predecessor.awaitEnd();
                }
                pipeline.live();
            } finally {
                pipeline.ended.open();
            }
        });
        return pipeline;
    }

    /** Only a new command, another partner, or another way to its source, interrupts what is under way. */
    public synchronized void assign(Assignment assignment) {
        boolean superseded = !isSameOrder(assignment, wanted);
        if (assignment.load() != wanted.load()) {
            lastProgress = null;
        }
        boolean reordered = !assignment.tables().equals(wanted.tables())
                || !assignment.orders().equals(wanted.orders())
                || !assignment.targets().equals(wanted.targets());
        wanted = assignment;
        if (superseded) {
            interrupt();
        } else if (reordered && holding != null && isSameOrder(assignment, holding.assignment())) {
            holding.follow(assignment);
            if (run != null) {
                run.nudge();
            }
        }
    }

    /** Halts all that began in another term of the lease. It goes on, with the same epoch, in the next. Returns at once. */
    public synchronized void followLease() {
        long now = lease.term();
        if (now != term) {
            term = now;
            interrupt();
        }
    }

    /** Returns at once. */
    public synchronized void end(Exit how) {
        exit = how;
        interrupt();
    }

    public void awaitEnd() {
        ended.await();
    }

    public boolean hasEnded() {
        return ended.isOpen();
    }

    public synchronized PipelineReport report() {
        Display.Shown shown = display.shown();
        PipelineState state = shown.state();
        Fault fault = shown.fault();
        if (fault == null && holding != null) {
            Fault queued = holding.turn().whyWaiting();
            state = queued == null ? state : PipelineState.QUEUED;
            fault = queued == null ? concern(holding.watch()) : queued;
        }
        return new PipelineReport(
                wanted.pipeline().id(),
                shown.command(),
                state,
                fault,
                Objects.equals(shown.firstFault(), fault) ? null : shown.firstFault(),
                run == null
                        ? Standstill.progress(lastProgress, holding, compares, meter)
                        : run.progress(meter.perSecond()),
                journal.take(),
                journal.takeEvents(),
                compares.latest(),
                compares.nextAt());
    }

    public synchronized Optional<byte[]> unreadRecord() {
        return Optional.ofNullable(holding)
                .map(held -> held.unreadRecord().get())
                .filter(bytes -> bytes.length > 0);
    }

    /** Takes any of the jobs about compares and repairs. */
    public JobResult compare(Job job) {
        return compares.run(job);
    }

    public JobResult.Awaited await(Job.AwaitMark job) {
        long start = scheduler.nanos();
        display.await(shown -> shown.command() >= job.command(), job.waitMillis());
        Run current;
        synchronized (this) {
            scheduler.waitUntil(
                    this,
                    () -> run != null || display.shown().state() == PipelineState.FAILED,
                    job.waitMillis() - scheduler.millisSince(start));
            current = display.shown().command() >= job.command() ? run : null;
        }
        if (current == null) {
            return new JobResult.Awaited(false, job.mark());
        }
        JobResult.Awaited result = current.await(
                job.mark() == null ? null : Position.parse(job.mark()),
                job.waitMillis() - scheduler.millisSince(start));
        if (result.reached() || result.obstacle() != null) {
            // Whoever is told of this next asks for the state, which must not lag behind.
            display.await(
                    shown -> shown.state() == (result.reached() ? PipelineState.STREAMING : PipelineState.DEGRADED),
                    1000);
        }
        return result;
    }

    private void live() {
        for (Assignment assignment = next(); assignment != null; assignment = next()) {
            try {
                if (assignment.goal() == Assignment.Goal.STOP) {
                    stop(assignment);
                } else {
                    hold(assignment);
                }
            } catch (OutOfMemoryError e) {
                // Another pipeline may have taken the heap, and nobody would start this thread again.
                rest(() -> true, 1000);
            }
        }
        compares.close();
        leave();
    }

    private synchronized @Nullable Assignment next() {
        if (exit == null && term == Lease.NONE && workingTerm != Lease.NONE) {
            if (wanted.goal() == Assignment.Goal.RUN) {
                display.show(wanted, PipelineState.RESTARTING, lease.lack());
            } else if (wanted.goal() == Assignment.Goal.PAUSE) {
                journal.warning(lease.lack().toString());
            }
        }
        return awaitLease(() -> exit == null) ? wanted : null;
    }

    /** Returns false when the work is no longer due. */
    private synchronized boolean awaitLease(BooleanSupplier due) {
        rest(() -> term == Lease.NONE && due.getAsBoolean(), Long.MAX_VALUE);
        workingTerm = term;
        return due.getAsBoolean();
    }

    /** Keeps the hold on the source, running or not, until the assignment is superseded. */
    private void hold(Assignment assignment) {
        Holding held = Holding.of(assignment, surroundings, folder, journal, compares, meter);
        try (Watch watch = held.watch()) {
            synchronized (this) {
                holding = held;
                if (isWanted(assignment) && !wanted.equals(assignment)) {
                    held.follow(wanted);
                }
            }
            watch.start();
            if (assignment.goal() == Assignment.Goal.RUN) {
                keepRunning(assignment, held);
            } else {
                display.show(assignment, PipelineState.PAUSED, null);
                adopt(assignment, held);
            }
            rest(() -> isWanted(assignment), Long.MAX_VALUE);
        } finally {
            synchronized (this) {
                holding = null;
            }
        }
    }

    /** A pipeline that came here paused has a hold all the same, which must be watched, and a former agent to shut out. */
    private void adopt(Assignment assignment, Holding held) {
        Pauses pauses = new Pauses();
        while (true) {
            Fault fault = attempt(() -> isWanted(assignment), attempt -> {
                if (held.watch().begun() == null || !held.marks().areKnown()) {
                    new Opening(attempt, held).open();
                }
            });
            if (fault == null) {
                return;
            }
            if (fault.recovery() != Recovery.TRANSIENT && !Patience.waitsForTarget(fault)) {
                journal.warning("The source's log cannot be watched until the pipeline is started. " + fault);
                return;
            }
            rest(() -> isWanted(assignment), pauses.after(0));
        }
    }

    /** Returns when the assignment is superseded, or the pipeline needs an operator. */
    private void keepRunning(Assignment assignment, Holding held) {
        Restarts restarts = new Restarts(scheduler);
        display.show(assignment, PipelineState.QUEUED, null);
        try {
            while (true) {
                long startedAt = scheduler.nanos();
                Fault fault = runOnce(assignment, held);
                if (fault == null) {
                    return;
                }
                if (fault.is(PipelineFault.FENCED)) {
                    held.guard().fenced();
                }
                long ranMillis = scheduler.millisSince(startedAt);
                Restarts.Verdict verdict = held.destinations().isWaitedOut(fault)
                        ? restarts.waitOut(fault, ranMillis)
                        : restarts.after(fault, ranMillis);
                display.show(assignment, verdict.state(), verdict.fault(), restarts.first());
                if (verdict.state() == PipelineState.FAILED) {
                    return;
                }
                rest(() -> isWanted(assignment), verdict.pauseMillis());
            }
        } finally {
            surroundings.memory().release(assignment.pipeline());
            synchronized (this) {
                notifyAll();
            }
        }
    }

    private @Nullable Fault runOnce(Assignment assignment, Holding held) {
        Volume volume = surroundings.volume();
        Fault fault = attempt(() -> isWanted(assignment), attempt -> {
            if (volume.hasRoomFor(0)) {
                held.marks().acknowledge();
            }
            volume.refusal().ifPresent(refusal -> {
                throw new FaultException(refusal);
            });
            surroundings
                    .memory()
                    .reserve(assignment.pipeline(), assignment.tables().size());
            Run opened = Run.open(attempt, held);
            opened.spool().expect(abandonedBytes);
            synchronized (this) {
                run = opened;
                notifyAll();
            }
            opened.run((state, cause) -> display.show(assignment, state, cause));
        });
        held.turn().end();
        Run over;
        synchronized (this) {
            over = run;
            run = null;
            if (over != null && assignment.load() == wanted.load()) {
                lastProgress = over.progress(meter.perSecond());
            }
        }
        if (fault != null && fault.is(PipelineFault.AGENT_DISK_FAILED) && !volume.hasRoomFor(0)) {
            fault = volume.lacks(0);
        }
        if (over != null) {
            abandonedBytes = fault != null && fault.is(PipelineFault.SPOOL_FULL)
                    ? over.spool().unfinishedBytes()
                    : 0;
            over.close();
        }
        return fault;
    }

    private void stop(Assignment assignment) {
        synchronized (this) {
            lastProgress = null;
        }
        while (isWanted(assignment)) {
            Fault fault = attempt(() -> isWanted(assignment), attempt -> {
                release.accept(attempt);
                display.show(assignment, PipelineState.STOPPED, null);
            });
            if (fault != null) {
                display.show(assignment, PipelineState.FAILED, fault);
            }
            rest(() -> isWanted(assignment), fault == null ? Long.MAX_VALUE : RETRY_STOP_MILLIS);
        }
    }

    /** A hold that nobody ends fills the source's disk, so a source that is away is waited for while the agent runs. */
    private void leave() {
        Pauses pauses = new Pauses();
        // A capture agent ends the hold by itself, and serves a deleted pipeline no more.
        BooleanSupplier deleted = () -> exitsAs(Exit.DELETED) && !isRelayed();
        Fault fault = attemptUnderLease(deleted, release);
        if (fault != null) {
            journal.warning("The pipeline is gone, and the source may still hold its log for it: " + fault);
        }
        if (!exitsAs(Exit.HALTED)) {
            Fault left = attempt(() -> true, any -> folder.deleteAll());
            if (left != null) {
                journal.warning("The pipeline is gone, and its files are not: " + left);
            }
        }
        while (fault != null && Patience.isAway(fault)) {
            rest(deleted, pauses.after(0));
            fault = attemptUnderLease(
                    deleted,
                    attempt -> attempt.ends().source().hold(attempt.tenure()).release());
        }
    }

    /** As {@link #attempt}, and again for as long as the lease's end cuts it short. */
    private @Nullable Fault attemptUnderLease(BooleanSupplier due, Consumer<Attempt> work) {
        while (awaitLease(due)) {
            Fault fault = attempt(() -> due.getAsBoolean() && isLeased(), work);
            if (isLeased()) {
                return fault;
            }
        }
        return null;
    }

    /** Returns null when the work was done, and also when it is not, or no longer, due. */
    private @Nullable Fault attempt(BooleanSupplier due, Consumer<Attempt> work) {
        Attempt current;
        synchronized (this) {
            if (!due.getAsBoolean()) {
                return null;
            }
            current = new Attempt(wanted, surroundings, meter);
            attempt = current;
        }
        return current.run(work);
    }

    private void interrupt() {
        if (attempt != null) {
            attempt.halt();
            attempt = null;
        }
        if (holding != null) {
            scheduler.start("halt", holding.watch()::halt);
        }
        notifyAll();
    }

    private synchronized boolean isWanted(Assignment assignment) {
        return exit == null && isLeased() && isSameOrder(assignment, wanted);
    }

    private synchronized boolean isLeased() {
        return term == workingTerm;
    }

    private synchronized boolean isRelayed() {
        return wanted.pipeline().capturer() != null;
    }

    private synchronized boolean exitsAs(Exit how) {
        return exit == how;
    }

    private static boolean isSameOrder(Assignment one, Assignment other) {
        return one.command() == other.command()
                && one.epoch() == other.epoch()
                && one.goal() == other.goal()
                && Objects.equals(one.pipeline().broker(), other.pipeline().broker())
                && Objects.equals(one.pipeline().capturer(), other.pipeline().capturer())
                && Objects.equals(one.pipeline().partner(), other.pipeline().partner());
    }

    /** Sleeps, but only while the work is due. */
    private synchronized void rest(BooleanSupplier due, long millis) {
        scheduler.waitUntil(this, () -> !due.getAsBoolean(), millis);
    }

    /** A run shows a doubt with its table, until that ends. */
    private synchronized @Nullable Fault concern(Watch watch) {
        return watch.finding() != null || wanted.goal() == Assignment.Goal.RUN ? watch.finding() : watch.doubt();
    }

    private final class Host implements Compares.Host {
        @Override
        public Assignment assignment() {
            synchronized (Pipeline.this) {
                return wanted;
            }
        }

        @Override
        public List<String> targets() {
            return running().comparable();
        }

        @Override
        public Optional<Vantage> vantage(String target) {
            return running().vantage(target);
        }

        private Run running() {
            synchronized (Pipeline.this) {
                if (run != null && wanted.goal() == Assignment.Goal.RUN) {
                    return run;
                }
            }
            Display.Shown shown = display.shown();
            Fault fault = shown.fault();
            throw CompareFault.CANNOT_COMPARE.exception(
                    "The pipeline is " + shown.state().name().toLowerCase(Locale.ROOT) + ", not streaming."
                            + (fault == null ? "" : " " + fault.message()));
        }

        @Override
        public void info(String message) {
            journal.info(message);
        }

        @Override
        public void warning(String message) {
            journal.warning(message);
        }

        @Override
        public void changed() {
            surroundings.onStateChange().run();
        }
    }
}
