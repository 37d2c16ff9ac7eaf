package dev.tailrace.mysql.catalog;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.events.FolderBinlog;
import dev.tailrace.spi.source.LogFiles;
import dev.tailrace.spi.source.SourceSettings;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** What reading the binlog asks of a server and a login, in one mode. */
final class SourceChecks {
    private static final Set<String> MAY_REPLICATE =
            Set.of("ALL PRIVILEGES", "REPLICATION SLAVE", "REPLICATION REPLICA");
    private static final String GRANT_IT = "Grant it. A role counts only when it is one of the user's default roles.";

    private final MysqlConnection connection;
    private final SourceSettings settings;
    private final Login login;
    private final Variables variables;
    private final LogStatus status;

    SourceChecks(MysqlConnection connection, SourceSettings settings) throws SQLException {
        this.connection = connection;
        this.settings = settings;
        this.login = Login.of(connection);
        this.variables = Variables.read(connection);
        this.status = LogStatus.read(connection, variables, login.database());
    }

    List<Check> all() throws SQLException {
        SettingChecks server = new SettingChecks(connection.server(), variables);
        List<Check> checks = new ArrayList<>(server.all(status, login.database()));
        checks.add(variables.isRds() ? SettingChecks.rdsRetention(Expiry.onRds(connection)) : server.retention());
        checks.add(privilege(
                connection.server().isMariaDb() && connection.server().atLeast(10, 5, 2)
                        ? "BINLOG MONITOR"
                        : "REPLICATION CLIENT",
                status.permitted(),
                "see where the binlog ends"));
        checks.add(reading());
        if (settings.mode().equals(Modes.DIRECTLOG)) {
            Check encryption = server.encryption();
            checks.add(encryption);
            if (!status.file().isEmpty() && !encryption.blocks()) {
                checks.add(files());
            }
        } else {
            boolean held = !Collections.disjoint(Login.serverPrivileges(connection), MAY_REPLICATE);
            checks.add(privilege("REPLICATION SLAVE", held, "read the binlog"));
        }
        return checks;
    }

    private Check privilege(String privilege, boolean held, String purpose) {
        return held
                ? Check.passed(privilege, "The user may " + purpose + ".")
                : Check.failed(
                        privilege,
                        ConnectionFault.PRIVILEGE_MISSING.fault(
                                "User " + login.account() + " lacks " + privilege + ", so it may not " + purpose + ".",
                                GRANT_IT),
                        login.grantOnServer(privilege));
    }

    /** Privileges on single tables do for those tables. */
    private Check reading() throws SQLException {
        return Login.readsWholeDatabase(connection)
                ? Check.passed("SELECT", "The user may read every table of the database.")
                : Check.warning(
                        "SELECT",
                        ConnectionFault.PRIVILEGE_MISSING.fault(
                                "User " + login.account() + " lacks SELECT on database " + login.database()
                                        + " as a whole. Tables that it has no privilege on are not listed.",
                                GRANT_IT),
                        login.grant("SELECT"));
    }

    private Check files() throws SQLException {
        String subject = "Binlog files";
        LogFiles files = settings.logFiles();
        if (files == null) {
            return Check.failed(
                    subject,
                    ConnectionFault.LOG_FILES_UNREADABLE.fault(
                            "The mode directlog reads through a log broker, and none is bound.",
                            "Add a broker on the database's host, or use the mode binlog."));
        }
        String folder = LogFolder.of(variables, settings);
        try {
            return LogFolder.mismatch(connection, new FolderBinlog(files, folder), status.file())
                    .map(mismatch -> Check.failed(
                            subject, ConnectionFault.LOG_FILES_UNREADABLE.fault(mismatch, LogFolder.REMEDY)))
                    .orElseGet(
                            () -> Check.passed(subject, "The broker serves " + status.file() + " in " + folder + "."));
        } catch (FaultException e) {
            return Check.failed(subject, e.fault());
        }
    }
}
