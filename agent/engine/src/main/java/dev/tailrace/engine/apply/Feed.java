package dev.tailrace.engine.apply;

import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.frames.FrameRing;
import dev.tailrace.engine.ledger.TargetState;
import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.engine.spool.Spool;
import dev.tailrace.engine.spool.SpoolCursor;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.spi.changes.Position;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Moves frames from the spool into one target's apply ring. A target that lags holds back only its own feed. */
public final class Feed {
    /** How long a batch waits for a frame that was said to follow. */
    private static final long LINGER_MILLIS = 50;

    /** A transaction that ends within this is not worth a batch of its own, though it takes several frames. */
    private static final long SHORT_BYTES = 2 << 20;

    private final Spool spool;
    private final TargetState state;
    private final Applier applier;
    private final Errands errands;
    private final Buffers buffers;
    private final long paceMillis;
    private final Crew crew;

    /** {@code pace} is the least time between two batches while the input keeps running dry. */
    public Feed(
            Spool spool,
            TargetState state,
            Applier applier,
            Errands errands,
            Buffers buffers,
            Duration pace,
            Crew crew) {
        paceMillis = pace.toMillis();
        this.errands = errands;
        this.buffers = buffers;
        this.spool = spool;
        this.state = state;
        this.applier = applier;
        this.crew = crew;
    }

    /** Runs until the crew stops. The spool has reached the target's position. */
    public void run() {
        while (!crew.isStopping()) {
            try {
                // A copy that no change has followed is in step already.
                applier.settle();
                feedFromCommitted();
            } catch (Applier.ReplayException e) {
                // The applier has rolled back, and takes more care this time.
            }
        }
    }

    private void feedFromCommitted() {
        Frame frame = new Frame();
        try (SpoolCursor cursor = spool.after(state.position());
                FrameRing ring = new FrameRing(crew.name("apply"), crew.scheduler(), buffers, applier, spool::wake)) {
            BooleanSupplier ready =
                    () -> cursor.hasNext() || errands.isUnannounced() || ring.hasFailed() || crew.isStopping();
            Position end = state.position();
            while (spool.await(ready, Long.MAX_VALUE) && !crew.isStopping()) {
                ring.check();
                errands.announce();
                boolean between = end != null;
                boolean spooled = cursor.hasNext();
                if (spooled) {
                    cursor.next(frame);
                    end = frame.end();
                    spool.await(ready, frame.more() ? LINGER_MILLIS : 0);
                } else {
                    // An empty frame gives an idle applier its turn at the errands.
                    frame.body().clear();
                }
                boolean opens = between && end == null;
                frame.mark(end, opens ? cursor.endsWithin(SHORT_BYTES) : cursor.hasNext(), false);
                boolean dry = spooled && end != null && !frame.more();
                ring.publish(frame);
                if (dry && paceMillis > 0) {
                    crew.rest(paceMillis);
                }
            }
        }
    }
}
