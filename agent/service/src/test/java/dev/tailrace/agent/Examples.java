package dev.tailrace.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.ResolvedPipeline;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Values for tests that care about a part of them. */
public final class Examples {
    public static final String PASSWORD = "planted-password";

    private Examples() {}

    public static Assignment assignment(Assignment.Goal goal) {
        ConnectionSpec shop =
                new ConnectionSpec("shop", "postgres", Map.of("port", "5432"), null, new Secret(PASSWORD));
        PipelineSpec spec = new PipelineSpec(
                "copy", "edge", new PipelineSpec.SourceSpec("shop", null), List.of("public.*"), List.of(), null, null);
        ResolvedPipeline pipeline = new ResolvedPipeline("0123456789abcdef", spec, shop, List.of(shop));
        return new Assignment(pipeline, goal, 3, 2, 1, List.of(new TableName("public", "orders")), true);
    }

    public static Fault faultOf(ThrowingCallable call) {
        FaultException thrown = catchThrowableOfType(FaultException.class, call);
        assertThat(thrown).as("a fault").isNotNull();
        return thrown.fault();
    }
}
