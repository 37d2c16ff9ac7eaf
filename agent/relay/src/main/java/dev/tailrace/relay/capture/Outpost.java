package dev.tailrace.relay.capture;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.api.relay.RelayDuty;
import dev.tailrace.api.relay.RelayPeer;
import dev.tailrace.api.relay.RelayProgress;
import dev.tailrace.client.daemon.Backoff;
import dev.tailrace.engine.pipelines.Pipeline;
import dev.tailrace.engine.pipelines.Surroundings;
import dev.tailrace.engine.standby.Lease;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Latch;
import dev.tailrace.relay.calls.Introduction;
import dev.tailrace.relay.link.Meter;
import dev.tailrace.spi.Tenure;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One duty of a capture agent, from the pipeline's creation to its end. One thread tends its store, and another guards its source. */
final class Outpost {
    private static final Logger LOG = LoggerFactory.getLogger(Outpost.class);
    private static final long TICK_MILLIS = 1000;
    private static final long LOOK_MILLIS = 2000;

    /** The appliance tells both agents at once, so one that hears first waits this long for the other. */
    static final long NEWS_MILLIS = 5000;

    private final Surroundings surroundings;
    private final Lease lease;
    private final Store store;
    private final Guard guard;
    private final Meter meter = new Meter();
    private final Function<RelayDuty, @Nullable Fault> linkFault;
    private final Crew tending;
    private final Crew guarding;
    private final Crew leaving;
    private final Latch ended;
    private final Set<ServedSession> sessions = ConcurrentHashMap.newKeySet();

    // Written under this, which is notified whenever they change.
    private volatile RelayDuty duty;
    private volatile boolean begun;
    private volatile Pipeline.@Nullable Exit exit;

    /** Why the store cannot be tended. */
    private volatile @Nullable Fault trouble;

    Outpost(
            RelayDuty first,
            Surroundings surroundings,
            Lease lease,
            Path folder,
            Function<RelayDuty, @Nullable Fault> linkFault) {
        this.surroundings = surroundings;
        this.linkFault = linkFault;
        this.lease = lease;
        duty = first;
        String name = first.pipeline().spec().name();
        store = new Store(surroundings, new OutpostFolder(surroundings, folder), () -> isAtWork() ? duty : null);
        guard = new Guard(name, surroundings, store);
        tending = new Crew(name, surroundings.scheduler());
        guarding = new Crew(name, surroundings.scheduler());
        leaving = new Crew(name, surroundings.scheduler());
        ended = new Latch(surroundings.scheduler());
    }

    /** Begins once a predecessor with the same files has ended. */
    void start(@Nullable Outpost predecessor) {
        surroundings.scheduler().start(tending.name("outpost"), () -> {
            try {
                if (predecessor != null) {
                    predecessor.end(Pipeline.Exit.HALTED);
                    predecessor.awaitEnd();
                }
                live();
            } finally {
                ended.open();
            }
        });
    }

    /** Returns at once. It also takes note of the lease, without which it neither captures nor serves. */
    synchronized void assign(RelayDuty next) {
        duty = next;
        notifyAll();
        tending.nudge();
        guarding.nudge();
    }

    /** Returns at once. */
    synchronized void end(Pipeline.Exit how) {
        if (exit == null) {
            exit = how;
        }
        if (how == Pipeline.Exit.HALTED) {
            leaving.stop();
            surroundings.scheduler().start(tending.name("halt"), guard::cut);
        }
        notifyAll();
        tending.stop();
    }

    void awaitEnd() {
        ended.await();
    }

    boolean hasEnded() {
        return ended.isOpen();
    }

    Store store() {
        return store;
    }

    Guard guard() {
        return guard;
    }

    Meter meter() {
        return meter;
    }

    void nudge() {
        tending.nudge();
    }

    /** Whether it reads the source that an apply agent means, and for that agent. */
    boolean serves(String fingerprint, Introduction introduction) {
        return isFor(fingerprint) && Introduction.of(duty.pipeline()).equals(introduction);
    }

    /** Begins a session, as soon as the duty is as the apply agent has it. */
    ServedSession admit(String fingerprint, Introduction introduction) {
        RelayDuty now;
        synchronized (this) {
            surroundings
                    .scheduler()
                    .waitUntil(this, () -> serves(fingerprint, introduction) || exit != null, NEWS_MILLIS);
            now = duty;
        }
        if (!isFor(fingerprint)) {
            throw Outposts.notServed();
        }
        if (!serves(fingerprint, introduction)) {
            throw RelayFault.RELAY_EPOCH_REFUSED.exception(
                    "The two agents have different settings for connection "
                            + now.pipeline().source().name() + ".",
                    "Check that both agents reach the appliance.");
        }
        ServedSession session = new ServedSession(
                this, surroundings, now.pipeline(), () -> serves(fingerprint, introduction), sessions::remove);
        sessions.add(session);
        return session;
    }

