package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.SourceLog;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.engine.compare.Compares;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The progress of a pipeline that has halted. Rates and lag mean nothing then, but the watch still queries the source. */
final class Standstill {
    private Standstill() {}

    /**
     * Null when nothing is known.
     *
     * @param last where its last run ended
     */
    static @Nullable PipelineProgress progress(
            @Nullable PipelineProgress last, @Nullable Holding holding, Compares compares, SourceMeter meter) {
        SourceLog log = holding == null ? null : holding.guard().log();
        List<Fault> warnings = Stream.concat(
                        compares.warnings().stream(),
                        holding == null ? Stream.empty() : holding.guard().warnings().stream())
                .toList();
        if (last == null) {
            return log == null
                    ? null
                    : new PipelineProgress(null, null, 0, 0, log, List.of(), meter.perSecond(), warnings);
        }
        return new PipelineProgress(
                last.capturedPosition(),
                last.lastChangeAt(),
                last.spoolBytes(),
                last.spoolLimitBytes(),
                log,
                last.targets().stream().map(Standstill::halted).toList(),
                meter.perSecond(),
                warnings,
                last.backlogBytes(),
                last.conflicts());
    }

    private static TargetProgress halted(TargetProgress target) {
        return new TargetProgress(
                target.connection(),
                target.position(),
                null,
                target.changesApplied(),
                0,
                null,
                target.tables(),
                target.paused(),
                target.dryRun(),
                null);
    }
}
