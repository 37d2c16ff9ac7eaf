package dev.tailrace.samples.benchmark.peers;

import dev.tailrace.api.Routes;
import dev.tailrace.api.pipelines.CatchUp;
import dev.tailrace.api.pipelines.CatchUpRequest;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.samples.stage.Installation;
import dev.tailrace.samples.stage.Polling;
import dev.tailrace.testkit.sql.Database;
import java.util.Map;
import java.util.UUID;

/** The packaged product with its default settings: an encrypted, synced spool and durable commits. */
public final class TailracePeer<D extends Database> implements Peer<D> {
    public static final String NAME = "tailrace";

    private static final long TURN_MILLIS = 10_000;

    private final Installation tailrace;
    private String pipeline = "";

    public TailracePeer(Installation tailrace) {
        this.tailrace = tailrace;
    }

    public static Map<String, ProcessHandle> processes(Installation tailrace) {
        return Map.of(
                "agent",
                tailrace.agent().process(),
                "appliance",
                tailrace.product().appliance().process());
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void define(D source, D target) {
        pipeline = "race-" + UUID.randomUUID();
        tailrace.product().definePipeline(pipeline, Installation.AGENT, source, target, "*.*");
        tailrace.api().callFor(Routes.PREPARE_PIPELINE, pipeline);
    }

    @Override
    public void load() {
        tailrace.api().call(Routes.START_PIPELINE, pipeline, new StartRequest(false));
        Polling.seldom("Tailrace's first copy", () -> {
            CatchUp turn = tailrace.api().call(Routes.AWAIT_CATCH_UP, pipeline, new CatchUpRequest(null, TURN_MILLIS));
            if (turn.obstacle() != null || turn.status().state() == PipelineState.FAILED) {
                throw new IllegalStateException("The pipeline needs an operator: " + turn);
            }
            return turn.reached();
        });
    }

    @Override
    public void pause() {
        tailrace.api().call(Routes.PAUSE_PIPELINE, pipeline, new HaltRequest(false));
    }

    @Override
    public void resume() {
        StartResult result = tailrace.api().call(Routes.START_PIPELINE, pipeline, new StartRequest(false));
        if (result.outcome() != StartResult.Outcome.RESUMED) {
            throw new IllegalStateException("The pipeline did not resume: " + result);
        }
    }

    @Override
    public void end() {
        tailrace.api().call(Routes.STOP_PIPELINE, pipeline, new HaltRequest(false));
        tailrace.api().call(Routes.DELETE_PIPELINE, pipeline, new HaltRequest(false));
    }

    @Override
    public Map<String, ProcessHandle> processes() {
        return processes(tailrace);
    }
}
