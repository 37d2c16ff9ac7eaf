package dev.tailrace.samples.benchmark.peers;

import dev.tailrace.testkit.sql.Database;
import java.util.Map;

/** A replicator that commits in the source's order. It has one pair of databases at a time. */
public interface Peer<D extends Database> {
    /** One lower-case word. */
    String name();

    /** Does all that may be done before any row moves. The target has the source's tables, empty. */
    void define(D source, D target);

    /** Starts to replicate every table, and returns as soon as their rows are copied. */
    void load();

    /** Stops reading, and keeps its place. */
    void pause();

    void resume();

    /** Lets go of both databases. */
    void end();

    /** Its processes outside the two servers, by their names in the results. */
    Map<String, ProcessHandle> processes();
}
