package dev.tailrace.engine.simulation.databases;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.inspect.Inspection;
import dev.tailrace.engine.simulation.time.CrashPoint;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Retention;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.Optional;

/** Takes, inspects and releases the slot of one load. */
final class SlotHold implements LogHold {
    private static final String BASELINE = "as taken";

    private final SimulatedSource source;
    private final Link link;
    private final Tenure tenure;

    SlotHold(SimulatedSource source, Link link, Tenure tenure) {
        this.source = source;
        this.link = link;
        this.tenure = tenure;
    }

    @Override
    public Taken take(List<TableName> tables) {
        long[] start = {0};
        link.perform(CrashPoint.HOLD_TAKEN, () -> {
            source.admit(tenure);
            drop();
            source.reveal();
            start[0] = source.end();
            source.slots.add(new Slot(tenure.pipelineId(), tenure.load(), tenure.epoch(), start[0]));
            source.timeline.log(source.name() + " holds its log from " + start[0] + " for load " + tenure.load());
        });
        return new Taken(Position.of(start[0]), BASELINE);
    }

    @Override
    public Inspection inspect(List<TableLayout> tables, String baseline) {
        link.call();
        source.inspections++;
        Optional<Slot> slot = slot();
        slot.ifPresent(held -> held.claim(tenure.epoch()));
        List<Fault> faults = slot.isPresent()
                ? List.of()
                : List.of(PipelineFault.LOG_GAP.fault(source.name() + " holds no log for this load."));
        return new Inspection(BASELINE, faults, List.of(), List.of());
    }

    @Override
    public Retention retention(Position needed) {
        link.call();
        return slot().map(slot ->
                        new Retention(Position.of(source.end()), heldBytes(slot), true, source.logLimit(), null))
                .orElse(null);
    }

    @Override
    public void advance(Position position) {
        link.perform(CrashPoint.HOLD_ADVANCED, () -> {
            source.admit(tenure);
            slot().filter(slot -> slot.reader == null || !slot.reader.isOpen())
                    .ifPresent(slot -> source.confirm(slot, position.number(), link.process()));
        });
    }

    @Override
    public void release() {
        link.perform(CrashPoint.HOLD_RELEASED, () -> {
            source.timeline.log(source.name() + " releases load " + tenure.load());
            drop();
        });
    }

    private Optional<Slot> slot() {
        return source.slot(tenure.pipelineId(), tenure.load()).filter(slot -> !slot.overrun);
    }

    private long heldBytes(Slot slot) {
        return source.end() - slot.confirmed;
    }

    private void drop() {
        for (Slot slot : source.slots()) {
            if (slot.pipelineId.equals(tenure.pipelineId()) && slot.load <= tenure.load()) {
                slot.evictReader();
                source.slots.remove(slot);
            }
        }
    }

    @Override
    public String cover(List<TableLayout> tables, List<TableLayout> fresh, String baseline) {
        link.call();
        return BASELINE;
    }

    @Override
    public Evolution explain(Shape was, TableLayout now, String lineage) {
        throw new AssertionError("no simulated table changes its layout");
    }
}
