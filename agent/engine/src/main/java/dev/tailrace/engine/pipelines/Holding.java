package dev.tailrace.engine.pipelines;

import dev.tailrace.api.work.Assignment;
import dev.tailrace.engine.load.LoadQueue;

/**
 * What lasts while an assignment keeps its hold on the source, through all of its runs and while there is none.
 *
 * @param turn its place among the agent's loads
 */
record Holding(
        Surroundings surroundings,
        PipelineFolder folder,
        Journal journal,
        Marks marks,
        Watch watch,
        LogGuard guard,
        Refill refill,
        LoadQueue.Turn turn) {
    static Holding of(
            Assignment assignment,
            Surroundings surroundings,
            PipelineFolder folder,
            Journal journal,
            SourceMeter meter) {
        Marks marks = new Marks(assignment, folder, surroundings.scheduler());
        LogGuard guard = new LogGuard(marks, folder, journal, surroundings);
        return new Holding(
                surroundings,
                folder,
                journal,
                marks,
                new Watch(assignment, surroundings, folder, journal, meter, guard),
                guard,
                new Refill(),
                surroundings.loads().turn(assignment.pipeline().spec().name()));
    }
}
