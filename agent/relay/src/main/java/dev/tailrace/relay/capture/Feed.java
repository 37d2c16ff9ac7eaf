package dev.tailrace.relay.capture;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.engine.capture.Capture;
import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.frames.FrameReader;
import dev.tailrace.engine.spool.Spool;
import dev.tailrace.engine.spool.SpoolCursor;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.relay.calls.Exchange;
import dev.tailrace.relay.calls.Shipment;
import dev.tailrace.relay.calls.SourceCall;
import dev.tailrace.spi.changes.Position;
import org.jspecify.annotations.Nullable;

/** Sends a shift's frames to the apply agent on one thread, and hears its receipts on another. */
final class Feed {
    private static final long IDLE_MILLIS = 1000;

    /** The order that ends a shift reaches the apply agent at about the same time, and is no fault there. */
    private static final long GRACE_MILLIS = 2000;

    private final Shift shift;
    private final Exchange exchange;
    private final Spool spool;
    private final SpoolCursor cursor;
    /** Keeps the cursor's first file until it has been opened. */
    private final Spool.Pin pin;

    private final Frame frame = new Frame();
    private final long sentUpTo;

    /** The faults of capture before this feed began have been mended, or will come again. */
    private final long stumblesBefore;

    private Position reached;
    private long statements;
    private volatile SourceCall.@Nullable Receipt receipt;
    private volatile boolean asked = true;
    private volatile boolean hungUp;

    /**
     * A feed of the transactions after a position.
     *
     * @param sentUpTo the place of the last frame that the apply agent has of the first of them, or 0
     */
    Feed(Shift shift, Exchange exchange, Position after, long sentUpTo) {
        this.shift = shift;
        this.exchange = exchange;
        this.sentUpTo = sentUpTo;
        spool = shift.spool();
        cursor = spool.after(after);
        pin = spool.pin(() -> after);
        reached = after;
        statements = shift.statementsSent();
        Shift.Stumble last = shift.lastStumble();
        stumblesBefore = last == null || shift.isSpent() ? 0 : last.count();
    }

    /** The latest. */
    SourceCall.@Nullable Receipt receipt() {
        return receipt;
    }

    /**
     * Returns when the apply agent has hung up, or the shift or another feed ends this one.
     *
     * @throws FaultException with a fault of capture, after the transactions before it
     */
    void run(Runnable onReceipt) {
        try (cursor;
                pin) {
            shift.awaitCurrent();
            exchange.sendAnswer(new SourceCall.Following(shift.opening()), 0);
            Scheduler.SYSTEM.start("relay-receipts", () -> hear(onReceipt));
            Shift.Stumble stumble = null;
            while (!isOver()) {
                stumble = stumble == null ? newStumble() : stumble;
                if (stumble != null && !reached.isBefore(stumble.after())) {
                    exchange.sendUnread(shift.capture().unreadRecord());
                    throw new FaultException(stumble.fault());
                }
                if (cursor.hasNext()) {
                    sendFrame();
                } else {
                    idle();
                }
            }
        } catch (FaultException e) {
            // The files of a shift that has ended may be gone.
            if (!shift.isClosed() || spool.isDamaged()) {
                throw e;
            }
        }
        spool.await(() -> hungUp, GRACE_MILLIS);
    }

    private void sendFrame() {
        cursor.next(frame);
        pin.close();
        Position end = frame.end();
        reached = end == null ? reached : Marks.later(reached, end);
        if (cursor.place() <= sentUpTo || frame.body().size() == 0) {
            return;
        }
        Capture capture = shift.capture();
        boolean more = cursor.hasNext();
        long committed = more ? FrameReader.firstCommitMicros(frame) : 0;
        frame.mark(end, more, false);
        send(cursor.place(), Math.max(capture.delayMillis(), committed == 0 ? 0 : capture.millisSince(committed)));
    }

    private void idle() {
        exchange.channel().flush();
        boolean woken = spool.await(() -> asked || cursor.hasNext() || isOver() || newStumble() != null, IDLE_MILLIS);
        if (asked || !woken) {
            asked = false;
            send(0, shift.capture().delayMillis());
        }
    }

    private void send(long place, long delayMillis) {
        long sent = Math.max(statements, shift.statementsSent());
        exchange.sendShipment(
                new Shipment(place, shift.capture().sourceMicros(), 1000 * delayMillis, sent - statements), frame);
        statements = sent;
    }

    private void hear(Runnable onReceipt) {
        try {
            while (true) {
                SourceCall.Receipt heard = exchange.receipt();
                if (heard == null) {
                    shift.capture().hurry();
                    asked = true;
                    spool.wake();
                } else {
                    receipt = heard;
                    onReceipt.run();
                }
            }
        } catch (FaultException e) {
            hungUp = true;
            spool.wake();
        }
    }

    private Shift.@Nullable Stumble newStumble() {
        Shift.Stumble last = shift.lastStumble();
        return last != null && last.count() > stumblesBefore ? last : null;
    }

    private boolean isOver() {
        return hungUp || shift.isClosed() || !equals(shift.feed());
    }
}
