package dev.tailrace.samples.benchmark.races;

import dev.tailrace.samples.benchmark.peers.Peer;
import dev.tailrace.samples.benchmark.results.Lap;
import dev.tailrace.testkit.sql.Database;

/** A peer that copies the source to a new target. Its time runs from the command to start until it says that the rows are there. */
record Loading<D extends Database>(Field<D> field, Peer<D> peer) implements Entrant {
    @Override
    public Lap run(long rows) {
        D target = field.enter(peer);
        field.course.rest(target);
        Meter meter = field.meter(peer);
        long start = System.nanoTime();
        peer.load();
        double seconds = (System.nanoTime() - start) / 1e9;
        Lap lap = new Lap(peer.name(), rows, seconds, meter.cpuSeconds(), Meter.peakMegabytes(peer.processes()));
        field.requireEqual(peer, target);
        peer.end();
        target.drop();
        return lap;
    }

    @Override
    public void close() {}
}
