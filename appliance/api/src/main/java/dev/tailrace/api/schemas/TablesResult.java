package dev.tailrace.api.schemas;

import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.tables.TableName;
import java.util.List;

/**
 * What became, or would become, of a change of tables.
 *
 * @param plan for the added tables alone
 */
public record TablesResult(Outcome outcome, List<TableName> added, List<TableName> removed, PipelinePlan plan) {
    public enum Outcome {
        /** It is done or, in a dry run, nothing stands in its way. */
        CHANGED,
        UNCHANGED,
        /** A target lacks an added table, and the request did not ask for it to be created. */
        NEEDS_TABLES,
        /** The plan lists tables that hold rows, or consequences, and the request did not confirm them. */
        NEEDS_CONFIRMATION,
        /** The plan's problems say why. */
        REFUSED
    }
}
