package dev.tailrace.sqlserver.prepare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableDefinition.Attribute;
import dev.tailrace.spi.tables.TableDefinition.UniqueKey;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.values.Misfit;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.conversions.Declarations;
import dev.tailrace.sqlserver.conversions.TypeChoice;
import dev.tailrace.sqlserver.rows.ColumnType;
import dev.tailrace.sqlserver.tables.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The columns and the keys that a table is created with. It rests on no connection. */
public final class TablePlan {
    /** What a clustered index takes of a row. */
    private static final int KEY_BYTES = 900;

    private static final int LONGEST_NAME = 128;
    private static final Set<Integer> COUNTERS = Set.of(
            ColumnType.TINYINT,
            ColumnType.SMALLINT,
            ColumnType.INT,
            ColumnType.BIGINT,
            ColumnType.DECIMAL,
            ColumnType.NUMERIC);

    private final TableDefinition source;
    private final TableName name;
    private final boolean own;
    private final Map<String, TypeChoice> types = new HashMap<>();
    private final List<Check> problems = new ArrayList<>();

    public TablePlan(TableDefinition source, TableName name) {
        this.source = source;
        this.name = name;
        own = source.engine().equals(Table.ENGINE);
        List<String> key = keyOf(source.layout());
        for (Attribute attribute : source.attributes()) {
            column(attribute.name()).ifPresent(column -> {
                TypeChoice choice = TypeChoice.of(column, attribute);
                types.put(
                        column.name(),
                        key.contains(column.name()) && choice instanceof TypeChoice.Declared declared
                                ? indexable(column, declared)
                                : choice);
            });
        }
    }

    public static List<String> keyOf(TableLayout layout) {
        return layout.key().stream()
                .map(index -> layout.columns().get(index).name())
                .toList();
    }

    /** Empty for one that does not travel. */
    public Optional<Column> column(String wanted) {
        return source.layout().columns().stream()
                .filter(column -> column.name().equals(wanted))
                .findFirst();
    }

    public Attribute attribute(String wanted) {
        return source.attributes().stream()
                .filter(attribute -> attribute.name().equals(wanted))
                .findFirst()
                .orElseThrow();
    }

    /** Of a column that travels, which must have one. */
    public TypeChoice.Declared type(String column) {
        if (types.get(column) instanceof TypeChoice.None none) {
            throw new FaultException(noType(column, none));
        }
        return (TypeChoice.Declared) requireNonNull(types.get(column));
    }

    /** What creates the table, with all that stands in the way or is left out added to {@code found}. */
    List<String> statements(Collection<Check> found) {
        List<String> lines = new ArrayList<>();
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        boolean counted = false;
        for (Attribute column : source.attributes()) {
            TypeChoice choice = types.get(column.name());
            if (choice instanceof TypeChoice.Declared declared) {
                // A table has one identity at most, whose counter follows the values that are written to it.
                boolean counts = !counted
                        && column.identity()
                        && !column.nullable()
                        && COUNTERS.contains(declared.type().id())
                        && declared.type().extent().scale() <= 0;
                counted |= counts;
                lines.add(Sql.quote(column.name()) + " " + declared.written() + (counts ? " IDENTITY(1,1)" : "")
                        + (column.nullable() ? " NULL" : " NOT NULL"));
            } else if (choice instanceof TypeChoice.None none) {
                problems.add(Check.failed(subject(), noType(column.name(), none)));
            } else if (own && column.expression() != null) {
                lines.add(Sql.quote(column.name()) + " AS " + column.expression()
                        + (column.virtual() ? "" : " PERSISTED"));
            } else {
                problems.add(Check.warning(
                        subject(), Misfit.notComputed(source.layout().name(), column.name())));
            }
            if (!names.add(column.name())) {
                problems.add(Check.failed(
                        subject(),
                        TableFault.COLUMN_DOES_NOT_FIT.fault(
                                "Column " + column.name() + " of table " + name
                                        + " differs from another only in letter case.",
                                "Rename one of them on the source.")));
            }
        }
        List<String> indexes = new ArrayList<>();
        if (problems.stream().noneMatch(Check::blocks)) {
            keys().forEach(key -> constraint(key).ifPresentOrElse(lines::add, () -> indexes.add(filteredIndex(key))));
        }
        found.addAll(problems);
        if (problems.stream().anyMatch(Check::blocks)) {
            return List.of();
        }
        indexes.add(0, "CREATE TABLE " + Sql.quote(name) + " (\n    " + String.join(",\n    ", lines) + "\n)");
        return indexes;
    }

