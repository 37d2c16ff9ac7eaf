package dev.tailrace.engine;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.engine.cutover.CutoverTasks;
import dev.tailrace.engine.load.LoadQueue;
import dev.tailrace.engine.memory.Memory;
import dev.tailrace.engine.pipelines.Limits;
import dev.tailrace.engine.pipelines.Pipeline;
import dev.tailrace.engine.pipelines.PipelineFolder;
import dev.tailrace.engine.pipelines.Surroundings;
import dev.tailrace.engine.plan.Databases;
import dev.tailrace.engine.plan.Planner;
import dev.tailrace.engine.standby.Lease;
import dev.tailrace.engine.stored.Disk;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.engine.twoway.Scribes;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.SecretKey;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes an agent's assignments so, and runs its jobs. */
public final class Engine implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
    private static final Pattern PIPELINE_ID = Pattern.compile("[0-9a-f]{16}");

    /** A job can come with the work that the next report renews the lease for. */
    private static final long LEASE_WAIT_MILLIS = 3000;

    private final Surroundings surroundings;
    private final Lease lease;
    private final Planner planner;
    private final CutoverTasks cutovers;
    private final Map<String, Pipeline> pipelines = new LinkedHashMap<>();
    private final Map<String, Pipeline> leaving = new LinkedHashMap<>();
    private boolean closed;

    /**
     * An engine with no pipelines yet.
     *
     * @param folder holds a folder for each pipeline
     * @param spoolKey 256 bits that stay the same from run to run
     * @param onStateChange must return at once
     */
    public Engine(Path folder, SecretKey spoolKey, Connectors connectors, Passwords passwords, Runnable onStateChange) {
        this(folder, spoolKey, connectors, passwords, onStateChange, Limits.configured(), Scheduler.SYSTEM, Disk.LOCAL);
    }

    public Engine(
            Path folder,
            SecretKey spoolKey,
            Connectors connectors,
            Passwords passwords,
            Runnable onStateChange,
            Limits limits,
            Scheduler scheduler,
            Disk disk) {
        Memory memory = new Memory(limits.heapBytes(), scheduler);
        Databases databases = connectors.with(passwords, folder, memory.buffers());
        surroundings = new Surroundings(
                folder,
                spoolKey,
                databases,
                limits,
                scheduler,
                disk,
                memory,
                new LoadQueue(limits.concurrentLoads(), scheduler),
                new Scribes(scheduler),
                onStateChange);
        planner = new Planner(databases, this::refusals);
        cutovers = new CutoverTasks(databases, scheduler);
        lease = new Lease(scheduler);
        lease.follow(this::followLease);
    }

    /** The engine touches a pipeline's databases only while it is held. */
    public Lease lease() {
        return lease;
    }

    /** For what else on the agent reads sources, and so shares its memory and its limits. */
    public Surroundings surroundings() {
        return surroundings;
    }

    /** As below, where no pipeline has moved. */
    public void assign(List<Assignment> assignments) {
        assign(assignments, Set.of());
    }

    /**
     * Takes the whole list of assignments, and does not wait for any database. A pipeline that has left it loses its files here.
     *
     * @param moved the ids of those that another agent has now. Any other that has left loses its hold on the source too
     */
    public void assign(List<Assignment> assignments, Set<String> moved) {
        for (String id : take(assignments, moved)) {
            try {
                new PipelineFolder(surroundings, id).deleteAll();
            } catch (FaultException e) {
                LOG.warn("The files of a pipeline that has moved remain. {}", e.fault());
            }
        }
    }

    /** Returns those that moved while the agent did not run. */
    private synchronized List<String> take(List<Assignment> assignments, Set<String> moved) {
        if (closed) {
            return List.of();
        }
        leaving.values().removeIf(Pipeline::hasEnded);
        Set<String> gone = new TreeSet<>(pipelines.keySet());
        for (Assignment assignment : assignments) {
            String id = assignment.pipeline().id();
            if (!PIPELINE_ID.matcher(id).matches()) {
                LOG.error("Ignoring an assignment whose id is not 16 hex digits");
                continue;
            }
            gone.remove(id);
            pipelines
                    .computeIfAbsent(id, any -> Pipeline.start(assignment, surroundings, lease, leaving.get(id)))
                    .assign(assignment);
        }
        for (String id : gone) {
            Pipeline pipeline = requireNonNull(pipelines.remove(id));
            pipeline.end(moved.contains(id) ? Pipeline.Exit.MOVED : Pipeline.Exit.DELETED);
            leaving.put(id, pipeline);
        }
        return moved.stream()
                .filter(id ->
                        PIPELINE_ID.matcher(id).matches() && !pipelines.containsKey(id) && !leaving.containsKey(id))
                .toList();
    }

    private synchronized void followLease() {
        pipelines.values().forEach(Pipeline::followLease);
        leaving.values().forEach(Pipeline::followLease);
        if (!lease.isHeld()) {
            surroundings.scheduler().start("cutover/halt", cutovers::close);
        }
    }

    /** Each log entry is in one report only. */
    public synchronized List<PipelineReport> report() {
        return pipelines.values().stream().map(Pipeline::report).toList();
    }

    /** Blocks until the job is done. Any thread may call it, and a fault is a result. */
    public JobResult run(Job job) {
        try {
            if (job instanceof Job.TestConnection test) {
                return planner.test(test);
            }
            if (job instanceof Job.Cutover cutover) {
                requireLease();
                return cutovers.run(cutover);
            }
            if (job instanceof Job.DropCutover drop) {
                return cutovers.drop(drop.id());
            }
            if (job instanceof Job.ListTables list) {
                return new JobResult.Listed(planner.tables(list.connection(), list.mode()));
            }
            if (job instanceof Job.Plan plan) {
                return new JobResult.Planned(planner.plan(plan.pipeline(), plan.loadedFrom()));
            }
            if (job instanceof Job.ReviewRules review) {
                return new JobResult.RulesReviewed(planner.review(review));
            }
            if (job instanceof Job.FindTables find) {
                return new JobResult.Listed(planner.find(find));
            }
            if (job instanceof Job.PlanTables plan) {
                return new JobResult.Planned(planner.plan(plan));
            }
            if (job instanceof Job.CheckResync check) {
                planner.check(check);
                return new JobResult.Done();
            }
            if (job instanceof Job.Prepare prepare) {
                requireLease();
                return new JobResult.Planned(planner.prepare(prepare.pipeline()));
            }
            if (job instanceof Job.OnCompares compare) {
                return pipeline(compare.pipelineId())
                        .orElseThrow(() -> CompareFault.CANNOT_COMPARE.exception(
                                "The pipeline has not been started on this agent."))
                        .compare(job);
            }
            return await((Job.AwaitMark) job);
        } catch (RuntimeException | Error e) {
            return new JobResult.Failed(Crew.faultOf(e));
        }
    }

    /** The record of its source's log at which a pipeline's capture has stopped. It may hold rows, so it must stay on this machine. */
    public Optional<byte[]> unreadRecord(String pipelineId) {
        return pipeline(pipelineId).flatMap(Pipeline::unreadRecord);
    }

    /** Halts every pipeline and waits for that. Their holds and spools stay. */
    @Override
    public void close() {
        List<Pipeline> all;
        synchronized (this) {
            closed = true;
            all = Stream.concat(pipelines.values().stream(), leaving.values().stream())
                    .toList();
        }
        lease.close();
        cutovers.close();
        all.forEach(pipeline -> pipeline.end(Pipeline.Exit.HALTED));
        all.forEach(Pipeline::awaitEnd);
    }

    private void requireLease() {
        if (!lease.await(LEASE_WAIT_MILLIS)) {
            throw new FaultException(lease.lack());
        }
    }

    /** Why this agent could not run a pipeline of so many tables. */
    private List<Fault> refusals(ResolvedPipeline pipeline, int tables) {
        return Stream.of(surroundings.volume().refusal(), surroundings.memory().refusal(pipeline, tables))
                .flatMap(Optional::stream)
                .toList();
    }

    private JobResult await(Job.AwaitMark job) {
        return pipeline(job.pipelineId())
                .map(pipeline -> pipeline.await(job))
                .orElseGet(() -> new JobResult.Awaited(false, job.mark()));
    }

    private synchronized Optional<Pipeline> pipeline(String id) {
        return Optional.ofNullable(pipelines.get(id));
    }
}