    /** Throws unless both agents know of the same start. */
    synchronized void requireEpoch(Tenure tenure) {
        surroundings.scheduler().waitUntil(this, () -> duty.epoch() == tenure.epoch() || exit != null, NEWS_MILLIS);
        if (!tenure.pipelineId().equals(duty.pipeline().id())) {
            throw Outposts.notServed();
        }
        if (tenure.epoch() < duty.epoch()) {
            throw PipelineFault.FENCED.exception("The capture agent serves epoch " + duty.epoch()
                    + " of the pipeline, and this agent runs epoch " + tenure.epoch() + ".");
        }
        if (tenure.epoch() > duty.epoch()) {
            throw RelayFault.RELAY_EPOCH_REFUSED.exception(
                    "Capture agent " + duty.pipeline().spec().captureAgent() + " is at epoch " + duty.epoch()
                            + ", and the pipeline at epoch " + tenure.epoch() + ".");
        }
    }

    RelayProgress progress() {
        boolean read = store.isRead();
        Shift shift = store.shift();
        Marks marks = store.marks();
        Stream<@Nullable Fault> faults = shift == null
                ? Stream.of(trouble)
                : Stream.of(trouble, shift.trouble(), shift.spool().whyFull());
        return new RelayProgress(
                linkFault.apply(duty),
                shift == null || marks == null ? 0 : shift.spool().bytesAfter(marks.shipped()),
                shift == null ? 0 : shift.spool().limitBytes(),
                meter.wireBytesPerSecond(),
                meter.wireBytes(),
                meter.plainBytes(),
                guard.log(),
                Stream.concat(faults.filter(Objects::nonNull), guard.warnings().stream())
                        .distinct()
                        .toList(),
                read ? marks != null && marks.isReleased() : null);
    }

    private boolean isAtWork() {
        return begun && exit == null && lease.isHeld();
    }

    private boolean isFor(String fingerprint) {
        RelayPeer peer = duty.peer();
        return isAtWork() && peer != null && peer.fingerprint().equals(fingerprint);
    }

    private void live() {
        synchronized (this) {
            begun = true;
            notifyAll();
        }
        guarding.start("guard", () -> {
            while (guarding.doze(LOOK_MILLIS)) {
                RelayDuty now = duty;
                if (isAtWork()) {
                    guard.look(now, linkFault.apply(now) == null, () -> !isAtWork());
                }
            }
        });
        do {
            tend();
        } while (tending.doze(TICK_MILLIS));
        guarding.stop();
        tend();
        guarding.join();
        guard.cut();
        store.endShift();
        leave();
    }

    private void tend() {
        sessions.stream().filter(session -> !session.isWanted()).forEach(ServedSession::close);
        if (!isAtWork()) {
            guard.cut();
        }
        Fault fault = attempt(store::tick);
        if (fault != null && !fault.equals(trouble)) {
            LOG.warn("{}: {}", duty.pipeline().spec().name(), fault);
        }
        trouble = fault;
    }

    /** A hold that nobody ends fills the source's disk, so a source that is away is waited for while the agent runs. */
    private void leave() {
        RelayDuty last = duty;
        Fault fault = exit == Pipeline.Exit.HALTED ? null : attempt(() -> store.forget(Long.MAX_VALUE));
        if (fault != null) {
            LOG.warn(
                    "The files of pipeline {} remain. {}",
                    last.pipeline().spec().name(),
                    fault);
        }
        if (exit != Pipeline.Exit.DELETED || last.load() == 0) {
            return;
        }
        Backoff backoff = new Backoff();
        Runnable release = () -> guard.releaseAll(last);
        fault = attempt(release);
        if (fault != null) {
            LOG.warn(
                    "Pipeline {} is gone, and the source may still hold its log for it. {}",
                    last.pipeline().spec().name(),
                    fault);
        }
        while (fault != null
                && fault.recovery() == Recovery.TRANSIENT
                && leaving.rest(backoff.next().toMillis())) {
            fault = attempt(release);
        }
    }

    private static @Nullable Fault attempt(Runnable work) {
        try {
            work.run();
            return null;
        } catch (RuntimeException | OutOfMemoryError e) {
            return Crew.faultOf(e);
        }
    }
}
