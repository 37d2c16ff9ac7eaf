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
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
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
     * @param epoch of the last run here
     * @param spooled where the spool ended
     * @param released up to where the source may have been let off its log for the spool's sake
     * @param skewSeconds how far the source's clock was ahead of the agent's
     */
    record Saved(long load, long epoch, List<Mark> targets, Position spooled, Position released, long skewSeconds) {
        Saved {
            if (targets.isEmpty()) {
                throw new IllegalArgumentException("Marks of no target");
            }
        }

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
     * @param load that of its ledger, or 0 while it has joined and has none. Its position is then where that is to begin
     * @param kept from where the spool is kept for it, which is earlier while a table is apart from its stream
     * @param behindIn the epoch in which its ledger was found behind that, or 0
     * @param unread whether it has been away since the load came to this agent. Its position is then a guess, which may be too far on
     */
    record Mark(String target, long load, Position position, Position kept, long behindIn, boolean unread) {
        Mark at(Position nextPosition, Position nextKept, long nextBehindIn) {
            return new Mark(target, load, nextPosition, nextKept, nextBehindIn, unread);
        }
    }

    private final Assignment assignment;
    private final PipelineFolder folder;
    private final Turnstile turnstile;
    private volatile @Nullable Saved saved;

    Marks(Assignment assignment, PipelineFolder folder, Scheduler scheduler) {
        this.assignment = assignment;
        this.folder = folder;
        turnstile = new Turnstile(scheduler);
    }

    /**
     * Whether there are marks of the assignment's load to go by, which the rest is only for. After a start that this agent never
     * saw, another may have taken the targets and the hold far past them.
     */
    boolean areKnown() {
        if (saved == null) {
            turnstile.run(this::read);
        }
        Saved found = saved;
        return found != null && found.epoch >= assignment.epoch() - 1;
    }

    /** Begins from what the ledgers say, by the index of their targets. */
    void begin(Map<Integer, Position> ledgers) {
        begin(ledgers, Set.of());
    }

    /** Brings marks that are not known up to the ledgers, and keeps what they say of a ledger that is behind. */
    void renew(Map<Integer, Position> ledgers, Set<Integer> absent) {
        Saved old = saved;
        if (old == null) {
            begin(ledgers, absent);
            return;
        }
        Map<Integer, Position> later = new TreeMap<>(ledgers);
        later.replaceAll((index, position) ->
                hasLedger(index) && !isUnread(index) ? Collections.max(List.of(position, of(index))) : position);
        record(marks(later, absent), old.spooled, old.skewSeconds);
    }

    /** Notes that this agent has seen the assignment's start, whether or not a run comes of it. */
    void acknowledge() {
        if (areKnown()) {
            change(was ->
                    new Saved(was.load, assignment.epoch(), was.targets, was.spooled, was.released, was.skewSeconds));
        }
    }

    Position of(int target) {
        return now().targets.get(target).position;
    }

    /** False for a target that has joined, until it is known to have begun one. */
    boolean hasLedger(int target) {
        return now().targets.get(target).load != 0;
    }

    /** As {@link Mark#unread}. */
    boolean isUnread(int target) {
        return now().targets.get(target).unread;
    }

    /** Until this is so, nobody knows how much of its log the source could be let off. */
    boolean areAllRead() {
        return now().targets.stream().noneMatch(Mark::unread);
    }

    /** A target's mark at another position. */
    Mark mark(int target, boolean hasLedger, Position position, Position kept) {
        return new Mark(
                name(target), hasLedger ? assignment.target(name(target)).load() : 0, position, kept, 0, false);
    }

    /** As it stands, for a target that this run has yet to reach. */
    Mark last(int target) {
        return now().targets.get(target);
    }

    Position kept(int target) {
        return now().targets.get(target).kept;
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
        // A spool that was cut back vouches for no more than it has.
        return Collections.max(List.of(now.floor(), Collections.min(List.of(now.released, now.spooled))));
    }

    /** How far the spool has gone, or been relied on to go. */
    Position furthest() {
        return Collections.max(List.of(now().spooled, now().released));
    }

    long skewSeconds() {
        return now().skewSeconds;
    }

    /** Whether a target needs something that only the spool has. */
    boolean isReleased() {
        return floor().isBefore(now().released);
    }

    /** The same of marks that may be outdated, or missing. */
    boolean wasReleased() {
        return (areKnown() || saved != null) && isReleased();
    }

    /** A skew is noted only when it has changed by more than its measuring does. */
    void record(List<Mark> targets, Position spooled, long skewSeconds) {
        change(was -> new Saved(
                was.load,
                epochOfRun(),
                IntStream.range(0, targets.size())
                        .mapToObj(index -> targets.get(index).position.equals(was.targets.get(index).position)
                                ? targets.get(index)
                                        .at(
                                                targets.get(index).position,
                                                targets.get(index).kept,
                                                was.targets.get(index).behindIn)
                                : targets.get(index))
                        .toList(),
                spooled,
                releasedWith(was, targets),
                Math.abs(skewSeconds - was.skewSeconds) > 1 ? skewSeconds : was.skewSeconds));
    }

    /** Lets the source off what the spool has, up to a position. */
    void release(Position to) {
        change(was -> was.released.isBefore(to) && areAllRead()
                ? new Saved(was.load, was.epoch, was.targets, was.spooled, to, was.skewSeconds)
                : was);
    }

    /** Notes that a target's ledger is behind a position that it had, and returns whether an operator has started the pipeline since that was said. */
    boolean foundBehind(int target, Position had) {
        long said = now().targets.get(target).behindIn;
        if (said != 0 && said < assignment.epoch()) {
            return true;
        }
        change(was -> {
            List<Mark> targets = new ArrayList<>(was.targets);
            targets.set(target, targets.get(target).at(had, kept(target), assignment.epoch()));
            return new Saved(was.load, was.epoch, targets, was.spooled, was.released, was.skewSeconds);
        });
        return false;
    }

    /** Targets may have joined, left or changed places since. One that has joined begins where the spool ends. */
    private void read() {
        Saved found = saved == null ? folder.marks() : null;
        if (found == null || found.load != assignment.load()) {
            return;
        }
        // Another agent may have taken the targets past this spool.
        Position end = Collections.max(List.of(found.spooled, found.floor()));
        List<Mark> targets = new ArrayList<>();
        for (int index = 0; index < assignment.pipeline().targets().size(); index++) {
            String name = name(index);
            long load = assignment.target(name).load();
            Optional<Mark> known = found.targets.stream()
                    .filter(mark -> mark.target.equals(name) && (mark.load == load || mark.load == 0))
                    .findFirst();
            if (known.isEmpty() && load == assignment.load()) {
                return;
            }
            targets.add(known.orElse(mark(index, false, end, end)));
        }
        saved = new Saved(found.load, found.epoch, targets, found.spooled, found.released, found.skewSeconds);
    }

    private void begin(Map<Integer, Position> ledgers, Set<Integer> absent) {
        Position floor = Collections.min(ledgers.values());
        turnstile.run(() -> save(new Saved(assignment.load(), epochOfRun(), marks(ledgers, absent), floor, floor, 0)));
    }

    /** A pause has no epoch of its own, so a former agent may still be running in it. The next start then asks the ledgers again. */
    private long epochOfRun() {
        return assignment.goal() == Assignment.Goal.RUN ? assignment.epoch() : assignment.epoch() - 1;
    }

    /** The source was let off nothing while a target was unread, however far back that turns out to be. */
    private static Position releasedWith(Saved was, List<Mark> targets) {
        return IntStream.range(0, targets.size())
                .filter(index -> was.targets.get(index).unread)
                .mapToObj(index -> targets.get(index).position)
                .reduce(was.released, BinaryOperator.minBy(Comparator.naturalOrder()));
    }

    /** One that joined later may have no ledger yet. */
    private Mark unread(int target, Position guess) {
        boolean original = assignment.target(name(target)).load() == assignment.load();
        return new Mark(name(target), original ? assignment.load() : 0, guess, guess, 0, true);
    }

    /** A target with no ledger begins where the furthest one is. */
    private List<Mark> marks(Map<Integer, Position> ledgers, Set<Integer> absent) {
        Position furthest = Collections.max(ledgers.values());
        return IntStream.range(0, assignment.pipeline().targets().size())
                .mapToObj(index -> absent.contains(index)
                        ? unread(index, Collections.min(ledgers.values()))
                        : mark(
                                index,
                                ledgers.containsKey(index),
                                ledgers.getOrDefault(index, furthest),
                                ledgers.getOrDefault(index, furthest)))
                .toList();
    }

    private String name(int target) {
        return assignment.pipeline().targets().get(target).name();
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
