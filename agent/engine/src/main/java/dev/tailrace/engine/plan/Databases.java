package dev.tailrace.engine.plan;

import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.Output;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.engine.rules.Rulebook;
import dev.tailrace.engine.streams.Auditor;
import dev.tailrace.engine.streams.Shelf;
import dev.tailrace.engine.streams.StreamTarget;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.LogFiles;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.streams.Outlet;
import dev.tailrace.spi.streams.Provenance;
import dev.tailrace.spi.tables.Dialect;
import dev.tailrace.spi.target.Target;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a connection into a source, a target or an outlet, without connecting yet. */
public interface Databases {
    /** The source closes the files, which only a mode that needs a broker has. */
    Source source(ConnectionSpec connection, PipelineSpec.SourceSpec spec, @Nullable LogFiles files, String agent);

    LogFiles logFiles(BrokerLink broker);

    Dialect dialect(ConnectionSpec source);

    Output output(ConnectionSpec target);

    /** For a connection whose output is {@link Output#TABLES}. */
    Target target(ConnectionSpec connection);

    /** For any other. */
    Outlet outlet(ConnectionSpec connection);

    default Source source(ResolvedPipeline pipeline) {
        BrokerLink broker = pipeline.broker();
        return source(
                pipeline.source(),
                pipeline.spec().source(),
                broker == null ? null : logFiles(broker),
                pipeline.spec().captureAgent());
    }

    /** Of one of a pipeline's targets. */
    default Rulebook rules(ResolvedPipeline pipeline, int target) {
        return new Rulebook(
                pipeline.spec().targets().get(target),
                output(pipeline.targets().get(target)),
                (kind, characters) -> dialect(pipeline.source()).word(kind, characters),
                pipeline.maskKey(),
                pipeline.spec().reverse() != null);
    }

    /** One of a pipeline's targets, for its catalog alone. */
    default Target lookAt(ResolvedPipeline pipeline, int target) {
        ConnectionSpec connection = pipeline.targets().get(target);
        Rulebook rules = rules(pipeline, target);
        return rules.output().isStream()
                ? new StreamTarget(
                        outlet(connection),
                        new StreamTarget.Setting(
                                rules,
                                provenance(pipeline, target, Position::toString),
                                Shelf.NONE,
                                Auditor.STRICT,
                                warning -> {},
                                Scheduler.SYSTEM))
                : target(connection);
    }

    static Provenance provenance(ResolvedPipeline pipeline, int target, Function<Position, String> notation) {
        ConnectionSpec source = pipeline.source();
        return new Provenance(
                pipeline.ledgerId(target),
                pipeline.spec().name(),
                source.engine(),
                source.fields().getOrDefault("database", ""),
                notation);
    }
}
