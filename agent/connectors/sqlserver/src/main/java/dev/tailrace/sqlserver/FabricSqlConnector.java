package dev.tailrace.sqlserver;

import dev.tailrace.sqlserver.prepare.Service;

/** The entry of SQL database in Microsoft Fabric. */
public final class FabricSqlConnector extends FamilyConnector {
    public FabricSqlConnector() {
        super(Service.FABRIC);
    }
}
