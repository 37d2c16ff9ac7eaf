package dev.tailrace.postgres.cutover;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.postgres.log.Writers;
import dev.tailrace.spi.cutover.Counter;
import dev.tailrace.spi.cutover.SourceCutover;
import dev.tailrace.spi.cutover.Survey;
import java.util.List;

/** What a PostgreSQL source tells a cut-over. Each call has a session of its own. */
public final class PostgresSourceCutover implements SourceCutover {
    /** Every login sees all locks. A prepared transaction has no session, and autovacuum has no user. */
    private static final String WRITERS = """
            WITH RECURSIVE member(oid) AS (
                SELECT unnest(?::int8[]::oid[])
              UNION
                SELECT c.oid FROM member m JOIN pg_inherits i ON i.inhparent = m.oid JOIN pg_class c ON c.oid = i.inhrelid AND c.relispartition)
            SELECT DISTINCT coalesce('session ' || l.pid || ' of user ' || a.usename, 'a prepared transaction')
            FROM pg_locks l JOIN member m ON m.oid = l.relation LEFT JOIN pg_stat_activity a ON a.pid = l.pid
            WHERE l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
              AND l.mode IN ('RowExclusiveLock', 'AccessExclusiveLock') AND (l.pid IS NULL OR a.usename IS NOT NULL) ORDER BY 1
            """;

    private final Connections connections;

    public PostgresSourceCutover(Connections connections) {
        this.connections = connections;
    }

    @Override
    public Survey survey(List<TableName> tables) {
        return connections.with("surveying the source", connection -> PostgresSurvey.read(connection, tables));
    }

    @Override
    public Class<? extends Survey> surveyType() {
        return PostgresSurvey.class;
    }

    @Override
    public List<Counter> counters(List<TableName> tables) {
        return connections.with("reading sequences", connection -> {
            Sql.execute(connection, "SET lock_timeout = '10s'");
            return Counters.read(connection, tables);
        });
    }

    @Override
    public Writers writers(List<TableName> tables) {
        return connections.with(
                "looking for open transactions",
                connection -> new Writers(
                        Sql.list(
                                connection,
                                WRITERS,
                                row -> row.getString(1),
                                PostgresSurvey.oids(PostgresSurvey.tables(connection, tables))),
                        null));
    }
}
