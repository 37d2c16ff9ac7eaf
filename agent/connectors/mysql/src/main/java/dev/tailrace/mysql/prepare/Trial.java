package dev.tailrace.mysql.prepare;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.mysql.connection.Faults;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import java.sql.SQLException;
import java.util.function.Predicate;

/** Says whether a server takes a table's definition, by trying it on a temporary table, which no other session sees. */
record Trial(MysqlConnection connection, Faults faults) implements Predicate<String> {
    @Override
    public boolean test(String definition) {
        try {
            Sql.execute(connection, "CREATE TEMPORARY TABLE tailrace_trial " + definition);
            Sql.execute(connection, "DROP TEMPORARY TABLE tailrace_trial");
            return true;
        } catch (SQLException e) {
            FaultException failure = faults.ofDefinition(e, "trying a generated column");
            if (failure.fault().recovery() == Recovery.TRANSIENT) {
                throw failure;
            }
            return false;
        }
    }
}
