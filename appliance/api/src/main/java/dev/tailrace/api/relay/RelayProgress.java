package dev.tailrace.api.relay;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.SourceLog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A relayed pipeline as its capture agent sees it.
 *
 * @param linkFault why there is no link to the apply agent; absent while there is one
 * @param spoolBytes captured, and not yet in the apply agent's spool
 * @param wireBytesPerSecond what it sends, compressed: changes, loads and compares alike
 * @param wireBytes sent since the agent started
 * @param plainBytes the same before compression
 * @param log present while the capture agent watches the source's log itself, or has released some of it to its own spool
 * @param warnings what is amiss with capture
 * @param released as {@link SourceLog#released}; absent until the agent has read its files
 */
public record RelayProgress(
        @Nullable Fault linkFault,
        long spoolBytes,
        long spoolLimitBytes,
        long wireBytesPerSecond,
        long wireBytes,
        long plainBytes,
        @Nullable SourceLog log,
        List<Fault> warnings,
        @Nullable Boolean released) {}
