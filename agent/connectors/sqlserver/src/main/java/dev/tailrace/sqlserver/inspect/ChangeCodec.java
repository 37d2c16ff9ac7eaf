package dev.tailrace.sqlserver.inspect;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.log.Span;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes as bytes, for while their transaction is open. What many of them share is kept here, and named by a number. */
final class ChangeCodec {
    private static final int NO_ROW = -1;

    private enum Kind {
        ROW,
        EMPTIED,
        VALUE,
        SHOWN,
        UNSEEN
    }

    private final Map<Object, Integer> numbers = new HashMap<>();
    private final List<Object> shared = new ArrayList<>();

    Bytes encode(Change change) {
        if (change instanceof Change.OfRow row) {
            return put(row.after(), put(row.before(), head(Kind.ROW, 0, row.table())));
        }
        if (change instanceof Change.Emptied emptied) {
            return head(Kind.EMPTIED, emptied.partition(), emptied.table());
        }
        if (change instanceof Change.OfValue value) {
            return head(Kind.VALUE, value.id(), value.table());
        }
        return change instanceof Change.ValueShown shown
                ? head(Kind.SHOWN, shown.id(), "")
                : head(Kind.UNSEEN, 0, ((Change.Unseen) change).what());
    }

    Change decode(Span stored) {
        ByteBuffer in = ByteBuffer.wrap(stored.copy());
        Kind kind = Kind.valueOf(Bytes.getText(in));
        long id = in.getLong();
        Object subject = shared.get(in.getInt());
        return switch (kind) {
            case ROW -> new Change.OfRow((TableLayout) subject, row(in), row(in));
            case EMPTIED -> new Change.Emptied(id, (TableLayout) subject);
            case VALUE -> new Change.OfValue(id, (TableName) subject);
            case SHOWN -> new Change.ValueShown(id);
            case UNSEEN -> new Change.Unseen((String) subject);
        };
    }

    private Bytes head(Kind kind, long id, Object subject) {
        return new Bytes(0).putText(kind.name()).putLong(id).putInt(numbers.computeIfAbsent(subject, any -> {
            shared.add(subject);
            return shared.size() - 1;
        }));
    }

    private static Bytes put(@Nullable Row row, Bytes out) {
        return row == null ? out.putInt(NO_ROW) : out.putInt(row.length()).put(row.bytes(), row.offset(), row.length());
    }

    private static @Nullable Row row(ByteBuffer in) {
        int length = in.getInt();
        if (length == NO_ROW) {
            return null;
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return new Row().wrap(bytes, 0, length);
    }
}
