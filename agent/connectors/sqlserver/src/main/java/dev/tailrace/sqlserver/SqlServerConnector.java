package dev.tailrace.sqlserver;

import dev.tailrace.sqlserver.prepare.Service;

/** SQL Server's entry among the engines. */
public final class SqlServerConnector extends FamilyConnector {
    public SqlServerConnector() {
        super(Service.SQL_SERVER);
    }
}