    /** The source's keys that the target can keep, and one on the layout's key if that is not among them. */
    public List<UniqueKey> keys() {
        List<String> identity = keyOf(source.layout());
        List<UniqueKey> keys = new ArrayList<>();
        for (UniqueKey key : source.uniqueKeys()) {
            if (!key.deferrable() && key.columns().stream().allMatch(this::isIndexable)) {
                keys.add(key);
            } else {
                problems.add(Check.warning(
                        subject(),
                        TableFault.TARGET_TABLE_MISMATCH.fault(
                                "Key " + key.name() + " of table " + name
                                        + " is left out: it is deferrable, or has a column that no index takes.",
                                "Nothing, unless others write to the target's table.")));
            }
        }
        if (!identity.isEmpty()
                && keys.stream().noneMatch(key -> Set.copyOf(key.columns()).equals(Set.copyOf(identity)))) {
            keys.add(
                    new UniqueKey("tailrace_key", identity, keys.stream().noneMatch(UniqueKey::primary), false, false));
        }
        return keys;
    }

    /** What gives an existing table a key. */
    public String adding(UniqueKey key) {
        return constraint(key)
                .map(clause -> "ALTER TABLE " + Sql.quote(name) + " ADD " + clause)
                .orElseGet(() -> filteredIndex(key));
    }

    /** It has no name, since names are a whole schema's here. Empty where it would take NULL once, and the source takes it many times. */
    private Optional<String> constraint(UniqueKey key) {
        boolean nullable = !nullable(key).isEmpty();
        return nullable && key.nullsDistinct() && !own
                ? Optional.empty()
                : Optional.of(
                        (key.primary() && !nullable ? "PRIMARY KEY (" : "UNIQUE (") + Sql.quote(key.columns()) + ")");
    }

    private String filteredIndex(UniqueKey key) {
        return "CREATE UNIQUE INDEX %s ON %s (%s) WHERE %s"
                .formatted(
                        Sql.quote(key.name().substring(0, Math.min(key.name().length(), LONGEST_NAME))),
                        Sql.quote(name),
                        Sql.quote(key.columns()),
                        nullable(key).stream()
                                .map(column -> Sql.quote(column) + " IS NOT NULL")
                                .collect(joining(" AND ")));
    }

    private List<String> nullable(UniqueKey key) {
        return key.columns().stream()
                .filter(column -> attribute(column).nullable())
                .toList();
    }

    private boolean isIndexable(String column) {
        return types.get(column) instanceof TypeChoice.Declared declared
                && (own || !declared.type().isLarge());
    }

    private TypeChoice indexable(Column column, TypeChoice.Declared declared) {
        if (own || !declared.type().isLarge()) {
            return declared;
        }
        int size = declared.type().id() == ColumnType.NVARCHAR ? KEY_BYTES / 2 : KEY_BYTES;
        ColumnType narrow = Declarations.of(declared.type().declaration().replace("max", Integer.toString(size)));
        problems.add(Check.warning(
                subject(),
                TableFault.COLUMN_DOES_NOT_FIT.fault(
                        "Column " + column.name() + " of table " + name + " is in the key, so it becomes "
                                + narrow.declaration() + ".",
                        "Nothing, unless it has longer values: one of those stops the pipeline.")));
        return new TypeChoice.Declared(narrow, declared.collation());
    }

    private Fault noType(String column, TypeChoice.None none) {
        return Misfit.noType(
                source.layout().name(), column, attribute(column).declaration(), none.reason(), none.wayOut());
    }

    private String subject() {
        return "Table " + name;
    }
}
