package dev.tailrace.postgres.apply;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.Holder;
import dev.tailrace.connectors.jdbc.Rivals;
import dev.tailrace.postgres.connection.Faults;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.postgres.wire.Command;
import dev.tailrace.postgres.wire.Conversation;
import dev.tailrace.postgres.wire.Parameters;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.target.Ledger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** One pipeline's rows in the ledger. Every commit locks its row in {@code pipelines}, so a claim waits for commits under way. */
final class PostgresLedger implements Ledger {
    private static final String DOING = "writing the ledger";
    private static final String OF_TABLE = " WHERE pipeline = $1 AND table_schema = $2 AND table_name = $3";

    private static final Command PUT = new Command("""
            INSERT INTO tailrace.tables VALUES ($1, $2, $3, $4, $5)
            ON CONFLICT (pipeline, table_schema, table_name) DO UPDATE SET state = excluded.state, detail = excluded.detail
            """, DOING);
    private static final Command ADD_RANGE =
            new Command("INSERT INTO tailrace.ranges VALUES ($1, $2, $3, $4, $5)", DOING);
    private static final Command REMOVE = new Command("DELETE FROM tailrace.tables" + OF_TABLE, DOING);
    private static final Command CLEAR_RANGES = new Command("DELETE FROM tailrace.ranges" + OF_TABLE, DOING);

    /** Only those that this login may end: asking for any other is an error. */
    private static final String END_SESSIONS = """
            SELECT pg_terminate_backend(pid) FROM pg_stat_activity JOIN pg_roles owner ON owner.oid = usesysid
            WHERE application_name = ? AND datname = current_database() AND pid <> pg_backend_pid()
                AND CASE WHEN rolsuper THEN current_setting('is_superuser')::boolean
                    ELSE pg_has_role(usesysid, 'USAGE') OR pg_has_role('pg_signal_backend', 'USAGE') END
            """;

    private final Transaction transaction;
    private final Faults faults;
    private final Tenure tenure;
    private final Command advance = new Command(
            "UPDATE tailrace.pipelines SET position = $4, committed_at = now() WHERE pipeline = $1 AND epoch = $2 AND position = $3 AND taken_by IS NULL",
            DOING,
            this::lost);
    private final Command guard = new Command(
            "SELECT FROM tailrace.pipelines WHERE pipeline = $1 AND epoch = $2 AND taken_by IS NULL FOR SHARE",
            DOING,
            this::lost);
    private boolean guarded;

    /** Between a claim that found no load and its beginning. */
    private boolean beginning;

    PostgresLedger(Transaction transaction, Faults faults, Tenure tenure) {
        this.transaction = transaction;
        this.faults = faults;
        this.tenure = tenure;
    }

    @Override
    public Optional<Contents> claim() {
        Optional<Contents> contents = transaction.in().jdbc("claiming the ledger", connection -> {
            if (!LedgerSchema.exists(connection)) {
                // A predecessor may have frozen while it made the ledger.
                endSessions(connection, tenure.pipelineId());
            }
            LedgerSchema.ensure(connection);
            refuseIfFenced(connection);
            endSessions(connection, tenure.pipelineId());
            Sql.one(
                    connection,
                    "INSERT INTO tailrace.pipelines AS p (pipeline, epoch) VALUES (?, ?) ON CONFLICT (pipeline) DO UPDATE SET epoch = greatest(p.epoch, excluded.epoch) RETURNING epoch",
                    row -> row.getLong(1),
                    tenure.pipelineId(),
                    tenure.epoch());
            refuseIfFenced(connection);
            return read(connection);
        });
        transaction.commit();
        beginning = contents.isEmpty();
        return contents;
    }

    @Override
    public void begin(Contents contents) {
        Conversation conversation = transaction.in();
        takeOver(contents.tables().stream().map(Entry::table).toList());
        Command reset = new Command(
                "UPDATE tailrace.pipelines SET load = $3, source = $4, position = $5, committed_at = now(), taken_by = NULL, taken_table = NULL WHERE pipeline = $1 AND epoch = $2",
                DOING,
                this::lost);
        conversation.sendOnce(
                reset,
                Parameters.of(
                        tenure.pipelineId(),
                        tenure.epoch(),
                        tenure.load(),
                        contents.source(),
                        contents.position().toString()),
                1);
        for (String table : List.of("tailrace.tables", "tailrace.ranges")) {
            conversation.sendOnce(
                    new Command("DELETE FROM " + table + " WHERE pipeline = $1", DOING),
                    Parameters.of(tenure.pipelineId()),
                    Conversation.ANY);
        }
        contents.tables().forEach(this::put);
        contents.ranges().forEach((table, ranges) -> ranges.forEach((range, rows) -> addRange(table, range, rows)));
    }

    @Override
    public void advance(Position from, Position to) {
        transaction
                .in()
                .send(advance, Parameters.of(tenure.pipelineId(), tenure.epoch(), from.toString(), to.toString()), 1);
        guarded = true;
    }

    @Override
    public void put(Entry entry) {
        transaction
                .in()
                .send(
                        PUT,
                        Parameters.of(
                                tenure.pipelineId(),
                                entry.table().schema(),
                                entry.table().name(),
                                entry.state().name().toLowerCase(Locale.ROOT),
                                entry.detail()),
                        1);
    }

