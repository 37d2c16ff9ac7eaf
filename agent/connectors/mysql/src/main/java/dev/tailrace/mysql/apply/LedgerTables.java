package dev.tailrace.mysql.apply;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.rows.Marks;
import dev.tailrace.spi.target.Crossing;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** The ledger's tables, which every pipeline into a database shares. */
final class LedgerTables {
    private static final int FORMAT = 1;
    private static final String PIPELINE = "pipeline VARCHAR(16) NOT NULL, ";
    private static final String TABLE =
            PIPELINE + "table_schema VARCHAR(64) NOT NULL, table_name VARCHAR(64) NOT NULL, ";

    private static final Map<String, String> TABLES = Map.of(
            "tailrace_pipelines",
            PIPELINE
                    + "epoch BIGINT NOT NULL, `load` BIGINT, source TEXT, position MEDIUMTEXT, committed_at DATETIME(6), taken_by VARCHAR(16), taken_table TEXT, PRIMARY KEY (pipeline)",
            "tailrace_tables",
            TABLE
                    + "state VARCHAR(32) NOT NULL, detail LONGTEXT NOT NULL, PRIMARY KEY (pipeline, table_schema, table_name)",
            "tailrace_ranges",
            TABLE
                    + "`range` INT NOT NULL, `rows` BIGINT NOT NULL, PRIMARY KEY (pipeline, table_schema, table_name, `range`)");

    /** Only a database that is written from both sides has these. */
    private static final Map<String, String> CROSSING = Map.of(
            Marks.TABLE,
            Marks.COLUMNS,
            "tailrace_notes",
            PIPELINE + "note LONGTEXT NOT NULL, PRIMARY KEY (pipeline)",
            "tailrace_versions",
            PIPELINE
                    + "`key` BINARY(16) NOT NULL, position BLOB NOT NULL, commit_micros BIGINT NOT NULL, `change` VARCHAR(6) NOT NULL,"
                    + " PRIMARY KEY (pipeline, `key`), KEY by_position (pipeline, `position`(16))",
            "tailrace_conflicts",
            "id BIGINT AUTO_INCREMENT PRIMARY KEY, recorded_at DATETIME(6) NOT NULL, pipeline TEXT NOT NULL, table_schema VARCHAR(64) NOT NULL,"
                    + " table_name VARCHAR(64) NOT NULL, row_key MEDIUMTEXT NOT NULL, incoming_change VARCHAR(6) NOT NULL, incoming_at DATETIME(6) NOT NULL,"
                    + " local_change VARCHAR(6) NOT NULL, local_at DATETIME(6) NOT NULL, winner VARCHAR(8) NOT NULL, incoming_row LONGTEXT");

    private LedgerTables() {}

    /** Creates those that are missing. Each creation commits by itself, so the format comes first and any may be repeated. */
    static void ensure(MysqlConnection connection, Seats seats) throws SQLException {
        if (!present(connection).containsAll(TABLES.keySet())) {
            // A predecessor may have frozen before it committed the format.
            seats.endOthers(connection);
        }
        ensure(connection, TABLES);
    }

    /** The same for the tables of a {@link Crossing}. */
    static void ensureCrossing(MysqlConnection connection) throws SQLException {
        ensure(connection, CROSSING);
    }

    private static void ensure(MysqlConnection connection, Map<String, String> tables) throws SQLException {
        List<String> present = present(connection);
        if (!present.contains("tailrace_format")) {
            create(connection, "tailrace_format", "version INT PRIMARY KEY");
        }
        int format = Sql.one(connection, "SELECT COALESCE(MAX(version), 0) FROM tailrace_format", row -> row.getInt(1));
        if (format > FORMAT) {
            throw PipelineFault.FORMAT_TOO_NEW.exception(
                    "The target's ledger has format " + format + ", and this agent reads format " + FORMAT + ".");
        }
        if (format == 0) {
            Sql.execute(connection, "INSERT IGNORE INTO tailrace_format VALUES (" + FORMAT + ")");
        }
        Sql.execute(connection, "COMMIT");
        for (Map.Entry<String, String> table : tables.entrySet()) {
            if (!present.contains(table.getKey())) {
                create(connection, table.getKey(), table.getValue());
            }
        }
    }

    /** Takes turns with every other pipeline in the database, until the transaction ends. */
    static void lock(MysqlConnection connection) throws SQLException {
        Sql.execute(connection, "SELECT version FROM tailrace_format FOR UPDATE");
    }

    private static List<String> present(MysqlConnection connection) throws SQLException {
        return Sql.list(connection, "SHOW TABLES LIKE 'tailrace\\_%'", row -> row.getString(1));
    }

    private static void create(MysqlConnection connection, String name, String columns) throws SQLException {
        Sql.execute(
                connection,
                "CREATE TABLE IF NOT EXISTS " + name + " (" + columns
                        + ") ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin");
    }
}
