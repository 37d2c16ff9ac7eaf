package dev.tailrace.engine.compare;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.ledger.TargetState;
import dev.tailrace.engine.memory.LargeRows;
import dev.tailrace.engine.rules.Rulebook;
import dev.tailrace.engine.spool.Spool;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.twoway.OwnWrites;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.target.TargetSession;
import dev.tailrace.spi.target.TargetView;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One target of a pipeline that is streaming, for as long as it stays connected. It is safe for use by many threads. */
public interface Vantage {
    String name();

    /** A table can be compared and repaired while {@link TableRecord#isStreaming}. */
    TargetState state();

    Spool spool();

    Rulebook rules();

    int maxRowBytes();

    /**
     * Does work on the calling thread, with connections of its own. Its crew stops when the target's stream does.
     *
     * @return the fault that ended it, unless it was halted
     */
    @Nullable
    Fault work(Consumer<Site> work);

    /** Looks at the source, and waits until the tables' records have what it did without logging it. Returns false if the crew stops first. */
    boolean refresh(Crew crew);

    /** Waits a while for the target to commit up to a position, and returns whether it has. */
    boolean reach(Position position, long millis);

    /**
     * Has the applier commit what it holds and do an errand on its own thread and session, while its position stands still. An errand
     * that writes commits too. One that throws is rolled back.
     *
     * @throws FaultException with the errand's fault
     * @throws CancellationException when the stream has ended first
     */
    void between(Consumer<TargetSession> errand);

    /**
     * Makes sure that rows may be written there by what the source has.
     *
     * @throws FaultException while both directions run
     */
    void requireRepairable();

    /** Says that a table was found equal. That ends the doubt which it had in this record, and no later one. */
    void vouch(TableRecord compared);

    /** Has the listener told, by a table's id, before that table is altered or copied again. It must not wait. Returns what ends that. */
    Runnable beforeAltering(Consumer<String> listener);

    /** Where some work is done. */
    interface Site {
        Crew crew();

        /** A new one, known to be the database that was loaded. */
        Source source();

        /** A new one. */
        TargetView view();

        /** A new one, or null unless both directions run. */
        @Nullable
        OwnWrites ownWrites();

        /** One thread's turns at large rows. */
        LargeRows.Turn turn(String role);

        /** Ends the work from another thread, without waiting. */
        void halt();
    }
}
