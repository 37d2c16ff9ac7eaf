package dev.tailrace.sqlserver.standin.source;

import dev.tailrace.sqlserver.Forge;
import dev.tailrace.sqlserver.ForgedDatabase;
import dev.tailrace.sqlserver.Le;
import dev.tailrace.sqlserver.catalog.SystemTable;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.Operation;
import dev.tailrace.sqlserver.rows.ColumnType;
import dev.tailrace.sqlserver.standin.StandInSession;
import dev.tailrace.sqlserver.standin.StandInTable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** One table's rows in a heap, and its rows in the catalog. It stores integers and Unicode text. */
final class StoredRows {
    private static final int LONGEST_IN_ROW = 4000;
    private static final int POINTER = 0x8000;
    private static final int OFF_ROW = 5;
    private static final int DROPPED_ID = 1 << 26;

    /** A column's place, which it keeps when it is dropped. */
    private record Slot(StandInTable.Field field, int offset, int nullBit, boolean dropped, boolean defaulted) {}

    /** {@code values} are by column id. */
    private record Stored(Heap.Place place, Map<Integer, Object> values) {}

    private final Heap heap;
    private final List<Slot> slots = new ArrayList<>();
    private final Map<Object, List<Stored>> byFirstValue = new HashMap<>();
    private final Map<String, Heap.Place> catalog = new HashMap<>();
    private StandInTable table;

    StoredRows(Heap heap, Heap.Transaction creation, StandInTable created) {
        this.heap = heap;
        table = created;
        describe(creation, true);
        created.columns().forEach(field -> add(creation, field, false));
    }

    StandInTable table() {
        return table;
    }

    /** Returns what undoes it here, for a rollback. */
    Runnable change(Heap.Transaction transaction, Object[] before, Object[] after, boolean marked) {
        Stored old = before == null ? null : take(before);
        Map<Integer, Object> values = after == null ? null : values(after);
        boolean moves = before != null
                && after != null
                && table.columns().get(0).name().equals("id")
                && !before[0].equals(after[0]);
        if (old != null && (after == null || moves)) {
            transaction.change(old.place(), null, marked);
        }
        Stored now = null;
        if (after != null) {
            byte[] row = encode(transaction, values, old == null ? Map.of() : old.values());
            boolean stays = old != null && !moves;
            if (stays) {
                transaction.change(old.place(), row, marked);
            }
            now = new Stored(stays ? old.place() : transaction.insert(table.partition(), row, marked), values);
            peers(after).add(now);
        }
        Stored added = now;
        return () -> {
            if (added != null) {
                peers(after).remove(added);
            }
            if (old != null) {
                peers(before).add(old);
            }
        };
    }

    void alter(Heap.Transaction transaction, StandInTable altered) {
        table = altered;
        for (int index = 0; index < slots.size(); index++) {
            Slot slot = slots.get(index);
            if (!slot.dropped()
                    && altered.columns().stream()
                            .noneMatch(field -> field.id() == slot.field().id())) {
                transaction.change(catalog.remove("declared " + slot.field().id()), null, false);
                transaction.change(catalog.remove("stored " + slot.nullBit()), null, false);
                slots.set(index, new Slot(slot.field(), slot.offset(), slot.nullBit(), true, false));
                store(transaction, slots.get(index));
            }
        }
        altered.columns().stream()
                .filter(field -> slots.stream().noneMatch(slot -> slot.field().id() == field.id()))
                .forEach(field -> add(transaction, field, field.defaultValue() != null));
    }

    void truncate(Heap.Transaction transaction) {
        byFirstValue.clear();
        Heap.Place unit = catalog.get("unit");
        byte[] row = heap.row(unit);
        transaction.change(unit, new Le(0).add(row).put(39, 6, 0).bytes(), false);
        Heap.Transaction allocation = heap.new Transaction("AllocFirstPage", 3);
        allocation.change(unit, row, false);
        allocation.end(true);
    }

    /** The rows are copied by records that are not marked. */
    void rebuild(Heap.Transaction transaction, StandInTable rebuilt) {
        describe(transaction, false);
        slots.forEach(slot -> transaction.change(catalog.remove("stored " + slot.nullBit()), null, false));
        table = rebuilt;
        describe(transaction, true);
        slots.forEach(slot -> store(transaction, slot));
        byFirstValue
                .values()
                .forEach(rows -> rows.replaceAll(row ->
                        new Stored(transaction.insert(table.partition(), heap.row(row.place()), false), row.values())));
    }

    void publish(StandInSession session) {
        session.inH2("DELETE FROM sys.system_internals_partition_columns WHERE partition_id = ?", table.partition());
        session.inH2(
                "MERGE INTO sys.allocation_units (allocation_unit_id, container_id, type) KEY (allocation_unit_id) VALUES (?1, ?1, 1)",
                table.partition());
        for (Slot slot : slots) {
            session.inH2(
                    "INSERT INTO sys.system_internals_partition_columns VALUES (?, ?, ?, ?, 0, ?, ?, ?)",
                    table.partition(),
                    id(slot),
                    slot.offset(),
                    slot.nullBit(),
                    slot.dropped() ? 1 : 0,
                    slot.defaulted() ? 1 : 0,
                    slot.defaulted()
                            ? session.inH2("SELECT " + slot.field().defaultValue())
                                    .rows()
                                    .get(0)
                                    .get(0)
                            : null);
        }
    }

