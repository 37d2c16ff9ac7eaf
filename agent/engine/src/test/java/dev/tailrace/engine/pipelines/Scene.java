package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultCode;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.engine.simulation.SimulatedAgent;
import dev.tailrace.engine.simulation.SimulatedPipeline;
import dev.tailrace.engine.simulation.World;
import dev.tailrace.engine.simulation.databases.SimulatedSource;
import dev.tailrace.engine.simulation.databases.SimulatedTarget;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** One pipeline in a simulated world, for tests of what takes minutes or hours. */
abstract class Scene {
    static final Duration MINUTE = Duration.ofMinutes(1);
    static final long MIB = 1 << 20;

    final World world = new World(1);
    final SimulatedAgent agent = world.agent();
    final SimulatedSource source = world.source("shop");
    final SimulatedTarget target = world.target("copy");
    final SimulatedPipeline pipeline = world.pipeline("orders", source, target);

    @AfterEach
    void end() {
        world.close();
    }

    void stream() {
        source.insert(10);
        agent.start(pipeline);
        catchUp();
    }

    void catchUp() {
        world.passUntil(pipeline::isCaughtUp, MINUTE.multipliedBy(2));
    }

    void passSeconds(long seconds) {
        world.pass(Duration.ofSeconds(seconds));
    }

    /** Waits for a state with a fault of this kind. */
    Fault await(PipelineState state, FaultCode code) {
        world.passUntil(() -> pipeline.is(state) && fault() != null && fault().is(code), MINUTE.multipliedBy(2));
        return fault();
    }

    Fault fault() {
        return pipeline.report().fault();
    }

    PipelineProgress progress() {
        return pipeline.report().progress();
    }

    Long lagMillis() {
        return progress().targets().get(0).lagMillis();
    }

    List<String> warnings() {
        return progress().warnings().stream().map(Fault::code).toList();
    }

    List<String> logged(String words) {
        return pipeline.log().stream()
                .map(LogEntry::message)
                .filter(line -> line.contains(words))
                .toList();
    }

    /** Each is in the spool before the next. */
    void insertOneByOne(int rows, int bytes) {
        for (int row = 0; row < rows; row++) {
            source.insert(bytes);
            passSeconds(1);
        }
    }
}
