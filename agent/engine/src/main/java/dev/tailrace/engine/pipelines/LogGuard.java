package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineWarning;
import dev.tailrace.api.pipelines.SourceLog;
import dev.tailrace.engine.health.Freshness;
import dev.tailrace.engine.health.LogOutlook;
import dev.tailrace.engine.health.Warnings;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Retention;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps a pipeline's need of its source's log from hurting the source: it measures it, warns ahead, and near the limit gives way. */
final class LogGuard {
    private static final long UNMEASURED_MILLIS = 30_000;

    private final Marks marks;
    private final PipelineFolder folder;
    private final Scheduler scheduler;
    private final LogOutlook outlook;
    private final Freshness freshness;
    private final Warnings warnings;

    private volatile boolean keepingUp;
    private volatile boolean pressed;
    private volatile boolean fenced;
    private volatile @Nullable SourceLog log;
    private volatile @Nullable Position unreadableAfter;

    private @Nullable Position end;

    /** Where the spool was said to end at the last audit. */
    private @Nullable Position audited;

    LogGuard(Marks marks, PipelineFolder folder, Journal journal, Surroundings surroundings) {
        this.marks = marks;
        this.folder = folder;
        scheduler = surroundings.scheduler();
        outlook = new LogOutlook(surroundings.limits().logBudgetBytes());
        freshness = new Freshness(scheduler);
        warnings = new Warnings(journal::warning, scheduler);
    }

    /** Returns whether the log has grown since the last look. One thread calls it at a time. */
    boolean measure(LogHold hold) {
        Retention found =
                marks.areKnown() ? hold.retention(Collections.max(List.of(marks.spooled(), marks.floor()))) : null;
        freshness.answered(found == null ? null : found.end());
        warnings.set("measuring", null);
        if (found == null) {
            log = null;
            pressed = false;
            warnings.set("limit", null);
            return false;
        }
        LogOutlook.Verdict verdict = outlook.judge(found, scheduler.nanos(), keepingUp);
        warnings.set("limit", verdict.warning(), verdict.stage());
        log = new SourceLog(found.bytes(), found.held(), verdict.limitBytes(), verdict.secondsLeft(), false);
        pressed = verdict.pressed();
        if (!found.held()
                && !keepingUp
                && marks.confirmable().isBefore(marks.spooled())
                && !hold.reachesBackTo(marks.floor())) {
            marks.release(marks.spooled());
        }
        sayWhetherReleased();
        boolean grown = !found.end().equals(end);
        end = found.end();
        return grown;
    }

    void cannotMeasure(Fault why) {
        if (freshness.silentMillis() >= UNMEASURED_MILLIS) {
            warnings.set(
                    "measuring",
                    PipelineWarning.LOG_UNGUARDED.fault("The source's log cannot be measured. " + why.message()));
        }
    }

    /** Whether the hold is near its limit, and ours to move. Where the targets are only moments behind, that would win nothing. */
    boolean mustGiveWay() {
        return pressed && !keepingUp && !fenced && marks.areAllRead();
    }

    /** Lets the source off as much as the spool can be shown to have. It may take long, and one thread calls it at a time. */
    void giveWay(LogHold hold, Crew crew) {
        Position spooled = marks.spooled();
        Position from = marks.confirmable();
        if (from.isBefore(spooled) && !spooled.equals(audited)) {
            Position proven = folder.auditSpool(from, spooled, crew::isStopping);
            marks.release(proven);
            audited = spooled;
            unreadableAfter = proven.isBefore(spooled) ? proven : null;
            sayWhetherReleased();
        }
        hold.advance(marks.confirmable());
        warnings.set("releasing", null);
    }

    void cannotGiveWay(Fault why) {
        warnings.set(
                "releasing",
                PipelineWarning.LOG_UNGUARDED.fault(
                        "The hold on the source's log cannot be released. " + why.message()));
    }

    /** Where an audit stopped short, once. */
    @Nullable
    Position takeUnreadable() {
        Position found = unreadableAfter;
        unreadableAfter = null;
        return found;
    }

    /** Whether the pipeline runs, with every target close behind the spool. */
    void keepingUp(boolean is) {
        keepingUp = is;
    }

    /** A later start has the hold now, and knows nothing of this spool. */
    void fenced() {
        fenced = true;
    }

    Freshness freshness() {
        return freshness;
    }

    @Nullable
    SourceLog log() {
        SourceLog last = log;
        return last == null
                ? null
                : new SourceLog(
                        last.bytes(), last.held(), last.limitBytes(), last.secondsToLimit(), marks.isReleased());
    }

    List<Fault> warnings() {
        return warnings.all();
    }

    private void sayWhetherReleased() {
        SourceLog last = log;
        warnings.set(
                "released",
                marks.isReleased()
                        ? PipelineWarning.LOG_RELEASED.fault(
                                last != null && !last.held()
                                        ? "The source has dropped log that a target still needs, which the spool has."
                                        : "The source's log neared its limit, so the hold was released to what the spool has.")
                        : null);
    }
}
