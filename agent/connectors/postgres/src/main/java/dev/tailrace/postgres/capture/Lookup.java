package dev.tailrace.postgres.capture;

import dev.tailrace.connectors.jdbc.KeptSession;
import dev.tailrace.postgres.catalog.ColumnTypes;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.log.Writers;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableLayout;
import java.time.Duration;
import java.util.List;

/** What a Relation message leaves out about columns that the stream was not given. */
@FunctionalInterface
interface Lookup {
    /**
     * Gives each column its logical type and its declaration, and leaves out those that are generated today.
     *
     * @param columns each of a type that is {@linkplain ColumnTypes#unknown unknown}
     */
    List<Column> travelling(TableLayout table, List<Column> columns);

    /** A commit reaches the log before its types reach the catalog. */
    static Lookup in(KeptSession<PostgresConnection> session) {
        return (table, columns) -> session.with("looking up the columns of " + table.name(), connection -> {
            long oid = Long.parseLong(table.id());
            List<Column> found = ColumnTypes.resolve(connection, oid, columns);
            if (found.stream().allMatch(ColumnTypes::isKnown)) {
                return found;
            }
            boolean unused = Writers.await(connection, Writers.altering(connection, table), Duration.ofSeconds(5));
            return ColumnTypes.resolve(connection, oid, columns);
        });
    }
}
