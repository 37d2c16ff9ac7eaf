package dev.tailrace.testkit.pipelines;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.api.compares.CompareRequest;
import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.compares.CompareSettings;
import dev.tailrace.api.compares.Difference;
import dev.tailrace.api.compares.DifferencesRequest;
import dev.tailrace.api.compares.RepairRequest;
import dev.tailrace.api.compares.RepairResult;
import dev.tailrace.api.cutover.CutoverTask;
import dev.tailrace.api.cutover.TargetFindings;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultCode;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.pipelines.ValueMappings;
import dev.tailrace.api.reverse.Partner;
import dev.tailrace.api.reverse.Reverse;
import dev.tailrace.api.rules.NameCase;
import dev.tailrace.api.rules.RuleReview;
import dev.tailrace.api.rules.TableRule;
import dev.tailrace.api.schemas.ResyncRequest;
import dev.tailrace.api.schemas.SchemaEvent;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.api.work.TableOrder;
import dev.tailrace.spi.Tenure;
import dev.tailrace.testkit.brokers.TestBroker;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.sql.Connectable;
import dev.tailrace.testkit.sql.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pipeline on a {@link TestAgent}. Unlike the appliance it refuses nothing, so that
 * the engine's own guards are what a test meets. A wait that fails says what the pipeline reported and logged.
 */
public final class TestPipeline {
    /** What its hashes are keyed with. */
    public static final String MASK_KEY = "the key of masks";

    private static final long TURN_MILLIS = 500;

    private final TestAgent agent;
    private final String id;
    private final Draft draft;
    private final Commands commands = new Commands();
    private Consumer<Assignment> captureAgent = assignment -> {};

    TestPipeline(TestAgent agent, String id, Database source, List<Connectable> targets) {
        this.agent = agent;
        this.id = id;
        draft = new Draft(id, source, targets);
    }

    public TestPipeline tables(String... patterns) {
        draft.patterns = List.of(patterns);
        return this;
    }

    /** With none, the engine's default. */
    public TestPipeline sourceMode(@Nullable String mode) {
        draft.sourceMode = mode;
        return this;
    }

    /** For a mode that needs one, such as {@link TestBroker#link}. It counts from the next command or job. */
    public TestPipeline broker(BrokerLink link) {
        draft.broker = link;
        return this;
    }

    /**
     * Has another agent read its source.
     *
     * @param asGiven makes of it what its own agent is given
     * @param told hears each assignment first, whole, and at once one from before any start
     */
    public TestPipeline relayed(UnaryOperator<ResolvedPipeline> asGiven, Consumer<Assignment> told) {
        draft.asGiven = asGiven;
        captureAgent = told;
        told.accept(commands.assignment(draft.whole()));
        return this;
    }

    public String id() {
        return id;
    }

    public TestPipeline logPath(String folder) {
        draft.logPath = folder;
        return this;
    }

    public TestPipeline loadWorkers(int workers) {
        draft.loadWorkers = workers;
        return this;
    }

    public TestPipeline targetSchema(String schema) {
        draft.targetSchema = schema;
        return this;
    }

    /** For every target, from the next command on. */
    public TestPipeline values(ValueMappings mappings) {
        draft.values = mappings;
        return this;
    }

    /** For the first target, from the next command on. */
    public TestPipeline rules(TableRule... given) {
        return rules("target", NameCase.KEEP, given);
    }

    public TestPipeline rules(String target, NameCase nameCase, TableRule... given) {
        draft.rules.put(target, spec -> spec.withRules(nameCase, List.of(given)));
        return this;
    }

    /** What its rules make of the source's tables. */
    public RuleReview review(TableName... previewed) {
        return ((JobResult.RulesReviewed) done(new Job.ReviewRules(draft.resolved(), List.of(previewed)))).review();
    }

    /** Begins a load that writes nothing. It does not wait. */
    public TestPipeline dryRun() {
        return tell(told -> told.beginDryRun(plan()));
    }

    /** Defines the way back from this pipeline's target, to run one way. */
    public TestPipeline reverse(Database target) {
        TestPipeline back = agent.pipeline(target, draft.source);
        back.draft.reverse = new Reverse("test", null, null);
        return back;
    }

