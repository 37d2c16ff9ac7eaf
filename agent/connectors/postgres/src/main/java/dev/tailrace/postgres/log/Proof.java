package dev.tailrace.postgres.log;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.spi.changes.Position;

/**
 * Finds out whether a log holds what a pipeline read, up to a position. A copy of a server's disk has the same identity and the
 * same slot, and only its transactions tell it apart. So the log is read again from the last one that the pipeline saw: that
 * must be there, with its time, and no other after it. What the slot has confirmed was proven before that was done.
 */
public final class Proof {
    private final Position position;
    private final long start;
    private int awaited;
    private volatile boolean done;

    public Proof(Position position, Witness witness, long confirmed) {
        this.position = position;
        start = Math.max(confirmed, witness.since());
        awaited = witness.since() >= confirmed ? witness.stamp() : Witness.NO_COMMIT;
        done = start >= position.number();
    }

    /** Where to read from. */
    public long start() {
        return start;
    }

    public boolean isDone() {
        return done;
    }

    /** Whether the pipeline has yet to hear of that position. */
    public boolean isNew(Position other) {
        return position.isBefore(other);
    }

    /**
     * Takes the next transaction of the log.
     *
     * @throws FaultException when the log is another
     */
    public void meet(long commitStart, long commitMicros) {
        if (commitStart >= position.number()) {
            reach(commitStart);
        } else if (commitStart == start && Witness.stampOf(commitMicros) == awaited) {
            awaited = Witness.NO_COMMIT;
        } else {
            throw refuted("has a transaction before " + Lsn.format(position) + " that the pipeline never saw");
        }
    }

    /**
     * Takes word that every transaction before this point has been met.
     *
     * @throws FaultException when the log is another
     */
    public void reach(long lsn) {
        if (lsn >= position.number() && awaited != Witness.NO_COMMIT) {
            throw refuted("lacks the transaction that the pipeline read at " + Lsn.format(Position.of(start)));
        }
        done = lsn >= position.number();
    }

    private static FaultException refuted(String how) {
        return PipelineFault.SOURCE_REPLACED.exception(
                "The source's log " + how + ". The server was restored, or is a copy of the one that was read.");
    }
}
