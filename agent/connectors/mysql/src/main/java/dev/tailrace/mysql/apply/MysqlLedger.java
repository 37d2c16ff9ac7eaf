package dev.tailrace.mysql.apply;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.Holder;
import dev.tailrace.connectors.jdbc.Rivals;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.target.Ledger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * One pipeline's rows in the ledger. Every commit locks its row in {@code tailrace_pipelines}, so a claim waits for commits under
 * way. The workers of a load share that lock, and hold it only to commit.
 */
final class MysqlLedger implements Ledger {
    private static final String DOING = "writing the ledger";

    private final Conversation conversation;
    private final Tenure tenure;
    private final Seats seats;
    private final Turns turns;
    private final Consumer<List<TableName>> empty;
    private final String pipeline;
    private final String ofPipeline;
    private boolean guarded;

    /** Between a claim that found no load and its beginning. */
    private boolean beginning;

    MysqlLedger(Conversation conversation, Tenure tenure, Seats seats, Turns turns, Consumer<List<TableName>> empty) {
        this.turns = turns;
        this.empty = empty;
        this.conversation = conversation;
        this.tenure = tenure;
        this.seats = seats;
        pipeline = Sql.literal(tenure.pipelineId());
        ofPipeline = " WHERE pipeline = " + pipeline;
    }

    @Override
    public Optional<Contents> claim() {
        return conversation.jdbc("claiming the ledger", connection -> {
            LedgerTables.ensure(connection, seats);
            refuseIfFenced(holders(connection, ""));
            seats.endOthers(connection);
            Sql.execute(
                    connection,
                    "INSERT INTO tailrace_pipelines (pipeline, epoch) VALUES (" + pipeline + ", " + tenure.epoch()
                            + ") ON DUPLICATE KEY UPDATE epoch = GREATEST(epoch, " + tenure.epoch() + ")");
            List<Holder> holders = holders(connection, "");
            Optional<Contents> contents = read(connection);
            Sql.execute(connection, "COMMIT");
            refuseIfFenced(holders);
            beginning = contents.isEmpty();
            // A load that is taken up again may have emptied its tables, and deletes the rows that have changed since.
            contents.stream()
                    .flatMap(found -> found.tables().stream())
                    .filter(entry -> entry.state() == TableProgress.State.LOADING
                            || entry.state() == TableProgress.State.WAITING)
                    .forEach(entry -> turns.mayHaveDeletedRows(entry.table()));
            return contents;
        });
    }

    @Override
    public void begin(Contents contents) {
        takeOver(contents.tables().stream().map(Entry::table).toList());
        update(
                "taken_by = NULL, taken_table = NULL, `load` = " + tenure.load() + ", source = "
                        + Sql.literal(contents.source()) + ", position = '" + contents.position() + "'",
                "");
        write("DELETE FROM tailrace_tables" + ofPipeline);
        write("DELETE FROM tailrace_ranges" + ofPipeline);
        contents.tables().forEach(this::put);
        contents.ranges().forEach((table, ranges) -> ranges.forEach((range, rows) -> addRange(table, range, rows)));
    }

    @Override
    public void advance(Position from, Position to) {
        update("position = '" + to + "'", " AND position = '" + from + "' AND taken_by IS NULL");
    }

    @Override
    public void put(Entry entry) {
        String state = Sql.literal(entry.state().name().toLowerCase(Locale.ROOT));
        String detail = Sql.literal(entry.detail());
        write("INSERT INTO tailrace_tables VALUES (" + keyOf(entry.table()) + ", " + state + ", " + detail
                + ") ON DUPLICATE KEY UPDATE state = " + state + ", detail = " + detail);
    }

    @Override
    public void add(Entry entry) {
        takeOver(List.of(entry.table()));
        put(entry);
    }

    @Override
    public void remove(TableName table) {
        forget("tailrace_tables", table);
        clearRanges(table);
    }

    @Override
    public void addRange(TableName table, int range, long rows) {
        write("INSERT INTO tailrace_ranges VALUES (" + keyOf(table) + ", " + range + ", " + rows + ")");
    }

    @Override
    public void clearRanges(TableName table) {
        forget("tailrace_ranges", table);
    }

    /** Before a new load empties tables, ends the sessions of their last writer, whose locks it would wait for. */
    void makeWay(List<TableName> tables) {
        if (beginning) {
            conversation.jdbc(DOING, connection -> evict(connection, tables));
        }
    }

