package dev.tailrace.sqlserver.checks;

import dev.tailrace.connectors.jdbc.Refusal;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.database.CaptureMode;
import dev.tailrace.sqlserver.database.DatabaseOptions;
import dev.tailrace.sqlserver.marking.Marking;
import dev.tailrace.sqlserver.tables.Table;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;

/** Some tables, and what stands in the way of reading each. */
public final class Fitness {
    private final CaptureMode mode;
    private final boolean automatic;
    private final boolean unmasks;
    private final int codePage;
    private final Marking marking;

    /** With {@code automatic}, a table that lacks only its mark is fit. */
    public Fitness(
            Session session, CaptureMode mode, boolean automatic, DatabaseOptions database, Collection<Table> tables)
            throws SQLException {
        this.mode = mode;
        this.automatic = automatic;
        codePage = database.codePage();
        unmasks = SourceChecks.may(session, "DATABASE", "UNMASK");
        marking = new Marking(session, mode, database, tables);
    }

    public Marking marking() {
        return marking;
    }

    /** A table that cannot be carried anyway is not worth marking. */
    public List<Refusal> refusals(Table table) {
        List<Refusal> refusals = Refusals.of(table, mode, unmasks, codePage);
        return !refusals.isEmpty() || (automatic && marking.isFreeToMark(table, null))
                ? refusals
                : marking.lack(table).stream().toList();
    }

    public void require(Table table) {
        Refusal.requireNone(table.name(), refusals(table));
    }
}
