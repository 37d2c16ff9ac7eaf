package dev.tailrace.mysql.apply;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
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
import java.util.Set;

/** A session that is always in a transaction, and but for {@link #alter} runs nothing that the server would commit by itself. */
public final class MysqlSession implements TargetSession {
    private final MysqlConnection connection;
    private final Conversation conversation;
    private final MysqlLedger ledger;
    private final MysqlCrossing crossing;
    private final Repertoires repertoires;
    private final Bulk bulk;
    private final Stage stage;
    private final Turns turns;
    private final Map<Destination, TableWriter> writers = new HashMap<>();

    private record Destination(TableLayout layout, TableName table) {}

    /** All the sessions of a target share {@code withDeletedRows}, which must be safe for many threads. */
    public MysqlSession(Connections connections, Tenure tenure, Set<TableName> withDeletedRows) {
        connection = connections.open();
        Seats seats = new Seats(tenure.pipelineId(), connections.database());
        try {
            conversation = new Conversation(connection, connections.faults());
            seats.take(connection);
        } catch (SQLException e) {
            connection.close();
            throw connections.faults().of(e, "setting up a session");
        }
        turns = new Turns(conversation, withDeletedRows);
        ledger = new MysqlLedger(conversation, tenure, seats, turns, this::empty);
        repertoires = new Repertoires(conversation);
        crossing = new MysqlCrossing(conversation, tenure, connections.database());
        bulk = new Bulk(conversation);
        stage = new Stage(conversation, bulk);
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
        return writers.computeIfAbsent(
                new Destination(layout, table),
                any -> new MysqlWriter(
                        new BoundTable(layout, table, conversation, repertoires),
                        conversation,
                        bulk,
                        stage,
                        turns,
                        crossing::isPrepared));
    }

    /** TRUNCATE would commit. */
    @Override
    public void empty(List<TableName> tables) {
        ledger.makeWay(tables);
        for (TableName table : tables) {
            BoundTable.lookUp(table, conversation);
            turns.mayHaveDeletedRows(table);
            conversation.write(new Command("DELETE FROM " + Sql.quote(table)), "emptying table " + table);
        }
    }

    /** Readers see deleted rows until the commit. */
    @Override
    public void clear(TableName table) {
        empty(List.of(table));
    }

    @Override
    public boolean altersInTransaction() {
        return false;
    }

    @Override
    public List<String> alteration(Reshape reshape, TableName table) {
        return new Alteration(reshape, table, conversation, repertoires).statements();
    }

    /** Only a commit checks the epoch. A claim that comes after it ends this session, and its statement with it. */
    @Override
    public List<String> alter(Reshape reshape, TableName table) {
        writers.keySet().removeIf(destination -> destination.table().equals(table));
        commit();
        Alteration alteration = new Alteration(reshape, table, conversation, repertoires);
        alteration.run(stage, this::commit);
        return alteration.statements();
    }

    @Override
    public void commit() {
        ledger.commit();
        turns.end();
    }

    @Override
    public void rollback() {
        ledger.rollback();
        turns.end();
    }

    @Override
    public void close() {
        connection.close();
    }
}
