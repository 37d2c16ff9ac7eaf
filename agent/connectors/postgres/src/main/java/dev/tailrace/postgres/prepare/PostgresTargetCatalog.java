package dev.tailrace.postgres.prepare;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.catalog.CatalogView;
import dev.tailrace.postgres.catalog.Need;
import dev.tailrace.postgres.catalog.Relation;
import dev.tailrace.postgres.catalog.Relations;
import dev.tailrace.postgres.catalog.ServerChecks;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.tables.TableDefinition.Prerequisite;
import dev.tailrace.spi.target.Naming;
import dev.tailrace.spi.target.TargetCatalog;
import dev.tailrace.spi.target.TargetCatalog.Placement;
import dev.tailrace.spi.target.TargetCatalog.Review;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What a PostgreSQL target says of itself, and the creating of tables on it. */
public final class PostgresTargetCatalog implements TargetCatalog {
    private static final TableName LEDGER = new TableName("tailrace", "pipelines");

    /** How many tables are read in one transaction, and how many statements run between two counts of locks. */
    private static final int BATCH = 50;

    /** All sessions share the lock table, and a transaction that filled it would make theirs fail too. */
    private static final String HOLDS_HALF_THE_LOCKS = """
            SELECT count(*) > current_setting('max_locks_per_transaction')::int * current_setting('max_connections')::int / 2
            FROM pg_locks WHERE pid = pg_backend_pid()
            """;

    /** A partition on either side stands for its root. */
    private static final String REFERRERS = """
            SELECT DISTINCT coalesce(pg_partition_root(conrelid), conrelid)::oid::int8 FROM pg_constraint
            WHERE contype = 'f' AND to_regclass(?) IN (confrelid, pg_partition_root(confrelid))
            """;

    private final Connections connections;

    public PostgresTargetCatalog(Connections connections) {
        this.connections = connections;
    }

    @Override
    public List<Check> check() {
        return ServerChecks.run(connections, TargetChecks::addTo);
    }

    @Override
    public String identity() {
        return ServerChecks.identity(connections);
    }

    @Override
    public Naming naming() {
        return new Naming() {
            @Override
            public String schemaFor(TableName source) {
                return source.schema();
            }

            @Override
            public boolean isReserved(TableName name) {
                return name.schema().equals(LEDGER.schema());
            }
        };
    }

    @Override
    public Review review(String pipelineId, List<Placement> given) {
        Problems problems = new Problems();
        List<Placement> tables =
                given.stream().map(table -> Translation.apply(table, problems)).toList();
        return connections.with("reviewing the target's tables", connection -> {
            Inventory target;
            boolean hasLedger;
            try (CatalogView view = CatalogView.open(connection)) {
                target = new Inventory(view, tables);
                hasLedger = Relations.in(view).named(List.of(LEDGER)).values().stream()
                        .anyMatch(PostgresTargetCatalog::isReadable);
            }
            List<Placement> placements = tables.stream()
                    .map(table -> table.of(Relocation.apply(table.source(), target)))
                    .toList();
            judge(target, placements, problems);
            Creation creation = new Creation(target, placements, problems);
            List<String> statements = creation.statements();

            Sql.execute(connection, "SET lock_timeout = '10s'");
            List<Relation> readable = tables.stream()
                    .map(Placement::target)
                    .distinct()
                    .map(target.tables::get)
                    .filter(table -> table != null && isReadable(table))
                    .toList();
            return new Review(
                    creation.missing(),
                    statements,
                    problems.list(),
                    holdingRows(connection, readable),
                    hasLedger ? epoch(connection, pipelineId) : 0);
        });
    }

