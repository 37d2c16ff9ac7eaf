package dev.tailrace.sqlserver.apply;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.Holder;
import dev.tailrace.connectors.jdbc.Rivals;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.target.Ledger;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** One pipeline's rows in the ledger. A commit holds a lock on its row in {@code tailrace.pipelines}, shared or not, so a claim waits for it. */
final class SqlServerLedger implements Ledger {
    private static final String DOING = "writing the ledger";

    private static final String HOLDER =
            "SELECT epoch, [load], taken_by, taken_table FROM tailrace.pipelines WITH (%s) WHERE pipeline = ?";
    private static final String ENROL = "INSERT INTO tailrace.pipelines (pipeline, epoch) VALUES (?, ?)";
    private static final String RAISE = "UPDATE tailrace.pipelines SET epoch = ? WHERE pipeline = ?";
    private static final String STANDING =
            "SELECT source, position FROM tailrace.pipelines WHERE pipeline = ? AND [load] = ?";

    private static final String BEGIN = """
            UPDATE tailrace.pipelines SET [load] = ?, source = ?, position = ?, taken_by = NULL, taken_table = NULL, committed_at = SYSUTCDATETIME()
            WHERE pipeline = ? AND epoch = ?""";

    private static final String ADVANCE = """
            UPDATE tailrace.pipelines SET position = ?, committed_at = SYSUTCDATETIME()
            WHERE pipeline = ? AND epoch = ? AND position = ? AND taken_by IS NULL""";

    /** Entries come and go only under the ledger's lock, and a resync may hold one for hours, so this waits for none. */
    private static final String WRITERS = """
            SELECT t.table_schema, t.table_name, t.pipeline FROM tailrace.tables t WITH (READUNCOMMITTED)
            JOIN tailrace.pipelines p WITH (READUNCOMMITTED) ON p.pipeline = t.pipeline WHERE t.pipeline <> ? AND p.taken_by IS NULL""";

    private static final String TAKE = "UPDATE tailrace.pipelines SET taken_by = ?, taken_table = ? WHERE pipeline = ?";

    private static final String OF_TABLE = " WHERE pipeline = ? AND table_schema = ? AND table_name = ?";
    private static final String ENTRIES =
            "SELECT table_schema, table_name, state, detail FROM tailrace.tables WHERE pipeline = ? ORDER BY 1, 2";
    private static final String REPLACE_ENTRY =
            "UPDATE tailrace.tables SET object_id = ISNULL(OBJECT_ID(?, 'U'), 0), state = ?, detail = ?" + OF_TABLE;

    private static final String ADD_ENTRY =
            "INSERT INTO tailrace.tables (object_id, state, detail, pipeline, table_schema, table_name) VALUES (ISNULL(OBJECT_ID(?, 'U'), 0), ?, ?, ?, ?, ?)";

    private static final String RANGES =
            "SELECT table_schema, table_name, [range], [rows] FROM tailrace.ranges WHERE pipeline = ?";
    private static final String ADD_RANGE =
            "INSERT INTO tailrace.ranges (pipeline, table_schema, table_name, [range], [rows]) VALUES (?, ?, ?, ?, ?)";

    private final Transaction transaction;
    private final Tenure tenure;
    private final String pipeline;
    private final Badges badges;
    private final Consumer<List<TableName>> empty;

    /** Whether the open transaction has seen that this tenure holds the ledger, and keeps it so. */
    private boolean guarded;

    /** Between a claim that found no load and its beginning. */
    private boolean beginning;

    SqlServerLedger(Transaction transaction, Tenure tenure, Badges badges, Consumer<List<TableName>> empty) {
        this.transaction = transaction;
        this.tenure = tenure;
        this.badges = badges;
        this.empty = empty;
        pipeline = tenure.pipelineId();
    }

    @Override
    public Optional<Contents> claim() {
        String doing = "claiming the ledger";
        transaction.run(doing, session -> {
            badges.endOthers(pipeline, tenure.epoch());
            LedgerTables.ensure(session);
        });
        Optional<Holder> holder = transaction.ask(doing, session -> holder(session, "UPDLOCK"));
        try {
            holder.ifPresent(this::admit);
        } catch (FaultException e) {
            rollback();
            throw e;
        }
        Optional<Contents> contents = transaction.ask(doing, session -> {
            if (holder.isEmpty()) {
                Sql.update(session, ENROL, pipeline, tenure.epoch());
            } else {
                Sql.update(session, RAISE, tenure.epoch(), pipeline);
            }
            return read(session);
        });
        guarded = true;
        commit();
        beginning = contents.isEmpty();
        return contents;
    }

    @Override
    public void begin(Contents contents) {
        takeOver(contents.tables().stream().map(Entry::table).toList());
        move(BEGIN, tenure.load(), contents.source(), contents.position().toString(), pipeline, tenure.epoch());
        write("DELETE FROM tailrace.tables WHERE pipeline = ?", pipeline);
        write("DELETE FROM tailrace.ranges WHERE pipeline = ?", pipeline);
        contents.tables().forEach(this::put);
        contents.ranges().forEach((table, copied) -> copied.forEach((range, rows) -> addRange(table, range, rows)));
    }

