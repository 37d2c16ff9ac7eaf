package dev.tailrace.relay.apply;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TableSummary;
import dev.tailrace.relay.calls.CatalogCall;
import dev.tailrace.spi.source.SourceCatalog;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableDefinition;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source's catalog, through its capture agent. */
record RelayedCatalog(Session session, SourceCatalog local) implements SourceCatalog {
    @Override
    public List<Check> check(@Nullable String pipelineId) {
        try {
            return session.call(new CatalogCall.CheckSource(pipelineId)).checks();
        } catch (FaultException e) {
            return List.of(Check.failed("Relay", e.fault()));
        }
    }

    @Override
    public String identity() {
        return session.call(new CatalogCall.Identify()).text();
    }

    @Override
    public boolean succeeds(String identity) {
        return session.call(new CatalogCall.Succeeds(identity)).holds();
    }

    @Override
    public List<TableSummary> tables() {
        return session.call(new CatalogCall.ListTables()).tables();
    }

    @Override
    public List<TableDefinition> describe(List<TableName> tables) {
        return session.call(new CatalogCall.Describe(tables)).tables();
    }

    @Override
    public boolean hasSameColumns(Shape was, TableDefinition today) {
        return local.hasSameColumns(was, today);
    }

    @Override
    public List<Check> wholeRows(Map<TableName, Set<String>> needed) {
        List<CatalogCall.Needed> each = needed.entrySet().stream()
                .map(table -> new CatalogCall.Needed(table.getKey(), List.copyOf(table.getValue())))
                .toList();
        return session.call(new CatalogCall.WholeRows(each)).checks();
    }
}
