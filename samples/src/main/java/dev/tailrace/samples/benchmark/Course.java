package dev.tailrace.samples.benchmark;

import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.postgres.PostgresBinaries;
import dev.tailrace.testkit.postgres.PostgresComparison;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.Sql;
import dev.tailrace.testkit.sql.SqlSession;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * A source server, a target server with a database for each peer, and the one way in which every peer is timed.
 *
 * <p>A backlog is written while all peers are paused, and each then drains it alone. Its time runs from the start of its
 * replication connection, as the source records it, until the backlog's last transaction is visible on its target. So the
 * time that a command takes to reach a peer counts for none, and all that follows counts for each.
 */
final class Course {
    static final Duration LIMIT = Duration.ofMinutes(10);
    static final Duration SELDOM = Duration.ofMillis(200);

    private static final Duration OFTEN = Duration.ofMillis(5);
    private static final String FINISH_LINE = "CREATE TABLE finish_line (round int PRIMARY KEY)";

    private final Workload workload;
    private final PostgresServer sourceServer;
    private final PostgresServer targetServer;
    private final PostgresDatabase source;
    private int round;
    private long changes;

    Course(PostgresBinaries binaries, Workload workload) {
        this.workload = workload;
        sourceServer = startServer(binaries);
        targetServer = startServer(binaries);
        source = sourceServer.newDatabase("source");
        workload.createTables(source);
        source.execute(FINISH_LINE);
        workload.fill(source);
    }

    /** Gives a peer a target, lets it copy the source, and leaves it paused. */
    void enter(Peer peer) {
        PostgresDatabase target = targetServer.newDatabase(peer.name());
        workload.createTables(target);
        target.execute(FINISH_LINE);
        peer.start(source, target);
        park(peer);
    }

    void writeBacklog() {
        source.execute("VACUUM ANALYZE");
        try (SqlSession session = source.session()) {
            session.execute("SET synchronous_commit = off");
            changes = workload.writeBacklog(session, round);
            session.execute("SET synchronous_commit = on", "INSERT INTO finish_line VALUES (" + ++round + ")");
        }
    }

    /** Times a peer on the latest backlog, checks that its target then equals the source, and leaves it paused. */
    Drain drain(Peer peer) {
        PostgresDatabase target = targetServer.database(peer.name());
        target.execute("VACUUM ANALYZE", "CHECKPOINT");
        source.execute("CHECKPOINT");
        Drain drain;
        try (SqlSession from = source.session();
                SqlSession to = target.session()) {
            String finished = "SELECT count(*) FROM finish_line WHERE round = " + round;
            if (to.number(finished) != 0) {
                throw new IllegalStateException(peer.name() + " read the backlog while it was paused.");
            }
            CpuMeter cpu = new CpuMeter(processes(peer));
            CompletableFuture<Void> resumed = CompletableFuture.runAsync(peer::resume);
            poll(peer.name() + " to connect", () -> readers(from) > 0 || resumed.isCompletedExceptionally(), OFTEN);
            if (resumed.isCompletedExceptionally()) {
                resumed.join();
            }
            double start = Double.parseDouble(
                    from.text("SELECT extract(epoch FROM min(backend_start)) FROM pg_stat_replication"));
            poll(peer.name() + " to drain the backlog", () -> to.number(finished) == 1, OFTEN);
            double end = Double.parseDouble(to.text("SELECT extract(epoch FROM clock_timestamp())"));
            drain = new Drain(peer.name(), changes, end - start, cpu.seconds());
            resumed.join();
        }
        List<String> differences = PostgresComparison.differences(source, target, source.tables());
        if (!differences.isEmpty()) {
            throw new IllegalStateException("After " + peer.name() + ": " + String.join("\n", differences));
        }
        park(peer);
        return drain;
    }

    static void poll(String what, BooleanSupplier condition, Duration interval) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > LIMIT.toNanos()) {
                throw new IllegalStateException("Waited " + LIMIT.toMinutes() + " minutes in vain for " + what + ".");
            }
            Waiting.sleep(interval);
        }
    }

    /** A slot is decoded from its restart point. Checkpoints move that on, so that no peer reads an old backlog again. */
    private void park(Peer peer) {
        try (SqlSession session = source.session()) {
            String now = session.text("SELECT pg_current_wal_lsn()");
            poll(
                    peer.name() + " to move its slot on",
                    () -> {
                        session.execute("SELECT pg_current_xact_id()", "CHECKPOINT");
                        return session.number(
                                        "SELECT count(*) FROM pg_replication_slots WHERE active AND restart_lsn >= '"
                                                + now + "'")
                                > 0;
                    },
                    SELDOM);
            peer.pause();
            poll(peer.name() + " to pause", () -> readers(session) == 0, SELDOM);
        }
    }

    private static long readers(Sql source) {
        return source.number("SELECT count(*) FROM pg_stat_replication");
    }

    private Map<String, ProcessHandle> processes(Peer peer) {
        Map<String, ProcessHandle> processes = new LinkedHashMap<>();
        processes.put("source", sourceServer.process().orElseThrow());
        processes.put("target", targetServer.process().orElseThrow());
        processes.putAll(new TreeMap<>(peer.processes()));
        return processes;
    }

    /** Vacuums and checkpoints are run between drains, so that none falls into one peer's time. */
    static PostgresServer startServer(PostgresBinaries binaries) {
        return PostgresServer.builder()
                .binaries(binaries)
                .durable()
                .setting("shared_buffers", "512MB")
                .setting("autovacuum", "off")
                .setting("max_wal_size", "8GB")
                .setting("checkpoint_timeout", "1h")
                // These two only shorten the waits between drains.
                .setting("wal_retrieve_retry_interval", "200ms")
                .setting("wal_receiver_status_interval", "1s")
                .start();
    }
}
