package dev.tailrace.mysql.catalog;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.mysql.connection.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What reading the binlog asks of a server's settings, each with the way to change it on that kind of server. */
final class SettingChecks {
    private static final Duration SHORTEST_RETENTION = Duration.ofDays(3);
    private static final Duration ADVISED_RETENTION = Duration.ofDays(7);

    private final Server server;
    private final Variables variables;

    SettingChecks(Server server, Variables variables) {
        this.server = server;
        this.variables = variables;
    }

    /** How a setting is changed: a sentence, and the statements that go with it. */
    private record Change(String remedy, List<String> statements) {
        Check failed(String subject, ConnectionFault code, String message) {
            return Check.failed(subject, code.fault(message, remedy), statements.toArray(String[]::new));
        }

        Check warning(String subject, ConnectionFault code, String message) {
            return Check.warning(subject, code.fault(message, remedy), statements.toArray(String[]::new));
        }
    }

    List<Check> all(LogStatus status, String database) {
        List<Check> checks = new ArrayList<>(
                List.of(logBin(), required("binlog_format", "ROW"), required("binlog_row_image", "FULL")));
        if (!server.isMariaDb()) {
            checks.add(required("binlog_row_value_options", ""));
        }
        checks.add(rowMetadata());
        if (status.permitted()) {
            checks.add(replicaUpdates(status));
            checks.add(filter(status, database));
        }
        return checks;
    }

    Check retention() {
        String setting = Expiry.setting(variables);
        String advised = Long.toString(ADVISED_RETENTION.toSeconds() / Expiry.unitSeconds(setting));
        return Expiry.age(variables)
                .map(kept -> retention(kept, live(setting, advised, "")))
                .orElseGet(() -> Check.passed("Binlog retention", "The binlog is kept until it is purged by hand."));
    }

    /** RDS has a setting of its own, and without it removes the log as soon as it can. */
    static Check rdsRetention(Optional<Duration> kept) {
        Change change = new Change(
                "Set the binlog retention hours.",
                List.of("CALL mysql.rds_set_configuration('binlog retention hours', " + ADVISED_RETENTION.toHours()
                        + ")"));
        return kept.map(time -> retention(time, change))
                .orElseGet(() -> change.warning(
                        "Binlog retention",
                        ConnectionFault.LOG_RETENTION_SHORT,
                        "The binlog retention hours are not set, or the user may not read them. Without them, RDS removes"
                                + " the binlog within minutes."));
    }

    /** For a mode that reads the files. */
    Check encryption() {
        String setting = server.isMariaDb() ? "encrypt_binlog" : "binlog_encryption";
        if (!variables.isOn(setting)) {
            return Check.passed(setting, "It is OFF.");
        }
        Change change = server.isMariaDb() ? atStart(setting, "OFF") : live(setting, "OFF", "");
        return new Change(
                        "Use the mode binlog, in which the server decrypts. Or else: " + change.remedy(),
                        change.statements())
                .failed(
                        setting,
                        ConnectionFault.LOG_FILES_UNREADABLE,
                        setting + " is ON, so only the server can read its binlog files.");
    }

    private static Check retention(Duration kept, Change change) {
        String message = "The binlog is kept for "
                + (kept.toDays() > 1
                        ? kept.toDays() + " days"
                        : kept.toHours() > 1 ? kept.toHours() + " hours" : kept.toSeconds() + " seconds")
                + ".";
        return kept.compareTo(SHORTEST_RETENTION) >= 0
                ? Check.passed("Binlog retention", message)
                : change.warning(
                        "Binlog retention",
                        ConnectionFault.LOG_RETENTION_SHORT,
                        message + " A pipeline that stops for longer must be reloaded.");
    }

    private Check logBin() {
        if (variables.isOn("log_bin")) {
            return Check.passed("log_bin", "It is ON.");
        }
        String remedy = variables.isRds()
                ? "On RDS, turn automated backups on. On Aurora, set binlog_format to ROW in the cluster's parameter group, and reboot."
                : server.isMariaDb()
                        ? "Add log_bin under [mysqld] in the option file, and restart the server."
                        : "Remove skip-log-bin or disable-log-bin from the option file, and restart the server.";
        return Check.failed("log_bin", ConnectionFault.LOG_NOT_DETAILED.fault("The server writes no binlog.", remedy));
    }

    private Check required(String setting, String value) {
        String actual = variables.get(setting);
        String wanted = value.isEmpty() ? "empty" : value;
        return actual.equals(value)
                ? Check.passed(setting, "It is " + wanted + ".")
                : live(
                                setting,
                                "'" + value + "'",
                                " Sessions that are open keep the old value, so have the application reconnect.")
                        .failed(
                                setting,
                                ConnectionFault.LOG_NOT_DETAILED,
                                setting + " is " + actual + ", not " + wanted + ".");
    }

    private Check rowMetadata() {
        String setting = "binlog_row_metadata";
        return variables.get(setting).equals("FULL")
                ? Check.passed(setting, "It is FULL.")
                : live(setting, "'FULL'", "")
                        .warning(
                                setting,
                                ConnectionFault.LOG_NOT_DETAILED,
                                setting + " is " + variables.get(setting)
                                        + ", not FULL. Pipelines run, but cannot verify columns'"
                                        + " names, signs and labels against the binlog, and inspect cannot name columns.");
    }

    private Check replicaUpdates(LogStatus status) {
        String setting = variables.replicaUpdates();
        if (!status.dropsReplicated()) {
            return Check.passed(
                    setting, variables.isOn(setting) ? "It is ON." : "It is OFF, and the server is not replicating.");
        }
        return atStart(setting, "ON")
                .failed(
                        setting,
                        ConnectionFault.LOG_NOT_DETAILED,
                        "The server is a replica and " + setting
                                + " is OFF, so its binlog lacks the changes that it replicates.");
    }

    private static Check filter(LogStatus status, String database) {
        String subject = "Binlog filters";
        return status.filter()
                .map(option -> Check.failed(
                        subject,
                        ConnectionFault.LOG_NOT_DETAILED.fault(
                                option + " keeps database " + database + " out of the binlog.",
                                status.filterRemedy(database))))
                .orElseGet(() -> Check.passed(subject, "None leaves the database out."));
    }

    /** A setting that changes while the server runs. */
    private Change live(String setting, String value, String afterwards) {
        if (variables.isRds()) {
            return new Change("Set " + setting + " to " + value + " in the parameter group." + afterwards, List.of());
        }
        String assignment = setting + " = " + value;
        return server.isMariaDb()
                ? new Change(
                        "Set it, and add " + assignment
                                + " under [mysqld] in the option file, so that it outlasts a restart." + afterwards,
                        List.of("SET GLOBAL " + assignment))
                : new Change("Set it to " + value + "." + afterwards, List.of("SET PERSIST " + assignment));
    }

    private Change atStart(String setting, String value) {
        String assignment = setting + " = " + value;
        if (variables.isRds()) {
            return new Change("Set " + setting + " to " + value + " in the parameter group, and reboot.", List.of());
        }
        return server.isMariaDb()
                ? new Change(
                        "Add " + assignment + " under [mysqld] in the option file, and restart the server.", List.of())
                : new Change(
                        "Set it to " + value + ", and restart the server.", List.of("SET PERSIST_ONLY " + assignment));
    }
}
