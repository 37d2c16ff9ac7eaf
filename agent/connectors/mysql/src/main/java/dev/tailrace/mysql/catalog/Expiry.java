package dev.tailrace.mysql.catalog;

import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * When a server drops its binlog by itself.
 *
 * @param age how long after its last write a file is kept; null when age does not count
 * @param totalBytes how much all files may take; null when there is no limit
 */
public record Expiry(@Nullable Duration age, @Nullable Long totalBytes) {
    public static Expiry read(MysqlConnection connection) throws SQLException {
        Variables variables = Variables.read(connection);
        // MariaDB's from 11.4 on, and Percona's.
        long limit = (long) Math.max(variables.number("max_binlog_total_size"), variables.number("binlog_space_limit"));
        return new Expiry(
                (variables.isRds() ? onRds(connection) : age(variables)).orElse(null), limit == 0 ? null : limit);
    }

    /** The one of the two settings that counts. */
    static String setting(Variables variables) {
        return variables.values().containsKey("binlog_expire_logs_seconds")
                        && (variables.number("binlog_expire_logs_seconds") > 0
                                || variables.number("expire_logs_days") == 0)
                ? "binlog_expire_logs_seconds"
                : "expire_logs_days";
    }

    static long unitSeconds(String setting) {
        return setting.equals("expire_logs_days") ? Duration.ofDays(1).toSeconds() : 1;
    }

    /** By the server's own settings. Zero keeps the log for ever. */
    static Optional<Duration> age(Variables variables) {
        String setting = setting(variables);
        Duration kept = Duration.ofSeconds(Math.round(variables.number(setting) * unitSeconds(setting)));
        return kept.isZero() || variables.get("binlog_expire_logs_auto_purge").equals("OFF")
                ? Optional.empty()
                : Optional.of(kept);
    }

    static Optional<Duration> onRds(MysqlConnection connection) {
        try {
            return Sql.list(
                            connection,
                            "CALL mysql.rds_show_configuration()",
                            row -> row.getString("name").equals("binlog retention hours") ? row.getLong("value") : 0)
                    .stream()
                    .filter(hours -> hours > 0)
                    .map(Duration::ofHours)
                    .findFirst();
        } catch (SQLException e) {
            // The procedure takes a privilege that Tailrace does not ask for.
            return Optional.empty();
        }
    }
}