    @Override
    public void advance(Position from, Position to) {
        move(ADVANCE, to.toString(), pipeline, tenure.epoch(), from.toString());
    }

    @Override
    public void put(Entry entry) {
        TableName table = entry.table();
        Object[] values = {
            Sql.quote(table),
            entry.state().name().toLowerCase(Locale.ROOT),
            entry.detail(),
            pipeline,
            table.schema(),
            table.name()
        };
        if (write(REPLACE_ENTRY, values) == 0) {
            write(ADD_ENTRY, values);
        }
    }

    @Override
    public void add(Entry entry) {
        takeOver(List.of(entry.table()));
        put(entry);
    }

    @Override
    public void remove(TableName table) {
        transaction.run(DOING, LedgerTables::lock);
        write("DELETE FROM tailrace.tables" + OF_TABLE, pipeline, table.schema(), table.name());
        clearRanges(table);
    }

    @Override
    public void addRange(TableName table, int range, long rows) {
        write(ADD_RANGE, pipeline, table.schema(), table.name(), range, rows);
    }

    @Override
    public void clearRanges(TableName table) {
        write("DELETE FROM tailrace.ranges" + OF_TABLE, pipeline, table.schema(), table.name());
    }

    /** A new load empties its tables before it takes them, and would wait for the locks of their last writer. */
    void makeWay(List<TableName> tables) {
        if (beginning) {
            evict(tables);
        }
    }

    /** Fails unless this tenure holds the ledger, which it then does until the transaction ends. */
    void guard() {
        if (!guarded && lockedHolder().filter(holder -> holder.is(tenure)).isEmpty()) {
            throw lost();
        }
        guarded = true;
    }

    void commit() {
        guard();
        guarded = false;
        transaction.commit();
    }

    void rollback() {
        guarded = false;
        transaction.rollback();
    }

    private void takeOver(List<TableName> tables) {
        beginning = false;
        transaction.run(DOING, LedgerTables::lock);
        Rivals rivals = evict(tables);
        rivals.pipelines()
                .forEach(rival -> write(TAKE, pipeline, rivals.tableOf(rival).toString(), rival));
        // Until now a rival could add rows that the review did not see.
        empty.accept(rivals.tables());
    }

    private Rivals evict(List<TableName> tables) {
        return transaction.ask(DOING, session -> {
            holder(session, "READUNCOMMITTED").ifPresent(this::admit);
            Rivals rivals = Rivals.among(Sql.list(session, WRITERS, Rivals.Writer::read, pipeline), tables);
            for (String rival : rivals.pipelines()) {
                badges.endOthers(rival, Long.MAX_VALUE);
            }
            return rivals;
        });
    }

    private void move(String sql, Object... parameters) {
        if (write(sql, parameters) != 1) {
            throw lost();
        }
        guarded = true;
    }

    private int write(String sql, Object... parameters) {
        return transaction.ask(DOING, session -> Sql.update(session, sql, parameters));
    }

    private FaultException lost() {
        lockedHolder().ifPresent(this::admit);
        return PipelineFault.LEDGER_LOST.exception(
                transaction.message(DOING, "its row is gone, or has another position than this pipeline wrote"));
    }

    private void admit(Holder holder) {
        holder.admit(tenure, why -> transaction.message(DOING, why));
    }

    /** The hint has it lock, and read what is committed now, even where the database gives readers versions. */
    private Optional<Holder> lockedHolder() {
        return transaction.ask(DOING, session -> holder(session, "REPEATABLEREAD"));
    }

    private Optional<Holder> holder(Session session, String hint) throws SQLException {
        return Sql.list(session, HOLDER.formatted(hint), Holder::read, pipeline).stream()
                .findFirst();
    }

    private Optional<Contents> read(Session session) throws SQLException {
        List<Entry> entries = new ArrayList<>();
        Map<TableName, Map<Integer, Long>> ranges = new HashMap<>();
        Sql.each(
                session,
                ENTRIES,
                List.of(pipeline),
                row -> entries.add(new Entry(
                        table(row),
                        TableProgress.State.valueOf(row.getString(3).toUpperCase(Locale.ROOT)),
                        row.getString(4))));
        Sql.each(
                session,
                RANGES,
                List.of(pipeline),
                row -> ranges.computeIfAbsent(table(row), any -> new HashMap<>())
                        .put(row.getInt(3), row.getLong(4)));
        return Sql.list(
                        session,
                        STANDING,
                        row -> new Contents(row.getString(1), Position.parse(row.getString(2)), entries, ranges),
                        pipeline,
                        tenure.load())
                .stream()
                .findFirst();
    }

    private static TableName table(ResultSet row) throws SQLException {
        return new TableName(row.getString(1), row.getString(2));
    }
}
