package dev.tailrace.sqlserver.prepare;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.target.Naming;
import dev.tailrace.spi.target.TargetCatalog;
import dev.tailrace.sqlserver.connection.Connections;
import dev.tailrace.sqlserver.connection.ServerChecks;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a SQL Server target says of itself, and the creating of tables on it. Each call has a session of its own. Reads take no locks,
 * since a pipeline that is frozen or resyncs may hold any row for hours.
 */
public final class SqlServerTargetCatalog implements TargetCatalog {
    private static final TableName LEDGER = new TableName("tailrace", "pipelines");
    private static final String EPOCH =
            "SELECT ISNULL(MAX(epoch), 0) FROM tailrace.pipelines WITH (READUNCOMMITTED) WHERE pipeline = ?";

    /** By the object's id too, so that a table which took the name of one that was loaded is not taken for it. */
    private static final String LOADED =
            "SELECT COUNT(*) FROM tailrace.tables WITH (READUNCOMMITTED) WHERE table_schema = ? AND table_name = ? AND object_id = ?";

    private static final String HAS_ROWS = "SELECT TOP (1) 1 FROM %s WITH (READUNCOMMITTED)";

    private static final String REFERRERS = """
            SELECT DISTINCT s.name, t.name FROM sys.foreign_keys f
            JOIN sys.tables t ON t.object_id = f.parent_object_id JOIN sys.schemas s ON s.schema_id = t.schema_id
            WHERE f.referenced_object_id = ? ORDER BY 1, 2""";

    private static final String KEY_VALUES = """
            SELECT v.encrypted_value FROM sys.column_encryption_keys k
            JOIN sys.column_encryption_key_values v ON v.column_encryption_key_id = k.column_encryption_key_id WHERE k.name = ?""";

    private static final String MAY_COPY_CIPHERTEXT =
            "SELECT name, allow_encrypted_value_modifications FROM sys.database_principals WHERE name = USER_NAME()";

    private static final int DENIED = 229;

    private final Connections connections;
    private final Service service;

    public SqlServerTargetCatalog(Connections connections, Service service) {
        this.connections = connections;
        this.service = service;
    }

    @Override
    public List<Check> check() {
        return ServerChecks.run(connections, (checks, session) -> TargetChecks.addTo(checks, session, service));
    }

    @Override
    public String identity() {
        connections.with("asking for the server's edition", session -> {
            service.require(session);
            return service;
        });
        return ServerChecks.identity(connections);
    }

    @Override
    public Naming naming() {
        return connections.with("reading how the database names tables", SqlServerNaming::new);
    }

    @Override
    public Review review(String pipelineId, List<Placement> tables) {
        return connections.with("reviewing the target's tables", session -> {
            service.require(session);
            SqlServerNaming naming = new SqlServerNaming(session);
            boolean hasLedger = TargetTable.idOf(session, LEDGER) != 0;
            Set<Check> problems = new LinkedHashSet<>();
            Set<String> statements = new LinkedHashSet<>();
            Set<TableName> taken = new HashSet<>();
            List<TableName> missing = new ArrayList<>();
            List<TableName> holdingRows = new ArrayList<>();
            for (Placement placement : tables) {
                TableName name = placement.target();
                if (!taken.add(naming.fold(name))) {
                    problems.add(Check.failed(
                            "Table " + name,
                            PipelineFault.TARGET_NAME_CLASH.fault("Table " + name
                                    + " differs from another only in letter case, which the target ignores.")));
                }
                judgeKeys(session, placement, problems);
                Optional<TargetTable> existing = TargetTable.read(session, name);
                if (existing.isEmpty()) {
                    missing.add(name);
                    if (!naming.hasSchema(name.schema())) {
                        statements.add("CREATE SCHEMA " + Sql.quote(name.schema()));
                    }
                    statements.addAll(new TablePlan(placement.source(), name).statements(problems));
                    continue;
                }
                new TableMatch(placement, existing.get(), problems).judge(connections.hasColumnKeys());
                if (hasRows(session, name)) {
                    holdingRows.add(name);
                    if (!hasLedger
                            || Sql.number(
                                            session,
                                            LOADED,
                                            name.schema(),
                                            name.name(),
                                            existing.get().id())
                                    == 0) {
                        problems.add(notOurs(name));
                    }
                }
            }
            return new Review(
                    missing,
                    List.copyOf(statements),
                    List.copyOf(problems),
                    holdingRows,
                    hasLedger ? Sql.number(session, EPOCH, pipelineId) : 0);
        });
    }

