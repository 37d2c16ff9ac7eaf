package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.reverse.Partner;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.plan.Placements;
import dev.tailrace.engine.plan.RuleReviews;
import dev.tailrace.engine.plan.TargetReview;
import dev.tailrace.engine.roster.Orders;
import dev.tailrace.engine.roster.Watched;
import dev.tailrace.engine.rules.Rulebook;
import dev.tailrace.engine.streams.StreamSession;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.target.Ledger;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetCatalog;
import dev.tailrace.spi.target.TargetSession;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds where an assignment stands when the agent's own files do not say: it claims the ledgers, and begins the load on the
 * targets where that has not happened. A crash at any point leaves something that the next opening completes.
 */
final class Opening {
    private final Attempt attempt;
    private final Assignment assignment;
    private final Holding holding;
    private final Source source;
    private final Destinations destinations;
    private final Watch watch;
    private final Journal journal;

    Opening(Attempt attempt, Holding holding) {
        this.attempt = attempt;
        this.holding = holding;
        assignment = attempt.assignment();
        source = attempt.ends().source();
        destinations = holding.destinations();
        watch = holding.watch();
        journal = holding.journal();
    }

    /** Leaves the note and the marks of a load that has begun. For a pipeline that is paused, it begins none. */
    void open() {
        watch.releaseEarlier(source);
        List<Target> targets = IntStream.range(
                        0, assignment.pipeline().targets().size())
                .mapToObj(index -> destinations.open(index, attempt))
                .toList();
        List<TargetSession> sessions = new ArrayList<>();
        boolean begun = watch.begun() != null;
        Map<Integer, Ledger.Contents> ledgers = new TreeMap<>();
        Absentees absentees = new Absentees(attempt, holding);
        IntStream.range(0, targets.size())
                .forEach(index -> absentees.call(index, () -> {
                    TargetSession session = targets.get(index).open(destinations.tenure(index));
                    sessions.add(session);
                    Optional<Ledger.Contents> contents = session.ledger().claim();
                    if (contents.isPresent()) {
                        ledgers.put(index, contents.get());
                    } else if (begun && !destinations.hasJoinedLater(index)) {
                        throw PipelineFault.LEDGER_LOST.exception(
                                "The ledger on " + name(index) + " no longer has this pipeline's position.");
                    }
                }));
        if (ledgers.isEmpty()) {
            absentees.requireNone();
        }
        if (begun && ledgers.isEmpty()) {
            throw PipelineFault.LEDGER_LOST.exception("No target has this pipeline's position.");
        }
        String identity = ledgers.values().stream()
                .map(Ledger.Contents::source)
                .findFirst()
                .orElseGet(() -> source.catalog().identity());
        attempt.ends().verified(source, identity);
        // One that joined a load which had begun is left to its lane.
        List<Integer> fresh = IntStream.range(0, targets.size())
                .filter(index ->
                        !ledgers.containsKey(index) && (ledgers.isEmpty() || !destinations.hasJoinedLater(index)))
                .filter(index -> !absentees.targets().contains(index))
                .boxed()
                .toList();
        String baseline = null;
        if (fresh.isEmpty()) {
            absentees.excuse(ledgers, watched(ledgers.values()), source.catalog());
        } else if (assignment.goal() != Assignment.Goal.RUN) {
            return;
        } else {
            absentees.requireNone();
            awaitTurn();
            // The wait may have been long, and a later start elsewhere would have a hold of the same name.
            sessions.forEach(session -> session.ledger().claim());
            holding.folder().deleteSpool();
            baseline = begin(identity, targets, sessions, ledgers, fresh);
        }
        Map<Integer, Position> positions = new TreeMap<>();
        ledgers.forEach((index, ledger) -> positions.put(index, ledger.position()));
        if (baseline != null) {
            holding.marks().begin(positions);
        } else if (!holding.marks().areKnown()) {
            if (!begun) {
                holding.folder().deleteSpool();
            }
            holding.marks().renew(positions, absentees.targets());
        }
        if (!begun) {
            watch.keep(PipelineFolder.Stage.BEGUN, identity, watched(ledgers.values()), baseline);
        }
    }

    /** A way back copies nothing, and so takes no place among the agent's loads. */
    private void awaitTurn() {
        Partner partner = assignment.pipeline().partner();
        if (!adopts()) {
            BothWays.requireAbsent(assignment, "A load");
            holding.turn().await(attempt.crew());
        } else if (partner != null) {
            BothWays.awaitPartner(attempt, holding, partner);
        }
    }

    /** Whether the target is taken to have the source's rows already. */
    private boolean adopts() {
        return assignment.pipeline().spec().reverse() != null && !assignment.dryRun();
    }

