package dev.tailrace.mysql.prepare;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.catalog.Login;
import dev.tailrace.mysql.catalog.ServerChecks;
import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.spi.target.Naming;
import dev.tailrace.spi.target.TargetCatalog;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a MySQL or MariaDB target says of itself, and the creating of tables on it. Each call has a session of its own. */
public final class MysqlTargetCatalog implements TargetCatalog {
    /** In seconds. A review or a creation that waits for a table's lock would hold up everyone behind it. */
    private static final String PATIENCE = "SET lock_wait_timeout = 10";

    private static final Set<Integer> DENIED_OR_ABSENT = Set.of(1142, 1146);

    /** MariaDB's catalog compares names in any letter case. */
    private static final String REFERRERS = """
            SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.KEY_COLUMN_USAGE
            WHERE REFERENCED_TABLE_SCHEMA = ? AND REFERENCED_TABLE_NAME = ?
              AND (@@lower_case_table_names <> 0 OR CAST(REFERENCED_TABLE_NAME AS BINARY) = CAST(? AS BINARY))
            ORDER BY 1, 2""";

    private final Connections connections;

    public MysqlTargetCatalog(Connections connections) {
        this.connections = connections;
    }

    @Override
    public List<Check> check() {
        return ServerChecks.run(connections, TargetChecks::addTo);
    }

    @Override
    public String identity() {
        return ServerChecks.identity(connections);
    }

    @Override
    public Naming naming() {
        String identity = identity();
        return connections.with(
                "reading how the server names tables",
                connection -> Sql.one(
                        connection,
                        "SELECT DATABASE(), @@lower_case_table_names",
                        row -> new MysqlNaming(identity, row.getString(1), row.getInt(2) != 0)));
    }

    @Override
    public Review review(String pipelineId, List<Placement> tables) {
        return connections.with("reviewing the target's tables", connection -> {
            Sql.execute(connection, PATIENCE);
            Dialect dialect = Dialect.read(connection);
            Set<Check> problems = new LinkedHashSet<>();
            List<String> statements = new ArrayList<>(provideDatabases(connection, tables, problems));
            List<TableName> missing = new ArrayList<>();
            List<TableName> holdingRows = new ArrayList<>();
            for (Placement placement : tables) {
                TableName name = placement.target();
                TablePlan plan = new TablePlan(placement.source(), dialect);
                List<Check> misnamed = Names.refusals(placement);
                problems.addAll(misnamed);
                Optional<TargetTable> existing =
                        Names.allows(name) ? TargetTable.read(connection, name) : Optional.empty();
                if (existing.isEmpty()) {
                    missing.add(name);
                    new Creation(name, plan, dialect, problems)
                            .statement(new Trial(connection, connections.faults()))
                            .filter(statement -> misnamed.isEmpty())
                            .ifPresent(statements::add);
                    continue;
                }
                new TableMatch(placement, plan, existing.get(), problems).judge();
                if (existing.get().isPlain()
                        && number(connection, "SELECT 1 FROM " + Sql.quote(name) + " LIMIT 1") > 0) {
                    holdingRows.add(name);
                }
            }
            long epoch = number(
                    connection, "SELECT epoch FROM tailrace_pipelines WHERE pipeline = " + Sql.literal(pipelineId));
            return new Review(missing, statements, List.copyOf(problems), holdingRows, epoch);
        });
    }

    /** Each statement commits by itself, and the next review takes up where a failure left off. */
    @Override
    public void create(List<String> statements) {
        String doing = "creating tables";
        try (MysqlConnection connection = connections.open()) {
            Sql.execute(connection, PATIENCE);
            for (String statement : statements) {
                doing = "running " + statement.lines().findFirst().orElse("").replaceFirst(" \\($", "");
                Sql.execute(connection, statement);
            }
        } catch (SQLException e) {
            throw connections.faults().ofDefinition(e, doing);
        }
    }

    /** The catalog hides the tables on which the login has no privilege at all. */
    @Override
    public List<TableName> referrers(TableName table) {
        return connections.with("looking for foreign keys onto table " + table, connection -> {
            Sql.execute(connection, PATIENCE);
            List<TableName> referrers = new ArrayList<>();
            for (TableName child : Sql.list(
                    connection,
                    REFERRERS,
                    row -> new TableName(row.getString(1), row.getString(2)),
                    table.schema(),
                    table.name(),
                    table.name())) {
                if (!referrers.contains(child) && mayHoldRows(connection, child)) {
                    referrers.add(child);
                }
            }
            return referrers;
        });
    }

    private static boolean mayHoldRows(MysqlConnection connection, TableName table) throws SQLException {
        try {
            return !Sql.list(connection, "SELECT 1 FROM " + Sql.quote(table) + " LIMIT 1", row -> true)
                    .isEmpty();
        } catch (SQLException e) {
            if (DENIED_OR_ABSENT.contains(e.getErrorCode())) {
                return true;
            }
            throw e;
        }
    }

    /** Judges the databases other than the connection's own, and returns what creates those that are missing. */
    private static List<String> provideDatabases(
            MysqlConnection connection, List<Placement> tables, Set<Check> problems) throws SQLException {
        Login login = Login.of(connection);
        List<String> statements = new ArrayList<>();
        for (String database :
                tables.stream().map(table -> table.target().schema()).distinct().toList()) {
            if (database.equals(login.database()) || Names.flaw(database).isPresent()) {
                continue;
            }
            Check privileges = TargetChecks.privileges(
                    Grants.read(connection), new Login(login.account(), database), TargetChecks.FOR_TABLES);
            if (privileges.blocks()) {
                problems.add(privileges);
            }
            if (number(
                            connection,
                            "SELECT 1 FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = " + Sql.literal(database))
                    == 0) {
                statements.add("CREATE DATABASE IF NOT EXISTS " + Sql.quote(database));
            }
        }
        return statements;
    }

    /** 0 when there is no row, no table, or no privilege, which a check reports. */
    private static long number(MysqlConnection connection, String query) throws SQLException {
        try {
            return Sql.list(connection, query, row -> row.getLong(1)).stream()
                    .findFirst()
                    .orElse(0L);
        } catch (SQLException e) {
            if (DENIED_OR_ABSENT.contains(e.getErrorCode())) {
                return 0;
            }
            throw e;
        }
    }
}
