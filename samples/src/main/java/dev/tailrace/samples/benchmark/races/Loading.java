package dev.tailrace.samples.benchmark.races;

import dev.tailrace.samples.benchmark.peers.Peer;
import dev.tailrace.samples.benchmark.results.Lap;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import java.time.Instant;
import java.util.Map;

/** A peer that copies the source to a new target. Its time runs from the command to start until its last rows commit. */
record Loading(Field<PostgresDatabase> field, Peer<PostgresDatabase> peer) implements Entrant {
    @Override
    public Lap run(long rows) {
        PostgresDatabase target = field.enter(peer);
        field.course.rest(target);
        Meter meter = field.meter(peer);
        Instant start = Instant.now();
        peer.load();
        Map<String, Double> cpu = meter.cpuSeconds();
        double seconds = Double.parseDouble(target.text(
                "SELECT extract(epoch FROM max(pg_xact_commit_timestamp(xmin)) - '" + start + "') FROM orders"));
        Lap lap = new Lap(peer.name(), rows, seconds, cpu, Meter.peakMegabytes(peer.processes()));
        field.requireEqual(peer, target);
        peer.end();
        target.drop();
        return lap;
    }

    @Override
    public void close() {}
}
