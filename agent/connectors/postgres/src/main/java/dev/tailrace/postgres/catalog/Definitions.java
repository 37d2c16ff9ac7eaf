package dev.tailrace.postgres.catalog;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Describes a source's tables, in a fixed number of queries. */
public final class Definitions {

    /** What generated columns' expressions use. Version 14 records that for the column, later ones for its expression. */
    private static final String USES = """
            SELECT a.attrelid::int8, d.refclassid::regclass::text AS catalog, d.refobjid::int8,
                   (SELECT extname FROM pg_depend x JOIN pg_extension e ON e.oid = x.refobjid
                    WHERE x.classid = d.refclassid AND x.objid = d.refobjid AND x.deptype = 'e') AS extension,
                   n.nspname, quote_ident(p.proname) || '(' || oidvectortypes(p.proargtypes) || ')' AS signature
            FROM unnest(?::int8[]::oid[]) r(oid) JOIN pg_attrdef f ON f.adrelid = r.oid
            JOIN pg_attribute a ON a.attrelid = f.adrelid AND a.attnum = f.adnum AND a.attgenerated <> '',
            LATERAL (SELECT * FROM pg_depend WHERE classid = 'pg_attrdef'::regclass AND objid = f.oid
                     UNION ALL
                     SELECT * FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = a.attrelid AND objsubid = a.attnum) d
            LEFT JOIN pg_proc p ON d.refclassid = 'pg_proc'::regclass AND p.oid = d.refobjid
            LEFT JOIN pg_namespace n ON n.oid = p.pronamespace
            ORDER BY a.attnum, d.refobjid
            """;

    private record Use(
            String catalog,
            long oid,
            @Nullable String extension,
            @Nullable String schema,
            @Nullable String signature) {
        boolean isType() {
            return catalog.equals("pg_type");
        }
    }

    private final Map<Long, List<Use>> uses;
    private final Types types;
    private final Map<Long, Collation> collations;
    private final Map<String, String> extensionSchemas;
    private final String encoding;
    private final Map<Long, String> pedigrees;

    private Definitions(CatalogView view, List<Relation> tables) throws SQLException {
        long[] oids = tables.stream().mapToLong(Relation::oid).distinct().toArray();
        pedigrees = Pedigree.read(view, oids);
        uses = view.grouped(
                USES,
                row -> new Use(
                        row.getString("catalog"),
                        row.getLong("refobjid"),
                        row.getString("extension"),
                        row.getString("nspname"),
                        row.getString("signature")),
                oids);
        types = Types.of(
                view,
                tables,
                uses.values().stream()
                        .flatMap(List::stream)
                        .filter(Use::isType)
                        .map(Use::oid)
                        .toList());
        collations = Collation.all(view);
        extensionSchemas = Prerequisites.extensionSchemas(view);
        encoding = view.encoding();
    }

    public static List<TableDefinition> read(CatalogView view, List<TableName> names) throws SQLException {
        List<Relation> tables = Refusals.find(Relations.in(view).withExpressions(), names);
        Definitions definitions = new Definitions(view, tables);
        new Refusals(definitions.types, view.user()).requireNone(tables);
        return tables.stream().map(definitions::define).toList();
    }

    private TableDefinition define(Relation table) {
        List<TableDefinition.UniqueKey> keys = table.indexes().stream()
                .filter(index -> index.isUniqueKey() || (index.valid() && index.replicaIdentity()))
                .map(index -> new TableDefinition.UniqueKey(
                        index.name(), index.columns(), index.primary(), index.deferrable(), index.nullsDistinct()))
                .toList();
        return new TableDefinition(
                PostgresSourceCatalog.ENGINE,
                layout(table),
                table.attributes().stream().map(this::attribute).toList(),
                keys,
                table.parents(),
                prerequisites(table),
                requireNonNull(pedigrees.get(table.oid())));
    }

    private TableLayout layout(Relation table) {
        List<Column> columns = table.attributes().stream()
                .filter(column -> !column.isGenerated())
                .map(column -> new Column(
                        column.name(),
                        types.logical(column.type()),
                        column.declaration(),
                        ColumnTypes.typeId(column.type(), column.modifier())))
                .toList();
        List<String> key = ReplicaIdentity.key(table);
        return new TableLayout(
                table.name(),
                Long.toString(table.oid()),
                columns,
                IntStream.range(0, columns.size())
                        .filter(i -> key.contains(columns.get(i).name()))
                        .boxed()
                        .toList(),
                table.attributes().stream()
                        .filter(Relation.Attribute::isGenerated)
                        .map(Relation.Attribute::name)
                        .toList());
    }

    private TableDefinition.Attribute attribute(Relation.Attribute column) {
        Collation collation = column.ownCollation() ? collations.get(column.collation()) : null;
        return new TableDefinition.Attribute(
                column.name(),
                column.declaration(),
                types.extent(column),
                !column.notNull(),
                collation == null ? null : collation.spelling(),
                column.isGenerated() ? column.expression() : null,
                column.isVirtual(),
                column.identity());
    }

    private List<TableDefinition.Prerequisite> prerequisites(Relation table) {
        Prerequisites needs = new Prerequisites(types, collations, extensionSchemas);
        needs.add(Need.encoding(encoding));
        table.attributes().forEach(needs::addColumn);
        for (Use use : uses.getOrDefault(table.oid(), List.of())) {
            if (use.isType()) {
                needs.addType(use.oid());
            } else if (use.extension() != null) {
                needs.addExtension(use.extension());
            } else if (use.catalog().equals("pg_collation")) {
                needs.addCollation(use.oid());
            } else if (use.schema() != null && use.signature() != null) {
                needs.add(Need.FUNCTION.named(use.schema(), use.signature(), ""));
            }
        }
        return needs.list();
    }
}
