package dev.tailrace.mysql.catalog;

import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The server's global settings that matter to a source. One that its version lacks is empty. */
record Variables(Map<String, String> values) {
    private static final String QUERY = """
            SHOW GLOBAL VARIABLES WHERE Variable_name IN (
                'log_bin', 'log_bin_basename', 'binlog_format', 'binlog_row_image', 'binlog_row_value_options',
                'binlog_row_metadata', 'log_replica_updates', 'log_slave_updates', 'wsrep_on', 'binlog_encryption',
                'encrypt_binlog', 'binlog_expire_logs_seconds', 'binlog_expire_logs_auto_purge', 'expire_logs_days',
                'max_binlog_total_size', 'binlog_space_limit', 'innodb_native_foreign_keys',
                'basedir', 'datadir', 'aurora_version')""";

    static Variables read(MysqlConnection connection) throws SQLException {
        return new Variables(
                Sql.list(connection, QUERY, row -> Map.entry(row.getString(1), Objects.toString(row.getString(2), "")))
                        .stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    String get(String name) {
        return values.getOrDefault(name, "");
    }

    boolean isOn(String name) {
        return get(name).equals("ON");
    }

    double number(String name) {
        return get(name).isEmpty() ? 0 : Double.parseDouble(get(name));
    }

    /** Amazon RDS and Aurora take settings only from a parameter group. */
    boolean isRds() {
        return get("basedir").startsWith("/rdsdbbin/") || values.containsKey("aurora_version");
    }

    /** The newer name where the server has it. */
    String replicaUpdates() {
        return values.containsKey("log_replica_updates") ? "log_replica_updates" : "log_slave_updates";
    }
}
