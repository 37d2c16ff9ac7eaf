package dev.tailrace.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.engine.threads.Scheduler;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class LargeRowsTest {
    private static final long MIB = 1 << 20;

    private final AtomicLong seconds = new AtomicLong();
    private final AtomicInteger glances = new AtomicInteger();
    private final AtomicBoolean stopping = new AtomicBoolean();
    private final List<String> gaveWay = new CopyOnWriteArrayList<>();
    private final LargeRows rows = new LargeRows(new SetClock(), () -> 100 * MIB);

    @AfterEach
    void endWaits() {
        stopping.set(true);
    }

    @Test
    void thoseWhoFitHoldTogetherAndTheRestFollowInOrder() {
        LargeRows.Turn first = holding("first", 40);
        LargeRows.Turn second = holding("second", 40);
        LargeRows.Turn whole = turn("whole");
        CompletableFuture<Void> large = waiting(whole, 500);
        CompletableFuture<Void> little = waiting(turn("little"), 10);
        holding("small", 1);

        first.hold(0);
        settle();
        assertThat(large).isNotDone();
        assertThat(little).isNotDone();

        second.close();
        large.join();
        settle();
        assertThat(little).isNotDone();

        whole.close();
        little.join();
    }

    @Test
    void oneWhoWantsMoreFirstGivesBackWhatItHas() {
        LargeRows.Turn one = holding("one", 50);
        LargeRows.Turn other = holding("other", 50);
        CompletableFuture<Void> more = waiting(one, 90);
        CompletableFuture<Void> moreToo = CompletableFuture.runAsync(() -> other.hold(90 * MIB), this::start);

        more.join();
        one.close();
        moreToo.join();
    }

    @Test
    void aStuckHolderGivesWayAndHasTwiceAsLongTheNextTime() {
        for (long patience : new long[] {60, 120}) {
            holding("stuck", 90).hold(0);
            LargeRows.Turn stuck = holding("stuck", 90);
            seconds.addAndGet(1000);
            LargeRows.Turn other = turn("other");
            CompletableFuture<Void> starved = waiting(other, 90);

            seconds.addAndGet(patience - 1);
            settle();
            assertThat(gaveWay).isEmpty();
            seconds.incrementAndGet();
            settle();
            assertThat(gaveWay).containsExactly("stuck");

            stuck.close();
            starved.join();
            other.close();
            gaveWay.clear();
        }
    }

    @Test
    void oneWhoStopsLeavesTheQueue() {
        holding("holder", 60);
        CompletableFuture<Void> stopped = waiting(turn("stopped"), 60);
        stopping.set(true);
        assertThatThrownBy(stopped::join).hasCauseInstanceOf(CancellationException.class);

        holding("next", 30);
    }

    private LargeRows.Turn turn(String name) {
        return rows.turn(name, stopping::get, fault -> gaveWay.add(name));
    }

    private LargeRows.Turn holding(String name, long mebibytes) {
        LargeRows.Turn turn = turn(name);
        turn.hold(mebibytes * MIB);
        return turn;
    }

    private CompletableFuture<Void> waiting(LargeRows.Turn turn, long mebibytes) {
        AtomicBoolean asked = new AtomicBoolean();
        CompletableFuture<Void> held = CompletableFuture.runAsync(
                () -> turn.hold(mebibytes * MIB),
                work -> Scheduler.SYSTEM.start("waiter", () -> {
                    SetClock.ASKED.set(asked);
                    work.run();
                }));
        while (!asked.get()) {
            Thread.onSpinWait();
        }
        assertThat(held).isNotDone();
        return held;
    }

    private void start(Runnable work) {
        Scheduler.SYSTEM.start("waiter", work);
    }

    /** Lets those who wait look again. */
    private void settle() {
        for (int until = glances.get() + 6; glances.get() < until; ) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    /** Waits briefly, and tells the time that the test has set. */
    private final class SetClock implements Scheduler {
        static final ThreadLocal<AtomicBoolean> ASKED = ThreadLocal.withInitial(AtomicBoolean::new);

        @Override
        public Instant now() {
            return Instant.ofEpochSecond(seconds.get());
        }

        @Override
        public long nanos() {
            return TimeUnit.SECONDS.toNanos(seconds.get());
        }

        @Override
        public void start(String name, Runnable work) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean waitUntil(Object monitor, BooleanSupplier condition, long millis) {
            ASKED.get().set(true);
            glances.incrementAndGet();
            return SYSTEM.waitUntil(monitor, condition, 2);
        }
    }
}
