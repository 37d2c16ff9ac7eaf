package dev.tailrace.relay.calls;

import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.work.ResolvedPipeline;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Begins a session: one {@link Source} on the capture agent, which lasts as long as the channel that this was sent on. It has the
 * settings that both agents must agree on, and no secret.
 */
public record Introduction(
        String pipelineId,
        String engine,
        Map<String, String> fields,
        @Nullable String mode,
        @Nullable String logPath) {
    public static Introduction of(ResolvedPipeline pipeline) {
        PipelineSpec.SourceSpec source = pipeline.spec().source();
        return new Introduction(
                pipeline.id(), pipeline.source().engine(), pipeline.source().fields(), source.mode(), source.logPath());
    }
}
