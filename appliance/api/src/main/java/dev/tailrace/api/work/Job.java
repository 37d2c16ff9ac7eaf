package dev.tailrace.api.work;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.api.compares.CompareRequest;
import dev.tailrace.api.compares.DifferencesRequest;
import dev.tailrace.api.compares.RepairRequest;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.cutover.CutoverTask;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.relay.RelayPeer;
import dev.tailrace.api.schemas.ResyncRequest;
import dev.tailrace.api.tables.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that touches a database, and so is done by an agent. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Job.TestConnection.class, name = "test_connection"),
    @JsonSubTypes.Type(value = Job.ListTables.class, name = "list_tables"),
    @JsonSubTypes.Type(value = Job.Plan.class, name = "plan"),
    @JsonSubTypes.Type(value = Job.Prepare.class, name = "prepare"),
    @JsonSubTypes.Type(value = Job.ReviewRules.class, name = "review_rules"),
    @JsonSubTypes.Type(value = Job.FindTables.class, name = "find_tables"),
    @JsonSubTypes.Type(value = Job.PlanTables.class, name = "plan_tables"),
    @JsonSubTypes.Type(value = Job.CheckResync.class, name = "check_resync"),
    @JsonSubTypes.Type(value = Job.Cutover.class, name = "cutover"),
    @JsonSubTypes.Type(value = Job.DropCutover.class, name = "drop_cutover"),
    @JsonSubTypes.Type(value = Job.AwaitMark.class, name = "await_mark"),
    @JsonSubTypes.Type(value = Job.ResolveHost.class, name = "resolve_host"),
    @JsonSubTypes.Type(value = Job.TestLink.class, name = "test_link"),
    @JsonSubTypes.Type(value = Job.Compare.class, name = "compare"),
    @JsonSubTypes.Type(value = Job.CancelCompare.class, name = "cancel_compare"),
    @JsonSubTypes.Type(value = Job.ListDifferences.class, name = "list_differences"),
    @JsonSubTypes.Type(value = Job.Repair.class, name = "repair"),
    @JsonSubTypes.Type(value = Job.Diagnose.class, name = "diagnose"),
    @JsonSubTypes.Type(value = Job.SaveRawLog.class, name = "save_raw_log")
})
public sealed interface Job {
    /**
     * Ends in {@link JobResult.Checked}, also when the database cannot be reached.
     *
     * @param source how it would be read as a source
     * @param broker present when that mode needs one
     */
    record TestConnection(
            ConnectionSpec connection,
            List<Role> roles,
            PipelineSpec.SourceSpec source,
            @Nullable BrokerLink broker) implements Job {
        public TestConnection(ConnectionSpec connection, List<Role> roles) {
            this(connection, roles, new PipelineSpec.SourceSpec(connection.name(), null), null);
        }
    }

    /** Ends in {@link JobResult.Resolved}. Only the agent can tell which machine a name stands for on its network. */
    record ResolveHost(String host) implements Job {}

    /** Ends in {@link JobResult.Checked}, with the steps of a {@link LinkTest}. */
    record TestLink(RelayPeer peer) implements Job {}

    /** Ends in {@link JobResult.Listed}. */
    record ListTables(ConnectionSpec connection, @Nullable String mode) implements Job {}

    /**
     * Ends in {@link JobResult.Planned}.
     *
     * @param loadedFrom the identity of the source of the current load, when the connection has been changed since
     */
    record Plan(ResolvedPipeline pipeline, @Nullable String loadedFrom) implements Job {
        public Plan(ResolvedPipeline pipeline) {
            this(pipeline, null);
        }
    }

    /** Ends in {@link JobResult.Planned}, with the plan whose statements it ran. */
    record Prepare(ResolvedPipeline pipeline) implements Job {}

    /**
     * Ends in {@link JobResult.RulesReviewed}, or fails when the source cannot be read. No target is asked.
     *
     * @param previewed the tables whose columns are wanted
     */
    record ReviewRules(ResolvedPipeline pipeline, List<TableName> previewed) implements Job {}

    /** Ends in {@link JobResult.Listed}, with the tables that the patterns select besides those that it has. No target is asked. */
    record FindTables(ResolvedPipeline pipeline, List<TableName> held) implements Job {}

    /**
     * Ends in {@link JobResult.Planned}, for the added tables alone. That one is missing on a target is not among the problems.
     *
     * @param held the tables that they join
     * @param create whether to run the statements, if no problem blocks
     */
    record PlanTables(ResolvedPipeline pipeline, List<TableName> held, List<TableName> added, boolean create)
            implements Job {}

    /**
     * Ends in {@link JobResult.Done}, or fails with what a resync would break.
     *
     * @param held all of the pipeline's tables
     */
    record CheckResync(ResolvedPipeline pipeline, List<TableName> held, ResyncRequest request) implements Job {}
    /**
     * Begins one task of a cut-over, or asks after it. It ends in {@link JobResult.CutoverWorking} until the task has, and then in {@link
     * JobResult.CutoverHeard} or {@link JobResult.CutoverFound}.
     *
     * @param id the task's
     * @param tables the pipeline's, by their names on the source
     */
    record Cutover(String id, CutoverTask task, ResolvedPipeline pipeline, List<TableName> tables, long waitMillis)
            implements Job {}

    /** Cuts a cut-over's task short, and ends in {@link JobResult.Done}. */
    record DropCutover(String id) implements Job {}

    /** Ends in {@link JobResult.Awaited}. */
    record AwaitMark(
            String pipelineId, long command, @Nullable String mark, long waitMillis) implements Job {}

    /** One that the agent of a pipeline does with its compares. */
    sealed interface OnCompares extends Job {
        String pipelineId();
    }

    /** Ends in {@link JobResult.Comparing} as soon as the compare has begun. */
    record Compare(String pipelineId, CompareRequest request) implements OnCompares {}

    /** Ends in {@link JobResult.Done} once no compare is running. */
    record CancelCompare(String pipelineId) implements OnCompares {}

    /** Ends in {@link JobResult.Differences}. */
    record ListDifferences(String pipelineId, DifferencesRequest request) implements OnCompares {}

    /** Ends in {@link JobResult.Repaired}. */
    record Repair(String pipelineId, RepairRequest request) implements OnCompares {}

    /** Ends in {@link JobResult.Diagnosed}. */
    record Diagnose(String pipelineId) implements Job {}

    /** Ends in {@link JobResult.RawLogSaved}. */
    record SaveRawLog(String pipelineId) implements Job {}
}
