package dev.tailrace.postgres.wire;

import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.catalog.BaseType;
import dev.tailrace.postgres.catalog.ColumnTypes;
import dev.tailrace.postgres.catalog.Respelling;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A layout, matched by name to the columns of a table on one server.
 *
 * @param relation how a statement names this table and no child of it
 * @param columns in the layout's order
 * @param ownColumns the table's other columns that are not generated, quoted
 * @param locks how many a transaction that writes it may come to hold
 */
public record BoundTable(
        TableName name,
        String relation,
        List<BoundColumn> columns,
        List<Integer> key,
        List<String> ownColumns,
        int locks) {
    /** The logical types that are sent as one built-in type, whatever the column's. */
    private static final Map<LogicalType, Sent> SENT_AS = Map.of(
            LogicalType.INT16, new Sent("smallint", 21),
            LogicalType.INT32, new Sent("integer", 23),
            LogicalType.INT64, new Sent("bigint", 20),
            LogicalType.DECIMAL, new Sent("numeric", 1700),
            LogicalType.NATIVE_TEXT, new Sent("text", 25));

    /** A statement locks each partition, its indexes, and its TOAST table with that one's index. */
    private static final String RELATION = """
            WITH RECURSIVE member AS (
                SELECT oid, relkind, reltoastrelid, true AS root FROM pg_class WHERE oid = ?::text::regclass
              UNION ALL
                SELECT c.oid, c.relkind, c.reltoastrelid, false FROM member m
                JOIN pg_inherits ON inhparent = m.oid AND m.relkind = 'p' JOIN pg_class c ON c.oid = inhrelid)
            SELECT min(oid::int8) FILTER (WHERE root), bool_or(relkind = 'p'),
                   sum(1 + 2 * (reltoastrelid <> 0)::int + (SELECT count(*) FROM pg_index WHERE indrelid = member.oid))::int
            FROM member
            """;

    private static final String COLUMNS = """
            WITH RECURSIVE layer AS (
                SELECT attnum, attname, attidentity, atttypid AS type, atttypmod AS modifier FROM pg_attribute
                WHERE attrelid = ?::int8::oid AND attnum > 0 AND NOT attisdropped
              UNION ALL
                SELECT attnum, attname, attidentity, t.typbasetype, t.typtypmod
                FROM layer JOIN pg_type t ON t.oid = layer.type AND t.typtype = 'd')
            SELECT attname, format_type(t.oid, -1) AS base, t.typcategory = 'A' OR t.typarray = 0 AS is_array, attidentity = 'a' AS numbered,
                   coalesce((SELECT min(oprnamespace::regnamespace::text) FROM pg_operator
                             WHERE oprname = '=' AND oprleft = t.oid AND oprright = t.oid AND oprnamespace = t.typnamespace),
                            'pg_catalog') AS operator_schema,
                   format_type(t.oid, modifier) AS modified,
                   CASE t.typtype WHEN 'e' THEN ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid) END AS labels,
                   CASE WHEN t.typcategory <> 'A' AND t.typarray <> 0 AND t.typtype <> 'c' THEN t.oid::int8 ELSE 0 END AS element
            FROM layer JOIN pg_type t ON t.oid = layer.type AND t.typtype <> 'd'
            """;

    private record Sent(String type, long elementOid) {}

    private record Facts(
            String name,
            String base,
            long elementOid,
            boolean isArray,
            boolean numbered,
            String operatorSchema,
            BaseType modified,
            @Nullable List<String> labels) {}

    /**
     * Reads the table from the catalog.
     *
     * @throws FaultException when a column is missing or has a type that would misread the values
     */
    public static BoundTable read(PostgresConnection connection, TableLayout layout, TableName name)
            throws SQLException {
        record Relation(long oid, boolean partitioned, int locks) {}
        Relation relation = Sql.one(
                connection,
                RELATION,
                row -> new Relation(row.getLong(1), row.getBoolean(2), row.getInt(3)),
                Sql.quote(name));
        Map<String, Column> present = new LinkedHashMap<>();
        ColumnTypes.read(connection, relation.oid()).forEach(column -> present.put(column.name(), column));
        Map<String, Facts> facts = new HashMap<>();
        Sql.list(
                        connection,
                        COLUMNS,
                        row -> new Facts(
                                row.getString(1),
                                row.getString(2),
                                row.getLong("element"),
                                row.getBoolean(3),
                                row.getBoolean(4),
                                row.getString(5),
                                BaseType.of(row.getString("modified")),
                                row.getArray("labels") == null ? null : Sql.strings(row, "labels")),
                        relation.oid())
                .forEach(found -> facts.put(found.name(), found));

        List<BoundColumn> columns = new ArrayList<>();
        for (Column sent : layout.columns()) {
            Column here = present.remove(sent.name());
            Facts about = facts.get(sent.name());
            if (here == null || about == null || !ColumnTypes.takes(here.type(), sent.type())) {
                throw TableFault.TARGET_TABLE_MISMATCH.exception("Table " + name + " no longer has a column "
                        + sent.name() + " that holds " + sent.declaration() + ".");
            }
            Sent own = new Sent(about.base(), about.elementOid());
            Sent form = Respelling.of(here.type(), sent.type())
                    .map(way -> switch (way) {
                        case FROM_TEXT -> new Sent("text", 25);
                        case FROM_SPAN -> new Sent("interval", 1186);
                        case IN_UTC -> own;
                    })
                    .orElse(SENT_AS.getOrDefault(sent.type(), own));
            columns.add(new BoundColumn(
                    Sql.quote(sent.name()),
                    sent.type(),
                    here.declaration(),
                    about.base(),
                    form.type(),
                    form.elementOid(),
                    "OPERATOR(" + about.operatorSchema() + ".=)",
                    about.isArray(),
                    about.numbered(),
                    isSameType(here, sent)
                            ? null
                            : new BoundColumn.Reception(here.type(), about.modified(), about.labels())));
        }
        return new BoundTable(
                name,
                (relation.partitioned() ? "" : "ONLY ") + Sql.quote(name),
                columns,
                layout.key(),
                present.keySet().stream().map(Sql::quote).toList(),
                relation.locks());
    }

    /** Whether these columns can be sent as a {@link Slice}. */
    public boolean takesArrays(List<Integer> chosen) {
        return !chosen.isEmpty()
                && chosen.stream().allMatch(column -> columns.get(column).elementOid() != 0);
    }

    /** Appends some values of a row, each behind its length. */
    public void encode(Row row, List<Integer> chosen, Outbox out) {
        for (int index = 0; index < chosen.size(); index++) {
            int column = chosen.get(index);
            columns.get(column).encode(row, column, out);
        }
    }

    /** Another engine may spell a type alike, but has other ids for the built-in ones, and none with a schema. */
    private static boolean isSameType(Column here, Column sent) {
        return here.declaration().equals(sent.declaration())
                && (here.typeId().equals(sent.typeId()) || here.declaration().contains("."));
    }
}
