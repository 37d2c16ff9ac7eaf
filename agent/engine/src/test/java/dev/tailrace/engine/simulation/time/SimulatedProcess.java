package dev.tailrace.engine.simulation.time;

import dev.tailrace.engine.threads.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;

/** One life of an agent: its threads, which die or freeze together, and the crash points that they cross. */
public final class SimulatedProcess implements Scheduler {
    /** A ring would print every thread that dies in it. The reference keeps the level from being collected. */
    private static final Logger RINGS = Logger.getLogger("com.lmax.disruptor");

    static {
        RINGS.setLevel(Level.OFF);
    }

    private final Timeline timeline;
    private final String name;
    private final Map<String, Long> epochs = new HashMap<>();
    private Consumer<CrashPoint.Edge> onCrossing = edge -> {};
    private Duration clockOffset = Duration.ZERO;
    private boolean dead;
    private boolean frozen;
    private Runnable onWork = () -> {};
    private long thawedAt = -1;
    private Long clockStoppedAt;
    private long lostNanos;

    public SimulatedProcess(Timeline timeline, String name) {
        this.timeline = timeline;
        this.name = name;
    }

    @Override
    public Instant now() {
        return timeline.now().plus(clockOffset);
    }

    @Override
    public long nanos() {
        // The machine's counter has no fixed origin either.
        return (clockStoppedAt == null ? timeline.nanos() : clockStoppedAt) - lostNanos - TimeUnit.DAYS.toNanos(1000);
    }

    @Override
    public void start(String thread, Runnable work) {
        if (!dead) {
            timeline.start(name + " " + thread, this, work);
        }
    }

    @Override
    public boolean waitUntil(Object monitor, BooleanSupplier condition, long millis) {
        if (!Thread.holdsLock(monitor)) {
            throw timeline.violated(Invariant.PROGRESS, "a wait on a monitor that is not held");
        }
        return timeline.await(monitor, condition, TimeUnit.MILLISECONDS.toNanos(millis));
    }

    /** Its threads unwind at their next turn, and can have no more effect. */
    public void kill() {
        dead = true;
    }

    public boolean isDead() {
        return dead;
    }

    public void freeze(boolean frozen) {
        this.frozen = frozen;
        if (!frozen) {
            thawedAt = timeline.nanos();
            if (clockStoppedAt != null) {
                timeline.met(Hazard.CLOCK_STOPPED);
                lostNanos += thawedAt - clockStoppedAt;
                clockStoppedAt = null;
            }
        }
    }

    /** Until the thaw, as in a virtual machine that is suspended. The process cannot tell afterwards that time has passed. */
    public void stopClock() {
        if (frozen && clockStoppedAt == null) {
            clockStoppedAt = timeline.nanos();
        }
    }

    public boolean hasJustThawed() {
        return thawedAt == timeline.nanos();
    }

    public void onWork(Runnable listener) {
        onWork = listener;
    }

    /** Says that a database is answering it. */
    public void works() {
        onWork.run();
    }

    public boolean isFrozen() {
        return frozen;
    }

    public void shiftClock(Duration offset) {
        clockOffset = offset;
    }

    public void onCrossing(Consumer<CrashPoint.Edge> listener) {
        onCrossing = listener;
    }

    /** The epoch that this process was last given, whatever it tells a target. */
    public long epochOf(String pipelineId) {
        return epochs.getOrDefault(pipelineId, 0L);
    }

    public void assigned(String pipelineId, long epoch) {
        epochs.put(pipelineId, epoch);
    }

    /** Does not return if the process dies here, and returns only after the thaw if it freezes. */
    public void cross(CrashPoint.Edge edge) {
        checkAlive();
        onCrossing.accept(edge);
        if (frozen) {
            timeline.giveWay();
        }
        checkAlive();
    }

    public void checkAlive() {
        timeline.checkAlive();
    }

    /** Spends the time of one call to a disk or a server: often none, and now and then far more than is usual. */
    public void spend(Duration usual) {
        checkAlive();
        if (usual.isZero() || timeline.oneIn(2)) {
            timeline.giveWay();
        } else {
            timeline.sleep(1 + timeline.random().nextLong(usual.toNanos() * (timeline.oneIn(50) ? 200 : 4)));
        }
    }
}
