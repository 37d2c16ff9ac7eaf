package dev.tailrace.sqlserver.apply;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.tables.Reshape;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Ledger;
import dev.tailrace.spi.target.TableWriter;
import dev.tailrace.spi.target.TargetSession;
import dev.tailrace.sqlserver.connection.Connections;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.prepare.Service;
import dev.tailrace.sqlserver.prepare.TargetTable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A session on a target. Each write is sent when it is asked for. */
public final class SqlServerSession implements TargetSession {
    /** Filtered indexes and computed columns need these, whatever the database's defaults are. */
    private static final String SETTINGS = """
            SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET ANSI_WARNINGS ON; SET ANSI_PADDING ON; SET NUMERIC_ROUNDABORT OFF""";

    private record Destination(TableLayout layout, TableName table) {}

    private final Session session;
    private final boolean encrypts;
    private final Transaction transaction;
    private final SqlServerLedger ledger;
    private final Stage stage = new Stage();
    private final Map<Destination, TableWriter> writers = new HashMap<>();

    public SqlServerSession(Connections connections, Service service, Tenure tenure, Duration lookEvery) {
        session = connections.openEncrypting();
        Badges badges;
        try {
            service.require(session);
            Sql.execute(session, SETTINGS);
            badges = new Badges(connections, session, tenure);
        } catch (SQLException | FaultException e) {
            session.close();
            throw e instanceof SQLException failure
                    ? connections.faults().of(failure, "setting up a session")
                    : (FaultException) e;
        }
        encrypts = connections.hasColumnKeys();
        transaction =
                new Transaction(session, connections.faults(), new Lookout(connections, badges.sessionId(), lookEvery));
        ledger = new SqlServerLedger(transaction, tenure, badges, this::empty);
    }

    @Override
    public Ledger ledger() {
        return ledger;
    }

    @Override
    public TableWriter writer(TableLayout layout, TableName table) {
        return writers.computeIfAbsent(new Destination(layout, table), any -> {
            BoundTable bound = new BoundTable(layout, lookUp(table));
            bound.columns.forEach(column -> column.requireKeys(encrypts, table));
            return new SqlServerWriter(bound, transaction, stage);
        });
    }

    /** TRUNCATE would shut readers out, and is refused for a table that a foreign key names, even one that is turned off. */
    @Override
    public void empty(List<TableName> tables) {
        ledger.makeWay(tables);
        for (TableName table : tables) {
            lookUp(table);
            transaction.run(
                    "emptying table " + table, inside -> Sql.execute(inside, "DELETE FROM " + Sql.quote(table)));
        }
    }

    @Override
    public void clear(TableName table) {
        empty(List.of(table));
    }

    @Override
    public boolean altersInTransaction() {
        return true;
    }

    @Override
    public List<String> alteration(Reshape reshape, TableName table) {
        return new Alteration(reshape, lookUp(table), transaction).statements();
    }

    @Override
    public List<String> alter(Reshape reshape, TableName table) {
        writers.keySet().removeIf(destination -> destination.table().equals(table));
        ledger.guard();
        Alteration alteration = new Alteration(reshape, lookUp(table), transaction);
        alteration.run();
        return alteration.statements();
    }

    @Override
    public void commit() {
        ledger.commit();
    }

    /** It may undo an alteration, so tables are looked up again. */
    @Override
    public void rollback() {
        stage.forget();
        writers.clear();
        ledger.rollback();
    }

    @Override
    public void close() {

        session.close();
    }

    private TargetTable lookUp(TableName table) {
        return transaction.ask("looking up table " + table, inside -> TargetTable.require(inside, table));
    }
}
