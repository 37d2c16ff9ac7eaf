package dev.tailrace.postgres.apply;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.target.Crossing;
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

    /**
     * Only a database that is written from both sides has these. No index of the versions begins with the pipeline, so that a plan
     * that is made while there are none cannot look for a key by that.
     */
    private static final String CROSSING = """
            CREATE TABLE IF NOT EXISTS tailrace.notes (pipeline text PRIMARY KEY, note text NOT NULL);
            CREATE TABLE IF NOT EXISTS tailrace.versions (
                key bytea, pipeline text COLLATE "C", position bytea NOT NULL, commit_micros bigint NOT NULL, change text NOT NULL,
                PRIMARY KEY (key, pipeline));
            CREATE INDEX IF NOT EXISTS versions_by_position ON tailrace.versions (position);
            CREATE TABLE IF NOT EXISTS tailrace.conflicts (
                id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, recorded_at timestamptz NOT NULL DEFAULT clock_timestamp(),
                pipeline text NOT NULL, table_schema text NOT NULL, table_name text NOT NULL, row_key text NOT NULL,
                incoming_change text NOT NULL, incoming_at timestamptz NOT NULL, local_change text NOT NULL, local_at timestamptz NOT NULL,
                winner text NOT NULL, incoming_row text);
            """;

    private LedgerSchema() {}

    static boolean exists(PostgresConnection connection) throws SQLException {
        return exists(connection, "format");
    }

    /** Creates the tables if they are missing, in the caller's transaction. */
    static void ensure(PostgresConnection connection) throws SQLException {
        if (!exists(connection)) {
            lock(connection);
            if (!exists(connection, "format")) {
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

    /** As {@link #ensure}, with the tables of a {@link Crossing}. */
    static void ensureCrossing(PostgresConnection connection) throws SQLException {
        ensure(connection);
        if (!exists(connection, "notes", "versions", "conflicts")) {
            lock(connection);
            Sql.execute(connection, CROSSING);
        }
    }

    /** Takes turns with every other pipeline in the database, until the transaction ends. */
    static void lock(PostgresConnection connection) throws SQLException {
        Sql.execute(connection, "SELECT pg_advisory_xact_lock(" + LOCK + ")");
    }

    private static boolean exists(PostgresConnection connection, String... tables) throws SQLException {
        return Sql.one(
                connection,
                "SELECT ?::text[] <@ ARRAY(SELECT relname::text FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = 'tailrace' AND relname = ANY (?::name[]))",
                row -> row.getBoolean(1),
                tables,
                tables);
    }
}
