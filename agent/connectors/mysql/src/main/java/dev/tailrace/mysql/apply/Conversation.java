package dev.tailrace.mysql.apply;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.connectors.jdbc.SqlFunction;
import dev.tailrace.mysql.catalog.Login;
import dev.tailrace.mysql.connection.Faults;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Server;
import dev.tailrace.mysql.connection.Sql;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;

/** Runs a session's statements, and takes any warning about a write for its failure. */
final class Conversation {
    /**
     * LOAD DATA LOCAL is never strict, and strict mode refuses an ENUM's error value, so no statement here is. Reading committed
     * rows takes no locks on gaps, at which the workers of a load would meet.
     */
    private static final List<String> SETTINGS = List.of("""
            SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION', sql_notes = 1,
            foreign_key_checks = 0, unique_checks = 1, autocommit = 0""", "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");

    private static final int TRUNCATED = 1265;

    /** Every reader of a table queues behind DDL that waits for it. */
    private static final int DDL_PATIENCE_SECONDS = 2;

    /** For a packet's header and the like. */
    private static final int PACKET_SLACK = 64;

    private final MysqlConnection connection;
    private final Faults faults;
    private final boolean loadsStreams;
    private final long maxPacket;

    private record Warning(int number, String message) {}

    Conversation(MysqlConnection connection, Faults faults) throws SQLException {
        this.connection = connection;
        this.faults = faults;
        for (String setting : SETTINGS) {
            Sql.execute(connection, setting);
        }
        long[] limits = Sql.one(connection, "SELECT @@local_infile, @@max_allowed_packet", row ->
                new long[] {row.getLong(1), row.getLong(2)});
        loadsStreams = limits[0] != 0;
        maxPacket = limits[1];
    }

    Server server() {
        return connection.server();
    }

    Faults faults() {
        return faults;
    }

    boolean loadsStreams() {
        return loadsStreams;
    }

    /** The most that a statement, or a value in a stream, may take. */
    long maxBytes() {
        return maxPacket - PACKET_SLACK;
    }

    FaultException tooLarge(String what, String doing) {
        return PipelineFault.ROW_TOO_LARGE.exception(
                faults.message(
                        doing, what + " is too large for the server's max_allowed_packet of " + maxPacket + " bytes"),
                "Raise it on the target, as with SET GLOBAL max_allowed_packet = " + (1 << 30)
                        + ", and start the pipeline again.");
    }

    <T> T jdbc(String doing, SqlFunction<MysqlConnection, T> work) {
        try {
            return work.apply(connection);
        } catch (SQLException e) {
            throw faults.of(e, doing);
        }
    }

    /** For a statement that writes no value, so that its warnings do not matter. */
    void execute(String sql, String doing) {
        try {
            Sql.execute(connection, sql);
        } catch (SQLException e) {
            throw faults.of(e, doing);
        }
    }

    /** Runs DDL, which commits. It is strict, since a warning would come too late, and waits only briefly for its table. */
    void define(String sql) throws SQLException {
        // A session learns of a new grant on its database only when it chooses that again.
        Sql.execute(connection, "USE " + Sql.quote(Login.of(connection).database()));
        String earlier = Sql.one(
                connection,
                "SELECT @@sql_mode, @@lock_wait_timeout",
                row -> "SET sql_mode = " + Sql.literal(row.getString(1)) + ", lock_wait_timeout = " + row.getLong(2));
        Sql.execute(
                connection,
                "SET sql_mode = CONCAT(@@sql_mode, ',STRICT_ALL_TABLES'), lock_wait_timeout = " + DDL_PATIENCE_SECONDS);
        try {
            Sql.execute(connection, sql);
        } catch (SQLException e) {
            try {
                Sql.execute(connection, earlier);
            } catch (SQLException lost) {
                e.addSuppressed(lost);
            }
            throw e;
        }
        Sql.execute(connection, earlier);
    }

    /** Returns how many rows it found, changed or not. */
    long write(Command command, String doing) {
        if (command.bytes() > maxBytes()) {
            throw tooLarge("a row", doing);
        }
        try (PreparedStatement statement = connection.jdbc().prepareStatement(command.sql())) {
            for (int index = 0; index < command.parameters().size(); index++) {
                ByteBuffer value = command.parameters().get(index);
                int from = value.arrayOffset() + value.position();
                if (value.remaining() == value.array().length) {
                    statement.setBytes(index + 1, value.array());
                } else {
                    statement.setBinaryStream(
                            index + 1, new ByteArrayInputStream(value.array(), from, value.remaining()));
                }
            }
            connection.countStatement();
            long rows = statement.executeLargeUpdate();
            refuseWarnings(command.errorLabels(), doing);
            return rows;
        } catch (SQLException e) {
            throw faults.of(e, doing);
        }
    }

    /** Runs a LOAD DATA LOCAL on these lines, and returns how many rows it stored. The labels are counted by the lines' end. */
    long load(String sql, InputStream lines, IntSupplier errorLabels, String doing) {
        try (Statement statement = connection.jdbc().createStatement()) {
            statement.setEscapeProcessing(false);
            statement.unwrap(org.mariadb.jdbc.Statement.class).setLocalInfileInputStream(lines);
            connection.countStatement();
            long rows = statement.executeLargeUpdate(sql);
            refuseWarnings(errorLabels.getAsInt(), doing);
            return rows;
        } catch (SQLException e) {
            throw faults.of(e, doing);
        }
    }

    /** The count comes with the statement's answer. The server lists only the first warnings, and counts them all. */
    private void refuseWarnings(int errorLabels, String doing) throws SQLException {
        if (connection
                        .jdbc()
                        .unwrap(org.mariadb.jdbc.Connection.class)
                        .getContext()
                        .getWarning()
                == 0) {
            return;
        }
        List<Warning> listed =
                Sql.list(connection, "SHOW WARNINGS", row -> new Warning(row.getInt(2), row.getString(3)));
        Optional<Warning> unexpected =
                listed.stream().filter(warning -> warning.number() != TRUNCATED).findFirst();
        if (unexpected.isEmpty()
                && Sql.one(connection, "SHOW COUNT(*) WARNINGS", row -> row.getLong(1)) == errorLabels) {
            return;
        }
        Warning warning =
                unexpected.orElse(errorLabels > 0 || listed.isEmpty() ? new Warning(TRUNCATED, "") : listed.get(0));
        throw faults.of(warning.number(), "HY000", warning.message(), doing);
    }
}
