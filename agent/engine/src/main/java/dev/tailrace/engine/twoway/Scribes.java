package dev.tailrace.engine.twoway;

import dev.tailrace.api.reverse.Partner;
import dev.tailrace.engine.threads.Scheduler;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Where an agent's pipelines find their partners' scribes. It is safe for use by many threads. */
public final class Scribes {
    private record Seat(String pipelineId, String partnerId, long since) {}

    private final Scheduler scheduler;

    // Guarded by this, which is notified whenever it changes.
    private final Map<Seat, Scribe> seated = new HashMap<>();

    public Scribes(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** Returns what takes it away again. */
    public synchronized Runnable seat(String pipelineId, Partner partner, Scribe scribe) {
        Seat seat = new Seat(pipelineId, partner.id(), partner.since());
        seated.put(seat, scribe);
        notifyAll();
        return () -> unseat(seat, scribe);
    }

    /** Waits a while for the scribe of a pipeline's partner to be at work. */
    public synchronized Optional<Scribe> ofPartner(String pipelineId, Partner partner, long millis) {
        Seat seat = new Seat(partner.id(), pipelineId, partner.since());
        scheduler.waitUntil(this, () -> seated.containsKey(seat), millis);
        return Optional.ofNullable(seated.get(seat));
    }

    private synchronized void unseat(Seat seat, Scribe scribe) {
        seated.remove(seat, scribe);
    }
}
