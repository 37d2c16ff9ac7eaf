package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.appliance.agents.Pair;
import dev.tailrace.appliance.store.Sql;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which agents a pipeline's settings mean. A takeover moves pipelines without their files, which must still apply as they are. */
final class Placement {
    private Placement() {}

    static PipelineSpec of(Sql sql, PipelineSpec given) {
        Optional<StoredPipeline> stored = PipelineRows.find(sql, given.name());
        boolean mayMove = stored.map(
                        pipeline -> pipeline.orders().goal() != Assignment.Goal.RUN && !pipeline.isActive())
                .orElse(true);
        String agent =
                meant(sql, given.agent(), stored.map(StoredPipeline::agent).orElse(null), mayMove);
        String capturer = given.captureAgent().equals(given.agent())
                ? agent
                : meant(
                        sql,
                        given.captureAgent(),
                        stored.map(pipeline -> pipeline.spec().captureAgent()).orElse(null),
                        mayMove);
        return on(given, agent, capturer);
    }

    /** One agent at both ends needs no relay, and that has one spelling. */
    static PipelineSpec on(PipelineSpec spec, String agent, String capturer) {
        return spec.on(agent).withSource(spec.source().on(capturer.equals(agent) ? null : capturer));
    }

    /** Either agent of a pair means its primary, except that what a takeover left behind stays while it is named there, or runs. */
    private static String meant(Sql sql, String named, @Nullable String current, boolean mayMove) {
        if (named.equals(current)) {
            return named;
        }
        String agent = Pair.successorOf(sql, named).orElse(named);
        return Pair.of(sql, agent)
                .map(pair -> !mayMove && pair.standby().equals(current) ? pair.standby() : pair.primary())
                .orElse(agent);
    }
}
