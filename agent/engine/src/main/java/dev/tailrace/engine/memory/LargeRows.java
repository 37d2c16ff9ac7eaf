package dev.tailrace.engine.memory;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.source.Allowance;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The memory for large rows, at which an agent's threads take turns in the order in which they ask. A claim on more than there is
 * has its turn alone.
 *
 * <p>Nobody waits for a turn while having one, so turns alone cannot deadlock. But a holder may be stuck on its database. One who
 * has kept another waiting for too long is told to give way, and is given twice as long the next time, so that a slow one gets
 * through in the end.
 */
public final class LargeRows {
    /** A smaller claim is within what its pipeline was promised. */
    private static final long SMALL_BYTES = 1 << 20;

    private static final long PATIENCE_MILLIS = 60_000;
    private static final long LONGEST_PATIENCE_MILLIS = 3_600_000;

    /** How soon a thread that waits sees that it is to stop. */
    private static final long GLANCE_MILLIS = 100;

    private static final long RESPITE_MILLIS = 6 * LONGEST_PATIENCE_MILLIS;

    /** How long one who has given way is borne with, and since when. */
    private record Respite(long millis, long nanos) {}

    private final Scheduler scheduler;
    private final LongSupplier capacity;
    private final Deque<Turn> waiting = new ArrayDeque<>();
    private final List<Turn> holders = new ArrayList<>();

    /** By name. A turn that ends in time does not clear it, because the next row of the same transaction may be the slow one. */
    private final Map<String, Respite> respites = new HashMap<>();

    private long heldBytes;

    /** The capacity must answer without a lock. */
    public LargeRows(Scheduler scheduler, LongSupplier capacity) {
        this.scheduler = scheduler;
        this.capacity = capacity;
    }

    /**
     * The allowance of one thread, which closes it when it has let go of its rows.
     *
     * @param name the same after a restart
     * @param stopping ends a wait with {@link CancellationException}
     * @param giveWay must make the thread stop, and return at once; it is called on another thread
     */
    public Turn turn(String name, BooleanSupplier stopping, Consumer<FaultException> giveWay) {
        return new Turn(name, stopping, giveWay);
    }

    private synchronized void join(Turn turn) {
        turn.since = scheduler.nanos();
        waiting.add(turn);
    }

    /** Returns whether the turn has begun. */
    private synchronized boolean await(Turn turn, long bytes) {
        BooleanSupplier due =
                () -> turn.equals(waiting.peek()) && (holders.isEmpty() || heldBytes + bytes <= capacity.getAsLong());
        if (!scheduler.waitUntil(this, due, GLANCE_MILLIS)) {
            return false;
        }
        holders.add(turn);
        heldBytes += bytes;
        turn.bytes = bytes;
        turn.since = scheduler.nanos();
        turn.gaveWay = false;
        return true;
    }

    private synchronized void leave(Turn turn) {
        waiting.remove(turn);
        notifyAll();
    }

    private synchronized void end(Turn turn) {
        holders.remove(turn);
        heldBytes -= turn.bytes;
        turn.bytes = 0;
        notifyAll();
    }

    /** Picks a holder who is to give way to this one. */
    private synchronized @Nullable Turn overdue(Turn waiter) {
        respites.values().removeIf(respite -> scheduler.millisSince(respite.nanos) >= RESPITE_MILLIS);
        for (Turn holder : holders) {
            Respite respite = respites.get(holder.name);
            long allowed = respite == null ? PATIENCE_MILLIS : respite.millis;
            if (waiter.equals(waiting.peek())
                    && !holder.gaveWay
                    && Math.min(scheduler.millisSince(holder.since), scheduler.millisSince(waiter.since)) >= allowed) {
                holder.gaveWay = true;
                long longer = Math.min(2 * allowed, LONGEST_PATIENCE_MILLIS);
                respites.put(holder.name, new Respite(longer, scheduler.nanos()));
                return holder;
            }
        }
        return null;
    }

    /** One thread's place among those who take turns. */
    public final class Turn implements Allowance, AutoCloseable {
        private final String name;
        private final BooleanSupplier stopping;
        private final Consumer<FaultException> giveWay;

        /** Written only by its own thread. */
        private long bytes;

        /** When it began to wait, or to hold. */
        private long since;

        private boolean gaveWay;

        private Turn(String name, BooleanSupplier stopping, Consumer<FaultException> giveWay) {
            this.name = name;
            this.stopping = stopping;
            this.giveWay = giveWay;
        }

        @Override
        public void hold(long wanted) {
            close();
            if (wanted > SMALL_BYTES) {
                take(wanted);
            }
        }

        @Override
        public void close() {
            if (bytes > 0) {
                end(this);
            }
        }

        private void take(long wanted) {
            join(this);
            try {
                while (!await(this, wanted)) {
                    if (stopping.getAsBoolean()) {
                        throw new CancellationException();
                    }
                    Turn stuck = overdue(this);
                    if (stuck != null) {
                        stuck.giveWay.accept(
                                PipelineFault.LARGE_ROW_GAVE_WAY.exception(
                                        "A large row was held up by its database, and gave its memory to one that was waiting."));
                    }
                }
            } finally {
                leave(this);
            }
        }
    }
}
