package dev.tailrace.connectors.jdbc;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import java.util.Collection;
import java.util.Optional;

/**
 * What every target says of a table that is the original of its source. A copy holds more than its original and has fewer
 * constraints, and the original is not to be widened for that. So what only stops a row is a warning here.
 */
public final class WayBack {
    private WayBack() {}

    /** One for all the columns of a table that refuse some of the source's values, NULL included. */
    public static Optional<Check> narrower(TableName table, Collection<String> columns) {
        return columns.isEmpty()
                ? Optional.empty()
                : Optional.of(warning(
                        table,
                        "Table " + table + " holds less than its source in " + Wording.named("column", columns) + ".",
                        "Nothing is needed while the values fit. The pipeline stops before one that does not."));
    }

    /** For a unique key that the source lacks, or under which more values are equal. */
    public static Check stricter(TableName table, String key) {
        return warning(
                table,
                "Table " + table + " has the unique key " + key + ", which the source lacks, or checks less strictly.",
                "Give the source the same key. Until then, the pipeline stops before a row that breaks it.");
    }

    public static Check computed(TableName table, String column) {
        return Check.failed(
                "Table " + table,
                TableFault.TARGET_TABLE_MISMATCH.fault(
                        "Column " + column + " of table " + table
                                + " is generated, so it cannot take the values that the source has in it.",
                        "Make it a generated column on the source too, or drop it there. For both directions, make it an ordinary column here."));
    }

    public static Check warning(TableName table, String message, String remedy) {
        return Check.warning("Table " + table, TableFault.TARGET_TABLE_MISMATCH.fault(message, remedy));
    }
}
