package dev.tailrace.sqlserver.standin;

import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.SqlFailure;
import dev.tailrace.testkit.sql.SqlSession;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/**
 * A database of SQL Server's, or a stand-in for one.
 *
 * @param fields of Tailrace's connection, beside the usual ones
 */
public record SqlServerDatabase(
        String host, int port, String name, String user, String password, Map<String, String> fields, Runnable dropping)
        implements Database {
    public SqlServerDatabase with(String field, String value) {
        Map<String, String> more = new TreeMap<>(fields);
        more.put(field, value);
        return new SqlServerDatabase(host, port, name, user, password, more, dropping);
    }

    @Override
    public SqlServerDatabase at(String otherHost, int otherPort) {
        return new SqlServerDatabase(otherHost, otherPort, name, user, password, fields, dropping);
    }

    @Override
    public void drop() {
        dropping.run();
    }

    @Override
    public Connection connect() throws SQLException {
        Properties login = new Properties();
        login.putAll(Map.of(
                "serverName",
                host,
                "portNumber",
                Integer.toString(port),
                "databaseName",
                name,
                "user",
                user,
                "password",
                password));
        return DriverManager.getConnection(
                "jdbc:sqlserver://;trustServerCertificate=true;encrypt=" + fields.containsKey("ca"), login);
    }

    /** Its statements are in the standard SQL of the conformance suites, or in T-SQL. */
    @Override
    public SqlSession session() {
        try {
            return new SqlSession(connect(), SqlServerDatabase::toTransactSql);
        } catch (SQLException e) {
            throw new SqlFailure("connecting to " + this, e);
        }
    }

    @Override
    public ConnectionSpec connectionSpec(String connectionName) {
        Map<String, String> all = new TreeMap<>(Map.of(
                "host", host, "port", Integer.toString(port), "database", name, "user", user, "encryption", "prefer"));
        all.putAll(fields);
        return new ConnectionSpec(connectionName, "sqlserver", all, null, new Secret(password));
    }

    @Override
    public String toString() {
        return user + "@" + host + ":" + port + "/" + name;
    }

    private static String toTransactSql(String sql) {
        return sql.replace("START TRANSACTION", "BEGIN TRANSACTION")
                .replaceAll("ADD COLUMN (.* DEFAULT .*)", "ADD $1 WITH VALUES")
                .replace("ADD COLUMN", "ADD")
                .replaceAll("\\bVARCHAR\\(", "NVARCHAR(")
                .replaceAll("(N?)('(?:[^']|'')*+')", "N$2")
                .replaceAll("REPEAT\\((N'[^']*'),", "REPLICATE(CAST($1 AS nvarchar(max)),")
                .replaceAll("MOD\\((\\w+), (\\w+)\\)", "($1 % $2)");
    }
}
