package dev.tailrace.engine.plan;

import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.pipelines.PipelineSpec.SourceSpec;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.spi.source.LogFiles;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.target.Target;
import org.jspecify.annotations.Nullable;

/** Turns a connection into a source or a target, without connecting yet. */
public interface Databases {
    /** The source closes the files, which only a mode that needs a broker has. */
    Source source(ConnectionSpec connection, SourceSpec spec, @Nullable LogFiles files, String agent);

    LogFiles logFiles(BrokerLink broker);

    Target target(ConnectionSpec connection);

    default Source source(ResolvedPipeline pipeline) {
        BrokerLink broker = pipeline.broker();
        return source(
                pipeline.source(),
                pipeline.spec().source(),
                broker == null ? null : logFiles(broker),
                pipeline.spec().agent());
    }
}
