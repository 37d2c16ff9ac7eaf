package dev.tailrace.mysql.rows;

import dev.tailrace.engine.frames.FrameWriter;
import dev.tailrace.mysql.charsets.Charsets;
import dev.tailrace.mysql.events.Event;
import dev.tailrace.mysql.events.EventTypes;
import dev.tailrace.samples.jmh.ChangeBenchmark;
import dev.tailrace.samples.jmh.Order;
import dev.tailrace.samples.jmh.Tape;
import dev.tailrace.spi.changes.Position;
import java.util.List;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;

/** From MySQL's table maps and row events to frames. The events around them, and the binlog's positions, are left out. */
public class BinlogBenchmark extends ChangeBenchmark {
    /** About what fits in the 8 KB to which a server fills an event. */
    private static final int INSERTS_PER_EVENT = 40;

    private final Tape maps = new Tape();
    private final Tape inserts = new Tape();
    private final Tape updates = new Tape();
    private final Charsets charsets = new Charsets((charset, first, count, width) -> {
        throw new UnsupportedOperationException("UTF-8 needs no table.");
    });
    private final RowDecoder decoder = new RowDecoder(this::bind, charsets, 1 << 20);
    private final FrameWriter writer = new FrameWriter(Position.of(0), Long.MAX_VALUE, this::consumeFrame);
    private long position;

    public BinlogBenchmark() {
        maps.add(OrderEvents.tableMap());
        for (int first = 0; first < CHANGES; first += INSERTS_PER_EVENT) {
            inserts.add(OrderEvents.inserts(IntStream.range(first, first + INSERTS_PER_EVENT)
                    .mapToObj(Order::inserted)
                    .toList()));
        }
        for (int change = 0; change < CHANGES; change++) {
            Order after = Order.updated(change);
            updates.add(OrderEvents.update(new Order(after.id(), 0), after));
        }
    }

    @Benchmark
    public void inserts() {
        decode(inserts, EventTypes.WRITE_ROWS, INSERTS_PER_TRANSACTION / INSERTS_PER_EVENT);
    }

    @Benchmark
    public void updates() {
        decode(updates, EventTypes.UPDATE_ROWS, 1);
    }

    private void decode(Tape log, int type, int eventsPerTransaction) {
        for (int first = 0; first < log.size(); first += eventsPerTransaction) {
            decoder.beginTransaction();
            writer.begin(position, 0);
            decoder.map(event(EventTypes.TABLE_MAP, maps, 0));
            for (int index = first; index < first + eventsPerTransaction; index++) {
                decoder.rows(event(type, log, index), writer);
            }
            writer.commit(Position.of(++position));
        }
        writer.flush(false);
    }

    private LoggedTable bind(TableMap map) {
        return new LoggedTable(0, MapLayouts.of(map, List.of(MapLayouts.unknown(map.name()))), map, charsets);
    }

    private static Event event(int type, Tape log, int index) {
        return new Event(type, 0, 1, 0, log.array(), log.offset(index), log.length(index), true, false);
    }
}
