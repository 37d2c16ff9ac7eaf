package dev.tailrace.mysql.cutover;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.SqlFunction;
import dev.tailrace.mysql.catalog.Login;
import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.spi.cutover.Counter;
import dev.tailrace.spi.cutover.SourceCutover;
import dev.tailrace.spi.cutover.Survey;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a MySQL or MariaDB source tells a cut-over. Each call has a session of its own. */
public final class MysqlSourceCutover implements SourceCutover {
    private static final int NEEDS_PRIVILEGE = 1227;
    private static final String WRITING =
            "SELECT trx_mysql_thread_id FROM information_schema.INNODB_TRX WHERE trx_rows_modified > 0 ORDER BY 1";

    private record Client(long id, String user, @Nullable String database) {}

    private final Connections connections;

    public MysqlSourceCutover(Connections connections) {
        this.connections = connections;
    }

    @Override
    public Survey survey(List<TableName> tables) {
        return with("surveying the source", connection -> MysqlSurvey.read(connection, tables));
    }

    @Override
    public Class<? extends Survey> surveyType() {
        return MysqlSurvey.class;
    }

    @Override
    public List<Counter> counters(List<TableName> tables) {
        return with("reading auto-increments", connection -> Counters.read(connection, tables));
    }

    /** InnoDB does not say which tables a transaction has changed, so the database that its session uses must do. */
    @Override
    public Writers writers(List<TableName> tables) {
        return with("looking for open transactions", connection -> {
            Login login = Login.of(connection);
            List<Long> writing;
            try {
                writing = Sql.list(connection, WRITING, row -> row.getLong(1));
            } catch (SQLException e) {
                if (e.getErrorCode() != NEEDS_PRIVILEGE) {
                    throw e;
                }
                return new Writers(
                        List.of(),
                        "The login may not see open transactions. This shows them: GRANT PROCESS ON *.* TO "
                                + login.account() + ";");
            }
            Map<Boolean, List<String>> sessions = Sql.list(
                            connection,
                            "SHOW PROCESSLIST",
                            row -> new Client(row.getLong("Id"), row.getString("User"), row.getString("db")))
                    .stream()
                    .filter(client -> writing.contains(client.id()))
                    .collect(Collectors.partitioningBy(
                            client -> client.database() == null
                                    || client.database().equals(login.database()),
                            Collectors.mapping(
                                    client -> "session " + client.id() + " of user " + client.user(),
                                    Collectors.toList())));
            List<String> elsewhere = requireNonNull(sessions.get(false));
            return new Writers(
                    Stream.concat(
                                    requireNonNull(sessions.get(true)).stream(),
                                    writing.contains(0L) ? Stream.of("a prepared transaction") : Stream.empty())
                            .toList(),
                    elsewhere.isEmpty()
                            ? null
                            : "These write from other databases, and are taken to leave this one alone: "
                                    + String.join(", ", elsewhere) + ".");
        });
    }

    private <T> T with(String doing, SqlFunction<MysqlConnection, T> work) {
        return connections.with(doing, connection -> {
            Sql.execute(connection, MysqlTargetCutover.PATIENCE);
            return work.apply(connection);
        });
    }
}