    @Override
    public void add(Entry entry) {
        takeOver(List.of(entry.table()));
        put(entry);
    }

    @Override
    public void remove(TableName table) {
        transaction
                .in()
                .send(REMOVE, Parameters.of(tenure.pipelineId(), table.schema(), table.name()), Conversation.ANY);
        clearRanges(table);
    }

    @Override
    public void addRange(TableName table, int range, long rows) {
        transaction
                .in()
                .send(
                        ADD_RANGE,
                        Parameters.of(tenure.pipelineId(), table.schema(), table.name(), (long) range, rows),
                        1);
    }

    @Override
    public void clearRanges(TableName table) {
        transaction
                .in()
                .send(CLEAR_RANGES, Parameters.of(tenure.pipelineId(), table.schema(), table.name()), Conversation.ANY);
    }

    /** Before a new load empties tables, ends the sessions of their last writer, whose locks it would wait for. */
    void makeWay(List<TableName> tables) {
        if (beginning) {
            transaction.in().jdbc(DOING, connection -> evict(connection, tables));
        }
    }

    /** Commits, if this epoch still holds the ledger. */
    void commit() {
        if (!guarded) {
            transaction.in().send(guard, Parameters.of(tenure.pipelineId(), tenure.epoch()), 1);
        }
        guarded = false;
        transaction.commit();
    }

    void rollback() {
        guarded = false;
        transaction.rollback();
    }

    private void takeOver(List<TableName> tables) {
        List<TableName> taken = transaction.in().jdbc(DOING, connection -> {
            LedgerSchema.lock(connection);
            Rivals rivals = evict(connection, tables);
            for (String rival : rivals.pipelines()) {
                Sql.list(
                        connection,
                        "UPDATE tailrace.pipelines SET taken_by = ?, taken_table = ? WHERE pipeline = ? RETURNING epoch",
                        row -> row.getLong(1),
                        tenure.pipelineId(),
                        rivals.tableOf(rival).toString(),
                        rival);
            }
            return rivals.tables();
        });
        // A rival could commit until it was fenced, which is after the engine looked for rows.
        if (!taken.isEmpty()) {
            Emptying.empty(transaction.in(), taken);
        }
        beginning = false;
    }

    private Rivals evict(PostgresConnection connection, List<TableName> tables) throws SQLException {
        refuseIfFenced(connection);
        Rivals rivals = Rivals.among(
                Sql.list(
                        connection,
                        "SELECT table_schema, table_name, pipeline FROM tailrace.tables JOIN tailrace.pipelines USING (pipeline) WHERE pipeline <> ? AND taken_by IS NULL",
                        Rivals.Writer::read,
                        tenure.pipelineId()),
                tables);
        for (String rival : rivals.pipelines()) {
            endSessions(connection, rival);
        }
        return rivals;
    }

    /** A session that lost its agent may hold its locks for as long as the server takes to notice. */
    private static void endSessions(PostgresConnection connection, String pipelineId) throws SQLException {
        // A transaction otherwise keeps its first view of the sessions.
        Sql.execute(connection, "SELECT pg_stat_clear_snapshot()");
        Sql.list(connection, END_SESSIONS, row -> row.getBoolean(1), PostgresSession.applicationName(pipelineId));
    }

    private FaultException lost() {
        return transaction.in().jdbc(DOING, connection -> {
            refuseIfFenced(connection);
            return PipelineFault.LEDGER_LOST.exception(
                    faults.message(DOING, "it does not hold the position that this pipeline last wrote"));
        });
    }

    private void refuseIfFenced(PostgresConnection connection) throws SQLException {
        Sql.list(
                        connection,
                        "SELECT epoch, load, taken_by, taken_table FROM tailrace.pipelines WHERE pipeline = ?",
                        Holder::read,
                        tenure.pipelineId())
                .forEach(holder -> holder.admit(tenure, why -> faults.message(DOING, why)));
    }

    private Optional<Contents> read(PostgresConnection connection) throws SQLException {
        String id = tenure.pipelineId();
        List<Entry> tables = Sql.list(
                connection,
                "SELECT table_schema, table_name, state, detail FROM tailrace.tables WHERE pipeline = ? ORDER BY 1, 2",
                row -> new Entry(
                        table(row),
                        TableProgress.State.valueOf(row.getString(3).toUpperCase(Locale.ROOT)),
                        row.getString(4)),
                id);
        record Range(TableName table, int number, long rows) {}
        Map<TableName, Map<Integer, Long>> ranges = Sql.list(
                        connection,
                        "SELECT table_schema, table_name, range, rows FROM tailrace.ranges WHERE pipeline = ?",
                        row -> new Range(table(row), row.getInt(3), row.getLong(4)),
                        id)
                .stream()
                .collect(Collectors.groupingBy(Range::table, Collectors.toMap(Range::number, Range::rows)));
        return Sql.list(
                        connection,
                        "SELECT source, position FROM tailrace.pipelines WHERE pipeline = ? AND load = ?",
                        row -> new Contents(row.getString(1), Position.parse(row.getString(2)), tables, ranges),
                        id,
                        tenure.load())
                .stream()
                .findFirst();
    }

    private static TableName table(ResultSet row) throws SQLException {
        return new TableName(row.getString(1), row.getString(2));
    }
}
