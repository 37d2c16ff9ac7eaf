package dev.tailrace.sqlserver.apply;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.prepare.TargetTable;
import java.sql.SQLException;
import java.util.List;

/** The ledger's tables, which every pipeline into a database shares. */
final class LedgerTables {
    private static final int FORMAT = 1;
    private static final TableName LAST = new TableName("tailrace", "pipelines");
    private static final String EXACT = " COLLATE Latin1_General_100_BIN2 NOT NULL, ";
    private static final String PIPELINE = "pipeline nvarchar(16)" + EXACT;
    private static final String TABLE =
            PIPELINE + "table_schema nvarchar(128)" + EXACT + "table_name nvarchar(128)" + EXACT;

    /** A resync holds its rows for hours, and must hold no page with them. */
    private static final String BY_ROW = " WITH (ALLOW_PAGE_LOCKS = OFF))";

    private static final List<String> CREATION = List.of(
            "CREATE TABLE tailrace.format (version int NOT NULL PRIMARY KEY)",
            "INSERT INTO tailrace.format (version) VALUES (" + FORMAT + ")",
            "CREATE TABLE tailrace.tables (" + TABLE
                    + "object_id int NOT NULL, state nvarchar(32) NOT NULL, detail nvarchar(max) NOT NULL, "
                    + "PRIMARY KEY (pipeline, table_schema, table_name)" + BY_ROW,
            "CREATE TABLE tailrace.ranges (" + TABLE
                    + "[range] int NOT NULL, [rows] bigint NOT NULL, PRIMARY KEY (pipeline, table_schema, table_name, [range])"
                    + BY_ROW,
            "CREATE TABLE tailrace.pipelines (" + PIPELINE
                    + "epoch bigint NOT NULL, [load] bigint NULL, source nvarchar(max) NULL, position nvarchar(max) NULL, "
                    + "committed_at datetime2(6) NULL, taken_by nvarchar(16) NULL, taken_table nvarchar(max) NULL, PRIMARY KEY (pipeline)"
                    + BY_ROW);

    /** Two pipelines may be the first at once. */
    private static final String TAKE_TURNS = "EXEC sp_getapplock N'tailrace ledger', 'Exclusive'";

    private LedgerTables() {}

    /** Creates them if need be, in the open transaction. */
    static void ensure(Session session) throws SQLException {
        if (TargetTable.idOf(session, LAST) == 0) {
            Sql.execute(session, TAKE_TURNS);
            if (TargetTable.idOf(session, LAST) == 0) {
                if (Sql.number(session, "SELECT ISNULL(SCHEMA_ID(N'tailrace'), 0)") == 0) {
                    Sql.execute(session, "CREATE SCHEMA tailrace");
                }
                for (String statement : CREATION) {
                    Sql.execute(session, statement);
                }
            }
        }
        long format = Sql.number(session, "SELECT MAX(version) FROM tailrace.format WITH (READUNCOMMITTED)");
        if (format > FORMAT) {
            throw PipelineFault.FORMAT_TOO_NEW.exception(
                    "The target's ledger has format " + format + ", and this agent reads format " + FORMAT + ".");
        }
    }

    /** Takes turns with every other pipeline in the database, until the transaction ends. */
    static void lock(Session session) throws SQLException {
        Sql.number(session, "SELECT version FROM tailrace.format WITH (UPDLOCK)");
    }
}
