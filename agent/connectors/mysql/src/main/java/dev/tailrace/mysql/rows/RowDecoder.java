package dev.tailrace.mysql.rows;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.charsets.Charsets;
import dev.tailrace.mysql.events.Deflated;
import dev.tailrace.mysql.events.Event;
import dev.tailrace.mysql.events.EventTypes;
import dev.tailrace.mysql.values.Fields;
import dev.tailrace.mysql.values.MalformedException;
import dev.tailrace.mysql.values.RowBuilder;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Passes the rows of table maps and {@linkplain RowEvent row events} to a sink. */
public final class RowDecoder {
    /** A server gives a table a new id whenever it opens it anew, so old ones are forgotten in time. */
    private static final int MAX_REMEMBERED = 20_000;

    private record Known(ByteBuffer map, LoggedTable table) {}

    private final Function<TableMap, LoggedTable> binding;
    private final Charsets charsets;
    private final int maxRowBytes;
    private final RowBuilder before;
    private final RowBuilder after;
    private final Map<Long, Known> byId = new HashMap<>();
    private final Map<Integer, TableLayout> announced = new HashMap<>();
    private final Set<Integer> altered = new HashSet<>();

    public RowDecoder(Function<TableMap, LoggedTable> binding, Charsets charsets, int maxRowBytes) {
        this.binding = binding;
        this.charsets = charsets;
        this.maxRowBytes = maxRowBytes;
        before = new RowBuilder(maxRowBytes);
        after = new RowBuilder(maxRowBytes);
    }

    /** An event holds both images of one large row, or of many small ones up to {@code binlog_row_event_max_size}. */
    public static int maxEventBytes(int maxRowBytes) {
        return (int) Math.min(Integer.MAX_VALUE - 1024, 2L * maxRowBytes + 64 * 1024);
    }

    /** Every statement repeats its tables' maps, so between transactions none is needed. */
    public void beginTransaction() {
        altered.clear();
        if (byId.size() > MAX_REMEMBERED) {
            byId.clear();
        }
    }

    /** Tells the sink of a layout, unless that is the one that it has. */
    @SuppressWarnings("ReferenceEquality") // An equal layout told again does no harm.
    public void announce(int table, TableLayout layout, ChangeSink sink) {
        if (announced.put(table, layout) != layout) {
            sink.layout(table, layout);
        }
    }

    /** Makes sure that the sink has some layout for a table. */
    public void introduce(int table, TableLayout layout, ChangeSink sink) {
        announce(table, announced.getOrDefault(table, layout), sink);
    }

    /** Tells the sink the first account of a table in a transaction. From here on, the same map may stand for another layout. */
    public void alter(int table, TableLayout layout, String account, ChangeSink sink) {
        byId.values().removeIf(known -> known.table().number() == table);
        if (altered.add(table)) {
            introduce(table, layout, sink);
            sink.alter(table, account);
        }
    }

    public void map(Event event) {
        long id = TableMap.id(event);
        Known known = byId.get(id);
        ByteBuffer map = ByteBuffer.wrap(event.bytes(), event.offset(), event.length());
        if (known == null || !known.map().equals(map)) {
            byId.put(id, new Known(ByteBuffer.wrap(event.copy().bytes()), binding.apply(TableMap.of(event, charsets))));
        }
    }

    public void rows(Event event, ChangeSink sink) {
        Known known = byId.get(TableMap.id(event));
        if (known == null) {
            throw new MalformedException();
        }
        LoggedTable table = known.table();
        TableName name = table.layout().name();
        if (event.type() == EventTypes.PARTIAL_UPDATE_ROWS) {
            throw ConnectionFault.LOG_NOT_DETAILED.exception(
                    "The binlog has a partial JSON update of " + name
                            + ", because its session's binlog_row_value_options was PARTIAL_JSON.",
                    "Keep binlog_row_value_options empty in every session, and reload the pipeline.");
        }
        Fields in = RowEvent.columns(event);
        if (in.packed() != table.loggedColumns()) {
            throw new MalformedException();
        }
        boolean updates = RowEvent.updates(event);
        boolean inserts = RowEvent.inserts(event);
        LoggedTable.Image first = table.image(in);
        LoggedTable.Image second = updates ? table.image(in) : first;
        boolean compressed = RowEvent.isCompressed(event);
        if (!event.whole() || (compressed && Deflated.length(in) > maxEventBytes(maxRowBytes))) {
            throw RowBuilder.tooLarge(name, maxRowBytes);
        }
        if (first.nullBytes() == 0) {
            throw new MalformedException();
        }
        Fields images = compressed ? Deflated.start(in, Integer.MAX_VALUE) : in;
        announce(table.number(), table.layout(), sink);
        while (images.remaining() > 0) {
            Row row = table.read(images, first, before);
            if (updates) {
                sink.update(table.number(), row, table.read(images, second, after));
            } else if (inserts) {
                sink.insert(table.number(), row);
            } else {
                sink.delete(table.number(), row);
            }
            before.release();
            after.release();
        }
    }
}
