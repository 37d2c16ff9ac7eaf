package dev.tailrace.sqlserver.checks;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TableSummary;
import dev.tailrace.connectors.jdbc.Refusal;
import dev.tailrace.connectors.jdbc.TableChecks;
import dev.tailrace.spi.source.SourceCatalog;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.sqlserver.connection.Connections;
import dev.tailrace.sqlserver.connection.ServerChecks;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.database.CaptureMode;
import dev.tailrace.sqlserver.database.DatabaseOptions;
import dev.tailrace.sqlserver.marking.Marking;
import dev.tailrace.sqlserver.tables.Table;
import dev.tailrace.sqlserver.tables.Tables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a source says of itself, in one mode. Each call has a session of its own. */
public final class SqlServerSourceCatalog implements SourceCatalog {
    private final Connections connections;
    private final SourceSettings settings;

    public SqlServerSourceCatalog(Connections connections, SourceSettings settings) {
        this.connections = connections;
        this.settings = settings;
    }

    @Override
    public List<Check> check(@Nullable String pipelineId) {
        return ServerChecks.run(connections, (checks, session) -> {
            if (new SourceChecks(
                            session, settings, Marking.isAutomatic(connections), DatabaseOptions.read(session), checks)
                    .run(pipelineId)) {
                List<Table> tables = Tables.all(session);
                Fitness fitness = fitness(session, tables);
                Map<TableName, List<Refusal>> refusals = new LinkedHashMap<>();
                tables.forEach(table -> refusals.put(table.name(), fitness.refusals(table)));
                checks.addAll(
                        TableChecks.of(refusals, tables.stream().anyMatch(table -> !table.is(Table.Trait.UNREADABLE))));
            }
        });
    }

    @Override
    public String identity() {
        return ServerChecks.identity(connections);
    }

    @Override
    public List<TableSummary> tables() {
        return connections.with("listing tables", session -> {
            List<Table> tables = Tables.all(session);
            Fitness fitness = fitness(session, tables);
            return tables.stream()
                    .map(table -> TableChecks.listed(table.name(), table.rows(), fitness.refusals(table)))
                    .toList();
        });
    }

    @Override
    public List<TableDefinition> describe(List<TableName> names) {
        return connections.with("describing tables", session -> {
            List<Table> tables = Tables.require(session, names);
            tables.forEach(fitness(session, tables)::require);
            List<TableDefinition> definitions = new ArrayList<>();
            for (Table table : tables) {
                definitions.add(Tables.definition(session, table, table.layout()));
            }
            return definitions;
        });
    }

    private Fitness fitness(Session session, List<Table> tables) throws SQLException {
        return new Fitness(
                session,
                CaptureMode.of(settings.mode()),
                Marking.isAutomatic(connections),
                DatabaseOptions.read(session),
                tables);
    }
}
