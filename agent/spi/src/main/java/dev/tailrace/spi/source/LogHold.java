package dev.tailrace.spi.source;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a pipeline keeps on its source so that the log waits for it. */
public interface LogHold {
    /**
     * Starts to hold the log of these tables, in place of what this or an earlier load of the pipeline held. It may wait
     * for open transactions to end. When it fails, it leaves nothing behind that it can remove.
     */
    Taken take(List<TableName> tables);

    /**
     * Looks for what the source did without logging it. Where the hold has come to harm the application, this ends the
     * harm before it reports it.
     *
     * @param baseline from {@link #take} or the last inspection that found no fault; null when that was lost
     */
    Inspection inspect(List<TableLayout> tables, @Nullable String baseline);

    /**
     * Has the hold be of these tables and no others, and returns the baseline that goes with that. It may be repeated.
     *
     * @param fresh those of them that are about to be copied. The hold takes each up as it is now, whatever happened to it, and
     *     keeps what it knows of one that is sound
     */
    String cover(List<TableLayout> tables, List<TableLayout> fresh, @Nullable String baseline);

    /**
     * Says how a table came to have a layout, which a stream or the catalog has shown. There may have been any number of changes
     * between the two, and since. The layout in the answer {@linkplain TableLayout#reads reads} the one that was shown.
     *
     * @param lineage from the definition that had that layout; empty when a stream showed it
     * @throws FaultException when the change cannot be carried
     */
    Evolution explain(Shape was, TableLayout now, String lineage);

    /**
     * Says what a stream meant by {@link ChangeSink#alter}.
     *
     * @throws FaultException when the change cannot be carried
     */
    default Evolution explain(Shape was, String account) {
        throw new IllegalStateException("This source's streams tell of no alterations");
    }

    /**
     * How the log stands. It changes nothing, and is asked as often as {@link #inspect} is.
     *
     * @param needed where a stream would go on
     * @return null when nothing is held
     */
    @Nullable
    Retention retention(Position needed);

    /** Whether a log that cannot be held still goes back to a position. */
    default boolean reachesBackTo(Position position) {
        return true;
    }

    /**
     * Does what {@link ChangeStream#confirm} does, with no stream. It does nothing while one is open, or when the hold is
     * at or past that position, or where a log cannot be held.
     */
    default void advance(Position position) {}

    /** Says, as often as {@link #inspect} is asked, that the pipeline is paused. A source that keeps its log elsewhere too may let go of it. */
    default void standBy() {}

    /** Removes all that this load and earlier ones made on the source. With nothing there, it does nothing. */
    void release();

    /**
     * A new hold.
     *
     * @param start every transaction that committed before it is seen by every snapshot opened from now on
     */
    record Taken(Position start, String baseline) {}

    /**
     * What an inspection found.
     *
     * @param faults each means that the pipeline cannot go on with its tables as they are
     * @param doubts each is reported once
     * @param altered the tables whose definitions may have changed in a way that no stream shows before their next rows, each
     *     reported once. With no baseline, that is all of them
     */
    record Inspection(String baseline, List<Fault> faults, List<Doubt> doubts, List<TableName> altered) {}

    /**
     * A sign that the copies of a table may differ from it.
     *
     * @param detached whether the log no longer carries the changes of the table that has this name
     */
    record Doubt(TableName table, Fault fault, boolean detached) {}
}
