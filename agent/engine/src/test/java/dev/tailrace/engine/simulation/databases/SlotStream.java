package dev.tailrace.engine.simulation.databases;

import dev.tailrace.engine.simulation.time.CrashPoint;
import dev.tailrace.engine.simulation.time.Hazard;
import dev.tailrace.engine.simulation.time.SimulatedProcess;
import dev.tailrace.engine.simulation.time.Timeline;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.tables.TableLayout;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Sends a source's log in pieces of any size, so that a poll may end, and a connection break, inside a transaction. */
final class SlotStream implements ChangeStream {
    private static final int LARGE_BYTES = 64 << 10;

    private final SimulatedSource source;
    private final History history;
    private final Timeline timeline;
    private final Link link;
    private final Slot slot;
    private final List<TableLayout> tables;
    private final List<String> names;
    private final BitSet announced = new BitSet();
    private int transaction;
    private int change;
    private long sent;
    private long delayMicros;
    private boolean asked;

    SlotStream(SimulatedSource source, Link link, Slot slot, long from, List<TableLayout> tables) {
        this.source = source;
        this.link = link;
        this.slot = slot;
        this.tables = tables;
        history = source.history;
        timeline = source.timeline;
        names = tables.stream().map(TableLayout::id).toList();
        transaction = history.firstAfter(from);
        sent = from;
    }

    @Override
    public boolean poll(ChangeSink sink) {
        if (change > 0) {
            link.process().spend(source.latency);
            if (source.cutsInsideNext) {
                source.cutsInsideNext = false;
                source.cut();
            }
        }
        timeline.await(() -> hasNews() || !link.isOpen(), TimeUnit.SECONDS.toNanos(1));
        if (change > 0 && !link.isOpen() && !link.isClosed()) {
            timeline.met(Hazard.CUT_INSIDE_TRANSACTION);
        }
        if (source.condition == Server.Condition.HUNG && link.isOpen()) {
            timeline.met(Hazard.SOURCE_HUNG);
            return false;
        }
        link.check();
        if (source.stalled) {
            return false;
        }
        for (int left = 1 + timeline.random().nextInt(16); left > 0 && transaction < history.count(); left--) {
            sendNext(sink);
            // A large value takes its time on the wire.
            if (change > 0 && history.get(transaction).changes().get(change - 1).logBytes() > LARGE_BYTES) {
                break;
            }
        }
        if (transaction < history.count()) {
            return true;
        }
        delayMicros = 0;
        asked = false;
        sent = history.end();
        sink.commit(Position.of(sent));
        return false;
    }

    /** As on a real socket, a confirmation that goes nowhere is not missed until the next poll. */
    @Override
    public void confirm(Position position) {
        SimulatedProcess process = link.process();
        process.checkAlive();
        if (position.number() > slot.confirmed && isHeard()) {
            process.cross(CrashPoint.SOURCE_CONFIRMED.before());
            if (isHeard()) {
                source.confirm(slot, position.number(), process);
                process.cross(CrashPoint.SOURCE_CONFIRMED.after());
            }
        }
    }

    @Override
    public void askPosition() {
        asked = true;
    }

    @Override
    public long sourceMicros() {
        return source.micros();
    }

    @Override
    public long delayMicros() {
        return delayMicros;
    }

    @Override
    public void close() {
        link.close();
    }

    private boolean isHeard() {
        return link.isOpen() && source.condition != Server.Condition.HUNG;
    }

    private boolean hasNews() {
        return !source.stalled && isHeard() && (asked || sent < history.end());
    }

    private void sendNext(ChangeSink sink) {
        History.Transaction open = history.get(transaction);
        if (change == 0) {
            delayMicros = Math.max(0, source.micros() - open.commitMicros());
            sink.begin(open.id(), open.commitMicros());
        }
        if (change < open.changes().size()) {
            send(open.changes().get(change++), sink);
        } else {
            transaction++;
            change = 0;
            sent = open.position();
            sink.commit(Position.of(sent));
        }
    }

    private void send(Change next, ChangeSink sink) {
        int table = names.indexOf(next.table());
        if (table < 0) {
            return;
        }
        if (!announced.get(table)) {
            announced.set(table);
            sink.layout(table, tables.get(table));
        }
        boolean keyed = tables.get(table).hasKey();
        Tuple before = next.before();
        Tuple after = next.after();
        if (next.truncates()) {
            sink.truncate(List.of(table));
        } else if (before == null) {
            sink.insert(table, after.row());
        } else if (after == null) {
            sink.delete(table, (keyed ? before.key() : before).row());
        } else if (!keyed) {
            sink.update(table, before.row(), after.row());
        } else {
            boolean leftOut = after.padding() > 0 && after.padding() == before.padding();
            sink.update(
                    table,
                    before.id() == after.id() ? null : before.key().row(),
                    (leftOut ? new Tuple(after.id(), after.value(), Tuple.ABSENT) : after).row());
        }
    }
}
