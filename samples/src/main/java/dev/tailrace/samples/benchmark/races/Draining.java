package dev.tailrace.samples.benchmark.races;

import dev.tailrace.samples.benchmark.peers.Peer;
import dev.tailrace.samples.benchmark.results.Lap;
import dev.tailrace.samples.stage.Polling;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.Sql;
import dev.tailrace.testkit.sql.SqlSession;
import java.util.Collection;
import java.util.OptionalDouble;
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
            long start = awaitReader(from, resumed);
            Collection<ProcessHandle> own = peer.processes().values();
            Polling.often(peer.name() + " to drain the backlog", () -> {
                if (!own.stream().allMatch(ProcessHandle::isAlive)) {
                    throw new IllegalStateException("A process of " + peer.name() + " has ended.");
                }
                return field.hasFinished(to);
            });
            double seconds = (System.nanoTime() - start) / 1e9;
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

    /** Returns when its replication connection began, by {@link System#nanoTime}. */
    private long awaitReader(Sql source, CompletableFuture<Void> resumed) {
        long[] start = {0};
        Polling.often(peer.name() + " to connect", () -> {
            if (resumed.isCompletedExceptionally()) {
                resumed.join();
            }
            OptionalDouble seconds = field.course.readingFor(source);
            start[0] = System.nanoTime() - Math.round(seconds.orElse(0) * 1e9);
            return seconds.isPresent();
        });
        return start[0];
    }
}
