package dev.tailrace.spi.source;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.RuleFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TableSummary;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableDefinition;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a source can say of itself. Nothing here changes it. */
public interface SourceCatalog {
    /**
     * Every requirement, met or not. A server that cannot be reached is a failed check, not an exception.
     *
     * @param pipelineId what this pipeline holds already counts as free
     */
    List<Check> check(@Nullable String pipelineId);

    /** Equal for two connections exactly when they reach the same database, by whatever address. */
    String identity();

    /**
     * Whether this may be the database that had that identity, or one that took over from it. Whether its log goes on from a
     * given position is for {@link Source#stream} to prove.
     */
    default boolean succeeds(String identity) {
        return identity().equals(identity);
    }

    /** The users' tables, by name, each with the reason when it cannot be replicated. */
    List<TableSummary> tables();

    /**
     * Describes tables, in the order given.
     *
     * @throws FaultException when one is missing or cannot be replicated
     */
    List<TableDefinition> describe(List<TableName> tables);

    /**
     * Whether a table's columns are provably untouched since it had a shape, so that the two differ at most in how its rows are
     * stored, as after a TRUNCATE. It asks the server nothing.
     */
    default boolean hasSameColumns(Shape was, TableDefinition today) {
        return false;
    }

    /**
     * Judges whether every update will have some columns' values in the log, changed or not.
     *
     * @param needed by table
     * @return a failure or a warning, with {@link RuleFault#WHOLE_ROWS_NEEDED}, for each table where it may not
     */
    default List<Check> wholeRows(Map<TableName, Set<String>> needed) {
        return List.of();
    }

    /** The same for all values of every row, the old ones of deletes and updates included. Each answer is a failure. */
    default List<Check> wholeOldRows(List<TableName> tables) {
        return List.of();
    }
}
