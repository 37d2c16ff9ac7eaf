package dev.tailrace.spi.cutover;

import dev.tailrace.api.tables.TableName;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/** A target's part in a cut-over. It connects on first use and belongs to one thread. Closing its target cuts a statement short. */
public interface TargetCutover extends AutoCloseable {
    /** As {@link SourceCutover#survey}, with tables under their names here. */
    Survey survey(List<TableName> tables);

    /**
     * Holds a source's survey against this target's, by definition. It changes nothing.
     *
     * @return in an order in which their statements can run; empty when the source is of another engine
     */
    Optional<List<Lack>> lacks(Survey source, Survey own, Places places);

    /** Runs one lack's statements, all or none where the engine allows. It waits a short while for a lock, and as long as it takes for the work. */
    void create(List<String> statements);

    /** As {@link SourceCutover#counters}, with tables under their names here. */
    List<Counter> counters(List<TableName> tables);

    /** The furthest value in a counter's columns that it could come to give again. */
    Optional<BigInteger> furthest(Counter counter);

    /** Sees to it that a counter gives no number before this one. It never moves one backwards. */
    void advance(Counter counter, BigInteger next);

    @Override
    void close();
}
