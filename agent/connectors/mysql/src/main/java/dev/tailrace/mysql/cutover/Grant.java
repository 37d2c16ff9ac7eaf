package dev.tailrace.mysql.cutover;

import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.spi.cutover.Fixture;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * One privilege of another account than the login.
 *
 * @param subject with an empty name for the whole database
 * @param column empty for the whole table
 */
record Grant(String account, String privilege, TableName subject, String column, boolean serverWide) {
    /** A grant names its databases as LIKE does. */
    private static final String ALL = """
            SELECT * FROM (
                SELECT GRANTEE, PRIVILEGE_TYPE, '' AS TABLE_NAME, '' AS COLUMN_NAME, 1 FROM information_schema.USER_PRIVILEGES
                UNION SELECT GRANTEE, PRIVILEGE_TYPE, '', '', 0 FROM information_schema.SCHEMA_PRIVILEGES WHERE ? LIKE TABLE_SCHEMA
                UNION SELECT GRANTEE, PRIVILEGE_TYPE, TABLE_NAME, '', 0 FROM information_schema.TABLE_PRIVILEGES WHERE TABLE_SCHEMA = ?
                UNION SELECT GRANTEE, PRIVILEGE_TYPE, TABLE_NAME, COLUMN_NAME, 0 FROM information_schema.COLUMN_PRIVILEGES WHERE TABLE_SCHEMA = ?) g
            ORDER BY 3, 4, 1, 2""";

    static List<Grant> all(MysqlConnection connection, String database) throws SQLException {
        String login = Sql.one(connection, "SELECT CURRENT_USER()", row -> row.getString(1));
        return Sql.list(
                        connection,
                        ALL,
                        row -> new Grant(
                                row.getString(1).replaceFirst("(?s)^'(.*)'@'(.*)'$", "$1@$2"),
                                row.getString(2),
                                new TableName(database, row.getString(3)),
                                row.getString(4),
                                row.getBoolean(5)),
                        database,
                        database,
                        database)
                .stream()
                .filter(grant -> !grant.account.equals(login))
                .toList();
    }

    boolean isOnDatabase() {
        return subject.name().isEmpty();
    }

    /** The grants that would each give as much as this one, on an object of that name. */
    Stream<Grant> covers(TableName placed) {
        TableName database = new TableName(placed.schema(), "");
        return Stream.of(
                new Grant(account, privilege, placed, column, false),
                new Grant(account, privilege, placed, "", false),
                new Grant(account, privilege, database, "", false),
                new Grant(account, privilege, database, "", true));
    }

    /** The same for all of an account's privileges on one object. */
    Fixture fixture() {
        return new Fixture(
                Gap.Kind.GRANT,
                subject,
                (isOnDatabase() ? subject + "*" : subject) + (column.isEmpty() ? "" : "." + column) + " to " + account,
                null);
    }
}
