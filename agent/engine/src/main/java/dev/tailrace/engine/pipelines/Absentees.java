package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.roster.Orders;
import dev.tailrace.engine.roster.Roster;
import dev.tailrace.engine.roster.Watched;
import dev.tailrace.engine.schemas.Historian;
import dev.tailrace.spi.source.SourceCatalog;
import dev.tailrace.spi.target.Ledger;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;

/**
 * The targets that an {@link Opening} could not reach. A load that another agent began goes on without them, as it did there. Their
 * positions are not known, so the source keeps all that it has until they are back.
 */
final class Absentees {
    private final Attempt attempt;
    private final Holding holding;
    private final Map<Integer, FaultException> failures = new TreeMap<>();

    Absentees(Attempt attempt, Holding holding) {
        this.attempt = attempt;
        this.holding = holding;
    }

    /** Runs the claim of one target's ledger. */
    void call(int target, Runnable claim) {
        try {
            claim.run();
        } catch (FaultException e) {
            if (attempt.crew().isStopping()) {
                throw new CancellationException();
            }
            if (!Patience.waitsForTarget(e.fault())) {
                throw e;
            }
            failures.put(target, e);
        }
    }

    Set<Integer> targets() {
        return failures.keySet();
    }

    /** Throws the fault of the first. */
    void requireNone() {
        failures.values().stream().findFirst().ifPresent(failure -> {
            holding.destinations().absent(failure.fault());
            throw failure;
        });
    }

    /**
     * Makes sure that the load can go on from the ledgers that were read.
     *
     * @param tables what those have
     * @throws FaultException that of the first absentee, when it cannot
     */
    void excuse(Map<Integer, Ledger.Contents> ledgers, List<Watched> tables, SourceCatalog catalog) {
        if (failures.isEmpty()) {
            return;
        }
        // The spool that the reachable ones have outgrown may be an absentee's only copy.
        if (!hasRun(ledgers) || holding.marks().wasReleased() || !areAll(Roster.of(tables, null), catalog)) {
            requireNone();
        }
        failures.forEach((index, failure) -> holding.journal()
                .warning("Going on without target "
                        + attempt.assignment().pipeline().targets().get(index).name()
                        + ". Its position is not known here, so the source keeps its log until it is back. "
                        + failure.fault()));
    }

    /** No table is copied before the load has begun on every target. */
    private boolean hasRun(Map<Integer, Ledger.Contents> ledgers) {
        return ledgers.values().stream()
                .flatMap(ledger -> ledger.tables().stream())
                .anyMatch(table -> table.state() != TableProgress.State.WAITING);
    }

    /** An absentee may follow a table that the others have yet to hear of, and the stream must not begin without that. */
    private boolean areAll(Roster roster, SourceCatalog catalog) {
        Orders orders = holding.orders();
        if (!roster.tables().keySet().containsAll(orders.tables())) {
            return false;
        }
        List<TableName> ordered = orders.tables().stream()
                .filter(table -> !roster.isEnrolled(table, orders))
                .toList();
        return ordered.isEmpty()
                || Historian.describe(catalog, ordered, (table, refusal) -> {}).values().stream()
                        .allMatch(today -> roster.layouts().stream()
                                .anyMatch(known ->
                                        known.id().equals(today.layout().id())));
    }
}
