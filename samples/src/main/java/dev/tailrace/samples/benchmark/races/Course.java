package dev.tailrace.samples.benchmark.races;

import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.Sql;
import dev.tailrace.testkit.sql.SqlSession;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** A source server and a target server of one engine. */
public interface Course<D extends Database> extends AutoCloseable {
    /** The engine and its version, and anything unusual about the way to it. */
    String describe();

    D newSource(String name);

    /** The same database, by the address that peers are given. */
    D asReached(D source);

    D newTarget(String name);

    /** A session for writing a backlog, which need not wait for the disk. */
    SqlSession writer(D source);

    /** Does the housekeeping that would otherwise fall into some peer's time. */
    void rest(D database);

    /** Has a running peer give up the log that it has read, so that it does not read it again. */
    void moveOn(D source, Runnable commitSomething);

    /** Waits until the source has no reader of its log. */
    void awaitNoReader(D source);

    /** For how many seconds the source has had a reader of its log. */
    OptionalDouble readingFor(Sql source);

    /** One description for each table that differs, but for the one that is left out. */
    List<String> differences(D source, D target, String leftOut);

    /** By their names in the results. */
    Map<String, ProcessHandle> servers();

    @Override
    void close();
}
