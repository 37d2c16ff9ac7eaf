package dev.tailrace.postgres.apply;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.connection.Faults;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.postgres.wire.BoundTable;
import dev.tailrace.postgres.wire.Conversation;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.tables.Reshape;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Crossing;
import dev.tailrace.spi.target.Ledger;
import dev.tailrace.spi.target.TableWriter;
import dev.tailrace.spi.target.TargetSession;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A session that writes as a replica does. */
public final class PostgresSession implements TargetSession {
    /** A target sends only tags, errors and a few empty rows. */
    private static final int MAX_ANSWER_BYTES = 64 << 20;

    /**
     * Every row is found by its key, so plans are pinned to index probes: left alone, the planner joins a staged set by hashing
     * the whole table. The source lets go of its log on the strength of a commit here, so that must be durable.
     */
    private static final String SETTINGS = """
            SET session_replication_role = replica;
            SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off; SET enable_bitmapscan = off;
            SET plan_cache_mode = force_generic_plan; SET temp_buffers = '32MB';
            SELECT set_config('synchronous_commit', 'local', false) WHERE current_setting('synchronous_commit') = 'off'
            """;

    /** A quarter of the server's table of locks, which all of its sessions share. */
    private static final String SPARE_LOCKS = """
            SELECT current_setting('max_locks_per_transaction')::int
                * (current_setting('max_connections')::int + current_setting('max_prepared_transactions')::int) / 4
            """;

    private final PostgresConnection connection;
    private final int spareLocks;
    private final Faults faults;
    private final Conversation conversation;
    private final Transaction transaction;
    private final Stages stages;
    private final PostgresLedger ledger;
    private final Crossing crossing;
    private final Map<Destination, TableWriter> writers = new HashMap<>();

    private record Destination(TableLayout layout, TableName table) {}

    public PostgresSession(Connections connections, Tenure tenure) {
        connection = connections.open(applicationName(tenure.pipelineId()));
        try {
            Sql.execute(connection, SETTINGS);
            spareLocks = Sql.one(connection, SPARE_LOCKS, row -> row.getInt(1));
        } catch (SQLException e) {
            connection.close();
            throw connections.faults().of(e, "setting up a session");
        }
        faults = connections.faults();
        conversation = new Conversation(connection, faults, MAX_ANSWER_BYTES);
        transaction = new Transaction(conversation);
        stages = new Stages(transaction);
        ledger = new PostgresLedger(transaction, faults, tenure);
        crossing = new PostgresCrossing(transaction, tenure);
    }

    static String applicationName(String pipelineId) {
        return "tailrace apply " + pipelineId;
    }

    @Override
    public Ledger ledger() {
        return ledger;
    }

    @Override
    public Optional<Crossing> crossing() {
        return Optional.of(crossing);
    }

    @Override
    public TableWriter writer(TableLayout layout, TableName table) {
        return writers.computeIfAbsent(new Destination(layout, table), any -> {
            BoundTable bound = conversation.jdbc(
                    "looking up table " + table, connection -> BoundTable.read(connection, layout, table));
            return CheckedWriter.around(new PostgresWriter(transaction, bound, stages, spareLocks), layout, bound);
        });
    }

    @Override
    public void empty(List<TableName> tables) {
        ledger.makeWay(tables);
        Emptying.empty(transaction.in(), tables);
    }

    @Override
    public void clear(TableName table) {
        Emptying.clear(transaction.in(), table);
    }

    @Override
    public boolean altersInTransaction() {
        return true;
    }

    @Override
    public List<String> alteration(Reshape reshape, TableName table) {
        return new Altering(transaction, faults, reshape, table).rehearse();
    }

    /** The server itself plans prepared statements anew, and a stage depends on no table. The table's children change with it. */
    @Override
    public List<String> alter(Reshape reshape, TableName table) {
        writers.clear();
        return new Altering(transaction, faults, reshape, table).perform();
    }

    @Override
    public void commit() {
        stages.finish();
        ledger.commit();
    }

    @Override
    public void rollback() {
        // They may have been bound to columns that are undone now.
        writers.clear();
        stages.forget();
        ledger.rollback();
    }

    @Override
    public void close() {
        connection.close();
    }
}
