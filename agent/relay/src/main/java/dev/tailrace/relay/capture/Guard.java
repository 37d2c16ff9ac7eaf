package dev.tailrace.relay.capture;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.PipelineWarning;
import dev.tailrace.api.pipelines.SourceLog;
import dev.tailrace.api.relay.RelayDuty;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.engine.health.LogOutlook;
import dev.tailrace.engine.health.Warnings;
import dev.tailrace.engine.pipelines.Surroundings;
import dev.tailrace.engine.spool.SpoolAudit;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.engine.threads.Turnstile;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Retention;
import dev.tailrace.spi.source.Source;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the source safe while the apply agent, whose engine does that otherwise, is away or behind. It ends what harms the
 * application, gives way near the log's limit, and ends a hold that is no longer wanted. One thread calls {@link #look}.
 */
final class Guard {
    private static final Logger LOG = LoggerFactory.getLogger(Guard.class);

    /** Longer than a pipeline that stands still leaves between two inspections. */
    private static final long AWAY_MILLIS = 30_000;

    private static final long BEHIND_MILLIS = 10_000;

    private final Surroundings surroundings;
    private final Scheduler scheduler;
    private final Store store;
    private final LogOutlook outlook;
    private final Warnings warnings;
    private final Turnstile turnstile;
    private volatile long inspectedAt;
    private volatile @Nullable SourceLog log;
    private volatile @Nullable Source source;

    // The looking thread's own.
    private @Nullable RelayDuty connectedFor;
    private @Nullable LogHold hold;
    private @Nullable Position audited;

    /** Where the spool ended when the apply agent was last found to have caught up, and when that was. */
    private @Nullable Position goal;

    private long goalAt;

    Guard(String pipeline, Surroundings surroundings, Store store) {
        this.surroundings = surroundings;
        this.store = store;
        scheduler = surroundings.scheduler();
        outlook = new LogOutlook(surroundings.limits().logBudgetBytes());
        warnings = new Warnings(warning -> LOG.warn("{}: {}", pipeline, warning), scheduler);
        turnstile = new Turnstile(scheduler);
        inspectedAt = scheduler.nanos();
    }

    /** Holds are taken and ended behind it. */
    Turnstile turnstile() {
        return turnstile;
    }

    /** Says that the apply agent is on watch. */
    void inspected() {
        inspectedAt = scheduler.nanos();
    }

    void release(LogHold of, long load) {
        turnstile.run(() -> {
            store.dropSpool(load);
            of.release();
            store.forget(load);
        });
    }

    /** Ends the hold of a duty's load, and of any before it. */
    void releaseAll(RelayDuty duty) {
        release(duty, duty.load());
    }

    private void release(RelayDuty duty, long load) {
        cut();
        try {
            release(connect(duty).hold(new Tenure(duty.pipeline().id(), load, duty.epoch())), load);
        } finally {
            cut();
        }
    }

    void look(RelayDuty duty, boolean linked, BooleanSupplier givesUp) {
        try {
            Note note = store.note();
            boolean away = !linked || scheduler.millisSince(inspectedAt) >= AWAY_MILLIS;
            if (note != null && duty.ends(note.load())) {
                release(duty, note.load());
                rest();
            } else if (note != null && note.load() == duty.load() && (isBehind() || away || isReleased())) {
                watch(duty, note, away, givesUp);
            } else {
                rest();
            }
            warnings.set("unguarded", null);
        } catch (RuntimeException | OutOfMemoryError e) {
            cut();
            if (!givesUp.getAsBoolean()) {
                warnings.set(
                        "unguarded",
                        PipelineWarning.LOG_UNGUARDED.fault(
                                "The capture agent cannot look after the hold on the source's log. "
                                        + Crew.faultOf(e).message()));
            }
        }
        warnings.set(
                "released",
                isReleased()
                        ? PipelineWarning.LOG_RELEASED.fault(
                                "The source no longer keeps log that a target needs, which the relay's spools have.")
                        : null);
    }

