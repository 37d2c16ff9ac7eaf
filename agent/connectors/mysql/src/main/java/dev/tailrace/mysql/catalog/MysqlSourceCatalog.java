package dev.tailrace.mysql.catalog;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TableSummary;
import dev.tailrace.connectors.jdbc.Refusal;
import dev.tailrace.connectors.jdbc.TableChecks;
import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.spi.source.SourceCatalog;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.spi.tables.TableDefinition;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a MySQL or a MariaDB source says of itself. Each call has a session of its own. */
public final class MysqlSourceCatalog implements SourceCatalog {
    private final Connections connections;
    private final SourceSettings settings;

    public MysqlSourceCatalog(Connections connections, SourceSettings settings) {
        this.connections = connections;
        this.settings = settings;
    }

    @Override
    public List<Check> check(@Nullable String pipelineId) {
        return ServerChecks.run(connections, (checks, connection) -> {
            checks.addAll(new SourceChecks(connection, settings).all());
            Map<TableName, List<Refusal>> tables = Refusals.of(connection, Tables.offered(connection));
            boolean readsAny = tables.values().stream()
                    .anyMatch(refusals ->
                            refusals.stream().noneMatch(refusal -> refusal.code() == TableFault.TABLE_NOT_READABLE));
            checks.addAll(TableChecks.of(tables, readsAny));
        });
    }

    @Override
    public String identity() {
        return ServerChecks.identity(connections);
    }

    @Override
    public boolean succeeds(String identity) {
        String own = identity();
        return own.equals(identity)
                || (!settings.mode().equals(Modes.DIRECTLOG)
                        && Succession.differOnlyInServer(own, identity)
                        && connections.with("reading the server's GTIDs", Succession::hasReplicated));
    }

    @Override
    public List<TableSummary> tables() {
        return connections.with("listing tables", connection -> {
            List<Table> tables = Tables.offered(connection);
            Map<TableName, List<Refusal>> refusals = Refusals.of(connection, tables);
            return tables.stream()
                    .map(table -> TableChecks.listed(
                            table.name(), table.estimatedRows(), requireNonNull(refusals.get(table.name()))))
                    .toList();
        });
    }

    @Override
    public List<TableDefinition> describe(List<TableName> tables) {
        return connections.with("describing tables", connection -> Definitions.read(connection, tables));
    }
}
