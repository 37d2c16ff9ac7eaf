package dev.tailrace.agent.work;

import dev.tailrace.api.Routes;
import dev.tailrace.api.faults.AgentFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobOrder;
import dev.tailrace.api.work.JobOutcome;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.client.daemon.Backoff;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs jobs and hands in their results. Waits for a mark, and repairs, have threads of their own, so they hold up no other job. */
public final class Jobs implements AutoCloseable {
    static final int WORKERS = 8;
    static final int WAITERS = 32;
    static final int QUEUED = 128;

    private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);
    private static final int DELIVERY_ATTEMPTS = 6;

    private final Appliance appliance;
    private final Reports reports;
    private final Function<Job, JobResult> engine;
    private final ExecutorService workers = pool("job", WORKERS);
    private final ExecutorService waiters = pool("wait", WAITERS);

    public Jobs(Appliance appliance, Reports reports, Function<Job, JobResult> engine) {
        this.appliance = appliance;
        this.reports = reports;
        this.engine = engine;
    }

    private static ExecutorService pool(String name, int threads) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads, threads, 30, TimeUnit.SECONDS, new ArrayBlockingQueue<>(QUEUED), task -> {
                    Thread thread = new Thread(task, name);
                    thread.setDaemon(true);
                    return thread;
                });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    void submit(JobOrder order) {
        try {
            (order.job() instanceof Job.AwaitMark
                                    || order.job() instanceof Job.Cutover
                                    || order.job() instanceof Job.Repair
                            ? waiters
                            : workers)
                    .execute(() -> run(order));
        } catch (RejectedExecutionException e) {
            Fault busy = AgentFault.AGENT_BUSY.fault("The agent has " + QUEUED + " jobs waiting already.");
            deliver(new JobOutcome(order.id(), new JobResult.Failed(busy)), 1);
        }
    }

    private void run(JobOrder order) {
        JobResult result;
        try {
            result = engine.apply(order.job());
        } catch (FaultException e) {
            result = new JobResult.Failed(e.fault());
        }
        if (isNews(result)) {
            try {
                reports.send();
            } catch (FaultException e) {
                // The regular reports meet the same fault, and tell of it.
            }
        }
        deliver(new JobOutcome(order.id(), result), DELIVERY_ATTEMPTS);
    }

    /** Whoever hears such a result next asks the appliance about the pipeline, and must not be told of an earlier time. */
    private static boolean isNews(JobResult result) {
        return result instanceof JobResult.Repaired
                || (result instanceof JobResult.Awaited wait && (wait.reached() || wait.obstacle() != null));
    }

    private void deliver(JobOutcome outcome, int attempts) {
        Backoff backoff = new Backoff();
        for (int attempt = 1; ; attempt++) {
            try {
                appliance.call(Routes.FINISH_JOB, outcome);
                return;
            } catch (FaultException e) {
                if (attempt == attempts || e.fault().recovery() != Recovery.TRANSIENT) {
                    LOG.warn("The result of a job could not be handed in. {}", e.fault());
                    return;
                }
            }
            try {
                Thread.sleep(backoff.next().toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return;
            }
        }
    }

    @Override
    public void close() {
        workers.shutdownNow();
        waiters.shutdownNow();
    }
}
