package dev.tailrace.samples.benchmark.races;

import dev.tailrace.samples.benchmark.peers.Peer;
import dev.tailrace.samples.benchmark.results.Heat;
import dev.tailrace.samples.benchmark.results.Lap;
import dev.tailrace.samples.benchmark.workloads.Orders;
import dev.tailrace.samples.benchmark.workloads.Workload;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.sql.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;

/**
 * Times peers in turns on one workload. They take turns to go first too, since the first may find the log in a colder cache.
 * One round warms up, and every target is compared with the source after each.
 *
 * @param progress is told of each lap, with the name of its round
 */
public record Race(int rounds, BiConsumer<String, Lap> progress) {
    public <D extends Database> Heat drain(Course<D> course, Workload workload, List<Peer<D>> peers) {
        try (Field<D> field = new Field<>(course, workload)) {
            return run(course, workload, draining(field, peers).toList(), field::writeBacklog);
        }
    }

    /** The same, beside the source's own decoding. */
    public Heat drainToLimit(PostgresCourse course, Workload workload, List<Peer<PostgresDatabase>> peers) {
        try (Field<PostgresDatabase> field = new Field<>(course, workload)) {
            List<Entrant> entrants = new ArrayList<>(draining(field, peers).toList());
            entrants.add(new Decoding(field));
            return run(course, workload, entrants, field::writeBacklog);
        }
    }

    public <D extends Database> Heat load(Course<D> course, Orders workload, List<Peer<D>> peers) {
        try (Field<D> field = new Field<>(course, workload)) {
            List<Entrant> entrants = peers.stream()
                    .<Entrant>map(peer -> new Loading<>(field, peer))
                    .toList();
            return run(course, workload, entrants, round -> workload.rows());
        }
    }

    private static <D extends Database> Stream<Entrant> draining(Field<D> field, List<Peer<D>> peers) {
        return peers.stream().map(peer -> new Draining<>(field, peer));
    }

    private Heat run(Course<?> course, Workload workload, List<Entrant> entrants, IntToLongFunction prepare) {
        List<List<Lap>> counted =
                entrants.stream().<List<Lap>>map(any -> new ArrayList<>()).toList();
        for (int round = 0; round <= rounds; round++) {
            long changes = prepare.applyAsLong(round);
            for (int turn = 0; turn < entrants.size(); turn++) {
                int index = (round + turn) % entrants.size();
                Lap lap = entrants.get(index).run(changes);
                progress.accept(workload.name() + (round == 0 ? ", warm-up" : ", round " + round), lap);
                if (round > 0) {
                    counted.get(index).add(lap);
                }
            }
        }
        entrants.forEach(Entrant::close);
        return new Heat(
                course.describe(),
                workload.name(),
                workload.describe(),
                counted.stream().map(Lap::median).toList());
    }
}
