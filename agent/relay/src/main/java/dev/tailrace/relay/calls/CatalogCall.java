package dev.tailrace.relay.calls;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TableSummary;
import dev.tailrace.spi.tables.TableDefinition;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The calls of {@link SourceCatalog}. */
public sealed interface CatalogCall<R extends Record> extends Call<R> {
    record Checks(List<Check> checks) {}

    record CheckSource(@Nullable String pipelineId) implements CatalogCall<Checks> {
        @Override
        public Checks answer(Desk desk, Exchange exchange) {
            return new Checks(desk.source().catalog().check(pipelineId));
        }
    }

    record Identify() implements CatalogCall<Text> {
        @Override
        public Text answer(Desk desk, Exchange exchange) {
            return new Text(desk.source().catalog().identity());
        }
    }

    record Succeeds(String identity) implements CatalogCall<Truth> {
        @Override
        public Truth answer(Desk desk, Exchange exchange) {
            return new Truth(desk.succeeds(identity));
        }
    }

    record Summaries(List<TableSummary> tables) {}

    record ListTables() implements CatalogCall<Summaries> {
        @Override
        public Summaries answer(Desk desk, Exchange exchange) {
            return new Summaries(desk.source().catalog().tables());
        }
    }

    record Definitions(List<TableDefinition> tables) {}

    record Describe(List<TableName> tables) implements CatalogCall<Definitions> {
        @Override
        public Definitions answer(Desk desk, Exchange exchange) {
            return new Definitions(desk.source().catalog().describe(tables));
        }
    }

    record Needed(TableName table, List<String> columns) {}

    record WholeRows(List<Needed> needed) implements CatalogCall<Checks> {
        @Override
        public Checks answer(Desk desk, Exchange exchange) {
            Map<TableName, Set<String>> byTable = new LinkedHashMap<>();
            needed.forEach(each -> byTable.put(each.table, new LinkedHashSet<>(each.columns)));
            return new Checks(desk.source().catalog().wholeRows(byTable));
        }
    }
}
