package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultCode;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.spi.changes.Position;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why a stretch of the source's log is being read a second time. If the source no longer has it, that is the fault to name. */
final class Refill {
    private record Reason(FaultCode code, String what, Position until) {}

    private volatile @Nullable Reason reason;

    /** Whether the source has stopped keeping its log, which leaves all that was captured as right as it was. */
    static boolean isLostHold(Fault fault) {
        return Stream.of(
                        ConnectionFault.SLOT_INVALIDATED,
                        ConnectionFault.SLOT_MISSING,
                        ConnectionFault.SLOT_RECREATED,
                        ConnectionFault.SLOT_ADVANCED)
                .anyMatch(fault::is);
    }

    void afterSpoolLoss(String what, Position from, Position until) {
        // Applying a restored target's changes again also finds the spool short.
        if (!isUnderWay(from)) {
            reason = new Reason(PipelineFault.SPOOL_LOST, what, until);
        }
    }

    void afterRestore(String what, Position until) {
        reason = new Reason(PipelineFault.TARGET_RESTORED, what, until);
    }

    /** A fault of capture at a position, under the name of what led to it. */
    Fault explain(Fault fault, Position at) {
        Reason why = reason;
        if (why == null
                || !(fault.is(PipelineFault.LOG_GAP) || fault.is(ConnectionFault.SLOT_ADVANCED))
                || !at.isBefore(why.until)) {
            return fault;
        }
        return why.code.fault(
                why.what + " The source no longer has those changes. " + fault.message(), "Reload the pipeline.");
    }

    private boolean isUnderWay(Position at) {
        Reason why = reason;
        return why != null && at.isBefore(why.until);
    }
}
