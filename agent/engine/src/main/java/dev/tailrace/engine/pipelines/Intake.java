package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.engine.capture.Capture;
import dev.tailrace.engine.health.CaptureReading;
import dev.tailrace.engine.health.Freshness;
import dev.tailrace.engine.memory.LargeRows;
import dev.tailrace.engine.spool.Spool;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Source;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** The source's side of a run. While the source is away, or its log cannot be read on, the targets still get all that is spooled. */
final class Intake {
    private final Attempt run;
    private final Holding holding;
    private final String identity;
    private final Spool spool;
    private final Capture capture;
    private final Leg leg;

    /** Present from when it has been verified and inspected until it fails. */
    private volatile @Nullable Source source;

    /** By target, the positions that a source which took over must be told of, and the source to tell. */
    private final Map<Integer, List<Position>> held = new ConcurrentSkipListMap<>();

    private volatile @Nullable Source listening;

    /** The count of enrolments that the latest stream was opened after. */
    private volatile long covered;

    Intake(Attempt run, Holding holding, String identity, Spool spool, Capture capture) {
        this.run = run;
        this.holding = holding;
        this.identity = identity;
        this.spool = spool;
        this.capture = capture;
        // Half a transaction in the spool may be on its way to the targets, and only a new run takes it back.
        leg = new Leg(run, fault -> Patience.isAway(fault) && spool.unfinishedBytes() == 0);
    }

    void run() {
        try {
            leg.persist(this::read);
        } catch (FaultException e) {
            if (e.fault().recovery() == Recovery.TRANSIENT) {
                throw e;
            }
            holding.unreadRecord().set(capture.unreadRecord());
            capture.stop(e.fault());
            run.crew().nudge();
        }
    }

    /** As {@link Source#expect}, for this source and any that follows it. They replace the target's earlier ones. */
    void expect(int target, List<Position> positions) {
        held.put(target, positions);
        Source current = listening;
        if (current != null) {
            positions.forEach(current::expect);
        }
    }

    @Nullable
    Source source() {
        return source;
    }

    @Nullable
    Fault trouble() {
        return leg.trouble();
    }

    /** Whether the first try at the source has had an outcome. */
    boolean hasTried() {
        return source != null || trouble() != null || capture.stoppedBy() != null;
    }

    /** Whether all that is read from now on has the changes of every table on the roster. An outdated stream that opens reads nothing. */
    boolean isCurrent() {
        return covered == holding.watch().enrolments() || !capture.isReading();
    }

    CaptureReading reading() {
        Freshness freshness = holding.guard().freshness();
        long unreadMillis = freshness.unreadMillis(capture.reached());
        if (unreadMillis >= 0) {
            capture.askPosition();
        }
        return new CaptureReading(
                source != null,
                spool.isFull() || trouble() != null || capture.stoppedBy() != null ? 0 : capture.stillMillis(),
                capture.delayMillis(),
                unreadMillis,
                freshness.silentMillis());
    }

    private void read(Attempt attempt) {
        try (LargeRows.Turn turn = attempt.turn("capture")) {
            attempt.ends().onClose(spool::wake);
            Source opened = attempt.ends().verified(attempt.ends().source(), identity);
            if (trouble() != null) {
                holding.watch().cut();
            }
            holding.watch().inspect();
            listening = opened;
            held.values().forEach(positions -> positions.forEach(opened::expect));
            int maxRowBytes = holding.surroundings().limits().maxRowBytes();
            capture.run(
                    from -> {
                        covered = holding.watch().enrolments();
                        return opened.stream(
                                attempt.tenure(), from, holding.watch().roster().layouts(), maxRowBytes);
                    },
                    turn,
                    attempt.crew(),
                    () -> {
                        if (source == null) {
                            source = opened;
                            leg.recovered();
                            run.crew().nudge();
                        }
                    },
                    () -> covered != holding.watch().enrolments());
        } finally {
            source = null;
            listening = null;
        }
    }
}