    /** A failure ends the session, and with it the transaction. */
    @Override
    public void create(List<String> statements) {
        String doing = "creating tables";
        try (Session session = connections.open()) {
            Sql.execute(session, "BEGIN TRANSACTION");
            for (String statement : statements) {
                doing = "running " + statement.lines().findFirst().orElse("").replaceFirst(" \\($", "");
                Sql.execute(session, statement);
            }
            Sql.execute(session, "COMMIT TRANSACTION");
        } catch (SQLException e) {
            throw connections.faults().ofDefinition(e, doing);
        }
    }

    @Override
    public List<TableName> referrers(TableName table) {
        return connections.with("looking for foreign keys onto table " + table, session -> {
            List<TableName> referrers = new ArrayList<>();
            for (TableName child : Sql.list(
                    session,
                    REFERRERS,
                    row -> new TableName(row.getString(1), row.getString(2)),
                    TargetTable.idOf(session, table))) {
                if (hasRows(session, child)) {
                    referrers.add(child);
                }
            }
            return referrers;
        });
    }

    /** A table that the user may not read counts as having some. */
    private static boolean hasRows(Session session, TableName table) throws SQLException {
        try {
            return !Sql.list(session, HAS_ROWS.formatted(Sql.quote(table)), row -> true)
                    .isEmpty();
        } catch (SQLException e) {
            if (e.getErrorCode() == DENIED) {
                return true;
            }
            throw e;
        }
    }

    private static Check notOurs(TableName table) {
        return Check.failed(
                "Table " + table,
                PipelineFault.TARGET_NOT_EMPTY.fault(
                        "Table " + table
                                + " has rows that Tailrace did not load, and on this engine it empties no such table.",
                        "Empty the table yourself if its rows can go, or choose another schema."),
                "DELETE FROM " + Sql.quote(table));
    }

    /** Ciphertext means the same only under the same key, and two keys are known to be one only by an encrypted value that they share. */
    private static void judgeKeys(Session session, Placement placement, Set<Check> problems) throws SQLException {
        for (TableDefinition.Prerequisite key : placement.source().prerequisites()) {
            if (!key.kind().equals("column encryption key")) {
                continue;
            }
            List<String> values =
                    Sql.list(session, KEY_VALUES, row -> HexFormat.of().formatHex(row.getBytes(1)), key.name());
            if (Collections.disjoint(values, List.of(key.shape().split(" ", -1)))) {
                problems.add(
                        Check.failed(
                                "Key " + key.name(),
                                TableFault.TARGET_LACKS_PREREQUISITE.fault(
                                        "The target " + (values.isEmpty() ? "has no" : "has another")
                                                + " column encryption key " + key.name() + ", and table "
                                                + placement.target() + " has the source's ciphertext.",
                                        "Create the column master key and the column encryption key on the target, with the source's ENCRYPTED_VALUE.")));
            }
            Sql.each(session, MAY_COPY_CIPHERTEXT, List.of(), row -> {
                if (!row.getBoolean(2)) {
                    problems.add(Check.failed(
                            "Ciphertext",
                            ConnectionFault.PRIVILEGE_MISSING.fault(
                                    "The user may not copy ciphertext into encrypted columns."),
                            "ALTER USER " + Sql.quote(row.getString(1))
                                    + " WITH ALLOW_ENCRYPTED_VALUE_MODIFICATIONS = ON"));
                }
            });
        }
    }
}
