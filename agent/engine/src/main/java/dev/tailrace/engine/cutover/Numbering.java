package dev.tailrace.engine.cutover;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.cutover.CounterMove;
import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.cutover.TargetFindings;
import dev.tailrace.api.faults.CutoverFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.cutover.Counter;
import dev.tailrace.spi.cutover.Places;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where a target's counters must stand so that they give no number that the source gave, or that a row holds. */
final class Numbering {
    private static final int NAMES_IN_NOTE = 20;

    private final List<Counter> source;

    /** What makes two counters counterparts: a column that both number, or else a sequence's name. */
    private record Tie(TableName name, String column) {
        static Tie of(TableName table, Counter.Numbered numbered) {
            return new Tie(table, numbered.column().toLowerCase(Locale.ROOT));
        }
    }

    Numbering(List<Counter> source) {
        this.source = source;
    }

    /** With {@code move} false it only says what it would do. */
    TargetFindings settle(Site site, boolean move) {
        Map<Tie, List<Counter>> theirs = new HashMap<>();
        source.forEach(counter -> Stream.concat(
                        ties(counter, site.places()),
                        counter.sequence() ? Stream.of(new Tie(counter.name(), "")) : Stream.empty())
                .forEach(tie ->
                        theirs.computeIfAbsent(tie, any -> new ArrayList<>()).add(counter)));
        List<Counter> own = site.target().counters(site.tables());
        Outcome outcome = new Outcome(site, move);
        for (Counter counter : own) {
            List<Counter> counterparts = ties(counter, name -> name)
                    .flatMap(tie -> theirs.getOrDefault(tie, List.of()).stream())
                    .distinct()
                    .toList();
            if (!counterparts.isEmpty() || !counter.columns().isEmpty()) {
                outcome.settle(counter, counterparts);
            }
        }
        return new TargetFindings(
                site.name(),
                0,
                List.of(),
                List.of(),
                outcome.gaps,
                outcome.moves,
                unnumbered(own, site.places()),
                outcome.refusals,
                null);
    }

    private static Stream<Tie> ties(Counter counter, Places places) {
        return Stream.concat(
                counter.columns().stream().map(column -> Tie.of(places.of(column.table()), column)),
                counter.sequence() ? Stream.of(new Tie(places.of(counter.name()), "")) : Stream.empty());
    }

    private List<String> unnumbered(List<Counter> own, Places places) {
        Set<Tie> numbered =
                own.stream().flatMap(counter -> ties(counter, name -> name)).collect(Collectors.toSet());
        List<String> columns = source.stream()
                .flatMap(counter -> counter.columns().stream())
                .filter(column -> !numbered.contains(Tie.of(places.of(column.table()), column)))
                .map(Counter.Numbered::toString)
                .distinct()
                .toList();
        return columns.isEmpty()
                ? List.of()
                : List.of("The source numbers these columns and the target does not, so nothing is moved for them: "
                        + columns.stream().limit(NAMES_IN_NOTE).collect(joining(", "))
                        + (columns.size() > NAMES_IN_NOTE
                                ? " and " + (columns.size() - NAMES_IN_NOTE) + " more."
                                : "."));
    }

    /** The first number past a value, by whole steps from a start, so that counters which share out numbers by their steps still do. */
    private static BigInteger past(BigInteger value, BigInteger start, Counter counter) {
        return counter.precedes(value, start)
                ? start
                : start.add(value.subtract(start)
                        .divide(counter.step())
                        .add(BigInteger.ONE)
                        .multiply(counter.step()));
    }

    private static final class Outcome {
        final List<CounterMove> moves = new ArrayList<>();
        final List<Gap> gaps = new ArrayList<>();
        final Map<String, Fault> refusals = new LinkedHashMap<>();
        private final Site site;
        private final boolean move;

        Outcome(Site site, boolean move) {
            this.site = site;
            this.move = move;
        }

        void settle(Counter counter, List<Counter> counterparts) {
            site.progress().accept("Looking at " + counter.label() + " on " + site.name() + ".");
            BigInteger was = counter.next();
            if (was == null) {
                doubt(
                        counter,
                        "The target's login may not read it. It needs SELECT and UPDATE on " + counter.name() + ".");
                return;
            }
            BigInteger given = null;
            for (Counter theirs : counterparts) {
                if (theirs.next() == null) {
                    doubt(counter, "The source's login may not read " + theirs.name() + ". It needs SELECT on it.");
                } else if (theirs.ascends() != counter.ascends()) {
                    doubt(counter, "It counts the other way than the source's.");
                } else if (given == null || counter.precedes(given, theirs.next())) {
                    given = theirs.next();
                }
            }
            BigInteger start = given == null ? was : given;
            BigInteger goal = counter.cycles()
                    ? start
                    : site.target()
                            .furthest(counter)
                            .map(value -> past(value, start, counter))
                            .orElse(start);
            if (counter.precedes(counter.limit(), goal)) {
                doubt(counter, "It has no number left past those that are taken.");
                if (counter.precedes(counter.limit(), start)) {
                    return;
                }
                advance(counter, was, start);
            } else {
                advance(counter, was, goal);
            }
        }

        private void advance(Counter counter, BigInteger was, BigInteger goal) {
            Optional<Fault> refusal =
                    move ? site.attempt(() -> site.target().advance(counter, goal)) : Optional.empty();
            if (refusal.isPresent()) {
                Gap gap = doubt(counter, "It was not moved.");
                refusals.put(
                        gap.item(),
                        CutoverFault.CUTOVER_STATEMENT_REFUSED.fault(
                                refusal.get().message()));
            } else {
                moves.add(new CounterMove(
                        counter.label(), was.toString(), (counter.precedes(was, goal) ? goal : was).toString()));
            }
        }

        private Gap doubt(Counter counter, String detail) {
            Gap gap = new Gap(Gap.Kind.COUNTER, counter.label(), detail);
            gaps.add(gap);
            return gap;
        }
    }
}