    /**
     * Makes this way back the partner of a pipeline that runs, from its own next load on.
     *
     * @param wins whether its source wins where the commit times do not decide
     */
    public TestPipeline beside(TestPipeline forth, boolean byCommitTime, boolean wins) {
        long since = commands.nextLoad(plan());
        draft.partner = new Partner(forth.id, "forth", since, byCommitTime, wins);
        forth.draft.partner = new Partner(id, "back", since, byCommitTime, !wins);
        forth.tell(told -> {});
        return this;
    }

    /** Has it run one way again. */
    public TestPipeline alone() {
        draft.partner = null;
        return tell(told -> {});
    }

    /** Creates the tables of another target, and has it join the load. It does not wait. */
    public TestPipeline addTarget(String name, Connectable target) {
        draft.targets.put(name, target);
        PipelinePlan plan = prepare();
        return tell(told -> told.join(name, plan));
    }

    /** It does not wait. */
    public TestPipeline removeTarget(String name) {
        draft.targets.remove(name);
        return tell(told -> told.aim(Assignment.Goal.RUN));
    }

    /** Returns once the target has done so. */
    public TestPipeline pauseTarget(String name, boolean paused) {
        tell(told -> told.pause(name, paused));
        await(
                name + (paused ? " to pause" : " to go on"),
                report -> progress(report, name)
                        .filter(target -> target.paused() == paused)
                        .isPresent());
        return this;
    }

    /** As it is reported now. */
    public TargetProgress progress(String target) {
        return progress(report().orElseThrow(), target).orElseThrow();
    }

    /** From the next command on. */
    public TestPipeline compareSettings(CompareSettings settings) {
        draft.compare = settings;
        return this;
    }

    /** Creates a table on the targets that lack it, and has it join the pipeline. It does not wait. */
    public TestPipeline add(TableName table) {
        draft.patterns = Stream.concat(draft.patterns.stream(), Stream.of(table.toString()))
                .toList();
        prepare();
        return tell(told -> told.add(table));
    }

    /** It does not wait. */
    public TestPipeline remove(TableName table) {
        return tell(told -> told.remove(table));
    }

    /** It does not wait, and does not start a pipeline that has failed. */
    public TestPipeline resync(TableName table) {
        return tell(told -> told.order(TableOrder.Action.RESYNC, table, null));
    }

    /** Throws what a resync would break. */
    public void checkResync(TableName table) {
        done(new Job.CheckResync(draft.resolved(), commands.tables(), new ResyncRequest(List.of(table), null)));
    }

    /** Waits for a table of the first target to need a decision, and gives that. */
    public TestPipeline decide(TableName table, TableOrder.Action action) {
        String review = requireNonNull(
                        awaitTable(table, TableProgress.State.HELD).review())
                .id();
        return tell(told -> told.order(action, table, review));
    }

    /** Waits for a table of the first target to be in a state. */
    public TableProgress awaitTable(TableName table, TableProgress.State state) {
        Function<PipelineReport, Optional<TableProgress>> find = report -> Stream.ofNullable(report.progress())
                .flatMap(progress -> progress.targets().stream().limit(1))
                .flatMap(target -> target.tables().stream())
                .filter(found -> found.table().equals(table) && found.state() == state)
                .findFirst();
        return find.apply(await(
                        table + " to be " + state, report -> find.apply(report).isPresent()))
                .orElseThrow();
    }

    /** Of the first target, as they are reported now. */
    public List<TableProgress> tableStates() {
        return requireNonNull(report().orElseThrow().progress())
                .targets()
                .get(0)
                .tables();
    }

    /** Everything that has happened to its tables, oldest first. */
    public List<SchemaEvent> events() {
        agent.report(id);
        return List.copyOf(agent.events(id));
    }

    /** Compares some tables, or all, and waits for the end. */
    public CompareRun compare(TableName... tables) {
        String begun = ((JobResult.Comparing) done(new Job.Compare(id, new CompareRequest(List.of(tables)))))
                .run()
                .id();
        return requireNonNull(await(
                        "the compare to end",
                        report -> report.compare() != null
                                && report.compare().id().equals(begun)
                                && report.compare().state() != CompareRun.State.RUNNING)
                .compare());
    }

