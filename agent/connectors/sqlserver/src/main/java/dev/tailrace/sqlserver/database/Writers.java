package dev.tailrace.sqlserver.database;

import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.log.Lsn;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The transactions that are writing to the database. */
public final class Writers {
    private static final String OLDEST = """
            SELECT MIN(database_transaction_begin_lsn) FROM sys.dm_tran_database_transactions
            WHERE database_id = DB_ID() AND database_transaction_begin_lsn > 0""";

    private static final String COMMITTING = """
            SELECT transaction_id FROM sys.dm_tran_database_transactions
            WHERE database_id = DB_ID() AND (database_transaction_commit_lsn > 0 OR database_transaction_state IN (10, 12))""";

    private static final String LOCKING = """
            SELECT DISTINCT request_owner_id, resource_associated_entity_id FROM sys.dm_tran_locks
            WHERE resource_database_id = DB_ID() AND resource_type = 'OBJECT' AND request_owner_type = 'TRANSACTION'
                AND request_status = 'GRANT' AND request_mode IN ('IX', 'SIX', 'UIX', 'X', 'BU', 'Sch-M')""";

    private Writers() {}

    /** Where the oldest that is open began. */
    public static Optional<Lsn> oldestBegin(Session session) throws SQLException {
        return Sql.one(
                session,
                OLDEST,
                row -> Optional.ofNullable(row.getBigDecimal(1)).map(Lsn::of));
    }

    /** Those whose commits may be in the log while nobody sees them yet, as when they wait for a synchronous replica. */
    public static Set<Long> committing(Session session) throws SQLException {
        return new HashSet<>(Sql.list(session, COMMITTING, row -> row.getLong(1)));
    }

    public static Set<Long> on(Session session, List<TableLayout> tables) throws SQLException {
        Set<String> ids = tables.stream().map(TableLayout::id).collect(Collectors.toSet());
        Set<Long> found = new HashSet<>();
        Sql.each(session, LOCKING, List.of(), row -> {
            if (ids.contains(row.getString(2))) {
                found.add(row.getLong(1));
            }
        });
        return found;
    }
}