    @Nullable
    SourceLog log() {
        SourceLog last = log;
        return last == null
                ? null
                : new SourceLog(last.bytes(), last.held(), last.limitBytes(), last.secondsToLimit(), isReleased());
    }

    List<Fault> warnings() {
        return warnings.all();
    }

    /** Ends its connections, from any thread. The next look makes new ones. */
    void cut() {
        Source open = source;
        source = null;
        if (open != null) {
            open.close();
        }
    }

    private void rest() {
        cut();
        log = null;
        warnings.set("limit", null);
    }

    private void watch(RelayDuty duty, Note note, boolean away, BooleanSupplier givesUp) {
        if (hold == null || source == null || !duty.equals(connectedFor)) {
            cut();
            Source opened = connect(duty);
            Shift.verify(opened, duty.pipeline(), note);
            hold = opened.hold(new Tenure(duty.pipeline().id(), duty.load(), duty.epoch()));
            connectedFor = duty;
        }
        LogHold own = hold;
        if (away && !note.inspected().isEmpty()) {
            // The apply agent finds the same against the same baseline, and it is the one to act on that.
            own.inspect(note.inspected(), note.baseline());
        }
        if (away && duty.goal() == Assignment.Goal.PAUSE) {
            own.standBy();
        }
        Shift shift = store.shift();
        Marks marks = store.marks();
        if (shift != null && marks != null) {
            measure(own, shift, marks, !away && !isBehind(), givesUp);
        }
    }

    private void measure(LogHold own, Shift shift, Marks marks, boolean keepingUp, BooleanSupplier givesUp) {
        Position end = shift.spool().end();
        Retention found = own.retention(end);
        if (found == null) {
            log = null;
            warnings.set("limit", null);
            return;
        }
        LogOutlook.Verdict verdict = outlook.judge(found, scheduler.nanos(), keepingUp);
        warnings.set("limit", verdict.warning(), verdict.stage());
        log = new SourceLog(found.bytes(), found.held(), verdict.limitBytes(), verdict.secondsLeft(), false);
        Fault trouble = shift.trouble();
        // A later start has the hold after that fault, and knows nothing of this spool.
        if (keepingUp || (trouble != null && trouble.is(PipelineFault.FENCED))) {
            return;
        }
        if (verdict.pressed()) {
            giveWay(own, shift, Marks.later(marks.shipped(), marks.released()), end, givesUp);
        } else if (!found.held() && marks.shipped().isBefore(end) && !own.reachesBackTo(marks.shipped())) {
            store.release(shift, end);
        }
    }

    /** Lets the source off as much as the spool can be shown to have. */
    private void giveWay(LogHold own, Shift shift, Position from, Position end, BooleanSupplier givesUp) {
        if (!end.equals(audited)) {
            Position proven = SpoolAudit.reach(store.settings(), from, end, givesUp);
            store.release(shift, proven);
            audited = shift.isClosed() ? null : end;
            // If that finds damage, the rest is captured again while the source still has it.
            if (proven.isBefore(end)) {
                shift.spool().verifyAfter(proven);
            }
        }
        Marks marks = store.marks();
        if (marks != null && !shift.isClosed()) {
            marks.confirmable(end).ifPresent(own::advance);
        }
    }

    private Source connect(RelayDuty duty) {
        hold = null;
        Source opened = surroundings.databases().source(duty.pipeline());
        source = opened;
        return opened;
    }

    private boolean isReleased() {
        Marks marks = store.marks();
        return marks != null && marks.isReleased();
    }

    private boolean isBehind() {
        Shift shift = store.shift();
        Marks marks = store.marks();
        if (shift == null || marks == null) {
            goal = null;
            return false;
        }
        if (goal == null || !marks.shipped().isBefore(goal)) {
            goal = shift.spool().end();
            goalAt = scheduler.nanos();
        }
        return scheduler.millisSince(goalAt) >= BEHIND_MILLIS;
    }
}
