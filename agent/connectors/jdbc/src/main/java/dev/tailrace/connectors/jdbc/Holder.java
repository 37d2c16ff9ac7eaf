package dev.tailrace.connectors.jdbc;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.spi.Tenure;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Who holds a pipeline's row in a ledger.
 *
 * @param load 0 until one has begun
 * @param takenBy the pipeline that has loaded {@code takenTable} since that load began
 */
public record Holder(
        long epoch,
        long load,
        @Nullable String takenBy,
        @Nullable String takenTable) {
    /** Reads the members, in their order. */
    public static Holder read(ResultSet row) throws SQLException {
        return new Holder(row.getLong(1), row.getLong(2), row.getString(3), row.getString(4));
    }

    /** Whether this tenure may commit. */
    public boolean is(Tenure tenure) {
        return epoch == tenure.epoch() && takenBy == null;
    }

    /**
     * Throws when the tenure is shut out. A new load is not shut out by what became of the last.
     *
     * @param message makes a sentence of a clause about the ledger
     */
    public void admit(Tenure tenure, UnaryOperator<String> message) {
        if (epoch > tenure.epoch()) {
            throw PipelineFault.FENCED.exception(message.apply(
                    "it is held by epoch " + epoch + ", and this start of the pipeline has epoch " + tenure.epoch()));
        }
        if (takenBy != null && load == tenure.load()) {
            throw TableFault.TARGET_TABLE_TAKEN.exception(
                    message.apply("table " + takenTable + " was taken over by the pipeline with the id " + takenBy));
        }
    }
}
