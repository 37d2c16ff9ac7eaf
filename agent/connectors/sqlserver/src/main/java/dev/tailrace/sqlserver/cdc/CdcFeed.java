package dev.tailrace.sqlserver.cdc;

import dev.tailrace.connectors.jdbc.Spill;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.connection.Connections;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.database.Feed;
import dev.tailrace.sqlserver.database.LogStats;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.tables.Table;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Native CDC. Its positions need no witness, since the change tables have whole transactions. */
public record CdcFeed(Connections connections, Supplier<Spill> spills) implements Feed {
    @Override
    public Position mark(Session session, List<Table> tables) throws SQLException {
        return LogStats.read(session).end().position();
    }

    @Override
    public ChangeStream open(Position from, List<TableLayout> tables, int maxRowBytes, Consumer<Lsn> onConfirmed) {
        return new CdcStream(connections, Lsn.of(from), tables, maxRowBytes, spills.get());
    }
}
