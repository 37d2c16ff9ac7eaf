package dev.tailrace.mysql.capture;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.positions.Gtid;
import dev.tailrace.mysql.positions.Gtids;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.mysql.positions.Witness;
import dev.tailrace.mysql.transactions.LogReader;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads the stretch of a new server's log in which transactions that the pipeline has from the old one are mixed with others.
 *
 * <p>A replicated transaction among them was applied side by side with its neighbours, so their order does not matter. An errant
 * one, which the server wrote itself, may have changed a row that they changed again. It cannot be applied after them, nor left out.
 */
final class Overlap implements LogReader.Numbering, ChangeSink {
    private static final int WAIT_MILLIS = 200;

    /** No row is kept, and any that is decoded ends the reading. */
    private static final int MAX_ROW_BYTES = 1 << 20;

    private final Gtids passed;
    private final Gtids goal;
    private final @Nullable Witness witness;
    private final Predicate<String> isOwn;
    private final Map<Integer, TableName> names = new HashMap<>();
    private @Nullable Gtid latest;
    private boolean foundWitness;

    /**
     * Takes over {@code before}.
     *
     * @param before all that precedes the stretch
     * @param goal what the pipeline has
     * @param isOwn whether the source of a GTID is this server
     */
    Overlap(Gtids before, Gtids goal, @Nullable Witness witness, Predicate<String> isOwn) {
        this.passed = before;
        this.goal = goal;
        this.witness = witness;
        this.isOwn = isOwn;
    }

    /** Returns whether the log came to the goal before its end. */
    boolean read(ServerLog log, Place from, Place end, List<TableLayout> tables) {
        try (LogReader reader = log.read(from, tables, MAX_ROW_BYTES)) {
            while (reader.isInGroup() || !passed.containsAll(goal)) {
                if (!reader.events().end().isBefore(end) && !reader.isInGroup()) {
                    return false;
                }
                reader.step(WAIT_MILLIS, this, this, () -> {});
            }
            return true;
        } catch (FaultException e) {
            throw e.fault().is(PipelineFault.ROW_TOO_LARGE) ? errant("a table of the pipeline") : e;
        }
    }

    boolean foundWitness() {
        return foundWitness;
    }

    @Override
    public boolean admits(@Nullable Gtid gtid, Witness group) {
        if (gtid == null) {
            return false;
        }
        if (witness != null && witness.gtid() == group.gtid()) {
            if (witness.firstMicros() != group.firstMicros()) {
                throw Handover.unrelated();
            }
            foundWitness = true;
        }
        latest = gtid;
        if (!passed.add(gtid)) {
            throw PipelineFault.LOG_GAP.exception(
                    "The server that is now at the source's address has a GTID out of order at " + group.start()
                            + ", so it may have written to the tables while it was a replica.");
        }
        return isOwn.test(gtid.source()) && !goal.contains(gtid);
    }

    @Override
    public long next(@Nullable Gtid gtid, Witness group, Place end) {
        return end.ordinal();
    }

    @Override
    public void begin(long transactionId, long commitMicros) {}

    @Override
    public void origin(String name) {}

    @Override
    public void layout(int table, TableLayout layout) {
        names.put(table, layout.name());
    }

    @Override
    public void insert(int table, Row row) {
        throw errant(table);
    }

    @Override
    public void update(int table, @Nullable Row before, Row after) {
        throw errant(table);
    }

    @Override
    public void delete(int table, Row before) {
        throw errant(table);
    }

    @Override
    public void truncate(List<Integer> tables) {
        throw errant(tables.get(0));
    }

    @Override
    public void alter(int table, String account) {
        throw errant(table);
    }

    @Override
    public void commit(Position position) {}

    private FaultException errant(int table) {
        return errant("table " + names.get(table));
    }

    private FaultException errant(String table) {
        return PipelineFault.LOG_GAP.exception(
                "The server that is now at the source's address changed " + table + " in the errant transaction "
                        + latest
                        + ", which the old server never had, before changes that the pipeline has already read.",
                "Point the connection at a replica that nobody has written to, or reload the pipeline.");
    }
}
