package dev.tailrace.engine.ledger;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.tables.Reshape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why nothing is written to a table, and the change that an operator is asked about, if it is one. */
public record Hold(Fault fault, @Nullable Review review) {
    /**
     * A change that was not carried.
     *
     * @param statements what it would take on the target
     */
    public record Review(
            String id, Reshape reshape, Evolution.Proof proof, String summary, String why, List<String> statements) {}

    public static Hold on(Fault fault) {
        return new Hold(fault, null);
    }
}