    /**
     * One transaction, unless that would take half of the server's lock table. Then it commits on the way; the statements
     * are in such an order that the next review takes up where a failure left off.
     */
    @Override
    public void create(List<String> statements) {
        String doing = "creating tables";
        try (PostgresConnection connection = connections.open("tailrace")) {
            Sql.execute(connection, "BEGIN; SET lock_timeout = '10s'");
            for (int i = 0; i < statements.size(); i++) {
                if (i % BATCH == BATCH - 1 && Sql.one(connection, HOLDS_HALF_THE_LOCKS, row -> row.getBoolean(1))) {
                    Sql.execute(connection, "COMMIT; BEGIN");
                }
                doing = "running "
                        + statements.get(i).lines().findFirst().orElse("").replaceFirst(" \\($", "");
                Sql.execute(connection, statements.get(i));
            }
            doing = "committing the new tables";
            Sql.execute(connection, "COMMIT");
        } catch (SQLException e) {
            throw connections.faults().ofDefinition(e, doing);
        }
    }

    @Override
    public List<TableName> referrers(TableName table) {
        return connections.with("looking for foreign keys onto table " + table, connection -> {
            Sql.execute(connection, "SET lock_timeout = '10s'");
            List<Relation> referrers;
            try (CatalogView view = CatalogView.open(connection)) {
                referrers = Relations.in(view).byOid(view.list(REFERRERS, row -> row.getLong(1), Sql.quote(table)));
            }
            List<TableName> holding = holdingRows(
                    connection,
                    referrers.stream().filter(PostgresTargetCatalog::isReadable).toList());
            return referrers.stream()
                    .filter(referrer -> !isReadable(referrer) || holding.contains(referrer.name()))
                    .map(Relation::name)
                    .toList();
        });
    }

    private static void judge(Inventory target, List<Placement> placements, Problems problems) {
        Map<TableName, TableName> placed = new HashMap<>();
        for (Placement placement : placements) {
            TableName name = placement.target();
            TableName source = placement.source().layout().name();
            TableName other = placed.putIfAbsent(name, source);
            if (other != null) {
                problems.fail(
                        "Table " + name,
                        TableFault.TARGET_TABLE_MISMATCH.fault(
                                "Tables " + other + " and " + source + " would both be copied to " + name + ".",
                                "Place them in different schemas."));
            }
            placement.source().prerequisites().forEach(need -> judge(target, need, problems));
            Relation existing = target.tables.get(name);
            if (existing != null) {
                new TableMatch(target, placement, existing, problems).judge();
            }
        }
    }

    static void judge(Inventory target, Prerequisite need, Problems problems) {
        if (Need.of(need) == Need.ENCODING && !List.of("UTF8", need.name()).contains(target.encoding)) {
            problems.warn(
                    "Encoding",
                    TableFault.TARGET_ENCODING_NARROWER.fault("The target's encoding is " + target.encoding
                            + ", and the source's is " + need.name() + "."));
        }
        TableName name = Inventory.nameOf(need);
        target.difference(need)
                .ifPresent(difference -> problems.fail(
                        (Need.of(need) == Need.COLLATION ? "Collation " : "Type ") + name,
                        TableFault.TARGET_TABLE_MISMATCH.fault(
                                "The " + need.kind() + " " + name + " " + difference + ".")));
    }

    private static boolean isReadable(Relation table) {
        return (table.isPlain() || table.isPartitioned())
                && table.access().schemaUsable()
                && !table.access().lacking().contains("SELECT")
                && !table.rowSecurity();
    }

    private static List<TableName> holdingRows(PostgresConnection connection, List<Relation> tables)
            throws SQLException {
        List<TableName> holding = new ArrayList<>();
        for (int from = 0; from < tables.size(); from += BATCH) {
            String query = IntStream.range(from, Math.min(from + BATCH, tables.size()))
                    .mapToObj(i -> "SELECT " + i + " WHERE EXISTS (SELECT FROM "
                            + (tables.get(i).isPlain() ? "ONLY " : "")
                            + Sql.quote(tables.get(i).name()) + ")")
                    .collect(joining(" UNION ALL ", "", " ORDER BY 1"));
            holding.addAll(
                    Sql.list(connection, query, row -> tables.get(row.getInt(1)).name()));
        }
        return holding;
    }

    private static long epoch(PostgresConnection connection, String pipelineId) throws SQLException {
        return Sql.one(
                connection,
                "SELECT coalesce(max(epoch), 0) FROM tailrace.pipelines WHERE pipeline = ?",
                row -> row.getLong(1),
                pipelineId);
    }
}
