package dev.tailrace.mysql.catalog;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Looks, while a pipeline runs, for settings that keep changes to its tables out of the binlog and leave no trace there. */
public final class TableWatch {
    private static final String THEN_RELOAD = " Then reload the pipeline.";
    private static final String THEN_COMPARE =
            " Then start the pipeline, compare it, and repair or resync what differs.";

    private TableWatch() {}

    /** Each fault means that changes may be missing. The number of queries does not grow with the number of sound tables. */
    public static List<Fault> inspect(MysqlConnection connection, List<TableLayout> tables) throws SQLException {
        if (tables.isEmpty()) {
            return List.of();
        }
        Variables variables = Variables.read(connection);
        if (!variables.isOn("log_bin")) {
            return List.of(ConnectionFault.LOG_NOT_DETAILED.fault(
                    "The source no longer writes a binlog.", "Turn log_bin on." + THEN_RELOAD));
        }
        String database = tables.get(0).name().schema();
        LogStatus status = LogStatus.read(connection, variables, database);
        List<Fault> faults = new ArrayList<>();
        status.filter()
                .ifPresent(option -> faults.add(TableFault.TABLE_NOT_LOGGED.fault(
                        option + " now keeps database " + database + " out of the source's binlog.",
                        status.filterRemedy(database) + THEN_COMPARE)));
        if (status.dropsReplicated()) {
            faults.add(ConnectionFault.LOG_NOT_DETAILED.fault(
                    "The source has become a replica, and does not log the changes that it replicates.",
                    "Turn " + variables.replicaUpdates() + " on." + THEN_COMPARE));
        }
        // A server without the setting never logged cascades: its keys were judged at the start, and new ones are in
        // the log.
        if (variables.isOn("innodb_native_foreign_keys")) {
            Cascades.unlogged(
                            connection,
                            variables,
                            tables.stream().map(TableLayout::name).toList())
                    .forEach(
                            (table, refusal) -> faults.add(
                                    refusal.code()
                                            .fault(
                                                    refusal.sentence(table),
                                                    "Turn innodb_native_foreign_keys off, and restart the server. Then resync the table.")));
        }
        return faults;
    }
}
