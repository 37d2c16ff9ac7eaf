package dev.tailrace.engine.simulation;

import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.simulation.databases.Change;
import dev.tailrace.engine.simulation.databases.SimulatedSource;
import dev.tailrace.engine.simulation.databases.Tuple;
import dev.tailrace.engine.simulation.time.Hazard;
import dev.tailrace.engine.simulation.time.Timeline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;

/** An application at work on a source. It uses few keys, so that its transactions meet on the same rows. */
public final class Traffic {
    private static final int KEYS = 12;

    private final Timeline timeline;
    private final SplittableRandom random;
    private final SimulatedSource source;
    private int lastValue;

    public Traffic(World world, SimulatedSource source) {
        this.source = source;
        timeline = world.timeline();
        random = timeline.random();
    }

    /** Commits a transaction of a few changes, which now and then is in the log well before it is visible. */
    public void commit() {
        Map<String, List<Tuple>> tables = new HashMap<>();
        List<Change> changes = new ArrayList<>();
        for (int left = 1 + random.nextInt(5); left > 0; left--) {
            String table = timeline.oneOf(SimulatedSource.TABLES);
            List<Tuple> rows = tables.computeIfAbsent(table, any -> new ArrayList<>(source.rows(table)));
            Change change =
                    table.equals(SimulatedSource.EVENTS) ? changeKeyless(table, rows) : changeKeyed(table, rows);
            change.applyTo(rows);
            changes.add(change);
        }
        source.commit(changes, !timeline.oneIn(4));
    }

    /** Commits a transaction that takes several frames. It leaves no large row behind, which would slow all that follows. */
    public void commitLong() {
        boolean exceedsFrame = timeline.oneIn(2);
        Tuple large = new Tuple(KEYS, ++lastValue, exceedsFrame ? Frame.BYTES + 100 : Frame.BYTES / 2);
        Tuple second = new Tuple(KEYS, lastValue, exceedsFrame ? 0 : Frame.BYTES / 2);
        Tuple small = new Tuple(KEYS + 1, lastValue, 0);
        timeline.met(Hazard.LONG_TRANSACTION);
        source.commit(
                Change.insert(SimulatedSource.EVENTS, small),
                Change.insert(SimulatedSource.ACCOUNTS, large),
                Change.insert(SimulatedSource.ORDERS, second),
                Change.delete(SimulatedSource.ACCOUNTS, large),
                Change.delete(SimulatedSource.ORDERS, second));
    }

    private Change changeKeyed(String table, List<Tuple> rows) {
        if (timeline.oneIn(40)) {
            return Change.truncate(table);
        }
        Optional<Tuple> found = withId(rows, random.nextInt(KEYS));
        int id = random.nextInt(KEYS);
        Optional<Tuple> occupant = withId(rows, id);
        if (occupant.isEmpty()) {
            return found.isPresent() && timeline.oneIn(2)
                    ? Change.update(table, found.get(), rewritten(found.get(), id))
                    : Change.insert(table, new Tuple(id, ++lastValue, padding()));
        }
        Tuple row = occupant.get();
        return timeline.oneIn(4) ? Change.delete(table, row) : Change.update(table, row, rewritten(row, id));
    }

    private Change changeKeyless(String table, List<Tuple> rows) {
        Tuple row = new Tuple(random.nextInt(4), random.nextInt(2), 0);
        if (timeline.oneIn(40)) {
            return Change.truncate(table);
        }
        if (rows.isEmpty() || timeline.oneIn(2)) {
            return Change.insert(table, row);
        }
        Tuple old = timeline.oneOf(rows);
        return timeline.oneIn(2) ? Change.delete(table, old) : Change.update(table, old, row);
    }

    private Tuple rewritten(Tuple row, int id) {
        return new Tuple(id, ++lastValue, timeline.oneIn(3) ? padding() : row.padding());
    }

    private int padding() {
        return timeline.oneIn(2) ? 0 : random.nextInt(200);
    }

    private static Optional<Tuple> withId(List<Tuple> rows, int id) {
        return rows.stream().filter(row -> row.id() == id).findFirst();
    }
}
