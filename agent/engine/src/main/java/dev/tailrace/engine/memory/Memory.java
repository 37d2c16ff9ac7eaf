package dev.tailrace.engine.memory;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.engine.threads.Scheduler;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Divides an agent's heap. It is safe for use by many threads.
 *
 * <pre>
 * the agent itself | {@link Buffers}: an eighth | promised to pipelines | {@link LargeRows}: the rest, and at least an eighth
 * </pre>
 *
 * A pipeline is promised what it needs to go on at all. The figures are measured, as docs/operations.md says, and rounded up.
 */
public final class Memory {
    /** The young generation, and what is live with no pipeline. */
    private static final long AGENT_BYTES = 48L << 20;

    /** For the source, and again for each target: a connection, the frames at hand, and a row that is too small to take a turn. */
    private static final long SIDE_BYTES = 3L << 20;

    /** For a table, on each side. */
    private static final long TABLE_BYTES = 16L << 10;

    private final long heapBytes;
    private final long promisable;
    private final Buffers buffers;
    private final LargeRows largeRows;
    private final Map<String, Long> promises = new HashMap<>();

    /** Written under this. */
    private volatile long promised;

    public Memory(long heapBytes, Scheduler scheduler) {
        this.heapBytes = heapBytes;
        long eighth = heapBytes / 8;
        promisable = Math.max(0, heapBytes - AGENT_BYTES - 2 * eighth);
        buffers = new Buffers(eighth);
        largeRows = new LargeRows(scheduler, () -> eighth + promisable - promised);
    }

    public Buffers buffers() {
        return buffers;
    }

    public LargeRows largeRows() {
        return largeRows;
    }

    /** Why the pipeline would not fit beside the others. */
    public Optional<Fault> refusal(ResolvedPipeline pipeline, int tables) {
        return refusal(pipeline.id(), pipeline.targets().size(), tables);
    }

    /**
     * Promises a pipeline its part, until it is released.
     *
     * @throws FaultException when it does not fit
     */
    public void reserve(ResolvedPipeline pipeline, int tables) {
        reserve(pipeline.id(), pipeline.targets().size(), tables);
    }

    public void release(ResolvedPipeline pipeline) {
        release(pipeline.id());
    }

    synchronized Optional<Fault> refusal(String id, int targets, int tables) {
        long others = promised - promises.getOrDefault(id, 0L);
        long need = need(targets, tables);
        if (need + others <= promisable) {
            return Optional.empty();
        }
        // The survivor space, which the JVM leaves out of the heap's size, is within the rounding.
        long enough = (mebibytes((AGENT_BYTES + need + others) * 4 / 3) / 64 + 2) * 64;
        return Optional.of(PipelineFault.PIPELINE_DOES_NOT_FIT.fault(
                "The pipeline needs " + mebibytes(need) + " MiB. The agent's heap of " + mebibytes(heapBytes)
                        + " MiB has " + (promisable >> 20) + " MiB for pipelines, and others take " + mebibytes(others)
                        + " MiB of that.",
                "Put -Xmx" + enough + "m or more in the agent's TAILRACE_JAVA_OPTS, or use another agent."));
    }

    synchronized void reserve(String id, int targets, int tables) {
        refusal(id, targets, tables).ifPresent(fault -> {
            throw new FaultException(fault);
        });
        release(id);
        long need = need(targets, tables);
        promises.put(id, need);
        promised = promised + need;
    }

    synchronized void release(String id) {
        promised = promised - Objects.requireNonNullElse(promises.remove(id), 0L);
    }

    private static long need(int targets, int tables) {
        return (1 + targets) * (SIDE_BYTES + tables * TABLE_BYTES);
    }

    private static long mebibytes(long bytes) {
        return -Math.floorDiv(-bytes, 1 << 20);
    }
}
