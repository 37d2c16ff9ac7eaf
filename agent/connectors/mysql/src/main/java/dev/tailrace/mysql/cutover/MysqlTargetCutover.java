package dev.tailrace.mysql.cutover;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.KeptSession;
import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.spi.cutover.Counter;
import dev.tailrace.spi.cutover.Lack;
import dev.tailrace.spi.cutover.Places;
import dev.tailrace.spi.cutover.Survey;
import dev.tailrace.spi.cutover.TargetCutover;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A MySQL or MariaDB target's part in a cut-over. */
public final class MysqlTargetCutover implements TargetCutover {
    /** Whatever else needs the table queues behind a statement that waits for it. */
    static final String PATIENCE = "SET lock_wait_timeout = 10";

    private static final String TABLES =
            "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_TYPE = 'BASE TABLE'";

    private final KeptSession<MysqlConnection> session;

    public MysqlTargetCutover(Connections connections) {
        session = new KeptSession<>(connections.faults(), () -> {
            MysqlConnection connection = connections.open();
            Sql.execute(connection, PATIENCE);
            return connection;
        });
    }

    @Override
    public Survey survey(List<TableName> tables) {
        return session.once("surveying the target", connection -> MysqlSurvey.read(connection, tables));
    }

    @Override
    public Optional<List<Lack>> lacks(Survey source, Survey own, Places places) {
        if (!(source instanceof MysqlSurvey theirs && own instanceof MysqlSurvey ours)) {
            return Optional.empty();
        }
        Set<String> databases = new HashSet<>();
        ours.tables().keySet().forEach(table -> databases.add(table.schema()));
        theirs.tables()
                .values()
                .forEach(table -> table.foreignKeys()
                        .forEach(key -> databases.add(key.parent().schema())));
        Set<TableName> tables = new HashSet<>();
        for (String database : databases) {
            tables.addAll(session.once(
                    "listing tables",
                    connection ->
                            Sql.list(connection, TABLES, row -> new TableName(database, row.getString(1)), database)));
        }
        List<Lack> lacks = new MissingParts(theirs, ours, places, tables::contains).find();
        lacks.addAll(MissingObjects.find(theirs, ours, places));
        return Optional.of(lacks);
    }

    @Override
    public void create(List<String> statements) {
        session.once("creating it", connection -> {
            for (String statement : statements) {
                Sql.execute(connection, statement);
            }
            return true;
        });
    }

    @Override
    public List<Counter> counters(List<TableName> tables) {
        return session.once("reading auto-increments", connection -> Counters.read(connection, tables));
    }

    @Override
    public Optional<BigInteger> furthest(Counter counter) {
        return session.once(
                "finding the last number of " + counter.label(), connection -> Counters.furthest(connection, counter));
    }

    @Override
    public void advance(Counter counter, BigInteger next) {
        session.once("moving the counter of " + counter.label(), connection -> {
            Counters.advance(connection, counter, next);
            return true;
        });
    }

    @Override
    public void close() {
        session.close();
    }
}
