package dev.tailrace.samples.benchmark.races;

import dev.tailrace.samples.benchmark.peers.Peer;
import dev.tailrace.samples.benchmark.workloads.Workload;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.Sql;
import dev.tailrace.testkit.sql.SqlSession;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** A source database with a workload's tables, and a table more, whose rows mark places in its log. */
final class Field<D extends Database> implements AutoCloseable {
    private static final String MARKS = "finish_line";
    private static final AtomicInteger NAMES = new AtomicInteger();

    final Course<D> course;
    final D source;

    private final Workload workload;
    private int marks;
    private int finish;

    Field(Course<D> course, Workload workload) {
        this.course = course;
        this.workload = workload;
        source = course.newSource(newName());
        createTables(source);
        try (SqlSession session = course.writer(source)) {
            workload.fill(session);
        }
        course.rest(source);
    }

    /** Gives a peer a target with the same tables, empty. */
    D enter(Peer<D> peer) {
        D target = course.newTarget(newName());
        createTables(target);
        peer.define(course.asReached(source), target);
        return target;
    }

    /** Returns how many rows it changes. */
    long writeBacklog(int backlog) {
        long changes;
        try (SqlSession session = course.writer(source)) {
            changes = workload.writeBacklog(session, backlog);
        }
        finish = mark();
        course.rest(source);
        return changes;
    }

    /** Whether a target has the last backlog whole. */
    boolean hasFinished(Sql target) {
        return target.number("SELECT count(*) FROM " + MARKS + " WHERE round = " + finish) == 1;
    }

    /** Pauses a peer that has caught up. */
    void park(Peer<D> peer) {
        course.moveOn(source, this::mark);
        peer.pause();
        course.awaitNoReader(source);
    }

    void requireEqual(Peer<D> peer, D target) {
        List<String> differences = course.differences(source, target, MARKS);
        if (!differences.isEmpty()) {
            throw new IllegalStateException("After " + peer.name() + ": " + String.join("\n", differences));
        }
    }

    /** The servers' processes, and a peer's own. */
    Meter meter(Peer<D> peer) {
        Map<String, ProcessHandle> processes = new HashMap<>(course.servers());
        processes.putAll(peer.processes());
        return new Meter(processes);
    }

    @Override
    public void close() {
        source.drop();
    }

    private int mark() {
        source.execute("INSERT INTO " + MARKS + " VALUES (" + ++marks + ")");
        return marks;
    }

    private void createTables(D database) {
        try (SqlSession session = database.session()) {
            workload.createTables(session);
            session.execute("CREATE TABLE IF NOT EXISTS " + MARKS + " (round int PRIMARY KEY)");
        }
    }

    private static String newName() {
        return "race_" + NAMES.incrementAndGet();
    }
}