    /** Compares every table, and fails unless all are equal. */
    public void assertComparesEqual() {
        CompareRun run = compare();
        if (run.state() != CompareRun.State.EQUAL) {
            throw new AssertionError("The compare did not find all equal: " + run);
        }
    }

    /** The first page of what the last compare found. */
    public List<Difference> differences() {
        DifferencesRequest request = new DifferencesRequest(null, null, 0, DifferencesRequest.MAX_LIMIT);
        return ((JobResult.Differences) done(new Job.ListDifferences(id, request)))
                .list()
                .differences();
    }

    public RepairResult repair(RepairRequest request) {
        return ((JobResult.Repaired) done(new Job.Repair(id, request))).result();
    }

    /** On its first target. */
    public Tenure tenure() {
        return commands.tenure(draft.resolved().ledgerId(0));
    }

    /** What a prepare and a start would do. A job that fails is a {@link FaultException}. */
    public PipelinePlan plan() {
        return planned(new Job.Plan(draft.resolved()));
    }

    /** Creates the missing target tables, and gives the plan whose statements did so. */
    public PipelinePlan prepare() {
        return planned(new Job.Prepare(draft.resolved()));
    }

    /** Does a cut-over's task to its end. */
    public JobResult cutover(CutoverTask task) {
        Job job = new Job.Cutover(UUID.randomUUID().toString(), task, draft.resolved(), commands.tables(), TURN_MILLIS);
        JobResult result = done(job);
        while (result instanceof JobResult.CutoverWorking) {
            result = done(job);
        }
        return result;
    }

    /** What such a task finds on the first target. */
    public TargetFindings findings(CutoverTask task) {
        TargetFindings findings =
                ((JobResult.CutoverFound) cutover(task)).targets().get(0);
        if (findings.fault() != null) {
            throw new FaultException(findings.fault());
        }
        return findings;
    }

    /** Prepares, checks that nothing stands in the way, starts, and waits until it has caught up. */
    public TestPipeline run() {
        List<Check> obstacles = new ArrayList<>(prepare().problems());
        obstacles.removeIf(check ->
                !check.blocks() || (check.fault() != null && check.fault().is(PipelineFault.TABLE_NOT_PREPARED)));
        if (!obstacles.isEmpty()) {
            throw new AssertionError("The plan has problems:\n"
                    + obstacles.stream().map(Check::toString).collect(joining("\n")));
        }
        return start().awaitCaughtUp();
    }

    /** Begins a new load, without leave to empty the targets. It does not wait. */
    public TestPipeline start() {
        return start(plan());
    }

    /** The same, by a plan that the databases may have outdated since. */
    public TestPipeline start(PipelinePlan plan) {
        return tell(told -> told.beginLoad(plan, false));
    }

    /** Begins a new load, with leave to empty the targets. It does not wait. */
    public TestPipeline reload() {
        return tell(told -> told.beginLoad(plan(), true));
    }

    /** Goes on with the current load after a pause or a fault. It does not wait. */
    public TestPipeline resume() {
        return tell(Commands::resume);
    }

    /** Returns once it is paused. */
    public TestPipeline pause() {
        return tell(told -> told.aim(Assignment.Goal.PAUSE)).awaitState(PipelineState.PAUSED);
    }

    /** Returns once it is stopped. */
    public TestPipeline stop() {
        return tell(told -> told.aim(Assignment.Goal.STOP)).awaitState(PipelineState.STOPPED);
    }

    /** Takes the assignment away, as when the pipeline was deleted without waiting for the agent. */
    public void withdraw() {
        agent.withdraw(id);
    }

    /** Waits, through transient faults, until every target has all that the source has committed by now. */
    public TestPipeline awaitCaughtUp() {
        awaitSettled().ifPresent(obstacle -> {
            throw new AssertionError("A table needs an operator: " + obstacle + " " + this);
        });
        return this;
    }

