package dev.tailrace.sqlserver;

import dev.tailrace.sqlserver.prepare.Service;

/** The entry of Azure SQL Database and Azure SQL Managed Instance. */
public final class AzureSqlConnector extends FamilyConnector {
    public AzureSqlConnector() {
        super(Service.AZURE_SQL);
    }
}
