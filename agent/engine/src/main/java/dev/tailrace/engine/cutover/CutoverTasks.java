package dev.tailrace.engine.cutover;

import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.engine.plan.Databases;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Scheduler;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs each task on a thread of its own, so that building an index can take far longer than the jobs that ask after it. A task
 * that nobody has asked after for a while is cut short and forgotten.
 */
public final class CutoverTasks implements AutoCloseable {
    private static final long LEASE_MILLIS = 60_000;
    private static final long MAX_WAIT_MILLIS = 10_000;

    private final Databases databases;
    private final Scheduler scheduler;
    private final Map<String, Task> tasks = new ConcurrentHashMap<>();

    public CutoverTasks(Databases databases, Scheduler scheduler) {
        this.databases = databases;
        this.scheduler = scheduler;
    }

    /** Begins the task unless it has been begun, and waits a while for its result. */
    public JobResult run(Job.Cutover job) {
        Task fresh = new Task(job);
        Task task = Objects.requireNonNullElse(tasks.putIfAbsent(job.id(), fresh), fresh);
        if (task == fresh) {
            scheduler.start("cutover/" + job.task().name().toLowerCase(Locale.ROOT), task::work);
            scheduler.start("cutover/lease", task::mind);
        }
        JobResult result = task.await(Math.min(job.waitMillis(), MAX_WAIT_MILLIS));
        if (!(result instanceof JobResult.CutoverWorking)) {
            drop(job.id());
        }
        return result;
    }

    /** Ends a task, and the statement that it is running. */
    public JobResult drop(String id) {
        Task task = tasks.remove(id);
        if (task != null) {
            task.end();
        }
        return new JobResult.Done();
    }

    @Override
    public void close() {
        List.copyOf(tasks.keySet()).forEach(this::drop);
    }

    private final class Task {
        private final Job.Cutover job;
        private final Errand errand;

        // Guarded by this.
        private long askedAt = scheduler.nanos();
        private boolean ended;
        private @Nullable JobResult result;

        Task(Job.Cutover job) {
            this.job = job;
            errand = new Errand(databases, job.pipeline(), job.tables());
        }

        void work() {
            JobResult outcome;
            try (errand) {
                outcome = errand.run(job.task());
            } catch (RuntimeException | Error e) {
                outcome = new JobResult.Failed(Crew.faultOf(e));
            }
            synchronized (this) {
                result = outcome;
                notifyAll();
            }
        }

        synchronized JobResult await(long millis) {
            askedAt = scheduler.nanos();
            scheduler.waitUntil(this, () -> result != null, millis);
            return result != null ? result : new JobResult.CutoverWorking(errand.doing());
        }

        void mind() {
            synchronized (this) {
                while (!ended && scheduler.millisSince(askedAt) < LEASE_MILLIS) {
                    scheduler.waitUntil(this, () -> ended, LEASE_MILLIS - scheduler.millisSince(askedAt));
                }
            }
            if (tasks.remove(job.id(), this)) {
                end();
            }
        }

        void end() {
            synchronized (this) {
                ended = true;
                notifyAll();
            }
            errand.close();
        }
    }
}
