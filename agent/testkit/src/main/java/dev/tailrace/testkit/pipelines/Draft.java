package dev.tailrace.testkit.pipelines;

import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.api.compares.CompareSettings;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.ValueMappings;
import dev.tailrace.api.reverse.Partner;
import dev.tailrace.api.reverse.Reverse;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.testkit.sql.Connectable;
import dev.tailrace.testkit.sql.Database;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a {@link TestPipeline} is defined as so far. */
final class Draft {
    final Map<String, Connectable> targets = new LinkedHashMap<>();
    final Map<String, UnaryOperator<PipelineSpec.TargetSpec>> rules = new HashMap<>();
    List<String> patterns = List.of("*.*");

    @Nullable
    String sourceMode;

    @Nullable
    String logPath;

    @Nullable
    BrokerLink broker;

    @Nullable
    Integer loadWorkers;

    @Nullable
    String targetSchema;

    ValueMappings values = ValueMappings.NONE;

    @Nullable
    CompareSettings compare;

    @Nullable
    Reverse reverse;

    @Nullable
    Partner partner;

    UnaryOperator<ResolvedPipeline> asGiven = UnaryOperator.identity();

    private final String id;
    final Database source;

    Draft(String id, Database source, List<Connectable> first) {
        this.id = id;
        this.source = source;
        first.forEach(target -> targets.put(targets.isEmpty() ? "target" : "target-" + (targets.size() + 1), target));
    }

    /** As its agent is given it. */
    ResolvedPipeline resolved() {
        return asGiven.apply(whole());
    }

    ResolvedPipeline whole() {
        List<ConnectionSpec> connections = targets.entrySet().stream()
                .map(target -> target.getValue().connectionSpec(target.getKey()))
                .toList();
        PipelineSpec spec = new PipelineSpec(
                "test",
                "agent",
                new PipelineSpec.SourceSpec("source", sourceMode, null, logPath),
                patterns,
                connections.stream()
                        .map(target -> rules.getOrDefault(target.name(), UnaryOperator.identity())
                                .apply(new PipelineSpec.TargetSpec(target.name(), targetSchema, values)))
                        .toList(),
                loadWorkers,
                null,
                compare,
                null,
                reverse);
        return new ResolvedPipeline(
                id,
                spec,
                source.connectionSpec("source"),
                connections,
                broker,
                new Secret(TestPipeline.MASK_KEY),
                null,
                partner);
    }
}
