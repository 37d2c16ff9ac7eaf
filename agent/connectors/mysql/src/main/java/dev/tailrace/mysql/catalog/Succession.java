package dev.tailrace.mysql.catalog;

import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.positions.DomainGtids;
import dev.tailrace.mysql.positions.Gtid;
import dev.tailrace.mysql.positions.GtidSet;
import java.sql.SQLException;
import java.util.stream.Stream;

/** What can be said of a fail-over before a position is known. */
final class Succession {
    private static final String MYSQL =
            "SELECT @@gtid_mode = 'ON' AND @@binlog_order_commits, @@server_uuid, @@global.gtid_executed";
    private static final String MARIADB =
            "SELECT @@gtid_strict_mode, @@global.server_id, CONCAT(@@gtid_binlog_state, ',', @@gtid_slave_pos)";

    private Succession() {}

    /** An identity is a flavour, a server and a database, with slashes between. */
    static boolean differOnlyInServer(String identity, String other) {
        return identity.replaceFirst("/[^/]*/", "/").equals(other.replaceFirst("/[^/]*/", "/"));
    }

    /**
     * Whether the server has GTIDs on, and some from another writer. That need not be the old server, which may have been a
     * replica itself, or a member of a group that writes under one name.
     */
    static boolean hasReplicated(MysqlConnection connection) throws SQLException {
        boolean mariaDb = connection.server().isMariaDb();
        return Sql.one(connection, mariaDb ? MARIADB : MYSQL, row -> {
            String self = row.getString(2);
            Stream<String> sources = mariaDb
                    ? DomainGtids.list(row.getString(3)).stream().map(Gtid::source)
                    : GtidSet.parse(row.getString(3)).sources().stream();
            return row.getBoolean(1) && sources.anyMatch(source -> !Gtid.isOf(source, self));
        });
    }
}
