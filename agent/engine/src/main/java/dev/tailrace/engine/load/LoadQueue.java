package dev.tailrace.engine.load;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineWarning;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lets an agent's pipelines load a few at a time, in the order in which they asked. A load that has copied nothing for a minute
 * is waiting for its own databases, and keeps nobody else waiting.
 */
public final class LoadQueue {
    private static final long IDLE_MILLIS = TimeUnit.MINUTES.toMillis(1);
    private static final long LOOK_MILLIS = 250;

    private final int places;
    private final Scheduler scheduler;

    // Guarded by this.
    private final List<Turn> waiting = new ArrayList<>();
    private final List<Turn> loading = new ArrayList<>();

    public LoadQueue(int places, Scheduler scheduler) {
        this.places = places;
        this.scheduler = scheduler;
    }

    public Turn turn(String pipeline) {
        return new Turn(pipeline);
    }

    private List<Turn> busy() {
        return loading.stream()
                .filter(turn -> scheduler.millisSince(turn.movedAt) < IDLE_MILLIS)
                .toList();
    }

    /** One pipeline's place, which all of its targets share. */
    public final class Turn {
        private final String pipeline;
        private volatile long movedAt;

        private Turn(String pipeline) {
            this.pipeline = pipeline;
        }

        /**
         * Returns when the pipeline may load.
         *
         * @throws CancellationException when the crew stops first
         */
        public void await(Crew crew) {
            synchronized (LoadQueue.this) {
                while (!loading.contains(this)) {
                    if (crew.isStopping()) {
                        throw new CancellationException();
                    }
                    if (!waiting.contains(this)) {
                        waiting.add(this);
                    }
                    if (isNext()) {
                        waiting.remove(this);
                        loading.add(this);
                        moved();
                        LoadQueue.this.notifyAll();
                    } else {
                        scheduler.waitUntil(LoadQueue.this, this::isNext, LOOK_MILLIS);
                    }
                }
            }
        }

        /** Says that rows have been copied. */
        public void moved() {
            movedAt = scheduler.nanos();
        }

        /** Gives up the place, or the wait for one. */
        public void end() {
            synchronized (LoadQueue.this) {
                waiting.remove(this);
                loading.remove(this);
                LoadQueue.this.notifyAll();
            }
        }

        /** What it waits for, while it does. */
        public @Nullable Fault whyWaiting() {
            synchronized (LoadQueue.this) {
                int place = waiting.indexOf(this);
                return place < 0 || busy().isEmpty()
                        ? null
                        : PipelineWarning.LOAD_QUEUED.fault("Its load is number " + (place + 1)
                                + " in the queue, while the agent loads "
                                + busy().stream().map(turn -> turn.pipeline).collect(joining(" and ")) + ".");
            }
        }

        private boolean isNext() {
            return waiting.indexOf(this) == 0 && busy().size() < places;
        }
    }
}