    /** The same, but for the tables that need an operator. It gives the fault of one of those. */
    public Optional<Fault> awaitSettled() {
        return awaitSettled(null);
    }

    /** Where the source's log ends now, for a later wait. */
    public String mark() {
        return requireNonNull(
                ((JobResult.Awaited) done(new Job.AwaitMark(id, commands.latest(), null, TURN_MILLIS))).mark());
    }

    /** The same, at an earlier {@link #mark}. */
    public Optional<Fault> awaitSettled(@Nullable String given) {
        AtomicReference<JobResult> last = new AtomicReference<>(new JobResult.Awaited(false, given));
        Waiting.until(() -> "the pipeline to catch up, last told " + last.get() + ". " + this, () -> {
            String mark = last.get() instanceof JobResult.Awaited awaited ? awaited.mark() : null;
            last.set(agent.run(new Job.AwaitMark(id, commands.latest(), mark, TURN_MILLIS)));
            failIfFailed();
            return last.get() instanceof JobResult.Awaited awaited && (awaited.reached() || awaited.obstacle() != null);
        });
        return Optional.ofNullable(((JobResult.Awaited) requireNonNull(last.get())).obstacle());
    }

    public TestPipeline awaitState(PipelineState state) {
        await("the state " + state, report -> report.state() == state);
        return this;
    }

    /** Waits for a report of the latest command, and fails at once when the pipeline needs an operator instead. */
    public PipelineReport await(String what, Predicate<PipelineReport> condition) {
        List<PipelineReport> found = new ArrayList<>();
        Waiting.until(() -> what + ". " + this, () -> {
            Optional<PipelineReport> report = report();
            if (report.filter(condition).isPresent()) {
                return found.add(report.get());
            }
            if (report.filter(TestPipeline::hasFailed).isPresent()) {
                throw new AssertionError("Failed before " + what + ". " + this);
            }
            return false;
        });
        return found.get(0);
    }

    /** Waits for a fault of this kind and, when it needs an operator, for the pipeline to halt on it. */
    public Fault awaitFault(FaultCode code) {
        return requireNonNull(await(
                        "the fault " + code,
                        report -> report.fault() != null
                                && report.fault().is(code)
                                && (code.explanation().recovery() == Recovery.TRANSIENT || hasFailed(report)))
                .fault());
    }

    /** Waits for the pipeline to halt, on whatever fault. */
    public Fault awaitFailure() {
        return requireNonNull(await("a failure", TestPipeline::hasFailed).fault());
    }

    /** The answer to the latest command, once there is one. */
    public Optional<PipelineReport> report() {
        return agent.report(id).filter(report -> report.command() == commands.latest());
    }

    /** All that it has logged, one entry a line. */
    public String log() {
        agent.report(id);
        return agent.log(id).stream()
                .map(entry -> entry.level() + " " + entry.message())
                .collect(joining("\n"));
    }

    @Override
    public String toString() {
        return report().map(report -> "It is " + report.state() + ", with fault " + report.fault() + ".")
                        .orElse("It has not reported.")
                + "\n" + log();
    }

    private static Optional<TargetProgress> progress(PipelineReport report, String target) {
        return Stream.ofNullable(report.progress())
                .flatMap(progress -> progress.targets().stream())
                .filter(found -> found.connection().equals(target))
                .findFirst();
    }

    private static boolean hasFailed(PipelineReport report) {
        return report.state() == PipelineState.FAILED;
    }

    private void failIfFailed() {
        if (report().filter(TestPipeline::hasFailed).isPresent()) {
            throw new AssertionError("Failed before it caught up. " + this);
        }
    }

    private TestPipeline tell(Consumer<Commands> command) {
        command.accept(commands);
        captureAgent.accept(commands.assignment(draft.whole()));
        agent.assign(commands.assignment(draft.resolved()));
        return this;
    }

    private PipelinePlan planned(Job job) {
        return ((JobResult.Planned) done(job)).plan();
    }

    private JobResult done(Job job) {
        JobResult result = agent.run(job);
        if (result instanceof JobResult.Failed failed) {
            throw new FaultException(failed.fault());
        }
        return result;
    }
}
