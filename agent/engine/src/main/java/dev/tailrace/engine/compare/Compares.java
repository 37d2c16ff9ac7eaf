package dev.tailrace.engine.compare;

import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.engine.stored.Disk;
import dev.tailrace.api.faults.Fault;
import java.time.Instant;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import java.util.List;
import org.jspecify.annotations.Nullable;
import java.nio.file.Path;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.api.tables.TableName;

/** A pipeline's compares and repairs, for as long as its agent has it. It is safe for use by many threads. */
public final class Compares {
    /** What it needs of its pipeline. */
    public interface Host {
        /** The latest. */
        Assignment assignment();

        /**
         * Every target.
         *
         * @throws FaultException with the reason, when the pipeline is not streaming to all of them
         */
        List<Vantage> vantages();

        void info(String message);

        void warning(String message);

        /** Has the pipeline report at once. */
        void changed();
    }

    /** It keeps its files in {@code folder}, which goes when the pipeline does. */
    public Compares(Host host, Path folder, Disk disk, javax.crypto.SecretKey key, Scheduler scheduler) {}

    /** It is called about once a second while the pipeline runs, and does not wait for any database. */
    public void tick() {}

    /** Takes any of the jobs about compares and repairs. */
    public JobResult run(Job job) {
        throw new UnsupportedOperationException();
    }

    /** It takes no time. */
    public @Nullable CompareRun latest() {
        return null;
    }

    /** It takes no time. */
    public @Nullable Instant nextAt() {
        return null;
    }

    /** What is known to differ, and what the policy did not repair. It takes no time. */
    public List<Fault> warnings() {
        return List.of();
    }

    /** Forgets what was found in a table, by its name on the source, which is being copied again or has left the pipeline. */
    public void forget(String target, TableName table) {}

    /** Ends what is running, and waits for that. */
    public void close() {}
}
