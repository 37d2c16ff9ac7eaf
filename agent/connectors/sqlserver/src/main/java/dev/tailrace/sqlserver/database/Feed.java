package dev.tailrace.sqlserver.database;

import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.tables.Table;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/** One mode's way to the changes. */
public interface Feed {
    /** The end of the log, as a position that a stream of these tables can begin at. */
    Position mark(Session session, List<Table> tables) throws SQLException;

    ChangeStream open(Position from, List<TableLayout> tables, int maxRowBytes, Consumer<Lsn> onConfirmed);
}
