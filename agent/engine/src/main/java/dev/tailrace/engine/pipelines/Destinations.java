package dev.tailrace.engine.pipelines;

import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.engine.plan.Databases;
import dev.tailrace.engine.rules.Rulebook;
import dev.tailrace.engine.rules.RuledTarget;
import dev.tailrace.engine.streams.Auditor;
import dev.tailrace.engine.streams.DryRun;
import dev.tailrace.engine.streams.StreamTarget;
import dev.tailrace.engine.values.MappedTarget;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.target.Target;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An assignment's targets, each with its rules, for as long as the assignment holds. */
final class Destinations {
    private final Assignment assignment;
    private final Surroundings surroundings;
    private final PipelineFolder folder;
    private final Journal journal;
    private final Map<Integer, Rulebook> rules = new ConcurrentHashMap<>();
    private final Map<Integer, DryRun> dryRuns = new ConcurrentHashMap<>();
    private volatile @Nullable Fault absence;

    Destinations(Assignment assignment, Surroundings surroundings, PipelineFolder folder, Journal journal) {
        this.assignment = assignment;
        this.surroundings = surroundings;
        this.folder = folder;
        this.journal = journal;
    }

    Rulebook rules(int index) {
        return rules.computeIfAbsent(index, any -> surroundings.databases().rules(assignment.pipeline(), index));
    }

    /** Whether a target takes events, as each does in a dry run. */
    boolean isStream(int index) {
        return assignment.dryRun() || rules(index).output().isStream();
    }

    /** Null outside a dry run. */
    @Nullable
    DryRun dryRun(int index) {
        return assignment.dryRun()
                ? dryRuns.computeIfAbsent(
                        index, any -> new DryRun(connection(index).name()))
                : null;
    }

    /** Who writes to a target. One that joined later has a load of its own, so no ledger from an earlier time there is taken for it. */
    Tenure tenure(int index) {
        return new Tenure(
                assignment.pipeline().ledgerId(index),
                assignment.target(connection(index).name()).load(),
                assignment.epoch());
    }

    boolean hasJoinedLater(int index) {
        return tenure(index).load() != assignment.load();
    }

    /** Notes why an opening could not do without a target. */
    void absent(Fault why) {
        absence = why;
    }

    /** Whether a fault is that, in a load that may have run before. Its former run would have waited even for a target that refuses us. */
    boolean isWaitedOut(Fault fault) {
        return fault.equals(absence) && assignment.epoch() > assignment.load();
    }

    /** A new one, which ends with an attempt and does not connect yet. */
    Target open(int index, Attempt attempt) {
        Target target = isStream(index)
                ? stream(index, attempt.ends().source())
                : RuledTarget.around(
                        MappedTarget.around(
                                surroundings.databases().target(connection(index)),
                                rules(index).target().values()),
                        rules(index));
        attempt.ends().onClose(target::close);
        return target;
    }

    private Target stream(int index, Source notation) {
        DryRun dryRun = dryRun(index);
        return new StreamTarget(
                dryRun == null ? surroundings.databases().outlet(connection(index)) : dryRun,
                new StreamTarget.Setting(
                        rules(index),
                        Databases.provenance(assignment.pipeline(), index, notation::describe),
                        folder.shelf(connection(index).name()),
                        dryRun == null ? Auditor.STRICT : dryRun,
                        journal::warning,
                        surroundings.scheduler()));
    }

    private ConnectionSpec connection(int index) {
        return assignment.pipeline().targets().get(index);
    }
}
