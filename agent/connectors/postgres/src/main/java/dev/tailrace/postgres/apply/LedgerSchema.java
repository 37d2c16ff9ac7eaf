package dev.tailrace.postgres.apply;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import java.sql.SQLException;

/** The ledger's tables, which every pipeline into a database shares. */
final class LedgerSchema {
    private static final int FORMAT = 1;

    /** "tailrace" in ASCII. Two pipelines may start at once. */
    private static final long LOCK = 0x7461696c72616365L;

    private static final String TABLES = """
            CREATE TABLE tailrace.format (version integer PRIMARY KEY);
            INSERT INTO tailrace.format VALUES (%d);
            CREATE TABLE tailrace.pipelines (
                pipeline text PRIMARY KEY, epoch bigint NOT NULL, load bigint, source text, position text, committed_at timestamptz,
                taken_by text, taken_table text);
            CREATE TABLE tailrace.tables (
                pipeline text, table_schema text, table_name text, state text NOT NULL, detail text NOT NULL,
                PRIMARY KEY (pipeline, table_schema, table_name));
            CREATE TABLE tailrace.ranges (
                pipeline text, table_schema text, table_name text, range bigint, rows bigint NOT NULL,
                PRIMARY KEY (pipeline, table_schema, table_name, range));
            """.formatted(FORMAT);

    private LedgerSchema() {}

    /** Creates the tables if they are missing, in the caller's transaction. */
    static void ensure(PostgresConnection connection) throws SQLException {
        if (!exists(connection)) {
            lock(connection);
            if (!exists(connection)) {
                // IF NOT EXISTS would ask for the right to create schemas even when a DBA has made this one.
                boolean hasSchema = Sql.one(
                        connection,
                        "SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'tailrace')",
                        row -> row.getBoolean(1));
                Sql.execute(connection, (hasSchema ? "" : "CREATE SCHEMA tailrace; ") + TABLES);
            }
        }
        int format = Sql.one(connection, "SELECT max(version) FROM tailrace.format", row -> row.getInt(1));
        if (format > FORMAT) {
            throw PipelineFault.FORMAT_TOO_NEW.exception(
                    "The target's ledger has format " + format + ", and this agent reads format " + FORMAT + ".");
        }
    }

    /** Takes turns with every other pipeline in the database, until the transaction ends. */
    static void lock(PostgresConnection connection) throws SQLException {
        Sql.execute(connection, "SELECT pg_advisory_xact_lock(" + LOCK + ")");
    }

    private static boolean exists(PostgresConnection connection) throws SQLException {
        return Sql.one(
                connection,
                "SELECT EXISTS (SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = 'tailrace' AND relname = 'format')",
                row -> row.getBoolean(1));
    }
}
