package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.Mode;
import dev.tailrace.api.engines.Output;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.StreamFault;
import dev.tailrace.api.faults.TargetFault;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.appliance.connections.Connections;
import dev.tailrace.appliance.engines.Engines;
import dev.tailrace.appliance.store.Sql;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells a pipeline's streams from its databases, and refuses what a stream cannot do. */
public final class Streams {
    private final Engines engines;
    private final Connections connections;

    public Streams(Engines engines, Connections connections) {
        this.engines = engines;
        this.connections = connections;
    }

    /** A connection whose engine nobody describes any longer is taken for a database, which leaves the refusing to its agent. */
    Output outputOf(Sql sql, ConnectionSpec connection) {
        return mode(engines.all(sql), connection).map(Mode::output).orElse(Output.TABLES);
    }

    /** The targets of its load that can be read back, paused or not. */
    List<String> databases(Sql sql, StoredPipeline pipeline) {
        List<String> streams = streams(sql, pipeline.spec());
        return pipeline.assigned().targetNames().stream()
                .filter(target -> !streams.contains(target))
                .toList();
    }

    /** The targets that a compare covers now. */
    List<String> compared(Sql sql, StoredPipeline pipeline) {
        List<String> paused = pipeline.orders().lineup().paused();
        return databases(sql, pipeline).stream()
                .filter(target -> !paused.contains(target))
                .toList();
    }

    /** Throws unless the target, or with none at least one, is a database. {@code deed} is as in "compared". */
    void requireDatabase(Sql sql, StoredPipeline pipeline, @Nullable String target, String deed) {
        List<String> databases = databases(sql, pipeline);
        if (target != null && !databases.contains(target)) {
            throw StreamFault.STREAM_NOT_READABLE.exception(
                    "Target " + target + " is a stream, which cannot be " + deed + ".");
        }
        if (databases.isEmpty()) {
            throw StreamFault.STREAM_NOT_READABLE.exception(
                    "Pipeline " + pipeline.name() + " publishes only to streams, which cannot be " + deed + ".",
                    "Check the tables where the streams' consumers build them.");
        }
    }

    void requireReloadable(Sql sql, StoredPipeline pipeline) {
        List<String> streams = streams(sql, pipeline.spec());
        if (!streams.isEmpty()) {
            throw StreamFault.STREAM_NOT_RELOADABLE.exception(
                    "Pipeline " + pipeline.name() + " cannot be reloaded. " + irrevocable(streams));
        }
    }

    /** With no target, every one of the load must allow it. */
    void requireResyncable(Sql sql, StoredPipeline pipeline, @Nullable String target) {
        List<String> unable = select(
                        sql, pipeline.assigned(), mode -> !mode.output().allowsResync())
                .stream()
                .filter(each -> target == null || each.equals(target))
                .toList();
        if (!unable.isEmpty()) {
            Fault fault =
                    StreamFault.STREAM_NOT_RELOADABLE.fault("A table cannot be copied again. " + irrevocable(unable));
            boolean others = target == null
                    && unable.size() < pipeline.assigned().targets().size();
            throw new FaultException(
                    others ? new Fault(fault.code(), fault.message(), "Name another target with --target.") : fault);
        }
    }

    Optional<Fault> whyImmovable(Sql sql, StoredPipeline pipeline, String agent) {
        List<String> bound = select(sql, pipeline.assigned(), Mode::positionOnAgent);
        if (pipeline.canResume() && !bound.isEmpty()) {
            return Optional.of(TargetFault.POSITION_STAYS_ON_AGENT.fault(
                    "Pipeline " + pipeline.name() + " cannot move to agent " + agent + ", because agent "
                            + pipeline.agent() + " alone knows the position of " + String.join(", ", bound) + "."));
        }
        return Optional.empty();
    }

    /** What must be confirmed before these targets are loaded: that some are streams which have had a load already. */
    List<Fault> judgeLoad(Sql sql, StoredPipeline pipeline, List<String> targets) {
        List<String> again =
                published(sql, pipeline).stream().filter(targets::contains).toList();
        return again.isEmpty()
                ? List.of()
                : List.of(StreamFault.STREAM_NOT_RELOADABLE.fault(
                        "A new load publishes every row again. " + irrevocable(again),
                        "Confirm that, or publish to new topics or a new landing zone through another connection."));
    }

    /** Notes that a load has been ordered for these, of which those that are streams matter. */
    void loading(Sql sql, StoredPipeline pipeline, List<ConnectionSpec> targets) {
        Set<String> published = new TreeSet<>(published(sql, pipeline));
        targets.stream()
                .filter(target -> outputOf(sql, target).isStream())
                .forEach(target -> published.add(target.name()));
        sql.update("UPDATE pipelines SET published_json = ? WHERE id = ?", Sql.json(published), pipeline.id());
    }

    private static List<String> published(Sql sql, StoredPipeline pipeline) {
        return sql.first(
                        "SELECT published_json FROM pipelines WHERE id = ?",
                        row -> List.of(row.json("published_json", String[].class)),
                        pipeline.id())
                .orElse(List.of());
    }

    private static String irrevocable(List<String> streams) {
        return "What was published to " + String.join(", ", streams)
                + " cannot be taken back, so consumers would keep the rows that were deleted in between.";
    }

    private List<String> streams(Sql sql, PipelineSpec spec) {
        return select(sql, spec, mode -> mode.output().isStream());
    }

    private List<String> select(Sql sql, PipelineSpec spec, Predicate<Mode> wanted) {
        List<EngineDescriptor> known = engines.all(sql);
        return spec.targetNames().stream()
                .filter(target -> connections
                        .withoutPassword(sql, target)
                        .flatMap(connection -> mode(known, connection))
                        .filter(wanted)
                        .isPresent())
                .toList();
    }

    private static Optional<Mode> mode(List<EngineDescriptor> known, ConnectionSpec connection) {
        return known.stream()
                .filter(engine -> engine.name().equals(connection.engine()))
                .findFirst()
                .flatMap(engine -> engine.defaultMode(Role.TARGET));
    }
}
