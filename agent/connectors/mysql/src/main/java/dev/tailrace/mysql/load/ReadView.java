package dev.tailrace.mysql.load;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.SqlFunction;
import dev.tailrace.mysql.charsets.Charsets;
import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.values.Fields;
import dev.tailrace.mysql.values.MalformedException;
import dev.tailrace.mysql.values.RowBuilder;
import dev.tailrace.mysql.wire.BinaryQuery;
import dev.tailrace.mysql.wire.Packets;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** A session in a read-only transaction, which sees the database as it was when that began. One thread uses it at a time. */
final class ReadView implements AutoCloseable {
    private final Connections connections;
    private final MysqlConnection connection;
    private final Charsets charsets;
    private final Set<TableName> locked = ConcurrentHashMap.newKeySet();

    /** Connects, and does not begin yet. */
    ReadView(Connections connections, Charsets charsets) {
        this.connections = connections;
        this.charsets = charsets;
        connection = connections.open();
        try {
            // Text comes as it is stored, and takes the same way to UTF-8 as the log's does.
            execute("SET character_set_results = NULL");
            execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    void begin() {
        execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
    }

    /**
     * Reads a table's rows.
     *
     * @param rest what follows the table's name in the query
     */
    void read(TableLayout table, String rest, RowLimit limit, Consumer<Row> sink) {
        read(new ResultRows(table, charsets, limit.bytes()), rest, limit, sink);
    }

    void read(ResultRows rows, String rest, RowLimit limit, Consumer<Row> sink) {
        query(rows.table(), rows.select() + rest, limit, fields -> {
            sink.accept(rows.decode(fields));
            rows.release();
        });
    }

    /** For what is not a user's table. Text comes in its column's character set. */
    <T> T ask(String doing, SqlFunction<MysqlConnection, T> question) {
        try {
            return question.apply(connection);
        } catch (SQLException e) {
            throw connections.faults().of(e, doing);
        }
    }

    /** Runs a query of one table. */
    void query(TableName table, String sql, RowLimit limit, Consumer<Fields> sink) {
        locked.add(table);
        execute("SAVEPOINT reading");
        try {
            // A packet, the row that is made of it, and the copy that a target may make.
            new BinaryQuery(connection, bytes -> limit.allowance().hold(4 * bytes)).run(sql, limit.bytes(), sink);
        } catch (BinaryQuery.TooLargeException e) {
            throw RowBuilder.tooLarge(table, limit.bytes());
        } catch (MalformedException e) {
            throw PipelineFault.TABLE_REWRITTEN.exception(
                    "The columns of " + table + " changed while it was being read.");
        } catch (IOException e) {
            throw Packets.fault(connections, e, "reading " + table);
        }
        // This gives up the table's metadata lock, except on MariaDB, which keeps it while the binlog is on.
        execute("ROLLBACK TO SAVEPOINT reading");
        if (!connection.server().isMariaDb()) {
            locked.remove(table);
        }
    }

    /** The tables on which it holds a metadata lock. Any thread may ask. */
    List<TableName> locked() {
        return List.copyOf(locked);
    }

    @Override
    public void close() {
        connection.close();
    }

    private void execute(String sql) {
        try {
            Sql.execute(connection, sql);
        } catch (SQLException e) {
            throw connections.faults().of(e, "keeping a snapshot");
        }
    }
}
