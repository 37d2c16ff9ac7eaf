package dev.tailrace.engine.pipelines;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.work.Assignment;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.engine.threads.Turnstile;
import dev.tailrace.spi.changes.Position;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The agent's record of where a load's targets and spool stand. It is made durable before the source hears of any of it. The
 * ledgers remain the truth, and may be ahead; with this, capture needs none of them to go on, and one that is behind shows.
 */
final class Marks {
    /**
     * As stored.
     *
     * @param spooled where the spool ended
     * @param released up to where the source may have been let off its log for the spool's sake
     */
    record Saved(long load, List<Mark> targets, Position spooled, Position released) {
        Position floor() {
            return targets.stream()
                    .map(Mark::position)
                    .min(Comparator.naturalOrder())
                    .orElseThrow();
        }
    }

    /**
     * What one target has committed, at least.
     *
     * @param behindIn the epoch in which its ledger was found behind that, or 0
     */
    record Mark(Position position, long behindIn) {}

    private final Assignment assignment;
    private final PipelineFolder folder;
    private final Turnstile turnstile;
    private volatile @Nullable Saved saved;

    Marks(Assignment assignment, PipelineFolder folder, Scheduler scheduler) {
        this.assignment = assignment;
        this.folder = folder;
        turnstile = new Turnstile(scheduler);
    }

    /** Whether there are marks of the assignment's load. The rest is only for when there are. */
    boolean areKnown() {
        return saved != null
                || turnstile.get(() -> {
                    Saved found = folder.marks();
                    if (found != null
                            && found.load == assignment.load()
                            && found.targets.size()
                                    == assignment.pipeline().targets().size()) {
                        saved = found;
                    }
                    return saved != null;
                });
    }

    void begin(List<Position> targets) {
        Position floor = Collections.min(targets);
        turnstile.run(() -> save(new Saved(
                assignment.load(), targets.stream().map(at -> new Mark(at, 0)).toList(), floor, floor)));
    }

    Position of(int target) {
        return now().targets.get(target).position;
    }

    /** What every target has committed. */
    Position floor() {
        return now().floor();
    }

    Position spooled() {
        return now().spooled;
    }

    /** Up to where the source need not keep its log. */
    Position confirmable() {
        Saved now = now();
        return Collections.max(List.of(now.floor(), now.released));
    }

    /** Whether a target needs something that only the spool has. */
    boolean isReleased() {
        return floor().isBefore(confirmable());
    }

    void record(List<Position> targets, Position spooled) {
        change(was -> new Saved(
                was.load,
                IntStream.range(0, targets.size())
                        .mapToObj(index -> targets.get(index).equals(was.targets.get(index).position)
                                ? was.targets.get(index)
                                : new Mark(targets.get(index), 0))
                        .toList(),
                spooled,
                was.released));
    }

    /** Lets the source off all that the spool has. */
    void release() {
        change(was ->
                was.released.isBefore(was.spooled) ? new Saved(was.load, was.targets, was.spooled, was.spooled) : was);
    }

    /** Notes that a target's ledger is behind a position that it had, and returns whether an operator has started the pipeline since that was said. */
    boolean foundBehind(int target, Position had) {
        long said = now().targets.get(target).behindIn;
        if (said != 0 && said < assignment.epoch()) {
            return true;
        }
        change(was -> {
            List<Mark> targets = new ArrayList<>(was.targets);
            targets.set(target, new Mark(had, assignment.epoch()));
            return new Saved(was.load, targets, was.spooled, was.released);
        });
        return false;
    }

    private Saved now() {
        return requireNonNull(saved);
    }

    private void change(UnaryOperator<Saved> how) {
        turnstile.run(() -> save(how.apply(now())));
    }

    private void save(Saved next) {
        if (!next.equals(saved)) {
            folder.save(next);
            saved = next;
        }
    }
}
