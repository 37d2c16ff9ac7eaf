package dev.tailrace.engine.compare;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.frames.FrameReader;
import dev.tailrace.engine.ledger.Seen;
import dev.tailrace.engine.spool.Spool;
import dev.tailrace.engine.spool.SpoolCursor;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of the source, and the part of the spool that leads from it to any later position of a target.
 *
 * <pre>
 *   pin            the snapshot's end     the target
 *    |---- seen or unseen ----|---- unseen ----|
 * </pre>
 *
 * The snapshot sees all that came before the pin, because it was taken after those transactions had settled.
 */
final class Alignment implements AutoCloseable {
    private static final long PATIENCE_MILLIS = TimeUnit.MINUTES.toMillis(10);
    private static final long GLANCE_MILLIS = 100;
    private static final String IMPATIENCE = "Try again once it has.";

    private final Vantage vantage;
    private final Crew crew;
    private final Source source;
    private final List<TableLayout> tables;
    private final Spool.Pin pin;
    private @Nullable Snapshot snapshot;
    private boolean pinned = true;

    private Alignment(Vantage vantage, Crew crew, Source source, List<TableLayout> tables) {
        this.vantage = vantage;
        this.crew = crew;
        this.source = source;
        this.tables = tables;
        pin = vantage.spool().pin(vantage.state()::position);
    }

    /** Returns once the target has passed the snapshot. */
    static Alignment open(Vantage vantage, Crew crew, Source source, List<TableLayout> tables) {
        // A target that lags catches up first, with nothing pinned and no snapshot open.
        Position now = source.endOfLog();
        await(crew, behind(vantage), () -> vantage.reach(now, GLANCE_MILLIS));
        Alignment alignment = new Alignment(vantage, crew, source, tables);
        try {
            alignment.align();
            return alignment;
        } catch (RuntimeException | Error e) {
            alignment.close();
            throw e;
        }
    }

    /** Whether a wait ran out, which is not worth another attempt. */
    static boolean isImpatience(Fault fault) {
        return fault.is(CompareFault.CANNOT_COMPARE) && fault.remedy().equals(IMPATIENCE);
    }

    Snapshot snapshot() {
        return requireNonNull(snapshot);
    }

    /** Reads the spool up to where the target stands, and lets go of it. The parameters are those of a {@link Window}. */
    <C extends Changes> Window<C> window(
            Position end, Function<TableLayout, C> opener, long budget, Allowance allowance) {
        Seen seen = Seen.at(snapshot().moment(), source::seenAt);
        if (end.isBefore(seen.end())) {
            throw PipelineFault.LEDGER_LOST.exception(
                    "The ledger of target " + vantage.name() + " is behind what the pipeline has committed there.");
        }
        Window<C> window = new Window<>(tables, opener, seen, pin.position(), end, budget);
        if (!window.isRead()) {
            FrameReader reader = new FrameReader(allowance);
            Frame frame = new Frame();
            try (SpoolCursor cursor = vantage.spool().after(pin.position())) {
                while (!window.isRead()) {
                    await(
                            crew,
                            "The spool has not caught up with the target",
                            () -> vantage.spool().await(cursor::hasNext, GLANCE_MILLIS));
                    cursor.next(frame);
                    reader.replay(frame, window);
                }
            } finally {
                reader.reset();
            }
        }
        unpin();
        return window;
    }

    @Override
    public void close() {
        unpin();
        if (snapshot != null) {
            snapshot.close();
        }
    }

    private void align() {
        BooleanSupplier settled = source.settling(tables, false);
        await(crew, "A transaction that the source has logged has not become visible there", () -> {
            requireRoom();
            boolean done = settled.getAsBoolean();
            if (!done) {
                crew.rest(GLANCE_MILLIS);
            }
            return done;
        });
        snapshot = source.snapshot(tables, 1);
        Position end = snapshot.moment().end();
        await(crew, behind(vantage), () -> {
            boolean reached = vantage.reach(end, GLANCE_MILLIS);
            if (!reached) {
                requireRoom();
            }
            return reached;
        });
    }

    /** The stream comes first: a full spool is freed only if nothing pins it. */
    private void requireRoom() {
        Fault full = vantage.spool().whyFull();
        if (full != null) {
            throw new FaultException(full);
        }
    }

    private void unpin() {
        if (pinned) {
            pinned = false;
            pin.close();
        }
    }

    private static String behind(Vantage vantage) {
        return "Target " + vantage.name() + " has not caught up with the source";
    }

    /** Each try waits for a moment by itself. */
    private static void await(Crew crew, String failure, BooleanSupplier attempt) {
        long began = crew.scheduler().nanos();
        while (!attempt.getAsBoolean()) {
            if (crew.isStopping()) {
                throw new CancellationException();
            }
            if (crew.scheduler().millisSince(began) > PATIENCE_MILLIS) {
                throw CompareFault.CANNOT_COMPARE.exception(
                        failure + " in " + TimeUnit.MILLISECONDS.toMinutes(PATIENCE_MILLIS) + " minutes.", IMPATIENCE);
            }
        }
    }
}
