package dev.tailrace.mysql.transactions;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.mysql.events.Binlog;
import dev.tailrace.mysql.events.Event;
import dev.tailrace.mysql.events.EventTypes;
import dev.tailrace.mysql.events.Events;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.mysql.positions.Witness;
import dev.tailrace.mysql.values.Fields;

/** Makes sure that a binlog is still the one that a position was read from. */
public final class Continuity {
    private static final int WAIT_MILLIS = 200;

    private Continuity() {}

    /**
     * Looks for a witness, unless its file has been purged.
     *
     * @param end how far the log has been written
     * @throws FaultException when the log has something else in its place
     */
    public static void verify(Binlog binlog, Witness witness, Place end) {
        Place start = witness.start();
        if (!start.isBefore(end) || !(binlog.isPurged(start.file()) || isThere(binlog, witness, end))) {
            throw PipelineFault.LOG_GAP.exception(
                    "The binlog no longer has, at " + start
                            + ", the last transaction that the pipeline read. It was reset or restored, or lost its end in a crash.");
        }
    }

    private static boolean isThere(Binlog binlog, Witness witness, Place end) {
        try (Events events = binlog.open(witness.start(), 0)) {
            while (events.end().isBefore(end)) {
                Event event = events.next(WAIT_MILLIS);
                if (event != null && GtidEvent.is(event)) {
                    return events.start().equals(witness.start())
                            && GtidEvent.of(event).commitMicros() == witness.commitMicros();
                }
            }
            return false;
        } catch (FaultException e) {
            if (e.fault().is(PipelineFault.LOG_GAP) || e.fault().is(PipelineFault.LOG_DAMAGED)) {
                return binlog.isPurged(witness.start().file());
            }
            throw e;
        }
    }

    /**
     * Whether MariaDB has shown that all before a file is visible: by a transaction in it before this place, or by a
     * checkpoint that names it.
     */
    public static boolean followsVisible(Binlog binlog, Place place) {
        try (Events events = binlog.open(Place.startOf(place.file()), 0)) {
            while (events.end().isBefore(place)) {
                Event event = events.next(WAIT_MILLIS);
                if (event != null && (GtidEvent.is(event) || isCheckpointOf(place.file(), event))) {
                    return true;
                }
            }
            return false;
        }
    }

    private static boolean isCheckpointOf(String file, Event event) {
        Fields body = event.body();
        return event.type() == EventTypes.BINLOG_CHECKPOINT
                && body.text(body.u32()).equals(file);
    }
}
