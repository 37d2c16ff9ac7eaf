package dev.tailrace.appliance;

import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.Evidence;
import dev.tailrace.api.engines.Field;
import dev.tailrace.api.engines.Mode;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.JobResult;
import java.util.List;
import java.util.Map;

/** An engine, and a configuration for it. */
final class Samples {
    static final String PASSWORD = "marker-in-the-database-password";
    static final String SOURCE = "the source's identity";
    static final String TARGET = "the target's identity";
    static final TableName ORDERS = new TableName("public", "orders");
    static final EngineDescriptor POSTGRES = new EngineDescriptor(
            "postgres",
            "PostgreSQL",
            List.of("postgresql"),
            List.of(
                    new Field("host", "Host", Field.Kind.HOST, true, null, List.of(), true, ""),
                    new Field("port", "Port", Field.Kind.PORT, true, "5432", List.of(), true, ""),
                    new Field("user", "User", Field.Kind.TEXT, false, null, List.of(), false, ""),
                    new Field("database", "Database", Field.Kind.TEXT, false, null, List.of(), true, ""),
                    new Field(
                            "encryption",
                            "Encryption",
                            Field.Kind.CHOICE,
                            false,
                            "require",
                            List.of("require", "prefer"),
                            false,
                            ""),
                    new Field("ca", "CA", Field.Kind.CERTIFICATE, false, null, List.of(), false, "")),
            List.of(
                    new Mode(Role.SOURCE, "logical", Evidence.LIVE, ""),
                    new Mode(Role.SOURCE, "files", Evidence.LIVE, "", true),
                    new Mode(Role.TARGET, "copy", Evidence.LIVE, "")));

    private Samples() {}

    static ConnectionSpec connection(String name) {
        return connection(name, Map.of("host", name + ".example.com"), PASSWORD);
    }

    static ConnectionSpec connection(String name, Map<String, String> fields, String password) {
        return new ConnectionSpec(name, "postgres", fields, null, password == null ? null : new Secret(password));
    }

    static PipelineSpec pipeline(String agent, List<String> tables, Integer workers) {
        return new PipelineSpec(
                "copy",
                agent,
                new PipelineSpec.SourceSpec("shop", null),
                tables,
                List.of(new PipelineSpec.TargetSpec("reporting", null)),
                workers,
                null);
    }

    /** The pipeline "copy" on the agent "edge", from "shop" to "reporting". */
    static Configuration shop() {
        return new Configuration(
                List.of(connection("shop"), connection("reporting")),
                List.of(pipeline("edge", List.of("public.*"), null)));
    }

    static JobResult plan(List<Check> problems, List<TableName> holdingRows, long ledgerEpoch) {
        var target = new PipelinePlan.TargetPlan(
                "reporting",
                List.of(),
                List.of(),
                holdingRows,
                ledgerEpoch,
                new PipelinePlan.Written(TARGET, List.of(ORDERS)));
        return new JobResult.Planned(new PipelinePlan(
                List.of(ORDERS), problems, List.of(target), new PipelinePlan.SourcePlan(SOURCE, false), List.of()));
    }

    /** A plan without problems, whose target tables are empty. */
    static JobResult planWriting(String scope, TableName table, boolean sameSource) {
        var target = new PipelinePlan.TargetPlan(
                "reporting", List.of(), List.of(), List.of(), 0, new PipelinePlan.Written(scope, List.of(table)));
        return new JobResult.Planned(new PipelinePlan(
                List.of(ORDERS),
                List.of(),
                List.of(target),
                new PipelinePlan.SourcePlan(SOURCE, sameSource),
                List.of()));
    }

    /** Of the way back of {@link #shop}. */
    static JobResult planBack(List<Check> problems, TableName table) {
        var target = new PipelinePlan.TargetPlan(
                "shop", List.of(), List.of(), List.of(), 0, new PipelinePlan.Written(SOURCE, List.of(table)));
        return new JobResult.Planned(new PipelinePlan(
                List.of(table), problems, List.of(target), new PipelinePlan.SourcePlan(TARGET, false), List.of()));
    }

    static JobResult cleanPlan() {
        return plan(List.of(), List.of(), 0);
    }
}
