package dev.tailrace.engine.schemas;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.SchemaFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.schemas.SchemaEvent.Kind;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.ledger.Hold;
import dev.tailrace.engine.ledger.Standing.Recopy;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.rules.Rulebook;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.Evolution.Proof;
import dev.tailrace.spi.tables.Reshape;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableChange;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TargetSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Alters one target's tables. Each method returns the table's next record, which the caller commits on the same session. Unless a
 * method says otherwise, that session holds nothing when it is called.
 */
public final class Reshaper implements Carrier {
    private final Historian historian;
    private final Chronicle chronicle;
    private final Rulebook rules;
    private final Consumer<String> beforeAltering;

    /** {@code beforeAltering} is told the id of a table, so that its readers can make way. */
    public Reshaper(Historian historian, Chronicle chronicle, Rulebook rules, Consumer<String> beforeAltering) {
        this.historian = historian;
        this.chronicle = chronicle;
        this.rules = rules;
        this.beforeAltering = beforeAltering;
    }

    @Override
    public TableRecord before(TargetSession session, TableRecord was, Sign sign, Position at, boolean midway) {
        Evolution evolution;
        try {
            evolution = explain(was, sign);
        } catch (FaultException e) {
            if (was.isFollowing() && Blame.isOnTable(e.fault())) {
                // Its copy will be of the table as that is by then.
                return was.stale(Recopy.AT_ONCE);
            }
            throw e;
        }
        TableRecord table = was.with(was.standing().altering(at));
        if (evolution instanceof Evolution.Unlogged unlogged) {
            return table.isFollowing() ? table : chronicle.doubt(table, unlogged.fault(), at);
        }
        if (evolution instanceof Evolution.Detached detached) {
            return chronicle.hold(table, detached.fault(), at);
        }
        Evolution.Reshaped change = (Evolution.Reshaped) evolution;
        Position resumesAt = midway || table.isFollowing() ? null : at;
        if (change.proof() == Proof.NONE) {
            return review(session, table, change, at, resumesAt);
        }
        String doubt = doubtOf(change, midway);
        try {
            if (!chronicle.resyncs()) {
                return carryForward(session, table, change, at);
            }
            TableRecord altered =
                    alter(session, table, change.reshape(), Kind.CARRIED, at, table.isFollowing() ? null : doubt);
            return doubt == null ? altered : altered.stale(Recopy.AFTER_FOLLOWING);
        } catch (FaultException e) {
            return refused(session, e, table, change, at, resumesAt);
        }
    }

    @Override
    public @Nullable TableRecord within(TargetSession session, TableRecord table, Sign sign, Position at) {
        try {
            return explain(table, sign) instanceof Evolution.Reshaped change
                            && (change.proof() == Proof.EXACT
                                    || (change.proof() == Proof.COLUMNS_ONLY && !chronicle.resyncs()))
                            && (session.altersInTransaction()
                                    || change.reshape().changes().isEmpty())
                    ? carryForward(session, table, change, at)
                    : null;
        } catch (FaultException e) {
            if (!Blame.isOnTable(e.fault())) {
                throw e;
            }
            return null;
        }
    }

    /** Does what an operator has decided about the review that a table is held for. */
    public TableRecord decide(
            TargetSession session, TableRecord table, Hold.Review review, boolean runs, Position now) {
        Position at = Objects.requireNonNullElse(table.position(), now);
        TableRecord decided;
        try {
            if (!runs) {
                // The target's table may stay as it is, and the rules must still fit what comes.
                rules.reshape(review.reshape());
            }
            decided = runs
                    ? alter(session, table, review.reshape(), Kind.DECIDED, at, null)
                    : chronicle.note(
                            table.with(Reshapes.after(table.shape(), review.reshape())),
                            Kind.DECIDED,
                            at,
                            "Skipped. " + review.summary());
        } catch (FaultException e) {
            return refused(
                    session,
                    e,
                    table,
                    new Evolution.Reshaped(review.reshape(), review.proof(), review.why()),
                    at,
                    table.position());
        }
        if (table.position() == null || (runs && review.proof() == Proof.COLUMNS_ONLY && chronicle.resyncs())) {
            return decided.stale(Recopy.AT_ONCE);
        }
        return (runs && review.proof() == Proof.EXACT) || !chronicle.resyncs()
                ? decided.released()
                : decided.released()
                        .doubted(TableFault.TABLE_MAY_DIFFER.fault(
                                "Table " + table.source() + " went on after a change of schema that was "
                                        + (runs ? "run" : "skipped") + " by decision, so its older rows may differ on "
                                        + chronicle.target() + ".",
                                "Compare the table, or resync it."));
    }

