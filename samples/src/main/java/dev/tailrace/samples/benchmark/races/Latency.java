package dev.tailrace.samples.benchmark.races;

import dev.tailrace.samples.benchmark.peers.Peer;
import dev.tailrace.samples.benchmark.results.Samples;
import dev.tailrace.samples.benchmark.workloads.Dialect;
import dev.tailrace.samples.benchmark.workloads.Orders;
import dev.tailrace.samples.benchmark.workloads.Size;
import dev.tailrace.samples.stage.Polling;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.sql.SqlSession;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * How long a transaction takes from its commit's return on the source until a reader sees it on the target, at a steady rate. The
 * reader looks five times a millisecond.
 */
public final class Latency {
    private static final int PER_SECOND = 500;

    private static final long LOOK_NANOS = 150_000;

    private final int transactions;

    /** Each peer is measured for this long, after as long again to warm up. */
    public Latency(Duration time) {
        transactions = Math.toIntExact(Math.max(1, time.toMillis() * PER_SECOND / 1000));
    }

    /** {@code perSecond} is the rate that the source kept, which is lower where its commits are slow. */
    public record Delays(long perSecond, Samples millis) {}

    public Delays of(PostgresCourse course, Peer<PostgresDatabase> peer) {
        try (Field<PostgresDatabase> field = new Field<>(course, Orders.load(Dialect.POSTGRES, new Size(1)))) {
            PostgresDatabase target = field.enter(peer);
            peer.load();
            long first = field.source.number("SELECT max(id) + 1 FROM orders");
            CompletableFuture<long[]> committed = CompletableFuture.supplyAsync(() -> write(field.source, first));
            long[] seen = watch(target, first, committed);
            long[] commits = committed.join();
            field.requireEqual(peer, target);
            peer.end();
            target.drop();
            long nanos = Math.max(1, commits[commits.length - 1] - commits[transactions - 1]);
            return new Delays(
                    Math.round(transactions * 1e9 / nanos),
                    new Samples(IntStream.range(transactions, 2 * transactions)
                            .mapToDouble(index -> Math.max(0, seen[index] - commits[index]) / 1e6)));
        }
    }

    private long[] write(PostgresDatabase source, long first) {
        long[] committed = new long[2 * transactions];
        try (SqlSession session = source.session()) {
            long start = System.nanoTime();
            for (int index = 0; index < committed.length; index++) {
                LockSupport.parkNanos(start + index * (1_000_000_000L / PER_SECOND) - System.nanoTime());
                session.execute("INSERT INTO orders (id, created, note) VALUES (" + (first + index)
                        + ", now(), repeat('x', 150))");
                committed[index] = System.nanoTime();
            }
        }
        return committed;
    }

    private long[] watch(PostgresDatabase target, long first, CompletableFuture<?> writer) {
        long[] seen = new long[2 * transactions];
        try (Connection connection = target.connect();
                PreparedStatement latest = connection.prepareStatement("SELECT max(id) FROM orders")) {
            long start = System.nanoTime();
            for (int count = 0; count < seen.length && !writer.isCompletedExceptionally(); ) {
                try (ResultSet row = latest.executeQuery()) {
                    row.next();
                    int now = Math.toIntExact(Math.max(count, row.getLong(1) - first + 1));
                    Arrays.fill(seen, count, now, System.nanoTime());
                    count = now;
                }
                if (System.nanoTime() - start > Polling.LIMIT.toNanos()) {
                    throw new IllegalStateException("Only " + count + " transactions reached the target.");
                }
                LockSupport.parkNanos(LOOK_NANOS);
            }
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot watch " + target + ": " + e.getMessage(), e);
        }
        return seen;
    }
}
