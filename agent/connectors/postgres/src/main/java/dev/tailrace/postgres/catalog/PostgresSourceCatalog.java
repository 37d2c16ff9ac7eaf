package dev.tailrace.postgres.catalog;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TableSummary;
import dev.tailrace.connectors.jdbc.Refusal;
import dev.tailrace.connectors.jdbc.TableChecks;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.log.Lineage;
import dev.tailrace.spi.source.SourceCatalog;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableDefinition;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a PostgreSQL source says of itself. */
public final class PostgresSourceCatalog implements SourceCatalog {
    public static final String ENGINE = "postgres";

    private final Connections connections;
    private final Lineage lineage;

    public PostgresSourceCatalog(Connections connections) {
        this(connections, new Lineage(connections));
    }

    public PostgresSourceCatalog(Connections connections, Lineage lineage) {
        this.connections = connections;
        this.lineage = lineage;
    }

    @Override
    public List<Check> check(@Nullable String pipelineId) {
        return ServerChecks.run(connections, (checks, view) -> {
            checks.addAll(new SourceChecks(connections, view, pipelineId).all());
            checks.addAll(new SlotChecks(view).all(pipelineId));
            List<Relation> tables = Relations.in(view).offered();
            Refusals refusals = refusals(view, tables);
            Map<TableName, List<Refusal>> judged = new LinkedHashMap<>();
            tables.forEach(table -> judged.put(table.name(), refusals.of(table)));
            boolean readsAny = tables.stream()
                    .map(Relation::access)
                    .anyMatch(
                            access -> access.schemaUsable() && !access.lacking().contains("SELECT"));
            checks.addAll(TableChecks.of(judged, readsAny));
        });
    }

    @Override
    public String identity() {
        return ServerChecks.identity(connections);
    }

    @Override
    public boolean succeeds(String identity) {
        return lineage.estrangement(identity).isEmpty();
    }

    @Override
    public List<TableSummary> tables() {
        return CatalogView.read(connections, "listing tables", view -> {
            List<Relation> tables = Relations.in(view).offered();
            Refusals refusals = refusals(view, tables);
            return tables.stream()
                    .map(table -> summary(table, refusals.of(table)))
                    .toList();
        });
    }

    @Override
    public List<TableDefinition> describe(List<TableName> tables) {
        return CatalogView.read(connections, "describing tables", view -> Definitions.read(view, tables));
    }

    @Override
    public boolean hasSameColumns(Shape was, TableDefinition today) {
        Optional<List<Pedigree.Place>> places =
                Pedigree.parse(was.lineage(), was.layout()).map(Pedigree::places);
        return was.takes(today)
                && places.isPresent()
                && places.equals(Pedigree.parse(today.lineage(), today.layout()).map(Pedigree::places));
    }

    @Override
    public List<Check> wholeRows(Map<TableName, Set<String>> needed) {
        return CatalogView.read(connections, "looking for large values", view -> {
            List<Check> checks = new ArrayList<>();
            for (Relation table : Relations.in(view).offered()) {
                Set<String> columns = needed.get(table.name());
                if (columns != null) {
                    LargeValues.judge(view, table, columns).ifPresent(checks::add);
                }
            }
            return checks;
        });
    }

    @Override
    public List<Check> wholeOldRows(List<TableName> tables) {
        Set<TableName> wanted = Set.copyOf(tables);
        return CatalogView.read(
                connections,
                "looking at replica identities",
                view -> Relations.in(view).offered().stream()
                        .filter(table -> wanted.contains(table.name()))
                        .flatMap(table -> ReplicaIdentity.unlessFull(table).stream())
                        .toList());
    }

    private static Refusals refusals(CatalogView view, List<Relation> tables) throws SQLException {
        return new Refusals(Types.of(view, tables, List.of()), view.user());
    }

    private static TableSummary summary(Relation table, List<Refusal> refusals) {
        long rows = table.leaves().stream().mapToLong(Relation::estimatedRows).sum();
        return TableChecks.listed(table.name(), rows, refusals);
    }
}
