package dev.tailrace.testkit.mysql;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.SqlFailure;
import dev.tailrace.testkit.sql.SqlSession;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.NonRegisteringDriver;

/**
 * One database, and two logins to it.
 *
 * @param administrator runs the test's own SQL
 * @param login is given to Tailrace
 * @param ca as PEM. With it Tailrace is told to verify the server, and without it to prefer TLS
 */
public record MysqlDatabase(
        MysqlRelease release,
        String host,
        int port,
        String name,
        Login administrator,
        Login login,
        @Nullable String ca) implements Database {
    /** What docs/mysql.md asks for a source, on the server. On its database it needs SELECT. */
    public static final String SOURCE_PRIVILEGES = "REPLICATION SLAVE, REPLICATION CLIENT";

    /** What docs/mysql.md asks for a target, on its database. */
    public static final String TARGET_PRIVILEGES =
            "SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, TRIGGER, CREATE TEMPORARY TABLES";

    private static final SecureRandom NAMES = new SecureRandom();
    private static final int NO_SUCH_THREAD = 1094;
    private static final int TLS_REQUIRED = 3159;

    static {
        // The driver would log every refused statement.
        System.setProperty("mariadb.logging.disable", "true");
    }

    /** A user at any host. */
    public record Login(String user, String password) {
        @Override
        public String toString() {
            return user;
        }
    }

    public static String quote(String identifier) {
        return '`' + identifier.replace("`", "``") + '`';
    }

    public static String quote(TableName table) {
        return quote(table.schema()) + "." + quote(table.name());
    }

    public static String literal(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    /** The user that Tailrace is given. */
    public String user() {
        return login.user();
    }

    /** The same database, for which Tailrace is given another login. */
    public MysqlDatabase as(String user, String password) {
        return new MysqlDatabase(release, host, port, name, administrator, new Login(user, password), ca);
    }

    @Override
    public MysqlDatabase at(String host, int port) {
        return new MysqlDatabase(release, host, port, name, administrator, login, ca);
    }

    /** Another database of the same server. */
    public MysqlDatabase sibling(String name) {
        return new MysqlDatabase(release, host, port, name, administrator, login, ca);
    }

    /** Creates an empty database on the same server, with a name of its own. */
    public MysqlDatabase newSibling() {
        return newSibling(uniqueName(), "");
    }

    /** Creates a database, with options as {@code CREATE DATABASE} takes them, and a user that may use it as a source and as a target. */
    public MysqlDatabase newSibling(String name, String options) {
        execute("CREATE DATABASE " + quote(name) + " " + options);
        return sibling(name).newLogin(SOURCE_PRIVILEGES, TARGET_PRIVILEGES);
    }

    /** Creates a user with these privileges and no others, and gives this database under it. Either list may be empty. */
    public MysqlDatabase newLogin(String onServer, String onDatabase) {
        MysqlDatabase created = as(uniqueName(), UUID.randomUUID().toString());
        try (SqlSession session = session()) {
            session.execute("CREATE USER " + created.user() + " IDENTIFIED BY " + literal(created.login.password()));
            if (!onServer.isEmpty()) {
                session.execute("GRANT " + onServer + " ON *.* TO " + created.user());
            }
            if (!onDatabase.isEmpty()) {
                session.execute("GRANT " + onDatabase + " ON " + quote(name) + ".* TO " + created.user());
            }
        }
        return created;
    }

    /** What Tailrace calls a table of this database. */
    public TableName table(String table) {
        return new TableName(name, table);
    }

    /** The users' tables, by name, and none of Tailrace's own. */
    public List<TableName> tables() {
        return column("SHOW FULL TABLES WHERE Table_type = 'BASE TABLE'").stream()
                .filter(table -> !table.startsWith("tailrace_"))
                .map(this::table)
                .sorted()
                .toList();
    }

    @Override
    public void drop() {
        try (SqlSession session = sibling("information_schema").session()) {
            // MySQL's view of the same fails while any statement in it holds bytes that are not utf8mb3.
            session.rows("SHOW PROCESSLIST").stream()
                    .filter(thread -> name.equals(thread.get(3)))
                    .forEach(thread -> kill(session, requireNonNull(thread.get(0))));
            session.execute("DROP DATABASE IF EXISTS " + quote(name));
            if (!login.equals(administrator)) {
                session.execute("DROP USER IF EXISTS " + literal(user()));
            }
        }
    }

    /** As the administrator, in the server's own time zone and SQL mode. A text may hold several statements. */
    @Override
    public Connection connect() throws SQLException {
        try {
            return connect("disable");
        } catch (SQLException e) {
            if (e.getErrorCode() != TLS_REQUIRED) {
                throw e;
            }
            return connect("trust");
        }
    }

    @Override
    public ConnectionSpec connectionSpec(String connectionName) {
        Map<String, String> fields =
                new TreeMap<>(Map.of("host", host, "port", Integer.toString(port), "database", name, "user", user()));
        fields.put("encryption", ca == null ? "prefer" : "require");
        if (ca != null) {
            fields.put("ca", ca);
        }
        return new ConnectionSpec(connectionName, release.engine(), fields, null, new Secret(login.password()));
    }

    @Override
    public String toString() {
        return user() + "@" + host + ":" + port + "/" + name;
    }

    private Connection connect(String sslMode) throws SQLException {
        return NonRegisteringDriver.connect(Configuration.parse("jdbc:mariadb://unused").toBuilder()
                .addresses(HostAddress.from(host, port))
                .database(name)
                .user(administrator.user())
                .password(administrator.password())
                .sslMode(sslMode)
                .allowPublicKeyRetrieval(true)
                .allowMultiQueries(true)
                .jdbcCompliantTruncation(false)
                .tinyInt1isBit(false)
                .yearIsDateType(false)
                .build());
    }

    private static void kill(SqlSession session, String id) {
        try {
            session.execute("KILL " + id);
        } catch (SqlFailure e) {
            if (!(e.getCause() instanceof SQLException cause && cause.getErrorCode() == NO_SUCH_THREAD)) {
                throw e;
            }
        }
    }

    private static String uniqueName() {
        return "test_" + HexFormat.of().toHexDigits(NAMES.nextLong());
    }
}