    @Override
    public TableRecord sighted(TargetSession session, TableRecord was, TableDefinition today, Position at) {
        TableRecord table = was;
        if (differs(was, today)) {
            TableRecord changed = before(session, was, Sign.Layout.of(today), at, false);
            // It is not the next transaction's change that was carried.
            table = changed.with(changed.standing().altering(was.standing().alteredAt()));
        }
        if (!table.isStreaming() || Reshapes.loosened(table.shape(), today).isEmpty()) {
            return table;
        }
        if (!table.equals(was)) {
            // A refusal of what follows must not take this back.
            session.ledger().put(table.entry());
            session.commit();
        }
        return loosen(session, table, today, at);
    }

    /** Lets the target's columns take NULL where the source's have come to, which no stream need show. */
    private TableRecord loosen(TargetSession session, TableRecord table, TableDefinition today, Position at) {
        List<TableChange> changes = Reshapes.loosened(table.shape(), today);
        if (changes.isEmpty()) {
            return table;
        }
        TableDefinition now = new TableDefinition(
                today.engine(),
                table.layout(),
                today.attributes(),
                List.of(),
                List.of(),
                List.of(),
                table.shape().lineage());
        Reshape reshape = new Reshape(table.layout(), now, changes);
        try {
            return alter(session, table, reshape, Kind.CARRIED, at, null);
        } catch (FaultException e) {
            return refused(session, e, table, new Evolution.Reshaped(reshape, Proof.EXACT, ""), at, at);
        }
    }

    @Override
    public Optional<TableRecord> excuse(TargetSession session, List<TableRecord> tables, Fault refusal, Position at) {
        for (TableRecord table : tables) {
            Fault doubt = table.standing().doubt();
            if (doubt != null) {
                return Optional.of(chronicle.hold(
                        table,
                        new Fault(doubt.code(), doubt.message() + " " + refusal.message(), "Resync the table."),
                        at));
            }
        }
        if (refusal.is(PipelineFault.ROW_MISSING)) {
            return Optional.empty();
        }
        Map<TableName, TableDefinition> today = historian.describe(
                tables.stream()
                        .filter(table -> !table.shape().required().isEmpty())
                        .map(TableRecord::source)
                        .toList(),
                (name, fault) -> {});
        for (TableRecord table : tables) {
            TableDefinition definition = today.get(table.source());
            TableRecord loosened = definition == null ? table : loosen(session, table, definition, at);
            if (!loosened.equals(table)) {
                return Optional.of(loosened);
            }
        }
        return Optional.empty();
    }

    /**
     * Makes a table whose rows are about to be replaced like the source's. Where its old rows stand in the way of that, they go first.
     *
     * @param reruled whether the session has something to alter though the source has nothing
     * @throws FaultException when the target refuses
     */
    public TableRecord fit(
            TargetSession session, TableRecord table, TableDefinition today, boolean reruled, Position at) {
        List<TableChange> changes = new ArrayList<>(guess(table, today));
        Shape guessed = Reshapes.after(table.shape(), new Reshape(table.layout(), today, changes));
        changes.addAll(Reshapes.loosened(guessed, today));
        Reshape reshape = new Reshape(table.layout(), today, changes);
        Supplier<TableRecord> fitting = () -> {
            if (reruled && changes.isEmpty()) {
                session.alter(reshape, table.name());
            }
            return alter(session, table, reshape, Kind.CARRIED, at, null).with(Shape.of(today));
        };
        try {
            return fitting.get();
        } catch (FaultException e) {
            if (!e.fault().is(TableFault.VALUE_DOES_NOT_FIT) && !e.fault().is(TableFault.ROW_REJECTED)) {
                throw e;
            }
        }
        session.rollback();
        session.empty(List.of(table.name()));
        if (!session.altersInTransaction()) {
            session.commit();
        }
        return fitting.get();
    }

    /** Carries a change with no new copy. The table goes on in doubt unless the change is exact. */
    private TableRecord carryForward(TargetSession session, TableRecord table, Evolution.Reshaped change, Position at) {
        TableRecord altered = alter(session, table, change.reshape(), Kind.CARRIED, at, null);
        return change.proof() == Proof.EXACT
                ? altered
                : chronicle.doubt(
                        altered,
                        TableFault.TABLE_MAY_DIFFER.fault(
                                "The rows of " + table.source() + " that " + chronicle.target()
                                        + " was sent may no longer be as the source has them. " + change.why()),
                        at);
    }

    /** Why the rows that are there may not be right after a change. */
    private static @Nullable String doubtOf(Evolution.Reshaped change, boolean midway) {
        if (change.proof() == Proof.COLUMNS_ONLY) {
            return change.why();
        }
        return midway ? "It happened in a transaction that had already changed the table's rows." : null;
    }

    private static boolean differs(TableRecord table, TableDefinition today) {
        return !table.layout().equals(today.layout())
                || !table.shape().lineage().equals(today.lineage());
    }

