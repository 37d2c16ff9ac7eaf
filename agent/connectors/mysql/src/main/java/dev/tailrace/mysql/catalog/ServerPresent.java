package dev.tailrace.mysql.catalog;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.charsets.Collations;
import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.spi.tables.TableDefinition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Asks the server, each time over a new session, since it is asked only when a table has changed. */
public final class ServerPresent implements Present {
    private static final String CHARSETS =
            "SELECT CHARACTER_SET_NAME, DEFAULT_COLLATE_NAME FROM information_schema.CHARACTER_SETS";

    private final Connections connections;
    private final Map<String, String> collations = new HashMap<>();

    public ServerPresent(Connections connections) {
        this.connections = connections;
    }

    @Override
    public Optional<TableDefinition> table(TableName name) {
        return connections.with("describing " + name, connection -> Definitions.find(connection, name));
    }

    @Override
    public boolean offers(TableName name) {
        try {
            connections.with("describing " + name, connection -> Definitions.read(connection, List.of(name)));
            return true;
        } catch (FaultException e) {
            if (e.fault().is(TableFault.TABLE_NOT_FOUND) || e.fault().is(ConnectionFault.DATABASE_INACCESSIBLE)) {
                return false;
            }
            throw e;
        }
    }

    @Override
    public synchronized String defaultCollation(String charset) {
        if (collations.isEmpty()) {
            connections
                    .with(
                            "listing character sets",
                            connection -> Sql.list(
                                    connection, CHARSETS, row -> Map.entry(row.getString(1), row.getString(2))))
                    .forEach(entry -> collations.put(Collations.canonical(entry.getKey()), entry.getValue()));
        }
        return collations.getOrDefault(charset, "");
    }
}
