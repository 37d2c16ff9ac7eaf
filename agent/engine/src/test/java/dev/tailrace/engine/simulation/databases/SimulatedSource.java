package dev.tailrace.engine.simulation.databases;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.simulation.time.Hazard;
import dev.tailrace.engine.simulation.time.SimulatedProcess;
import dev.tailrace.engine.simulation.time.Timeline;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.source.Source;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A source that holds its log in slots, as PostgreSQL does. A position is a count of the log's bytes. */
public final class SimulatedSource extends Server {
    /** A table with a key, which every source has. */
    public static final String ACCOUNTS = "accounts";

    /** Another. */
    public static final String ORDERS = "orders";

    /** A table with no key, whose rows may repeat. */
    public static final String EVENTS = "events";

    public static final List<String> TABLES = List.of(ACCOUNTS, ORDERS, EVENTS);

    /** Is told before a slot moves on. */
    public interface Confirmations {
        void check(SimulatedSource source, Slot slot, long position, SimulatedProcess by);
    }

    final History history = new History();
    final List<Slot> slots = new ArrayList<>();
    boolean stalled;
    boolean cutsInsideNext;
    long inspections;

    private final Confirmations confirmations;
    private Duration clockOffset = Duration.ZERO;
    private Long limitBytes;

    public SimulatedSource(Timeline timeline, String name, Confirmations confirmations) {
        super(
                timeline,
                name,
                new Hazards(Hazard.SOURCE_AWAY, Hazard.SOURCE_CUT, Hazard.SOURCE_DENIED, Hazard.SOURCE_HUNG));
        this.confirmations = confirmations;
    }

    public static TableName tableName(String table) {
        return new TableName("app", table);
    }

    public Source connect(SimulatedProcess process) {
        return new SourceClient(this, new Link(this, process));
    }

    /** Commits one transaction, and returns its position. */
    public long commit(Change... changes) {
        return commit(List.of(changes), true);
    }

    /** One that is not visible is in the log, and in no snapshot until {@link #reveal} or a write that conflicts with it. */
    public long commit(List<Change> changes, boolean visible) {
        History.Transaction transaction = history.append(changes, micros(), visible);
        timeline.log(
                name() + " commits #" + transaction.id() + " at " + end() + (visible ? " " : " unseen ") + changes);
        grown();
        return transaction.position();
    }

    /** Commits one new row of {@link #ACCOUNTS}, with a value of this size. */
    public long insert(int bytes) {
        List<Tuple> rows = rows(ACCOUNTS);
        int id = rows.isEmpty() ? 1 : rows.get(rows.size() - 1).id() + 1;
        return commit(Change.insert(ACCOUNTS, new Tuple(id, id, bytes)));
    }

    public void reveal() {
        history.reveal();
    }

    /** Lengthens the log with writes to tables of no pipeline. */
    public void writeElsewhere(long bytes) {
        history.skip(bytes);
        timeline.log(name() + " writes elsewhere, up to " + end());
        grown();
    }

    /** A slot that holds more than this loses its log. */
    public void limitLog(long bytes) {
        limitBytes = bytes;
    }

    /** Null when there is none. */
    public Long logLimit() {
        return limitBytes;
    }

    /** Sets the source's clock ahead of the true time, or behind it. */
    public void shiftClock(Duration offset) {
        clockOffset = offset;
    }

    /** While it is so, streams stay open and get nothing, and every other call is answered. */
    public void stallStreams(boolean stalled) {
        this.stalled = stalled;
    }

    /** Cuts the connections when a stream has next sent part of a transaction. */
    public void cutInsideTransaction() {
        cutsInsideNext = true;
    }

    public long inspections() {
        return inspections;
    }

    public long end() {
        return history.end();
    }

    /** In order. */
    public List<Tuple> rows(String table) {
        return history.rowsAt(table, end());
    }

    public List<Slot> slots() {
        return List.copyOf(slots);
    }

    public Optional<Slot> slot(String pipelineId, long load) {
        return slots.stream()
                .filter(slot -> slot.pipelineId.equals(pipelineId) && slot.load == load)
                .findFirst();
    }

    /** Throws when a later epoch has claimed the load's slot. */
    void admit(Tenure tenure) {
        if (slot(tenure.pipelineId(), tenure.load())
                .filter(slot -> slot.epoch > tenure.epoch())
                .isPresent()) {
            timeline.log(name() + " fences epoch " + tenure.epoch());
            timeline.met(Hazard.ZOMBIE_KEPT_FROM_HOLD);
            throw PipelineFault.FENCED.exception(name() + " holds its log for a later epoch.");
        }
    }

    long micros() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, timeline.now().plus(clockOffset));
    }

    void confirm(Slot slot, long position, SimulatedProcess by) {
        if (position > slot.confirmed && !slot.overrun && slots.contains(slot)) {
            timeline.log(name() + " is confirmed up to " + position);
            by.works();
            confirmations.check(this, slot, position, by);
            slot.confirmed = position;
        }
    }

    private void grown() {
        for (Slot slot : slots) {
            slot.peakBytes = Math.max(slot.peakBytes, end() - slot.confirmed);
            if (limitBytes != null && end() - slot.confirmed > limitBytes && !slot.overrun) {
                timeline.log(name() + " drops the log after " + slot.confirmed);
                timeline.met(Hazard.LOG_OVERRUN);
                slot.overrun = true;
                slot.evictReader();
            }
        }
    }
}
