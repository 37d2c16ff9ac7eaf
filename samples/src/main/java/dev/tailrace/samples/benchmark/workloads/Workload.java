package dev.tailrace.samples.benchmark.workloads;

import dev.tailrace.testkit.sql.Sql;

/** Tables, and the changes to them that make a backlog. */
public interface Workload {
    /** One lower-case word. */
    String name();

    String describe();

    /** Creates the empty tables, alike on the source and on every target, unless they exist. */
    void createTables(Sql database);

    /** Gives the source the rows that it has before the first backlog. */
    void fill(Sql source);

    /** Commits one backlog on the source, and gives the number of changed rows in it. Backlogs count from 0. */
    long writeBacklog(Sql source, int backlog);
}
