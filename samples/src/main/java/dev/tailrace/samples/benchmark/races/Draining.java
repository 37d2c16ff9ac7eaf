package dev.tailrace.samples.benchmark.races;

import dev.tailrace.samples.benchmark.peers.Peer;
import dev.tailrace.samples.benchmark.results.Lap;
import dev.tailrace.samples.stage.Polling;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.SqlSession;
import java.util.concurrent.CompletableFuture;

/**
 * A peer that drains backlogs which were written while it was paused. Its time runs from the start of its replication connection
 * until the backlog's last transaction is visible on its target. So the time that a command takes to reach a peer counts for none.
 */
final class Draining<D extends Database> implements Entrant {
    private final Field<D> field;
    private final Peer<D> peer;
    private final D target;

    Draining(Field<D> field, Peer<D> peer) {
        this.field = field;
        this.peer = peer;
        target = field.enter(peer);
        peer.load();
        field.park(peer);
    }

    @Override
    public Lap run(long changes) {
        field.course.rest(target);
        Lap lap;
        try (SqlSession from = field.source.session();
                SqlSession to = target.session()) {
            if (field.hasFinished(to)) {
                throw new IllegalStateException(peer.name() + " read the backlog while it was paused.");
            }
            Meter meter = field.meter(peer);
            CompletableFuture<Void> resumed = CompletableFuture.runAsync(peer::resume);
            Polling.often(
                    peer.name() + " to connect",
                    () -> field.course.readingFor(from).isPresent() || resumed.isCompletedExceptionally());
            if (resumed.isCompletedExceptionally()) {
                resumed.join();
            }
            long seen = System.nanoTime();
            double before = field.course.readingFor(from).orElseThrow();
            Polling.often(peer.name() + " to drain the backlog", () -> field.hasFinished(to));
            double seconds = before + (System.nanoTime() - seen) / 1e9;
            lap = new Lap(peer.name(), changes, seconds, meter.cpuSeconds(), Meter.peakMegabytes(peer.processes()));
            resumed.join();
        }
        field.park(peer);
        field.requireEqual(peer, target);
        return lap;
    }

    @Override
    public void close() {
        peer.end();
        target.drop();
    }
}
