package dev.tailrace.mysql.apply;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.connectors.jdbc.Upserts;
import dev.tailrace.mysql.prepare.Family;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.target.TableWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a few rows with a statement each, and more as a set that is staged and joined to the table. */
final class MysqlWriter implements TableWriter {
    /** Staging takes five round trips. */
    private static final int SET_ROWS = 8;

    /** A larger row goes in a stream, where only each value has to fit a packet. */
    private static final int STATEMENT_ROW_BYTES = 64 << 10;

    private final BoundTable table;
    private final Conversation conversation;
    private final Bulk bulk;
    private final Stage stage;
    private final Turns turns;
    private final BooleanSupplier verbatim;
    private final Bulk.Into inserting;
    private final String updating;
    private final String deleting;

    /** {@code verbatim} says whether a key finds only a row that spells it the same. */
    MysqlWriter(
            BoundTable table,
            Conversation conversation,
            Bulk bulk,
            Stage stage,
            Turns turns,
            BooleanSupplier verbatim) {
        this.verbatim = verbatim;
        this.turns = turns;
        this.table = table;
        this.conversation = conversation;
        this.bulk = bulk;
        this.stage = stage;
        inserting = new Bulk.Into(
                table,
                table.quoted(),
                table.written(),
                index -> table.column(index).quoted(),
                "inserting into table " + table.name());
        updating = "updating table " + table.name();
        deleting = "deleting from table " + table.name();
    }

    @Override
    public boolean hasOwnColumns() {
        return table.hasOwnColumns();
    }

    @Override
    public void insert(Rows rows) {
        if (areFew(rows)) {
            bulk.sendFew(inserting, rows);
        } else {
            bulk.sendSet(inserting, rows);
        }
    }

    @Override
    public void load(Consumer<Consumer<Row>> producer) {
        turns.await(table);
        bulk.send(inserting, producer);
    }

    @Override
    public void update(Rows rows) {
        expect(rows.size(), change(rows), "updated");
    }

    @Override
    public void updateIfPresent(Rows rows) {
        change(rows);
    }

    @Override
    public void updateAll(Row values) {
        updateOne(new Command(""), present(values), values);
    }

    /** ON DUPLICATE KEY UPDATE would also answer to any other unique key. */
    @Override
    public void upsert(Rows rows) {
        Upserts.write(rows, this, this::change);
    }

    /** Returns how many it found. Rows that leave out the same values share a statement, which does not touch those columns. */
    private long change(Rows rows) {
        Map<List<Integer>, IntStream.Builder> groups = new LinkedHashMap<>();
        IntStream.Builder complete = groups.computeIfAbsent(table.written(), any -> IntStream.builder());
        for (int index = 0; index < rows.size(); index++) {
            Row row = rows.get(index);
            (row.isComplete() ? complete : groups.computeIfAbsent(present(row), any -> IntStream.builder())).add(index);
        }
        long found = 0;
        for (Map.Entry<List<Integer>, IntStream.Builder> group : groups.entrySet()) {
            List<Integer> changed = group.getKey().stream()
                    .filter(index -> !table.key().contains(index))
                    .toList();
            found += change(changed, rows.some(group.getValue().build().toArray()));
        }
        return found;
    }

    @Override
    public void move(Row before, Row after) {
        expect(1, updateOne(table.where(before, verbatim.getAsBoolean()), present(after), after), "updated");
    }

    @Override
    public void delete(Rows rows) {
        expect(rows.size(), remove(rows), "deleted");
    }

    @Override
    public void deleteIfPresent(Rows rows) {
        remove(rows);
    }

    private long change(List<Integer> changed, Rows rows) {
        if (areFew(rows)) {
            return IntStream.range(0, rows.size())
                    .mapToObj(rows::get)
                    .mapToLong(row -> updateOne(table.where(row, verbatim.getAsBoolean()), changed, row))
                    .sum();
        }
        stage.fill(table, Stream.concat(table.key().stream(), changed.stream()).toList(), each(rows));
        Command command = new Command("UPDATE " + join());
        assign(command, "t.", changed, index -> command.add("s.c" + index));
        return conversation.write(command, updating);
    }

    private long updateOne(Command where, List<Integer> changed, Row row) {
        Command command = new Command("UPDATE " + table.quoted());
        assign(command, "", changed, index -> table.store(row, index, command));
        return conversation.write(command.add(where), updating);
    }

    /** A column that is set to itself does not take the current time, and an update that changes nothing must still set one. */
    private void assign(Command command, String alias, List<Integer> changed, Consumer<Integer> value) {
        String separator = " SET ";
        for (int index : table.written()) {
            String column = alias + table.column(index).quoted();
            if (changed.contains(index)) {
                command.add(separator + column + " = ");
                value.accept(index);
            } else if (table.column(index).field().stamped()
                    || (changed.isEmpty() && index == table.written().get(0))) {
                command.add(separator + column + " = " + column);
            } else {
                continue;
            }
            separator = ", ";
        }
    }

    private long remove(Rows rows) {
        if (areFew(rows)) {
            long deleted = 0;
            for (int index = 0; index < rows.size(); index++) {
                deleted += conversation.write(
                        new Command("DELETE FROM " + table.quoted())
                                .add(table.where(rows.get(index), verbatim.getAsBoolean())),
                        deleting);
            }
            return deleted;
        }
        if (table.key().isEmpty()) {
            stage.fill(table, table.written(), each(rows));
            return Copies.delete(table, stage, conversation, deleting);
        }
        stage.fill(table, table.key(), each(rows));
        return conversation.write(new Command("DELETE t FROM " + join()), deleting);
    }

    private String join() {
        return Stage.NAME + " AS s STRAIGHT_JOIN " + table.quoted() + " AS t" + table.indexHint()
                + table.key().stream().map(this::joins).collect(joining(" AND ", " ON ", ""));
    }

    private String joins(int index) {
        BoundColumn column = table.column(index);
        String stored = "t." + column.quoted();
        String staged = "s.c" + index;
        return stored + " = " + staged
                + (verbatim.getAsBoolean() && column.family() == Family.TEXT
                        ? " AND " + column.image(stored) + " = " + column.image(staged)
                        : "");
    }

    private void expect(long rows, long found, String done) {
        if (found != rows) {
            throw PipelineFault.ROW_MISSING.exception(
                    "Table " + table.name() + " on the target lacks a row that the source " + done + ".");
        }
    }

    private List<Integer> present(Row row) {
        return table.written().stream()
                .filter(index -> row.valueLength(index) != Row.ABSENT)
                .toList();
    }

    private static boolean areFew(Rows rows) {
        return rows.size() < SET_ROWS
                && IntStream.range(0, rows.size())
                        .allMatch(index -> rows.get(index).length() <= STATEMENT_ROW_BYTES);
    }

    private static Consumer<Consumer<Row>> each(Rows rows) {
        return sink -> {
            for (int index = 0; index < rows.size(); index++) {
                sink.accept(rows.get(index));
            }
        };
    }
}
