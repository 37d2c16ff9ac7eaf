package dev.tailrace.mysql.transactions;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.mysql.events.Event;
import dev.tailrace.mysql.positions.Gtid;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.mysql.positions.Witness;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The events between one GTID event and its end: a transaction, one half of an XA transaction, or a statement that stands alone.
 *
 * <p>Only its end says whether it committed, and which parts were rolled back to a savepoint. So its events of interest are
 * counted as they pass, and held while they are few. A longer group is read from the log a second time.
 */
final class Group {
    private static final int MAX_HELD_BYTES = 8 << 20;

    /** About what an event's objects take. */
    private static final int EVENT_OVERHEAD = 80;

    enum Outcome {
        COMMITTED,
        ROLLED_BACK,
        /** The first half of an XA transaction. */
        PREPARED,
        XA_COMMITTED,
        XA_ROLLED_BACK
    }

    private final GtidEvent opening;
    private final Place start;
    private final Map<String, Long> savepoints = new HashMap<>();

    /** Runs of events, each from its first up to and not including its last. */
    private final NavigableMap<Long, Long> undone = new TreeMap<>();

    private @Nullable List<Event> held = new ArrayList<>();
    private long heldBytes;
    private long count;
    private long firstSeconds = -1;
    private Outcome outcome = Outcome.COMMITTED;
    private String xid = "";

    Group(GtidEvent opening, Place start) {
        this.opening = opening;
        this.start = start;
    }

    GtidEvent opening() {
        return opening;
    }

    Place start() {
        return start;
    }

    /** A MariaDB replica dates a commit by the statement before it, but keeps the time of the first. */
    Witness witness() {
        long firstMicros = firstSeconds < 0 ? opening.firstMicros() : TimeUnit.SECONDS.toMicros(firstSeconds);
        Gtid gtid = opening.gtid();
        return new Witness(start, opening.commitMicros(), gtid == null ? 0 : gtid.digest(), firstMicros);
    }

    /** Is told of every statement and table map, wanted or not. */
    void date(Event event) {
        if (firstSeconds < 0 && event.mariaDb()) {
            firstSeconds = event.seconds();
        }
    }

    Outcome outcome() {
        return outcome;
    }

    /** The XA transaction that it is half of, as the server writes it. */
    String xid() {
        return xid;
    }

    long count() {
        return count;
    }

    long heldBytes() {
        return heldBytes;
    }

    /** Null once they have been let go. */
    @Nullable
    List<Event> held() {
        return held;
    }

    void add(Event event) {
        count++;
        if (held != null) {
            heldBytes += event.length() + EVENT_OVERHEAD;
            if (heldBytes > MAX_HELD_BYTES) {
                letGo();
            } else {
                held.add(event.copy());
            }
        }
    }

    void letGo() {
        held = null;
        heldBytes = 0;
    }

    void savepoint(String name) {
        savepoints.put(name, count);
    }

    /** A savepoint that was set before the first write is not logged. But the server also takes letters for others that look alike. */
    void rollBackTo(String name) {
        if (!savepoints.containsKey(name)
                && !savepoints.isEmpty()
                && (name + savepoints.keySet()).chars().anyMatch(letter -> letter >= 0x80)) {
            throw PipelineFault.LOG_RECORD_UNKNOWN.exception("The transaction at " + start
                    + " rolls back to a savepoint that it may have set under another spelling.");
        }
        long from = savepoints.getOrDefault(name, 0L);
        undone.tailMap(from, true).clear();
        undone.put(from, count);
    }

    Group end(Outcome outcome, String xid) {
        this.outcome = outcome;
        this.xid = xid;
        savepoints.clear();
        return this;
    }

    /** Takes all of its events of interest in order, and passes on those that were not rolled back. */
    Consumer<Event> surviving(Consumer<Event> sink) {
        if (undone.isEmpty()) {
            return sink;
        }
        long[] index = {0};
        return event -> {
            Map.Entry<Long, Long> run = undone.floorEntry(index[0]);
            if (run == null || index[0] >= run.getValue()) {
                sink.accept(event);
            }
            index[0]++;
        };
    }
}
