package dev.tailrace.postgres.cutover;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.KeptSession;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.cutover.Counter;
import dev.tailrace.spi.cutover.Lack;
import dev.tailrace.spi.cutover.Places;
import dev.tailrace.spi.cutover.Survey;
import dev.tailrace.spi.cutover.TargetCutover;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/** A PostgreSQL target's part in a cut-over. */
public final class PostgresTargetCutover implements TargetCutover {
    private final Connections connections;
    private final KeptSession<PostgresConnection> session;

    public PostgresTargetCutover(Connections connections) {
        this.connections = connections;
        session = new KeptSession<>(connections.faults(), () -> {
            PostgresConnection connection = connections.open("tailrace cutover");
            Sql.execute(connection, "SET lock_timeout = '10s'");
            return connection;
        });
    }

    @Override
    public Survey survey(List<TableName> tables) {
        return session.once("surveying the target", connection -> PostgresSurvey.read(connection, tables));
    }

    @Override
    public Optional<List<Lack>> lacks(Survey source, Survey own, Places places) {
        if (!(source instanceof PostgresSurvey theirs && own instanceof PostgresSurvey ours)) {
            return Optional.empty();
        }
        return session.once("finding what the target lacks", connection -> {
            Inhabitants inhabitants = new Inhabitants(connection);
            List<Lack> lacks =
                    new MissingParts(connection, connections.faults(), theirs, ours, places, inhabitants).find();
            lacks.addAll(new MissingObjects(ours, places, inhabitants).find(connection, theirs));
            return Optional.of(lacks);
        });
    }

    @Override
    public void create(List<String> statements) {
        session.once("creating it", connection -> {
            Sql.execute(connection, "BEGIN");
            for (String statement : statements) {
                Sql.execute(connection, statement);
            }
            Sql.execute(connection, "COMMIT");
            return true;
        });
    }

    @Override
    public List<Counter> counters(List<TableName> tables) {
        return session.once("reading sequences", connection -> Counters.read(connection, tables));
    }

    @Override
    public Optional<BigInteger> furthest(Counter counter) {
        return session.once(
                "finding the last number of " + counter.label(), connection -> Counters.furthest(connection, counter));
    }

    @Override
    public void advance(Counter counter, BigInteger next) {
        session.once("moving sequence " + counter.name(), connection -> {
            Counters.advance(connection, counter, next);
            return true;
        });
    }

    @Override
    public void close() {
        session.close();
    }
}
