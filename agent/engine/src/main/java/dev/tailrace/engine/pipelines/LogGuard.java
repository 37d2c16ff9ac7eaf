package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineWarning;
import dev.tailrace.api.pipelines.SourceLog;
import dev.tailrace.engine.health.Freshness;
import dev.tailrace.engine.health.LogOutlook;
import dev.tailrace.engine.health.Warnings;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Retention;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps a pipeline's need of its source's log from hurting the source: it measures it, warns ahead, and near the limit gives way. */
final class LogGuard {
    private final Marks marks;
    private final Scheduler scheduler;
    private final LogOutlook outlook;
    private final Freshness freshness;
    private final Warnings warnings;

    private volatile boolean keepingUp;
    private volatile @Nullable SourceLog log;

    LogGuard(Marks marks, Journal journal, Surroundings surroundings) {
        this.marks = marks;
        scheduler = surroundings.scheduler();
        outlook = new LogOutlook(surroundings.limits().logBudgetBytes());
        freshness = new Freshness(scheduler);
        warnings = new Warnings(journal::warning, scheduler);
    }

    /** One thread calls it at a time. */
    void look(LogHold hold) {
        Retention found = marks.areKnown() ? hold.retention(marks.spooled()) : null;
        freshness.answered(found == null ? null : found.end());
        if (found == null) {
            log = null;
            return;
        }
        LogOutlook.Verdict verdict = outlook.judge(found, scheduler.nanos(), keepingUp);
        warnings.set("limit", verdict.warning(), verdict.stage());
        // Where the spool is only moments ahead of the targets, giving way would win nothing.
        if (verdict.pressed() && !keepingUp) {
            marks.release();
        }
        log = new SourceLog(
                found.bytes(), found.held(), verdict.limitBytes(), verdict.secondsLeft(), marks.isReleased());
        warnings.set(
                "released",
                marks.isReleased()
                        ? PipelineWarning.LOG_RELEASED.fault(
                                "The source's log neared its limit, so the hold was released to what the spool has.")
                        : null);
        if (verdict.pressed()) {
            hold.advance(marks.confirmable());
        }
    }

    /** Whether the pipeline runs, with every target close behind the spool. */
    void keepingUp(boolean is) {
        keepingUp = is;
    }

    Freshness freshness() {
        return freshness;
    }

    @Nullable
    SourceLog log() {
        return log;
    }

    List<Fault> warnings() {
        return warnings.all();
    }
}
