package dev.tailrace.engine.roster;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.schemas.Blame;
import dev.tailrace.engine.schemas.Historian;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.SourceCatalog;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Has a hold take up the tables that are to be copied, and let go of those that have left. */
public final class Enrolment {
    private final Roster was;
    private final Orders orders;
    private final List<TableName> fresh;

    public Enrolment(Roster was, Orders orders) {
        this.was = was;
        this.orders = orders;
        fresh = orders.tables().stream()
                .filter(table -> !was.isEnrolled(table, orders))
                .toList();
    }

    public boolean isDue() {
        return !fresh.isEmpty() || hasLeavers() || !was.refusals().isEmpty();
    }

    /**
     * Returns the next roster.
     *
     * @param finding what the last inspection stopped at. Taking a table up afresh may wipe it out, so it casts doubt on that table
     *     wherever it is not copied again
     * @throws FaultException when it is worth trying again, or no table is to blame
     */
    public Roster run(LogHold hold, SourceCatalog catalog, @Nullable Fault finding, long clock) {
        Map<TableName, Fault> refusals = new LinkedHashMap<>();
        Collection<TableDefinition> described =
                Historian.describe(catalog, fresh, refusals::put).values();
        if (described.isEmpty() && !hasLeavers()) {
            return new Roster(was.tables(), was.baseline(), refusals);
        }
        Map<TableName, Watched> next = new LinkedHashMap<>(was.tables());
        next.keySet().retainAll(orders.tables());
        List<TableLayout> layouts =
                described.stream().map(TableDefinition::layout).toList();
        for (TableLayout layout : layouts) {
            long serial = orders.lastCopy(layout.name());
            Watched old = next.get(layout.name());
            Watched doubted = old == null || finding == null ? old : old.doubting(finding, false, clock);
            next.put(layout.name(), doubted == null ? Watched.of(layout, serial) : doubted.enrolling(layout, serial));
        }
        try {
            return new Roster(
                    next,
                    hold.cover(next.values().stream().map(Watched::layout).toList(), layouts, was.baseline()),
                    refusals);
        } catch (FaultException e) {
            if (layouts.isEmpty() || !Blame.isOnTable(e.fault())) {
                throw e;
            }
            layouts.forEach(layout -> refusals.put(layout.name(), e.fault()));
            return new Roster(was.tables(), was.baseline(), refusals);
        }
    }

    private boolean hasLeavers() {
        return !orders.tables().containsAll(was.tables().keySet());
    }
}
