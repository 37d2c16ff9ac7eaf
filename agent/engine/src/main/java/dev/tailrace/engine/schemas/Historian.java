package dev.tailrace.engine.schemas;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.SourceCatalog;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableDefinition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** The source, as it is asked about its tables. Any thread may ask. */
public interface Historian {
    /** As {@link LogHold#explain(Shape, TableLayout, String)}. */
    Evolution explain(Shape was, Sign sign);

    /** Those of these tables that can be replicated as they are now, by name. */
    Map<TableName, TableDefinition> describe(List<TableName> tables, BiConsumer<TableName, Fault> onRefusal);

    /** Describes tables together, or one by one where that fails. */
    static Map<TableName, TableDefinition> describe(
            SourceCatalog catalog, List<TableName> tables, BiConsumer<TableName, Fault> onRefusal) {
        Map<TableName, TableDefinition> described = new LinkedHashMap<>();
        try {
            List<TableDefinition> found = tables.isEmpty() ? List.of() : catalog.describe(tables);
            IntStream.range(0, tables.size()).forEach(index -> described.put(tables.get(index), found.get(index)));
        } catch (FaultException e) {
            if (!Blame.isOnTable(e.fault())) {
                throw e;
            }
            if (tables.size() == 1) {
                onRefusal.accept(tables.get(0), e.fault());
            } else {
                described.putAll(describe(catalog, tables.subList(0, tables.size() / 2), onRefusal));
                described.putAll(describe(catalog, tables.subList(tables.size() / 2, tables.size()), onRefusal));
            }
        }
        return described;
    }
}
