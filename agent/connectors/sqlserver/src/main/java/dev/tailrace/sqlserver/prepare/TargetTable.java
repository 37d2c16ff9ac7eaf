package dev.tailrace.sqlserver.prepare;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.tables.TableColumn;
import dev.tailrace.sqlserver.tables.Tables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A table that exists on the target.
 *
 * @param keys its unique indexes that are in force and cover every row
 * @param meddlers whatever would act on replicated rows
 */
public record TargetTable(int id, TableName name, List<TableColumn> columns, List<Key> keys, List<Meddler> meddlers) {
    private static final String ID = "SELECT ISNULL(OBJECT_ID(?, 'U'), 0)";

    private static final String KEYS = """
            SELECT i.name, i.is_primary_key, i.is_unique_constraint, i.ignore_dup_key, i.has_filter, c.name
            FROM sys.indexes i JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
            JOIN sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id
            WHERE i.object_id = ? AND i.is_unique = 1 AND i.is_disabled = 0 AND k.key_ordinal > 0 ORDER BY i.index_id, k.key_ordinal""";

    private static final String TRIGGERS =
            "SELECT name FROM sys.triggers WHERE parent_id = ? AND is_disabled = 0 ORDER BY 1";

    private static final String FOREIGN_KEYS = """
            SELECT f.name, s.name, t.name FROM sys.foreign_keys f
            JOIN sys.tables t ON t.object_id = f.parent_object_id JOIN sys.schemas s ON s.schema_id = t.schema_id
            WHERE ? IN (f.parent_object_id, f.referenced_object_id) AND f.is_disabled = 0 ORDER BY 1""";

    private static final String POLICIES = """
            SELECT DISTINCT s.name, o.name FROM sys.security_predicates p JOIN sys.security_policies o ON o.object_id = p.object_id
            JOIN sys.schemas s ON s.schema_id = o.schema_id WHERE p.target_object_id = ? AND o.is_enabled = 1 ORDER BY 1, 2""";

    /** A unique index. A {@code constraint} has one under its own name, and a {@code filtered} one leaves rows out. */
    public record Key(
            String name,
            boolean primary,
            boolean constraint,
            boolean skipsDuplicates,
            boolean filtered,
            List<String> columns) {}

    /** {@code what} is as in "trigger audit", and {@code statement} turns it off. */
    public record Meddler(String what, String statement) {}

    public static Optional<TargetTable> read(Session session, TableName name) throws SQLException {
        int id = idOf(session, name);
        if (id == 0) {
            return Optional.empty();
        }
        Map<String, Key> keys = new LinkedHashMap<>();
        Sql.each(session, KEYS, List.of(id), row -> {
            Key key = new Key(
                    row.getString(1),
                    row.getBoolean(2),
                    row.getBoolean(2) || row.getBoolean(3),
                    row.getBoolean(4),
                    row.getBoolean(5),
                    new ArrayList<>());
            keys.computeIfAbsent(key.name(), any -> key).columns().add(row.getString(6));
        });
        String table = Sql.quote(name);
        List<Meddler> meddlers = new ArrayList<>();
        meddlers.addAll(Sql.list(
                session,
                TRIGGERS,
                row -> new Meddler(
                        "trigger " + row.getString(1),
                        "ALTER TABLE " + table + " DISABLE TRIGGER " + Sql.quote(row.getString(1))),
                id));
        meddlers.addAll(Sql.list(
                session,
                FOREIGN_KEYS,
                row -> new Meddler(
                        "foreign key " + row.getString(1),
                        "ALTER TABLE " + Sql.quote(new TableName(row.getString(2), row.getString(3)))
                                + " NOCHECK CONSTRAINT " + Sql.quote(row.getString(1))),
                id));
        meddlers.addAll(Sql.list(
                session,
                POLICIES,
                row -> new Meddler(
                        "security policy " + row.getString(2),
                        "ALTER SECURITY POLICY " + Sql.quote(new TableName(row.getString(1), row.getString(2)))
                                + " WITH (STATE = OFF)"),
                id));
        keys.values().stream()
                .filter(Key::skipsDuplicates)
                .forEach(key -> meddlers.add(new Meddler(
                        "IGNORE_DUP_KEY of index " + key.name(),
                        "ALTER INDEX " + Sql.quote(key.name()) + " ON " + table
                                + " REBUILD WITH (IGNORE_DUP_KEY = OFF)")));
        return Optional.of(new TargetTable(
                id,
                name,
                Tables.columns(session, List.of(id)).getOrDefault(id, List.of()),
                List.copyOf(keys.values()),
                meddlers));
    }

    /** For a table that is about to be written, which must be there and be left alone. */
    public static TargetTable require(Session session, TableName name) throws SQLException {
        TargetTable table = read(session, name)
                .orElseThrow(() -> PipelineFault.TABLE_NOT_PREPARED.exception("The target has no table " + name + "."));
        if (!table.meddlers.isEmpty()) {
            throw new FaultException(table.interference());
        }
        return table;
    }

    /** 0 when there is none. */
    public static int idOf(Session session, TableName name) throws SQLException {
        return (int) Sql.number(session, ID, Sql.quote(name));
    }

    /** By its exact name, or else in another letter case. */
    public Optional<TableColumn> column(String wanted) {
        return columns.stream()
                .filter(column -> column.name().equals(wanted))
                .findFirst()
                .or(() -> columns.stream()
                        .filter(column -> column.name().equalsIgnoreCase(wanted))
                        .findFirst());
    }

    /** Whether a key is on just these columns. */
    public boolean isOn(Key key, Collection<String> names) {
        return Set.copyOf(key.columns())
                .equals(names.stream()
                        .map(each -> column(each).map(TableColumn::name).orElse(each))
                        .collect(Collectors.toSet()));
    }

    /** No setting of a session keeps these from acting. */
    Fault interference() {
        return TableFault.TARGET_TABLE_INTERFERES.fault(
                "On table " + name + ", " + meddlers.stream().map(Meddler::what).collect(joining(" and "))
                        + " would act on replicated rows.",
                "On the target: " + meddlers.stream().map(Meddler::statement).collect(joining("; ", "", ";")));
    }
}
