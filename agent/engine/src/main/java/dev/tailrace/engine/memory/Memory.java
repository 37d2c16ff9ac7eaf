package dev.tailrace.engine.memory;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.work.ResolvedPipeline;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The part of the heap that an agent's pipelines have been promised. It is safe for use by many threads. */
public final class Memory {
    private static final long LANE_BYTES = 4L << 20;
    private static final long TABLE_BYTES = 16L << 10;

    private final long heapBytes;
    private final Map<String, Long> promised = new HashMap<>();

    public Memory(long heapBytes) {
        this.heapBytes = heapBytes;
    }

    /** Why the pipeline would not fit beside the others. */
    public synchronized Optional<Fault> refusal(ResolvedPipeline pipeline, int tables) {
        long others = promised.entrySet().stream()
                .filter(entry -> !entry.getKey().equals(pipeline.id()))
                .mapToLong(Map.Entry::getValue)
                .sum();
        long need = need(pipeline, tables);
        return need + others <= heapBytes
                ? Optional.empty()
                : Optional.of(PipelineFault.PIPELINE_DOES_NOT_FIT.fault(
                        "The pipeline needs " + (need >> 20) + " MiB, and others have " + (others >> 20)
                                + " of the agent's " + (heapBytes >> 20) + " MiB."));
    }

    /**
     * Promises a pipeline its part, until it is released.
     *
     * @throws FaultException when it does not fit
     */
    public synchronized void reserve(ResolvedPipeline pipeline, int tables) {
        refusal(pipeline, tables).ifPresent(fault -> {
            throw new FaultException(fault);
        });
        promised.put(pipeline.id(), need(pipeline, tables));
    }

    public synchronized void release(ResolvedPipeline pipeline) {
        promised.remove(pipeline.id());
    }

    private static long need(ResolvedPipeline pipeline, int tables) {
        return pipeline.targets().size() * (LANE_BYTES + tables * TABLE_BYTES);
    }
}
