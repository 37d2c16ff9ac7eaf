package dev.tailrace.samples.benchmark.races;

import dev.tailrace.api.Routes;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.samples.benchmark.peers.TailracePeer;
import dev.tailrace.samples.benchmark.results.Samples;
import dev.tailrace.samples.stage.Installation;
import dev.tailrace.samples.stage.Polling;
import dev.tailrace.testkit.machine.Exit;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Pipelines that are running and have nothing to do, each between two databases of its own. */
public final class Idling {
    private static final String PIPELINE = "idle-";

    private final Installation tailrace;
    private final PostgresCourse course;
    private final int pipelines;

    public Idling(Installation tailrace, PostgresCourse course, int pipelines) {
        this.tailrace = tailrace;
        this.course = course;
        this.pipelines = pipelines;
        for (int number = 1; number <= pipelines; number++) {
            PostgresDatabase source = course.newSource("idle_" + number);
            source.execute("CREATE TABLE items (id int PRIMARY KEY, name text); INSERT INTO items VALUES (1, 'one')");
            String name = PIPELINE + number;
            tailrace.product()
                    .definePipeline(name, Installation.AGENT, source, course.newTarget("idle_" + number), "*.*");
            tailrace.api().callFor(Routes.PREPARE_PIPELINE, name);
            tailrace.api().call(Routes.START_PIPELINE, name, new StartRequest(false));
        }
        Polling.seldom("every idle pipeline to stream", this::allStream);
    }

    /** Of one core, for each process. It is measured for this long, after as long again to settle. */
    public Map<String, Double> percentOfCore(Duration time) {
        Waiting.sleep(time);
        Map<String, ProcessHandle> processes = new HashMap<>(course.servers());
        processes.putAll(TailracePeer.processes(tailrace));
        Meter meter = new Meter(processes);
        long start = System.nanoTime();
        Waiting.sleep(time);
        Map<String, Double> used = meter.cpuSeconds();
        double seconds = (System.nanoTime() - start) / 1e9;
        if (!allStream()) {
            throw new IllegalStateException("An idle pipeline has stopped streaming.");
        }
        used.replaceAll((name, cpu) -> 100 * cpu / seconds);
        return used;
    }

    /** Of {@code tailrace pipeline list}, from the start of its process to the end, in seconds. */
    public Samples listing(int times) {
        return new Samples(IntStream.range(0, times).mapToDouble(any -> {
            long start = System.nanoTime();
            Exit exit = tailrace.product().cli("pipeline", "list").succeeded();
            double seconds = (System.nanoTime() - start) / 1e9;
            if (!exit.out().contains(PIPELINE + pipelines)) {
                throw new IllegalStateException("The list lacks a pipeline: " + exit);
            }
            return seconds;
        }));
    }

    private boolean allStream() {
        return tailrace.api().call(Routes.LIST_PIPELINES).pipelines().stream()
                        .filter(pipeline -> pipeline.state() == PipelineState.STREAMING)
                        .count()
                == pipelines;
    }
}
