package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.engine.memory.LargeRows;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.spi.Tenure;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One go at what an assignment asks, or at a part of that, with its own connections and threads. */
final class Attempt {
    private final Assignment assignment;
    private final Surroundings surroundings;
    private final SourceMeter meter;
    private final Crew crew;
    private final Ends ends;

    Attempt(Assignment assignment, Surroundings surroundings, SourceMeter meter) {
        this.assignment = assignment;
        this.surroundings = surroundings;
        this.meter = meter;
        crew = new Crew(assignment.pipeline().spec().name(), surroundings.scheduler());
        ends = new Ends(surroundings.databases(), assignment.pipeline(), meter);
    }

    Tenure tenure() {
        return new Tenure(assignment.pipeline().id(), assignment.load(), assignment.epoch());
    }

    Assignment assignment() {
        return assignment;
    }

    Crew crew() {
        return crew;
    }

    Ends ends() {
        return ends;
    }

    /** Does the work, and waits for every thread that it started. Returns the fault that ended it, unless it was halted. */
    @Nullable
    Fault run(Consumer<Attempt> work) {
        crew.run(() -> work.accept(this));
        end();
        return crew.join();
    }

    /** Runs work as an attempt of its own, which ends with this one, and can fail without it. */
    @Nullable
    Fault apart(Consumer<Attempt> work) {
        Attempt part = new Attempt(assignment, surroundings, meter);
        Runnable ending = part::end;
        ends.onClose(ending);
        try {
            return part.run(work);
        } finally {
            ends.forget(ending);
        }
    }

    /** One thread's turns at large rows. Giving way ends the attempt. */
    LargeRows.Turn turn(String role) {
        return surroundings
                .memory()
                .largeRows()
                .turn(assignment.pipeline().id() + "/" + role, crew::isStopping, fault -> {
                    crew.fail(fault);
                    halt();
                });
    }

    /** Ends the attempt from another thread, without waiting: cutting a connection may take a while. */
    void halt() {
        crew.stop();
        surroundings.scheduler().start(crew.name("halt"), ends::close);
    }

    private void end() {
        crew.stop();
        ends.close();
    }
}