    /** Commits, if this epoch still holds the ledger. */
    void commit() {
        if (!guarded && lockedHolders().stream().noneMatch(holder -> holder.is(tenure))) {
            throw lost();
        }
        guarded = false;
        conversation.execute("COMMIT", "committing");
    }

    void rollback() {
        guarded = false;
        conversation.execute("ROLLBACK", "rolling back");
    }

    private void takeOver(List<TableName> tables) {
        beginning = false;
        Rivals rivals = conversation.jdbc(DOING, connection -> {
            LedgerTables.lock(connection);
            return evict(connection, tables);
        });
        for (String rival : rivals.pipelines()) {
            write("UPDATE tailrace_pipelines SET taken_by = " + pipeline + ", taken_table = "
                    + Sql.literal(rivals.tableOf(rival).toString()) + " WHERE pipeline = " + Sql.literal(rival));
        }
        // A rival could commit until it was fenced, which is after the engine looked for rows.
        empty.accept(rivals.tables());
    }

    private Rivals evict(MysqlConnection connection, List<TableName> tables) throws SQLException {
        refuseIfFenced(holders(connection, ""));
        Rivals rivals = Rivals.among(
                Sql.list(
                        connection,
                        "SELECT table_schema, table_name, pipeline FROM tailrace_tables JOIN tailrace_pipelines USING (pipeline) WHERE pipeline <> ? AND taken_by IS NULL",
                        Rivals.Writer::read,
                        tenure.pipelineId()),
                tables);
        for (String rival : rivals.pipelines()) {
            seats.of(rival).endOthers(connection);
        }
        return rivals;
    }

    /** A scan would wait at the rows of other tables, which a resync may hold for hours. Only a join takes a hint. */
    private void forget(String relation, TableName table) {
        write("DELETE entry FROM " + relation + " AS entry FORCE INDEX (PRIMARY)" + ofPipeline + " AND table_schema = "
                + Sql.literal(table.schema()) + " AND table_name = " + Sql.literal(table.name()));
    }

    private void update(String assignments, String condition) {
        if (write("UPDATE tailrace_pipelines SET " + assignments + ", committed_at = NOW(6)" + ofPipeline
                        + " AND epoch = " + tenure.epoch() + condition)
                != 1) {
            throw lost();
        }
        guarded = true;
    }

    private long write(String sql) {
        return conversation.write(new Command(sql), DOING);
    }

    private FaultException lost() {
        refuseIfFenced(lockedHolders());
        return PipelineFault.LEDGER_LOST.exception(
                conversation.faults().message(DOING, "it does not hold the position that this pipeline last wrote"));
    }

    private List<Holder> lockedHolders() {
        return conversation.jdbc(DOING, connection -> holders(connection, " LOCK IN SHARE MODE"));
    }

    private List<Holder> holders(MysqlConnection connection, String lock) throws SQLException {
        return Sql.list(
                connection,
                "SELECT epoch, `load`, taken_by, taken_table FROM tailrace_pipelines" + ofPipeline + lock,
                Holder::read);
    }

    private void refuseIfFenced(List<Holder> holders) {
        holders.forEach(
                holder -> holder.admit(tenure, why -> conversation.faults().message(DOING, why)));
    }

    private Optional<Contents> read(MysqlConnection connection) throws SQLException {
        List<Entry> tables = Sql.list(
                connection,
                "SELECT table_schema, table_name, state, detail FROM tailrace_tables" + ofPipeline + " ORDER BY 1, 2",
                row -> new Entry(
                        table(row),
                        TableProgress.State.valueOf(row.getString(3).toUpperCase(Locale.ROOT)),
                        row.getString(4)));
        record Copied(TableName table, int range, long rows) {}
        Map<TableName, Map<Integer, Long>> ranges = Sql.list(
                        connection,
                        "SELECT table_schema, table_name, `range`, `rows` FROM tailrace_ranges" + ofPipeline,
                        row -> new Copied(table(row), row.getInt(3), row.getLong(4)))
                .stream()
                .collect(Collectors.groupingBy(Copied::table, Collectors.toMap(Copied::range, Copied::rows)));
        return Sql.list(
                        connection,
                        "SELECT source, position FROM tailrace_pipelines" + ofPipeline + " AND `load` = "
                                + tenure.load(),
                        row -> new Contents(row.getString(1), Position.parse(row.getString(2)), tables, ranges))
                .stream()
                .findFirst();
    }

    private String keyOf(TableName table) {
        return pipeline + ", " + Sql.literal(table.schema()) + ", " + Sql.literal(table.name());
    }

    private static TableName table(ResultSet row) throws SQLException {
        return new TableName(row.getString(1), row.getString(2));
    }
}
