package dev.tailrace.api.pipelines;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.tables.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What preparing and starting a pipeline would do.
 *
 * @param tables the source tables that its patterns match
 * @param problems every failure and warning at once; a failure stands in the way of a start
 * @param source absent when it could not be asked
 * @param consequences what a new load needs confirming for, besides the tables that it would empty
 */
public record PipelinePlan(
        List<TableName> tables,
        List<Check> problems,
        List<TargetPlan> targets,
        @Nullable SourcePlan source,
        List<Fault> consequences) {

    public PipelinePlan(List<TableName> tables, List<Check> problems, List<TargetPlan> targets) {
        this(tables, problems, targets, null, List.of());
    }

    /**
     * The database that the source connection leads to.
     *
     * @param loaded whether it is the one that the current load came from, or has taken over from that
     */
    public record SourcePlan(String identity, boolean loaded) {}

    /**
     * The part of a plan for one target, with tables under their names there.
     *
     * @param missing the tables that prepare would create; a start is refused while there is one
     * @param statements exactly the SQL that prepare runs, without closing semicolons
     * @param holdingRows the tables that a new load would empty
     * @param epoch the epoch in the target's ledger, or 0
     * @param written absent when it could not be asked
     */
    public record TargetPlan(
            String connection,
            List<TableName> missing,
            List<String> statements,
            List<TableName> holdingRows,
            long epoch,
            @Nullable Written written) {}

    /**
     * The tables that a pipeline writes on one target.
     *
     * @param scope equal for two targets exactly when a name means the same table on both, by whatever address
     */
    public record Written(String scope, List<TableName> tables) {}
}
