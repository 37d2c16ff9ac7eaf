package dev.tailrace.appliance.jobs;

import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobOrder;
import dev.tailrace.api.work.JobOutcome;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.appliance.agents.AgentWatch;
import dev.tailrace.appliance.agents.Agents;
import dev.tailrace.appliance.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** Jobs that have yet to end. They hold passwords and keys, and live in memory alone. */
public final class Jobs {
    public static final Duration USUAL_LIMIT = Duration.ofMinutes(2);

    private final Store store;
    private final Agents agents;
    private final AgentWatch watch;
    private final InstantSource clock;
    private final Map<String, OpenJob> open = new ConcurrentHashMap<>();

    private record OpenJob(
            String agent,
            JobOrder order,
            Instant since,
            Duration limit,
            AtomicBoolean handedOut,
            CompletableFuture<JobResult> result) {
        void fail(Fault fault) {
            result.complete(new JobResult.Failed(fault));
        }
    }

    public Jobs(Store store, Agents agents, AgentWatch watch, InstantSource clock) {
        this.store = store;
        this.agents = agents;
        this.watch = watch;
        this.clock = clock;
    }

    /** Ends in the job's result, or in a {@link FaultException}. */
    public <R extends JobResult> CompletableFuture<R> run(String agent, Job job, Class<R> expected, Duration limit) {
        Optional<Fault> obstacle = store.read(sql -> agents.whyUnreachable(sql, agent));
        if (obstacle.isPresent()) {
            return CompletableFuture.failedFuture(new FaultException(obstacle.get()));
        }
        var order = new JobOrder(UUID.randomUUID().toString(), job);
        var result = new CompletableFuture<JobResult>();
        open.put(order.id(), new OpenJob(agent, order, clock.instant(), limit, new AtomicBoolean(), result));
        watch.wake(agent);
        return result.thenApply(outcome -> {
            open.remove(order.id());
            if (outcome instanceof JobResult.Failed failed) {
                throw new FaultException(failed.fault());
            }
            if (!expected.isInstance(outcome)) {
                throw ApplianceFault.APPLIANCE_ERROR.exception(
                        "Agent " + agent + " answered a job with the result of another kind.");
            }
            return expected.cast(outcome);
        });
    }

    /** Does something with each item, one after another, so that no agent gets all of them at once. */
    public static <T, R> CompletableFuture<List<R>> inOrder(List<T> items, Function<T, CompletableFuture<R>> work) {
        CompletableFuture<List<R>> done = CompletableFuture.completedFuture(new ArrayList<>());
        for (T item : items) {
            done = done.thenCompose(results -> work.apply(item).thenApply(result -> {
                results.add(result);
                return results;
            }));
        }
        return done;
    }

    /** The fault in which a job, or what followed from it, has ended. It is empty for any other failure. */
    public static Optional<Fault> faultOf(Throwable failure) {
        Throwable cause = failure;
        while (cause instanceof CompletionException) {
            cause = cause.getCause();
        }
        return cause instanceof FaultException e ? Optional.of(e.fault()) : Optional.empty();
    }

    /** The agent's jobs that no earlier call has returned, but one repair at most: the keys of several may not fit one answer. */
    public List<JobOrder> handOut(String agent) {
        List<JobOrder> orders = new ArrayList<>();
        boolean full = false;
        for (OpenJob job : open.values()) {
            boolean large = job.order().job() instanceof Job.Repair;
            if (job.agent().equals(agent) && !(large && full) && job.handedOut().compareAndSet(false, true)) {
                orders.add(job.order());
                full |= large;
            }
        }
        return orders;
    }

    /** Ignores a result that comes late or twice, or from another agent than the job's. */
    public void finish(String agent, JobOutcome outcome) {
        OpenJob job = open.get(outcome.id());
        if (job != null && job.agent().equals(agent)) {
            job.result().complete(outcome.result());
        }
    }

    /** Fails the jobs that were handed out, because the agent may no longer have them. */
    public void agentInterrupted(String agent) {
        open.values().stream()
                .filter(job -> job.agent().equals(agent) && job.handedOut().get())
                .toList()
                .forEach(job -> job.fail(ApplianceFault.AGENT_INTERRUPTED.fault(
                        "Agent " + agent + " restarted or lost its connection before it had answered.")));
    }

    /** Fails all of an agent's jobs, since its standby has its work now. */
    public void agentReplaced(String agent, String standby) {
        open.values().stream()
                .filter(job -> job.agent().equals(agent))
                .toList()
                .forEach(job -> job.fail(ApplianceFault.AGENT_INTERRUPTED.fault(
                        "Agent " + standby + " took over from agent " + agent + " before that had answered.")));
    }

    /** Fails the jobs that are overdue, or whose agent has gone. */
    public void expire() {
        for (OpenJob job : open.values()) {
            Optional<Fault> obstacle = store.read(sql -> agents.whyUnreachable(sql, job.agent()));
            if (!clock.instant().isBefore(job.since().plus(job.limit()))) {
                job.fail(ApplianceFault.AGENT_TIMED_OUT.fault("Agent " + job.agent() + " did not answer within "
                        + job.limit().toSeconds() + " seconds."));
            } else {
                obstacle.ifPresent(job::fail);
            }
        }
    }
}