    private void describe(Heap.Transaction transaction, boolean present) {
        if (!present) {
            transaction.change(catalog.remove("rowset"), null, false);
            return;
        }
        byte[] rowset = ForgedDatabase.row(
                new Le(21).put(4, 8, table.partition()).put(13, 4, table.id()).put(17, 4, 1), 3, 0);
        byte[] unit = ForgedDatabase.row(
                new Le(45)
                        .put(4, 8, table.partition())
                        .put(12, 1, 1)
                        .put(13, 8, table.partition())
                        .put(39, 6, 1L << 32 | 9),
                3,
                0);
        catalog.put("rowset", transaction.insert(SystemTable.SYSROWSETS.unit(), rowset, false));
        catalog.put("unit", transaction.insert(SystemTable.SYSALLOCUNITS.unit(), unit, false));
    }

    private void add(Heap.Transaction transaction, StandInTable.Field field, boolean defaulted) {
        Slot slot = new Slot(
                field,
                field.type() == ColumnType.INT
                        ? fixedEnd()
                        : -1
                                - (int) slots.stream()
                                        .filter(other -> other.offset() < 0)
                                        .count(),
                slots.size() + 1,
                false,
                defaulted);
        slots.add(slot);
        Le declared = new Le(31)
                .put(4, 4, table.id())
                .put(10, 4, field.id())
                .put(14, 1, field.type())
                .put(19, 2, field.length());
        catalog.put(
                "declared " + field.id(),
                transaction.insert(
                        SystemTable.SYSCOLPARS.unit(), ForgedDatabase.row(declared, 4, 0, field.name()), false));
        store(transaction, slot);
    }

    private void store(Heap.Transaction transaction, Slot slot) {
        Le fixed = new Le(54)
                .put(4, 8, table.partition())
                .put(12, 4, id(slot))
                .put(28, 1, slot.field().type())
                .put(29, 2, slot.offset() > 0 ? 0 : Math.max(0, slot.field().length()))
                .put(40, 4, slot.dropped() ? 2 : slot.defaulted() ? 0x200 : 0)
                .put(44, 2, slot.offset())
                .put(48, 2, slot.nullBit());
        catalog.put(
                "stored " + slot.nullBit(),
                transaction.insert(SystemTable.SYSRSCOLS.unit(), ForgedDatabase.row(fixed, 8, 0), false));
    }

    private byte[] encode(Heap.Transaction transaction, Map<Integer, Object> values, Map<Integer, Object> former) {
        Le row = new Le(fixedEnd());
        int nulls = 0;
        List<byte[]> variable = new ArrayList<>();
        Set<Integer> pointers = new HashSet<>();
        for (Slot slot : slots) {
            Object value = values.get(slot.field().id());
            nulls |= value == null ? 1 << (slot.nullBit() - 1) : 0;
            if (slot.offset() > 0) {
                row.put(slot.offset(), 4, value == null ? -1 : ((Number) value).longValue());
                continue;
            }
            byte[] text = (value == null ? "" : (String) value).getBytes(StandardCharsets.UTF_16LE);
            if (text.length > LONGEST_IN_ROW) {
                pointers.add(variable.size());
                if (!value.equals(former.get(slot.field().id()))) {
                    transaction.log(
                            Operation.INSERT_ROWS.code(),
                            OFF_ROW,
                            0,
                            Forge.onPage(5, 0, 0, table.partition(), Lsn.ZERO),
                            new byte[84],
                            new byte[0],
                            new byte[0]);
                }
            }
            variable.add(
                    text.length > LONGEST_IN_ROW
                            ? new Le(24).put(0, 4, value.hashCode()).bytes()
                            : text);
        }
        row.put(0, 1, 0x30).put(2, 2, row.size()).add(2, slots.size()).add((slots.size() + 7) / 8, nulls);
        int ends = row.add(2, variable.size()).size();
        row.add(new byte[2 * variable.size()]);
        for (int index = 0; index < variable.size(); index++) {
            row.add(variable.get(index))
                    .put(ends + 2 * index, 2, row.size() | (pointers.contains(index) ? POINTER : 0));
        }
        return row.bytes();
    }

    private Stored take(Object[] row) {
        Map<Integer, Object> values = values(row);
        List<Stored> peers = peers(row);
        for (int index = peers.size() - 1; ; index--) {
            Map<Integer, Object> stored = peers.get(index).values();
            if (values.keySet().stream()
                    .allMatch(id -> !stored.containsKey(id) || Objects.equals(stored.get(id), values.get(id)))) {
                return peers.remove(index);
            }
        }
    }

    private List<Stored> peers(Object[] row) {
        return byFirstValue.computeIfAbsent(row[0], any -> new ArrayList<>());
    }

    private Map<Integer, Object> values(Object[] row) {
        Map<Integer, Object> values = new HashMap<>();
        IntStream.range(0, row.length)
                .forEach(index -> values.put(table.columns().get(index).id(), row[index]));
        return values;
    }

    private int fixedEnd() {
        return 4 + 4 * (int) slots.stream().filter(slot -> slot.offset() > 0).count();
    }

    private static int id(Slot slot) {
        return slot.dropped() ? DROPPED_ID + slot.nullBit() : slot.field().id();
    }
}
