package dev.tailrace.appliance.pipelines;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.reverse.Partner;
import dev.tailrace.api.reverse.Reverse;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.appliance.store.Sql;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A pipeline and its way back, as they stand within one transaction, and the turns that the two take. */
record Directions(StoredPipeline first, StoredPipeline back, Reverse settings) {

    /** Empty for a pipeline that has no way back, and is none. */
    static Optional<Directions> of(Sql sql, StoredPipeline pipeline) {
        Reverse own = pipeline.spec().reverse();
        return own != null
                ? PipelineRows.find(sql, own.of()).map(first -> new Directions(first, pipeline, own))
                : PipelineRows.reverseOf(sql, pipeline.name())
                        .map(back -> new Directions(
                                pipeline, back, requireNonNull(back.spec().reverse())));
    }

    /** Empty unless both have a load. */
    static Optional<Directions> running(Sql sql, StoredPipeline pipeline) {
        return of(sql, pipeline).filter(Directions::run);
    }

    /** {@code deed} is as in "be reloaded". */
    static void refuseBothWays(Sql sql, StoredPipeline pipeline, String deed) {
        running(sql, pipeline).ifPresent(both -> {
            throw ReverseFault.BOTH_WAYS_FIXED.exception("Pipeline " + pipeline.name() + " cannot " + deed
                    + " while pipeline " + both.other(pipeline).name() + " runs the other way.");
        });
    }

    static void refuseIfReverse(StoredPipeline pipeline, String deed) {
        Reverse reverse = pipeline.spec().reverse();
        if (reverse != null) {
            throw ReverseFault.REVERSE_OUT_OF_TURN.exception(
                    "Pipeline " + pipeline.name() + " is the way back of pipeline " + reverse.of()
                            + " and loads nothing, so it cannot " + deed + ".",
                    "Resync its tables, or give the two sides a pipeline that is no way back.");
        }
    }

    /** The source's names of a load's tables, by their names on its only target. None where those are not known. */
    static SortedMap<TableName, TableName> namesBack(Sql sql, StoredPipeline first) {
        SortedMap<TableName, TableName> names = new TreeMap<>();
        if (first.orders().goal() != null) {
            LoadTables load = LoadTables.read(sql, first);
            if (load.written().size() == 1) {
                load.namesIn(load.written().get(0)).forEach((here, there) -> names.put(there, here));
            }
        }
        return names;
    }

    /** Why a way back's plan does not lead exactly the first one's tables to where they came from. */
    static Optional<Fault> whyNotMirrored(Sql sql, StoredPipeline first, PipelinePlan plan) {
        Map<TableName, TableName> wanted = namesBack(sql, first);
        List<PipelinePlan.Written> written = TargetTables.writtenBy(plan);
        if (wanted.isEmpty()
                || written.size() != 1
                || written.get(0).tables().size() != plan.tables().size()) {
            return Optional.empty();
        }
        Map<TableName, TableName> planned =
                new LoadTables(plan.tables(), written, List.of(), 0).namesIn(written.get(0));
        List<TableName> amiss = Stream.concat(wanted.keySet().stream(), planned.keySet().stream())
                .distinct()
                .filter(table -> !Objects.equals(wanted.get(table), planned.get(table)))
                .sorted()
                .toList();
        return amiss.isEmpty()
                ? Optional.empty()
                : Optional.of(ReverseFault.REVERSE_MISMATCH.fault(
                        "Pipeline " + first.name() + " and its way back do not agree on " + TargetTables.list(amiss)
                                + ".",
                        "Bring it up to date with tailrace pipeline reverse " + first.name() + "."));
    }

    boolean settleConflicts() {
        return settings.conflicts() != null;
    }

    /** By the orders, so that one message tells their agent of a stop and of its end of the partnership. */
    boolean run() {
        return settleConflicts() && first.canResume() && back.canResume();
    }

    /** Whether both have a load and no policy, which only a restore from before the policy brings about. They would echo. */
    boolean lackPolicy() {
        return !settleConflicts() && first.canResume() && back.canResume();
    }

    Fault forgottenPolicy() {
        return ReverseFault.REVERSE_OUT_OF_TURN.fault(
                "Pipelines " + first.name() + " and " + back.name()
                        + " both have a load, and the appliance knows no policy for their conflicts.",
                "Apply pipeline " + back.name() + " with the policy that it had, and start both. Or stop one of them.");
    }

    boolean isBack(StoredPipeline pipeline) {
        return pipeline.id().equals(back.id());
    }

    StoredPipeline other(StoredPipeline pipeline) {
        return isBack(pipeline) ? first : back;
    }

    /** Before the way back has a load, {@link Partner#since} is the least that it can get. */
    Partner partnerOf(StoredPipeline pipeline) {
        boolean byCommitTime = settings.conflicts() == Reverse.Conflicts.LATEST_COMMIT;
        return new Partner(
                other(pipeline).id(),
                other(pipeline).name(),
                back.canResume() ? back.orders().load() : back.orders().epoch() + 1,
                byCommitTime,
                byCommitTime
                        ? !isBack(pipeline)
                        : pipeline.spec().source().connection().equals(settings.prefer()));
    }

    /** What must be confirmed before the way back begins. */
    List<Fault> consequences() {
        return first.holdsLoad()
                ? List.of()
                : List.of(
                        ReverseFault.SIDES_TAKEN_AS_EQUAL.fault("Pipeline " + back.name() + " loads nothing, and takes "
                                + first.spec().source().connection() + " to hold the same rows as "
                                + back.spec().source().connection() + " now."));
    }

    /** Throws unless one of the two may begin a load now. */
    void requireTurn(StoredPipeline pipeline, Supplier<PipelineStatus> ofFirst) {
        if (!isBack(pipeline)) {
            requireFirstMayLoad();
        } else if (first.holdsLoad() && !settleConflicts()) {
            throw ReverseFault.REVERSE_OUT_OF_TURN.exception(
                    "Pipeline " + back.name() + " runs one way, and pipeline " + first.name() + " has a load.",
                    "Run tailrace pipeline cutover " + first.name()
                            + " --reverse. To write to both sides, give it a policy for conflicts instead.");
        } else if (first.holdsLoad() && !isInStep(ofFirst.get())) {
            throw ReverseFault.REVERSE_OUT_OF_TURN.exception(
                    "Pipeline " + back.name() + " cannot begin, since pipeline " + first.name()
                            + " is not streaming with every table in step.",
                    "Wait with tailrace pipeline wait " + first.name() + " --caught-up, and start it again.");
        }
    }

    void requireFirstMayLoad() {
        if (back.holdsLoad()) {
            throw ReverseFault.REVERSE_OUT_OF_TURN.exception(
                    "Pipeline " + first.name() + " cannot begin a load while its way back, pipeline " + back.name()
                            + ", has one.",
                    "Stop writing to " + back.spec().source().connection() + ", let pipeline " + back.name()
                            + " catch up, and stop it.");
        }
    }

    private boolean isInStep(PipelineStatus status) {
        List<TableProgress> tables = Stream.ofNullable(status.progress())
                .flatMap(progress -> progress.targets().stream())
                .flatMap(target -> target.tables().stream())
                .toList();
        return first.isRunning()
                && !first.isDryRun()
                && status.state() == PipelineState.STREAMING
                && status.pausedTargets().isEmpty()
                && !tables.isEmpty()
                && tables.stream().allMatch(table -> table.state() == TableProgress.State.IN_STEP);
    }
}
