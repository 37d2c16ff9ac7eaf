package dev.tailrace.mysql.apply;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.prepare.Family;
import dev.tailrace.mysql.prepare.TargetTable;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.values.Misfit;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A layout together with the target's table. Every value passes {@link #encode} before it is sent. */
final class BoundTable {
    /** The strings of a larger row are sent from where they lie. */
    private static final int COPIED_ROW_BYTES = 256 << 10;

    private final TableLayout layout;
    private final TargetTable target;
    private final Conversation conversation;
    private final List<BoundColumn> columns = new ArrayList<>();
    private final List<Integer> written;
    private final Bytes scratch = new Bytes(4096);

    BoundTable(TableLayout layout, TableName name, Conversation conversation, Repertoires repertoires) {
        this.layout = layout;
        this.conversation = conversation;
        target = lookUp(name, conversation);
        for (Column column : layout.columns()) {
            TargetTable.Field field = target.field(column.name())
                    .map(shown -> HiddenLabels.reveal(name, shown, conversation))
                    .orElseThrow(() -> TableFault.TARGET_TABLE_MISMATCH.exception(
                            "Table " + name + " lacks column " + column.name() + "."));
            MysqlType type = field.type()
                    .filter(known -> Family.of(known.kind()).takes(column.type()))
                    .orElseThrow(() ->
                            TableFault.TARGET_TABLE_MISMATCH.exception("Column " + column.name() + " of table " + name
                                    + " is " + field.declaration() + ", which takes no " + column.declaration() + "."));
            columns.add(BoundColumn.of(column, field, type, conversation, repertoires));
        }
        written = IntStream.range(0, columns.size())
                .filter(index -> !column(index).field().isGenerated())
                .boxed()
                .toList();
    }

    /** Refuses a table that has become unfit for writing since it was reviewed. */
    static TargetTable lookUp(TableName name, Conversation conversation) {
        TargetTable table = conversation
                .jdbc("looking up table " + name, connection -> TargetTable.read(connection, name))
                .orElseThrow(() -> PipelineFault.TABLE_NOT_PREPARED.exception("The target lacks table " + name + "."));
        List<Check> obstacles = table.obstacles();
        if (!obstacles.isEmpty()) {
            throw new FaultException(requireNonNull(obstacles.get(0).fault()));
        }
        return table;
    }

    TableName name() {
        return target.name();
    }

    String quoted() {
        return Sql.quote(target.name());
    }

    BoundColumn column(int index) {
        return columns.get(index);
    }

    List<Integer> key() {
        return layout.key();
    }

    /** The layout's columns, less those that the target computes. */
    List<Integer> written() {
        return written;
    }

    boolean hasOwnColumns() {
        return target.fields().stream().filter(field -> !field.isGenerated()).count() > written.size();
    }

    boolean hasSecondUniqueIndex() {
        return target.uniqueIndexes().stream().anyMatch(index -> !index.name().equals("PRIMARY"));
    }

    /** Pins a join to the key's index, whatever the statistics of a table that has just been filled say. */
    String indexHint() {
        return target.indexOn(key().stream()
                        .map(index -> column(index).field().name())
                        .toList())
                .map(index -> " FORCE INDEX (" + Sql.quote(index.name()) + ")")
                .orElse("");
    }

    /** Appends a value as the server reads it, and returns true; or returns false for NULL. */
    boolean encode(Row row, int index, Bytes out) {
        BoundColumn column = column(index);
        int length = row.valueLength(index);
        if (length < 0) {
            // The server would put a number, the time or a default in its place.
            if (!column.field().nullable()) {
                throw TableFault.ROW_REJECTED.exception(
                        "Column " + column.field().name() + " of table " + name() + " does not allow NULL.");
            }
            return false;
        }
        checkLength(index, length);
        refuse(index, column.encoder().write(row.bytes(), row.valueOffset(index), length, out));
        return true;
    }

    static boolean isLarge(Row row) {
        return row.length() > COPIED_ROW_BYTES;
    }

    /** A string of a large row as the server reads it, which lasts only as long as the row. Null for any other value. */
    @Nullable
    ByteBuffer lend(Row row, int index) {
        if (!isLarge(row) || !column(index).isString() || row.valueLength(index) < 0) {
            return null;
        }
        int length = row.valueLength(index);
        if (column(index).encoder() instanceof Encoder.Verbatim verbatim) {
            checkLength(index, length);
            refuse(index, verbatim.judge(row.bytes(), row.valueOffset(index), length));
            return ByteBuffer.wrap(row.bytes(), row.valueOffset(index), length);
        }
        Bytes encoded = new Bytes(COPIED_ROW_BYTES);
        encoded.expect(length + length / 8L);
        encode(row, index, encoded);
        return encoded.view();
    }

    /** Adds a value that the statement stores. */
    void store(Row row, int index, Command command) {
        Command literal = literal(row, index);
        if (literal == null) {
            command.add("NULL");
        } else {
            command.add(literal);
            if (column(index).isErrorLabel(scratch, 0)) {
                command.expectErrorLabel();
            }
        }
        scratch.clear();
    }

    /**
     * The clause that finds a row by its key, or one of the rows that are equal to it.
     *
     * @param verbatim whether a key of text must also be spelled the same, whatever its collation
     */
    Command where(Row row, boolean verbatim) {
        Command clause = new Command(" WHERE TRUE");
        for (int index : layout.hasKey() ? key() : written) {
            BoundColumn column = column(index);
            clause.add(" AND ");
            Command literal = literal(row, index);
            if (literal != null) {
                clause.add(layout.hasKey() ? column.hasKey(literal) : column.hasExactly(literal));
                if (verbatim && layout.hasKey() && column.family() == Family.TEXT) {
                    clause.add(" AND ").add(column.hasExactly(literal));
                }
            } else {
                clause.add(column.field().isNull());
            }
        }
        scratch.clear();
        return layout.hasKey() ? clause : clause.add(" LIMIT 1");
    }

    /** The condition, with no parameters, that a row has this one's key. No row has a key that the table cannot hold. */
    String hasKey(Row row) {
        StringJoiner condition = new StringJoiner(" AND ", "(", ")");
        for (int index : key()) {
            BoundColumn column = column(index);
            scratch.clear();
            if (row.valueLength(index) < 0
                    || column.encoder().write(row.bytes(), row.valueOffset(index), row.valueLength(index), scratch)
                            != null) {
                return "FALSE";
            }
            condition.add(column.hasKey(new Command(column.constant(scratch))).sql());
        }
        return condition.toString();
    }

    private @Nullable Command literal(Row row, int index) {
        ByteBuffer lent = lend(row, index);
        if (lent != null) {
            return column(index).parameter(lent);
        }
        scratch.clear();
        return encode(row, index, scratch) ? column(index).literal(scratch) : null;
    }

    private void checkLength(int index, int length) {
        if (length > conversation.maxBytes()) {
            throw conversation.tooLarge(
                    "a value of column " + column(index).field().name(), "writing table " + name());
        }
    }

    private void refuse(int index, @Nullable Misfit misfit) {
        if (misfit != null) {
            throw misfit.exception(name(), layout, index);
        }
    }
}
