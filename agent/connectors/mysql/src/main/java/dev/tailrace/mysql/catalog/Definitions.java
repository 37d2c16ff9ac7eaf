package dev.tailrace.mysql.catalog;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.Refusal;
import dev.tailrace.connectors.jdbc.Wording;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.Extent;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Describes a source's tables. */
public final class Definitions {
    /** The dialect of a definition, from either flavour. */
    public static final String ENGINE = "mysql";

    private Definitions() {}

    /**
     * A table's layout as it is now, or empty when the login sees no such table. It starts no transaction and ends none.
     *
     * @throws FaultException when a column's type is unknown
     */
    public static Optional<TableLayout> layout(MysqlConnection connection, TableName name) throws SQLException {
        Table table = Tables.named(connection, List.of(name)).get(name);
        if (table == null) {
            return Optional.empty();
        }
        Refusal.requireNone(name, Refusals.columnTypes(table).stream().toList());
        return Optional.of(layout(table));
    }

    static List<TableDefinition> read(MysqlConnection connection, List<TableName> names) throws SQLException {
        Map<TableName, Table> found = Tables.named(connection, names);
        List<TableName> missing = names.stream()
                .filter(name -> !found.containsKey(name) || !Tables.isOffered(found.get(name)))
                .toList();
        if (!missing.isEmpty()) {
            throw notFound(connection, missing);
        }
        List<Table> tables = names.stream().map(found::get).toList();
        Refusals.of(connection, tables).forEach(Refusal::requireNone);
        List<TableDefinition> definitions = new ArrayList<>();
        for (Table table : tables) {
            definitions.add(definition(connection, table));
        }
        return definitions;
    }

    /** As {@link Present#table}. */
    static Optional<TableDefinition> find(MysqlConnection connection, TableName name) throws SQLException {
        Table table = Tables.named(connection, List.of(name)).get(name);
        return table == null
                        || table.fields().isEmpty()
                        || Refusals.columnTypes(table).isPresent()
                ? Optional.empty()
                : Optional.of(definition(connection, table));
    }

    private static TableDefinition definition(MysqlConnection connection, Table table) throws SQLException {
        Map<String, Lineage.Traits> traits = new HashMap<>();
        for (Table.Field field : table.fields()) {
            traits.put(
                    field.name(),
                    new Lineage.Traits(
                            field.supply(),
                            Objects.toString(collation(field), ""),
                            field.isVirtual() ? field.declaration() : ""));
        }
        return new TableDefinition(
                ENGINE,
                layout(table),
                attributes(connection, table),
                uniqueKeys(table),
                List.of(),
                List.of(),
                new Lineage(table.collation(), traits).text());
    }

    private static FaultException notFound(MysqlConnection connection, List<TableName> names) throws SQLException {
        return TableFault.TABLE_NOT_FOUND.exception("The source does not offer " + Wording.named("table", names)
                + ". It offers the tables of database " + Login.of(connection).database()
                + " that the user has a privilege on, and no views, sequences or tables named tailrace_*.");
    }

    private static TableLayout layout(Table table) {
        List<Column> columns = table.fields().stream()
                .filter(field -> !field.isVirtual())
                .map(field -> new Column(
                        field.name(),
                        field.type().orElseThrow().logical(),
                        field.declaration(),
                        Integer.toString(field.position())))
                .toList();
        List<String> key = table.primaryKey().map(Table.UniqueIndex::columns).orElse(List.of());
        return new TableLayout(
                table.name(),
                table.name().name(),
                columns,
                IntStream.range(0, columns.size())
                        .filter(i -> key.contains(columns.get(i).name()))
                        .boxed()
                        .toList(),
                virtual(table));
    }

    private static List<TableDefinition.Attribute> attributes(MysqlConnection connection, Table table)
            throws SQLException {
        Map<String, String> expressions = table.fields().stream().anyMatch(Table.Field::isGenerated)
                ? Expressions.of(connection, table.name())
                : Map.of();
        return table.fields().stream()
                .map(field -> new TableDefinition.Attribute(
                        field.name(),
                        field.declaration(),
                        field.type().map(MysqlType::extent).orElse(Extent.ANY),
                        field.nullable(),
                        collation(field),
                        expressions.get(field.name()),
                        field.isVirtual(),
                        field.isAutoIncrement()))
                .toList();
    }

    /** MySQL shows none for an ENUM or a SET of bytes. */
    private static @Nullable String collation(Table.Field field) {
        boolean labelled = field.type().filter(type -> !type.labels().isEmpty()).isPresent();
        return field.collation() == null && labelled ? "binary" : field.collation();
    }

    /** What is unique by a prefix is unique as a whole too, and a copy needs its primary key. */
    private static List<TableDefinition.UniqueKey> uniqueKeys(Table table) {
        return table.indexes().stream()
                .filter(index ->
                        index.isPrimary() || (index.whole() && Collections.disjoint(index.columns(), virtual(table))))
                .map(index ->
                        new TableDefinition.UniqueKey(index.name(), index.columns(), index.isPrimary(), false, true))
                .toList();
    }

    private static List<String> virtual(Table table) {
        return table.fields().stream()
                .filter(Table.Field::isVirtual)
                .map(Table.Field::name)
                .toList();
    }
}
