package dev.tailrace.engine.pipelines;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.schemas.SchemaEvent;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.api.work.TableOrder;
import dev.tailrace.engine.ledger.Standing;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.ledger.TargetState;
import dev.tailrace.engine.plan.Placements;
import dev.tailrace.engine.plan.Referrers;
import dev.tailrace.engine.plan.TargetReview;
import dev.tailrace.engine.roster.Orders;
import dev.tailrace.engine.roster.Roster;
import dev.tailrace.engine.roster.Watched;
import dev.tailrace.engine.schemas.Blame;
import dev.tailrace.engine.schemas.Historian;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetCatalog;
import dev.tailrace.spi.target.TargetSession;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gets tables that are new or stale ready to be copied beside one target's stream. */
final class Admission {
    private static final long RETRY_MILLIS = 10_000;

    /** Why a table that the ledger lacks was not taken in. */
    private record Refusal(Fault fault, long serial, long nanos) {}

    private final Station station;
    private final TargetState state;
    private final Holding holding;
    private final Scheduler scheduler;
    private final Map<TableName, Refusal> refusals = new ConcurrentHashMap<>();

    Admission(Station station) {
        this.station = station;
        state = station.state();
        holding = station.holding();
        scheduler = station.attempt().crew().scheduler();
    }

    List<TableName> due() {
        Orders orders = holding.orders();
        Roster roster = holding.watch().roster();
        return orders.tables().stream()
                .filter(name -> isDue(name, orders) && roster.isEnrolled(name, orders))
                .toList();
    }

    /** The tables of the pipeline that the ledger lacks. */
    List<TableProgress> outside() {
        Orders orders = holding.orders();
        Roster roster = holding.watch().roster();
        List<TableProgress> outside = new ArrayList<>();
        for (TableName name : orders.tables()) {
            if (state.table(name) == null) {
                Refusal own = refusal(name, orders);
                Fault fault = own == null ? roster.refusals().get(name) : own.fault;
                outside.add(new TableProgress(
                        name,
                        fault == null ? TableProgress.State.WAITING : TableProgress.State.HELD,
                        0,
                        0,
                        fault,
                        null));
            }
        }
        return outside;
    }

    /** Leaves each table waiting for its copy, held, refused, or as it was for another try. */
    void admit(Attempt part, Source source, Target target, TargetSession session, Collection<TableName> tables) {
        Orders orders = holding.orders();
        // A doubt that is known by now is of the time before the copy.
        holding.watch().inspect();
        Roster roster = holding.watch().roster();
        while (!station.shared().intake().isCurrent()) {
            if (!part.crew().rest(20)) {
                throw new CancellationException();
            }
        }
        List<TableName> enrolled =
                tables.stream().filter(name -> roster.isEnrolled(name, orders)).toList();
        Historian.describe(source.catalog(), enrolled, (name, fault) -> refuse(session, name, fault, orders))
                .forEach((name, today) -> {
                    TableRecord ready;
                    try {
                        ready = prepare(target.catalog(), session, today, requireNonNull(roster.table(name)), orders);
                    } catch (FaultException e) {
                        if (!Blame.isOnTable(e.fault())) {
                            throw e;
                        }
                        session.rollback();
                        refuse(session, name, e.fault(), orders);
                        return;
                    }
                    station.errands().run(stream -> enter(stream, ready));
                    refusals.remove(name);
                    holding.compares().forget(station.name(), name);
                });
    }

    private boolean isDue(TableName name, Orders orders) {
        TableRecord table = state.table(name);
        if (table != null) {
            return table.state() == TableProgress.State.STALE && !table.isFollowing();
        }
        Refusal refusal = refusal(name, orders);
        return refusal == null || scheduler.millisSince(refusal.nanos) >= RETRY_MILLIS;
    }

    private @Nullable Refusal refusal(TableName name, Orders orders) {
        Refusal refusal = refusals.get(name);
        return refusal != null && refusal.serial == orders.lastCopy(name) ? refusal : null;
    }

    /** Makes the target's table fit, and returns its record with all but its position. */
    private TableRecord prepare(
            TargetCatalog catalog, TargetSession session, TableDefinition today, Watched watched, Orders orders) {
        TableName source = today.layout().name();
        if (watched.detached() || !watched.layout().id().equals(today.layout().id())) {
            throw TableFault.TABLE_REPLACED.exception("Table " + source + " was replaced before it could be copied.");
        }
        TargetCatalog.Placement placement =
                Placements.of(List.of(today), station.spec(), catalog.naming()).get(0);
        List<TableName> written = state.tables().stream().map(TableRecord::name).toList();
        TableRecord table = state.table(source);
        boolean mayReplace = table != null;
        if (table == null) {
            if (written.contains(placement.target())) {
                throw PipelineFault.TARGET_NAME_CLASH.exception(
                        "Another table is written to " + placement.target() + " on " + station.name() + ".");
            }
            Optional<TableOrder> order = orders.copy(source, station.name(), 0);
            mayReplace = order.filter(last -> last.action() == TableOrder.Action.RESYNC)
                    .isPresent();
            table = TableRecord.waiting(
                    placement.target(),
                    Shape.of(today),
                    order.map(TableOrder::serial).orElse(0L));
        } else {
            requireUnreferred(catalog, table.name(), written);
            table = station.reshaper().fit(session, table, today, state.position());
            state.commit(session, table);
        }
        boolean holdsRows = review(catalog, placement, mayReplace);
        if (holdsRows && state.table(source) == null) {
            requireUnreferred(
                    catalog,
                    table.name(),
                    Stream.concat(written.stream(), Stream.of(table.name())).toList());
        }
        return table.with(table.standing()
                .withoutDoubt()
                .hearing(watched.doubted())
                .recopying(holdsRows ? Standing.Recopy.REPLACING : null));
    }

    private static void requireUnreferred(TargetCatalog catalog, TableName table, List<TableName> written) {
        Referrers.refusal(catalog, table, written).ifPresent(fault -> {
            throw new FaultException(fault);
        });
    }

    /** Returns whether the table holds rows. */
    private boolean review(TargetCatalog catalog, TargetCatalog.Placement placement, boolean mayReplace) {
        ResolvedPipeline pipeline = station.attempt().assignment().pipeline();
        TargetCatalog.Review review =
                TargetReview.withMissing(catalog.review(pipeline.id(), List.of(placement)), pipeline, station.name());
        TargetReview.admit(review, station.name(), mayReplace);
        return !review.holdingRows().isEmpty();
    }

    /** The stream stands still, so the spool is kept from its position before anything can release that. */
    private void enter(TargetSession session, TableRecord ready) {
        Position at = state.position();
        boolean added = state.table(ready.source()) == null;
        TableRecord table = station.chronicle()
                .note(
                        ready.waitingAt(at),
                        added ? SchemaEvent.Kind.ADDED : SchemaEvent.Kind.RESYNCED,
                        at,
                        added ? "It joined the pipeline, and is copied." : "It is copied again.");
        if (added) {
            session.ledger().add(table.entry());
        }
        session.ledger().clearRanges(table.name());
        state.commit(session, table);
    }

    private void refuse(TargetSession session, TableName name, Fault fault, Orders orders) {
        TableRecord table = state.table(name);
        if (table != null) {
            state.commit(session, station.chronicle().hold(table, fault, state.position()));
            return;
        }
        Refusal earlier = refusals.put(name, new Refusal(fault, orders.lastCopy(name), scheduler.nanos()));
        if (earlier == null || !earlier.fault.equals(fault)) {
            holding.journal().warning("Table " + name + " cannot be added on " + station.name() + ". " + fault);
        }
    }
}
