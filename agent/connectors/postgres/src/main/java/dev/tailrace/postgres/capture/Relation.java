package dev.tailrace.postgres.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.catalog.ColumnTypes;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A table as the stream last described it, and the reading of its tuples.
 *
 * @param number what the sink knows it by
 * @param travelling for each column of a tuple, its place in a row, or -1 for a generated one
 */
@SuppressWarnings("ArrayRecordComponent") // Read for every value, and never handed out.
record Relation(int number, TableLayout layout, int[] travelling) {
    private static final int KEY_FLAG = 1;
    private static final byte FULL_IDENTITY = 'f';

    /** Reads a Relation message after its OID. It has no type names, and from 18 on does not mark the generated columns that it lists. */
    static Relation read(ByteBuffer message, int number, TableLayout known, Lookup lookup) {
        String schema = string(message);
        TableName name = new TableName(schema.isEmpty() ? "pg_catalog" : schema, string(message));
        boolean full = message.get() == FULL_IDENTITY;
        List<Column> listed = new ArrayList<>();
        List<String> flagged = new ArrayList<>();
        for (int count = Short.toUnsignedInt(message.getShort()); count > 0; count--) {
            boolean isFlagged = (message.get() & KEY_FLAG) != 0;
            String column = string(message);
            listed.add(ColumnTypes.unknown(
                    column, ColumnTypes.typeId(Integer.toUnsignedLong(message.getInt()), message.getInt())));
            if (isFlagged) {
                flagged.add(column);
            }
        }

        Map<Column, Column> resolved = resolve(listed, known, lookup);
        int[] travelling = new int[listed.size()];
        List<Column> columns = new ArrayList<>();
        for (int index = 0; index < travelling.length; index++) {
            Column column = resolved.get(listed.get(index));
            travelling[index] = column == null ? -1 : columns.size();
            if (column != null) {
                columns.add(column);
            }
        }
        List<String> names = columns.stream().map(Column::name).toList();
        List<Integer> key = (full ? formerKey(known, names) : flagged)
                .stream().map(names::indexOf).filter(index -> index >= 0).toList();
        List<String> generated = known.generated().stream()
                .filter(column -> !names.contains(column))
                .toList();
        return new Relation(number, new TableLayout(name, known.id(), columns, key, generated), travelling);
    }

    /** The columns that travel, each by what the message says of it. */
    private static Map<Column, Column> resolve(List<Column> listed, TableLayout known, Lookup lookup) {
        Map<Column, Column> resolved = new HashMap<>();
        Consumer<Column> note = column -> resolved.put(ColumnTypes.unknown(column.name(), column.typeId()), column);
        known.columns().forEach(note);
        List<Column> strange =
                listed.stream().filter(column -> !resolved.containsKey(column)).toList();
        if (!strange.isEmpty()) {
            lookup.travelling(known, strange).forEach(note);
        }
        return resolved;
    }

    /** Under FULL every column is flagged. The key that the table had is still in each old row, unless names have been shuffled. */
    private static List<String> formerKey(TableLayout known, List<String> names) {
        List<String> before = known.columns().stream().map(Column::name).toList();
        List<String> key = known.key().stream().map(before::get).toList();
        boolean inOrder = before.stream()
                .filter(names::contains)
                .toList()
                .equals(names.stream().filter(before::contains).toList());
        return inOrder && names.containsAll(key) ? key : List.of();
    }

    static String string(ByteBuffer message) {
        int start = message.position();
        int length = 0;
        while (message.get() != 0) {
            length++;
        }
        return new String(message.array(), message.arrayOffset() + start, length, UTF_8);
    }

    /**
     * Reads a tuple into a row.
     *
     * @param keyOnly whether the server has put NULL in place of all but the key
     * @param before where unchanged values are looked for
     */
    void readTuple(ByteBuffer message, boolean keyOnly, @Nullable Row before, Bytes out) {
        if (Short.toUnsignedInt(message.getShort()) != travelling.length) {
            throw unknown("a row with another number of columns than its table");
        }
        out.clear();
        out.expect((long) message.remaining()
                + (long) Integer.BYTES * travelling.length
                + (before == null ? 0 : before.length()));
        out.putShort(layout.columns().size());
        for (int column : travelling) {
            byte kind = message.get();
            if (kind == 'b' || kind == 't') {
                int length = message.getInt();
                int from = message.position();
                if (length < 0 || length > message.remaining()) {
                    throw new BufferUnderflowException();
                }
                message.position(from + length);
                if (column >= 0) {
                    putValue(column, kind == 't', message.array(), message.arrayOffset() + from, length, out);
                }
            } else if (kind != 'n' && kind != 'u') {
                throw unknown("a value of kind " + kind);
            } else if (column >= 0) {
                putMissing(column, kind == 'n' && !keyOnly, kind == 'u' ? before : null, out);
            }
        }
    }

    /** An unchanged value is never NULL, so a NULL in the old row only means that the log left it out there too. */
    private static void putMissing(int column, boolean isNull, @Nullable Row before, Bytes out) {
        if (before != null && before.valueLength(column) >= 0) {
            before.copyColumn(column, out);
        } else {
            out.putInt(isNull ? Row.NULL : Row.ABSENT);
        }
    }

    /** Stops at a row that cannot be found again: one whose key, or with no key any value, the log left out. */
    Row identified(Row row) {
        boolean identified = layout.hasKey() || row.isComplete();
        for (int index = 0; identified && index < layout.key().size(); index++) {
            identified = row.valueLength(layout.key().get(index)) >= 0;
        }
        if (!identified) {
            throw lostIdentity();
        }
        return row;
    }

    FaultException lostIdentity() {
        return TableFault.TABLE_IDENTITY_LOST.exception(
                "The log has a change of " + layout.name() + " that does not say which row it means.");
    }

    FaultException unknown(String what) {
        return PipelineFault.LOG_RECORD_UNKNOWN.exception("The log has " + what + ", in " + layout.name() + ".");
    }

    private void putValue(int column, boolean asText, byte[] bytes, int from, int length, Bytes out) {
        Column about = layout.columns().get(column);
        if (asText != (about.type() == LogicalType.NATIVE_TEXT) && about.type() != LogicalType.NATIVE) {
            throw unknown("a value of column " + about.name() + " in another form than its type had");
        }
        int skipped = ColumnTypes.prefixBytes(about.type(), bytes, from, length);
        out.putInt(length - skipped).put(bytes, from + skipped, length - skipped);
    }
}