    /** Returns the baseline of the hold, when it took one. */
    private @Nullable String begin(
            String identity,
            List<Target> targets,
            List<TargetSession> sessions,
            Map<Integer, Ledger.Contents> ledgers,
            List<Integer> fresh) {
        // A hold that has been taken is of the tables of that time. Those added since are copied beside the stream.
        List<Watched> held = watched(ledgers.values());
        long obeyed = ledgers.isEmpty()
                ? new Orders(assignment).lastSerial()
                : held.stream().mapToLong(Watched::enrolled).min().orElse(0);
        List<TableName> names = new ArrayList<>(assignment.tables());
        if (!ledgers.isEmpty()) {
            names.retainAll(held.stream().map(table -> table.layout().name()).collect(Collectors.toSet()));
        }
        List<TableDefinition> tables = source.catalog().describe(names);
        TargetReview review = new TargetReview(assignment.pipeline(), identity, tables);
        for (int index : fresh) {
            // A dry run counts what a large value would stop.
            if (!assignment.dryRun()) {
                RuleReviews.admit(destinations.rules(index), source.catalog(), tables);
            }
            admit(
                    index,
                    review.of(
                            index, destinations.rules(index), targets.get(index).catalog()));
        }
        Position start;
        String baseline = null;
        if (ledgers.isEmpty()) {
            journal.info("Taking hold of the source's log. This waits for the transactions that are open there.");
            watch.keep(
                    PipelineFolder.Stage.TAKING,
                    identity,
                    tables.stream()
                            .map(table -> Watched.of(table.layout(), obeyed))
                            .toList(),
                    null);
            LogHold.Taken taken = source.hold(attempt.tenure()).take(assignment.tables());
            start = taken.start();
            baseline = taken.baseline();
            // What makes a table unfit since it was described lies before the start, where no stream will find it.
            source.catalog().describe(assignment.tables());
        } else {
            start = ledgers.values().stream()
                    .map(Ledger.Contents::position)
                    .min(Comparator.naturalOrder())
                    .orElseThrow();
        }
        for (int index : fresh) {
            Rulebook rules = destinations.rules(index);
            List<TargetCatalog.Placement> placements =
                    Placements.of(tables, rules, targets.get(index).catalog().naming());
            List<Ledger.Entry> entries = IntStream.range(0, tables.size())
                    .mapToObj(at -> TableRecord.waiting(placements.get(at).target(), Shape.of(tables.get(at)), obeyed))
                    .map(table -> adopts() ? table.joined() : table)
                    .map(table -> table.ruledBy(rules.ruling(table.source())).entry())
                    .toList();
            Ledger.Contents contents = new Ledger.Contents(identity, start, entries, Map.of());
            // Taking the hold may have been long, so rows that nobody agreed to lose are looked for once more.
            TargetCatalog.Review found = targets.get(index)
                    .catalog()
                    .review(destinations.tenure(index).pipelineId(), placements);
            admit(index, found);
            TargetSession session = sessions.get(index);
            if (adopts()) {
                // A beginning with the tables would take them from any pipeline that once loaded them, and empty them.
                session.ledger().begin(new Ledger.Contents(identity, start, List.of(), Map.of()));
                entries.forEach(session.ledger()::put);
            } else {
                if (!found.holdingRows().isEmpty()) {
                    journal.info("Emptying " + Placements.list(found.holdingRows()) + " on " + name(index) + ".");
                    session.empty(found.holdingRows());
                }
                session.ledger().begin(contents);
            }
            if (session instanceof StreamSession stream) {
                IntStream.range(0, tables.size())
                        .forEach(at -> stream.define(placements.get(at).target(), tables.get(at)));
            }
            session.commit();
            ledgers.put(index, contents);
        }
        journal.info((adopts() ? "Taking as they are " : "Loading ") + tables.size()
                + (tables.size() == 1 ? " table" : " tables") + ", and capturing from " + source.describe(start) + ".");
        return baseline;
    }

    private void admit(int index, TargetCatalog.Review review) {
        TargetReview.admit(review, name(index), assignment.emptyTargets() || adopts());
    }

    /** Every table that a ledger has, as the one that has obeyed the latest order for it knows it. */
    private static List<Watched> watched(Collection<Ledger.Contents> ledgers) {
        Map<TableName, Watched> tables = new LinkedHashMap<>();
        ledgers.stream()
                .flatMap(ledger -> ledger.tables().stream())
                .map(TableRecord::of)
                .forEach(table -> tables.merge(
                        table.source(),
                        Watched.of(table.layout(), table.standing().obeyed()),
                        BinaryOperator.maxBy(Comparator.comparingLong(Watched::enrolled))));
        return List.copyOf(tables.values());
    }

    private String name(int target) {
        return assignment.pipeline().targets().get(target).name();
    }
}
