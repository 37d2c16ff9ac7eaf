package dev.tailrace.sqlserver.hold;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.Refusal;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.checks.Fitness;
import dev.tailrace.sqlserver.checks.SourceChecks;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.database.CaptureMode;
import dev.tailrace.sqlserver.database.DatabaseOptions;
import dev.tailrace.sqlserver.tables.Account;
import dev.tailrace.sqlserver.tables.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** One look at the catalog, for what has happened to the tables since the last. */
final class Inspector {
    private static final String OWNERS =
            "SELECT COUNT(*) FROM sys.partitions WHERE object_id <> %d AND partition_id IN (%s)";

    private final Session session;
    private final CaptureMode mode;
    private final Fitness fitness;
    private final List<Fault> faults = new ArrayList<>();
    private final List<LogHold.Doubt> doubts = new ArrayList<>();
    private final List<TableName> altered = new ArrayList<>();

    /** The fitness takes no table for marked that is not. */
    Inspector(Session session, CaptureMode mode, Fitness fitness) {
        this.session = session;
        this.mode = mode;
        this.fitness = fitness;
    }

    LogHold.Inspection inspect(
            DatabaseOptions database, List<TableLayout> layouts, Map<String, Table> today, Optional<Baseline> before)
            throws SQLException {
        if (before.isPresent() && !before.get().history().equals(database.history())) {
            faults.add(PipelineFault.SOURCE_REPLACED.fault(
                    "The database was restored, or failed over with a loss of data, so its log is no longer the one that was read.",
                    "Reload the pipeline."));
        }
        SourceChecks.ofOptions(mode, database).stream()
                .map(Check::fault)
                .filter(Objects::nonNull)
                .forEach(faults::add);
        Map<Integer, Baseline.Entry> entries = new HashMap<>();
        for (TableLayout layout : layouts) {
            Table table = today.get(layout.id());
            if (table == null || !table.name().equals(layout.name())) {
                faults.add(TableFault.TABLE_REPLACED.fault("Table " + layout.name()
                        + (table == null ? " was dropped." : " was renamed to " + table.name() + ".")));
                continue;
            }
            List<Refusal> refusals = fitness.refusals(table);
            if (!refusals.isEmpty()) {
                faults.add(Refusal.merge(refusals).fault(table.name()));
            }
            Baseline.Entry now = Baseline.Entry.of(table, fitness.marking());
            entries.put(table.id(), now);
            Baseline.Entry was =
                    before.map(baseline -> baseline.tables().get(table.id())).orElse(null);
            if (was == null || was.columns() != now.columns()) {
                altered.add(table.name());
            }
            if (was != null) {
                sign(table, was, now)
                        .ifPresent(account -> doubts.add(new LogHold.Doubt(
                                table.name(), account.fault(table.name()), account != Account.REPARTITIONED)));
            }
        }
        return new LogHold.Inspection(new Baseline(database.history(), entries).text(), faults, doubts, altered);
    }

    private Optional<Account> sign(Table table, Baseline.Entry was, Baseline.Entry now) throws SQLException {
        if (mode == CaptureMode.DIRECTLOG
                && !was.marks().isEmpty()
                && !now.marks().isEmpty()
                && Collections.disjoint(was.marks(), now.marks())) {
            return Optional.of(Account.UNMARKED);
        }
        if (was.partitions().equals(now.partitions())) {
            return Optional.empty();
        }
        if (!mode.needsMarks()) {
            return Optional.of(Account.REBUILT);
        }
        // A rebuild ends the old partitions, and a switch gives them to another table.
        String former = was.partitions().stream().map(String::valueOf).collect(joining(", "));
        if (Sql.number(session, OWNERS.formatted(table.id(), former)) > 0) {
            return Optional.of(Account.SWITCHED);
        }
        // That table may have been dropped since. DirectLog sees the difference in the log.
        return mode == CaptureMode.CDC ? Optional.of(Account.REPARTITIONED) : Optional.empty();
    }
}