    /** What has most likely become of a table's columns by today. */
    public List<TableChange> guess(TableRecord table, TableDefinition today) {
        TableLayout now = today.layout();
        if (!differs(table, today)) {
            return List.of();
        }
        try {
            if (table.layout().id().equals(now.id())
                    && explain(table, Sign.Layout.of(today)) instanceof Evolution.Reshaped change) {
                return change.reshape().changes();
            }
        } catch (FaultException e) {
            if (!Blame.isOnTable(e.fault())) {
                throw e;
            }
        }
        return Reshapes.byName(table.layout(), now);
    }

    /** Whatever comes of a layout, the table's rows in that layout raise no question again. */
    Evolution explain(TableRecord table, Sign sign) {
        Evolution evolution = historian.explain(table.shape(), sign);
        if (!(sign instanceof Sign.Layout shown)) {
            return evolution;
        }
        if (evolution instanceof Evolution.Unlogged unlogged) {
            return new Evolution.Detached(unlogged.fault());
        }
        if (!(evolution instanceof Evolution.Reshaped change)) {
            return evolution;
        }
        if (!shown.layout().name().equals(table.source())) {
            return new Evolution.Detached(TableFault.TABLE_REPLACED.fault("Table " + table.source() + " was renamed to "
                    + shown.layout().name() + "."));
        }
        TableDefinition said = change.reshape().now();
        TableLayout layout = said.layout().reads(shown.layout()) ? said.layout() : shown.layout();
        TableDefinition now = new TableDefinition(
                said.engine(),
                layout,
                said.attributes(),
                said.uniqueKeys(),
                said.parents(),
                said.prerequisites(),
                said.lineage());
        return new Evolution.Reshaped(
                new Reshape(table.layout(), now, change.reshape().changes()), change.proof(), change.why());
    }

    /** {@code recopyReason} is for the history, where the table is about to be copied again. */
    private TableRecord alter(
            TargetSession session,
            TableRecord table,
            Reshape reshape,
            Kind kind,
            Position at,
            @Nullable String recopyReason) {
        TableRecord altered = table.with(Reshapes.after(table.shape(), reshape));
        List<String> statements = List.of();
        if (!reshape.changes().isEmpty()) {
            beforeAltering.accept(table.layout().id());
            if (!session.altersInTransaction() && !Reshapes.isRepeatable(reshape)) {
                // After a crash nobody could tell whether it ran.
                session.ledger().put(table.stale(Recopy.AT_ONCE).entry());
                session.commit();
            }
            statements = session.alter(reshape, table.name());
        } else if (recopyReason == null && kind == Kind.CARRIED) {
            return altered;
        }
        String summary = Reshapes.summary(reshape)
                + (recopyReason == null ? "" : " " + recopyReason + " The table is copied again.");
        return chronicle.note(altered, kind, at, summary, statements);
    }

    private TableRecord refused(
            TargetSession session,
            FaultException refusal,
            TableRecord table,
            Evolution.Reshaped change,
            Position at,
            @Nullable Position resumesAt) {
        if (!Blame.isOnTable(refusal.fault())) {
            throw refusal;
        }
        session.rollback();
        String why = refusal.fault().message() + " " + refusal.fault().remedy();
        return review(session, table, new Evolution.Reshaped(change.reshape(), change.proof(), why), at, resumesAt);
    }

    private TableRecord review(
            TargetSession session,
            TableRecord table,
            Evolution.Reshaped change,
            Position at,
            @Nullable Position resumesAt) {
        String summary = Reshapes.summary(change.reshape());
        String why = change.why();
        List<String> statements = List.of();
        try {
            statements = session.alteration(change.reshape(), table.name());
        } catch (FaultException e) {
            if (!Blame.isOnTable(e.fault())) {
                throw e;
            }
            session.rollback();
            why = why.contains(e.fault().message())
                    ? why
                    : why + " " + e.fault().message();
        }
        Fault fault = SchemaFault.DECISION_NEEDED.fault(
                "Table " + table.source() + " changed on the source, and waits for a decision on " + chronicle.target()
                        + ". " + summary + " " + why);
        // A review lies in the target's ledger. Without its default, a column is filled by a new copy.
        Reshape shown = Reshapes.withoutFills(
                change.reshape(), rules.ruling(table.source()).treatment()::hides);
        Proof proof =
                change.proof() == Proof.EXACT && !shown.equals(change.reshape()) ? Proof.COLUMNS_ONLY : change.proof();
        Hold hold = new Hold(fault, new Hold.Review(chronicle.newId(), shown, proof, summary, why, statements));
        return chronicle.note(table.held(hold, resumesAt), Kind.HELD, at, summary + " " + why);
    }
}
