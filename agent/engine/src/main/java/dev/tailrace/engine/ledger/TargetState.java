package dev.tailrace.engine.ledger;

import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.target.TargetSession;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** What one target has committed. Whoever has a table at the time writes its record here, after the commit; anyone may read. */
public final class TargetState {
    private final Map<String, TableRecord> byId = new ConcurrentHashMap<>();
    private final Map<TableName, TableRecord> bySource = new ConcurrentSkipListMap<>();
    private final Map<TableName, TableRecord> outOfStep = new ConcurrentSkipListMap<>();

    // Written under this.
    private volatile Position position;
    private volatile int inFirstLoad;
    private volatile long version;

    public TargetState(Position position, List<TableRecord> records) {
        this.position = position;
        records.forEach(this::put);
    }

    public Position position() {
        return position;
    }

    /** The earliest position that any table will go on from. It never goes back, since a table leaves the stream where that is. */
    public synchronized Position floor() {
        Position floor = position;
        for (TableRecord table : outOfStep.values()) {
            Position own = table.position();
            floor = own != null && own.isBefore(floor) ? own : floor;
        }
        return floor;
    }

    /** By the source's names. */
    public List<TableRecord> tables() {
        return List.copyOf(bySource.values());
    }

    /** By the source's names. */
    public List<TableRecord> outOfStep() {
        return List.copyOf(outOfStep.values());
    }

    /** The table that the source's log names so. */
    public @Nullable TableRecord table(String id) {
        return byId.get(id);
    }

    /** The table that has this name on the source. */
    public @Nullable TableRecord table(TableName source) {
        return bySource.get(source);
    }

    /** Whether the first load is over. */
    public boolean isLoaded() {
        return inFirstLoad == 0;
    }

    public boolean isInStep() {
        return outOfStep.isEmpty();
    }

    /** It rises whenever a record changes. */
    public long version() {
        return version;
    }

    /** In place of the record that has the same name on the source. */
    public synchronized void put(TableRecord table) {
        TableRecord old = bySource.put(table.source(), table);
        byId.put(table.layout().id(), table);
        if (old != null && !old.layout().id().equals(table.layout().id())) {
            byId.remove(old.layout().id(), old);
        }
        if (table.state() == TableProgress.State.IN_STEP) {
            outOfStep.remove(table.source());
        } else {
            outOfStep.put(table.source(), table);
        }
        changed(old, table);
    }

    public synchronized void remove(TableRecord table) {
        byId.remove(table.layout().id(), table);
        outOfStep.remove(table.source());
        changed(bySource.remove(table.source()), null);
    }

    /** Writes a record with what the session holds, and commits. */
    public void commit(TargetSession session, TableRecord table) {
        session.ledger().put(table.entry());
        session.commit();
        put(table);
    }

    public synchronized void advance(Position to) {
        position = to;
        notifyAll();
    }

    /** Waits until the first load is over at or past a position, and returns whether that is so. */
    public synchronized boolean await(Scheduler scheduler, Position mark, long millis) {
        return scheduler.waitUntil(this, () -> isLoaded() && !position.isBefore(mark), millis);
    }

    private synchronized void changed(@Nullable TableRecord old, @Nullable TableRecord now) {
        inFirstLoad = inFirstLoad + inFirstLoad(now) - inFirstLoad(old);
        version = version + 1;
        notifyAll();
    }

    private static int inFirstLoad(@Nullable TableRecord table) {
        return table != null && table.isInFirstLoad() ? 1 : 0;
    }
}
