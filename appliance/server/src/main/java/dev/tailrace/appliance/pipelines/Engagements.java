package dev.tailrace.appliance.pipelines;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.compares.CompareRequest;
import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.cutover.CutoverTask;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands pipelines to work that goes on beside them for a long time. */
public final class Engagements {
    private final Store store;
    private final Resolver resolver;
    private final Streams streams;
    private final Reports reports;
    private final PipelineLogs logs;
    private final Compares compares;
    private final Halts halts;
    private final Starts starts;
    private final Jobs jobs;

    public Engagements(
            Store store,
            Resolver resolver,
            Streams streams,
            Reports reports,
            PipelineLogs logs,
            Compares compares,
            Halts halts,
            Starts starts,
            Jobs jobs) {
        this.store = store;
        this.resolver = resolver;
        this.streams = streams;
        this.reports = reports;
        this.logs = logs;
        this.compares = compares;
        this.halts = halts;
        this.starts = starts;
        this.jobs = jobs;
    }

    public Engagement engage(String name, String user) {
        return store.read(sql -> {
            StoredPipeline pipeline = PipelineRows.require(sql, name);
            return new Engagement(
                    pipeline, LoadTables.read(sql, pipeline).tables(), streams.databases(sql, pipeline), user);
        });
    }

    /** A pipeline as it stood when a user's work on it began. */
    public final class Engagement {
        private final StoredPipeline began;
        private final List<TableName> tables;
        private final List<String> databases;
        private final String user;

        private Engagement(StoredPipeline began, List<TableName> tables, List<String> databases, String user) {
            this.databases = databases;
            this.began = began;
            this.tables = tables;
            this.user = user;
        }

        public String id() {
            return began.id();
        }

        public String name() {
            return began.name();
        }

        public String user() {
            return user;
        }

        /** Those that are databases. A stream takes no part. */
        public List<String> targets() {
            return databases;
        }

        /** Throws unless there is a database to cut over to. */
        public void requireDatabase() {
            began.refuseInDryRun("be cut over");
            store.verify(sql -> streams.requireDatabase(sql, began, null, "cut over to"));
        }

        public void requireOneWay() {
            store.verify(sql -> Directions.refuseBothWays(sql, began, "be cut over"));
        }

        /** A cut-over ends in a stop, after which a target that was not taking changes would never get them. */
        public void requireEveryTarget() {
            Lineup lineup = began.orders().lineup();
            Stream.concat(
                            lineup.warnings(name()).stream(),
                            lineup.paused().stream()
                                    .map(target -> began.pausedTarget(target, "take part in a cut-over")))
                    .findFirst()
                    .ifPresent(fault -> {
                        throw new FaultException(fault);
                    });
        }

        public boolean wasRunning() {
            return began.isRunning();
        }

        /** None until it has had a load. */
        public int tableCount() {
            return tables.size();
        }

        /** What has become of it that undoes the work so far, as a sentence. */
        public Optional<String> upset() {
            return store.read(sql -> {
                StoredPipeline now = PipelineRows.find(sql, name())
                        .filter(found -> found.id().equals(id()))
                        .orElse(null);
                if (now == null) {
                    return Optional.of("Pipeline " + name() + " was deleted.");
                }
                if (!now.isRunning()) {
                    Fault fault = now.shownFault();
                    return Optional.of("Pipeline " + name()
                            + (now.state() == PipelineState.FAILED && fault != null
                                    ? " failed. " + fault.message()
                                    : " was halted."));
                }
                if (Directions.running(sql, now).isPresent()) {
                    return Optional.of("Pipeline " + name() + " began to run in both directions.");
                }
                return now.orders().command() == began.orders().command()
                                && now.orders().lineup().equals(began.orders().lineup())
                                && LoadTables.read(sql, now).tables().equals(tables)
                        ? Optional.empty()
                        : Optional.of("Pipeline " + name() + " was changed or started again.");
            });
        }

        public PipelineStatus status() {
            return store.read(sql -> reports.status(sql, PipelineRows.require(sql, name())));
        }

        public CompletableFuture<JobResult.Awaited> awaitMark(@Nullable String mark, Duration turn) {
            var job = new Job.AwaitMark(id(), began.orders().command(), mark, turn.toMillis());
            return jobs.run(began.agent(), job, JobResult.Awaited.class, Jobs.USUAL_LIMIT);
        }

        /** Begins a task, or asks after it. */
        public CompletableFuture<JobResult> pursue(String task, CutoverTask kind, Duration turn) {
            var job = new Job.Cutover(
                    task,
                    kind,
                    store.read(sql -> resolver.resolve(sql, began)).narrowedTo(databases),
                    tables,
                    turn.toMillis());
            return jobs.run(began.agent(), job, JobResult.class, Jobs.USUAL_LIMIT);
        }

        public CompletableFuture<JobResult.Done> drop(String task) {
            return jobs.run(began.agent(), new Job.DropCutover(task), JobResult.Done.class, Jobs.USUAL_LIMIT);
        }

        public CompletableFuture<CompareRun> compare() {
            return compares.start(name(), new CompareRequest(List.of()), user);
        }

        public Optional<CompareRun> findCompare(String run) {
            return compares.find(name(), run);
        }

        public CompletableFuture<JobResult.Done> cancelCompare() {
            return jobs.run(began.agent(), new Job.CancelCompare(id()), JobResult.Done.class, Jobs.USUAL_LIMIT);
        }

        public CompletableFuture<PipelineStatus> stop() {
            return halts.stop(name(), user);
        }

        /** What would keep its way back from starting once this one has stopped. That need not be saved yet. */
        public CompletableFuture<List<Fault>> rehearse(PipelineSpec back) {
            return new Rehearsal(store, resolver, starts, jobs).of(began, back);
        }

        /** For when it has stopped, with its two sides proved equal. Throws unless that starts. */
        public CompletableFuture<PipelineStatus> startWayBack(String back) {
            return starts.startWayBack(back, user).thenApply(result -> {
                if (result.outcome() != StartResult.Outcome.STARTED) {
                    throw new FaultException(
                            Rehearsal.objections(requireNonNull(result.plan())).get(0));
                }
                return result.status();
            });
        }

        public PipelineStatus statusOf(String other) {
            return store.read(sql -> reports.status(sql, PipelineRows.require(sql, other)));
        }

        public void note(Sql sql, LogEntry.Level level, String message) {
            logs.note(sql, began, level, message);
        }

        public boolean exists(Sql sql) {
            return PipelineRows.find(sql, name())
                    .filter(found -> found.id().equals(id()))
                    .isPresent();
        }
    }
}
