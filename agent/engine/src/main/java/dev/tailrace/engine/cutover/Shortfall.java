package dev.tailrace.engine.cutover;

import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.cutover.TargetFindings;
import dev.tailrace.api.faults.CutoverFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.cutover.Fixture;
import dev.tailrace.spi.cutover.Lack;
import dev.tailrace.spi.cutover.Places;
import dev.tailrace.spi.cutover.Survey;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What targets lack of a source, besides rows. */
final class Shortfall {
    private static final String ACROSS_ENGINES =
            "It is of another engine than the source, so nothing is created on it. Indexes and foreign keys are judged by their columns, "
                    + "defaults by being there, and checks, views, routines and triggers by their names. What any of them does is not judged.";

    private final Survey source;
    private final List<TableName> leftOut;

    /** Letter case is folded, since engines differ in that. */
    private record Likeness(Gap.Kind kind, String subject, String likeness) {
        static Optional<Likeness> of(Fixture fixture, TableName subject) {
            return Optional.ofNullable(fixture.likeness())
                    .map(likeness -> new Likeness(
                            fixture.kind(),
                            subject.toString().toLowerCase(Locale.ROOT),
                            likeness.toLowerCase(Locale.ROOT)));
        }
    }

    Shortfall(Survey source, List<TableName> leftOut) {
        this.source = source;
        this.leftOut = leftOut;
    }

    TargetFindings find(Site site) {
        return findings(site, 0, Map.of());
    }

    /** A refusal keeps nothing else from being created. What is reported is what a second look finds. */
    TargetFindings mend(Site site) {
        List<Lack> lacks =
                site
                        .target()
                        .lacks(source, site.target().survey(site.tables()), site.places())
                        .orElse(List.of())
                        .stream()
                        .filter(lack -> !lack.statements().isEmpty())
                        .toList();
        Map<String, Fault> refusals = new LinkedHashMap<>();
        int created = 0;
        for (int index = 0; index < lacks.size(); index++) {
            Lack lack = lacks.get(index);
            String what = lack.gap().kind().word().replace('_', ' ') + " "
                    + lack.gap().name();
            site.progress()
                    .accept("Creating " + what + " on " + site.name() + ", " + (index + 1) + " of " + lacks.size()
                            + ".");
            Optional<Fault> refusal = site.attempt(() -> site.target().create(lack.statements()));
            if (refusal.isPresent()) {
                refusals.put(
                        lack.gap().item(),
                        CutoverFault.CUTOVER_STATEMENT_REFUSED.fault("The " + what + " was not created. "
                                + refusal.get().message()));
            } else {
                created++;
            }
        }
        return findings(site, created, refusals);
    }

    private TargetFindings findings(Site site, int created, Map<String, Fault> refusals) {
        Survey own = site.target().survey(site.tables());
        Optional<List<Lack>> exact = site.target().lacks(source, own, site.places());
        List<Lack> lacks = exact.orElseGet(() -> byLikeness(own, site.places()));
        List<Gap> gaps = new ArrayList<>();
        leftOut.forEach(table -> gaps.add(new Gap(Gap.Kind.TABLE, table.toString(), "It is not in the pipeline.")));
        lacks.stream().filter(lack -> lack.statements().isEmpty()).forEach(lack -> gaps.add(lack.gap()));
        source.hidden().forEach((kind, why) -> gaps.add(new Gap(kind, Gap.UNSEEN, "On the source: " + why)));
        List<String> notes = new ArrayList<>(exact.isEmpty() ? List.of(ACROSS_ENGINES) : List.of());
        notes.addAll(source.caveats());
        own.hidden().forEach((kind, spot) -> {
            if (lacks.stream().anyMatch(lack -> lack.gap().kind() == kind)) {
                notes.add("On the target: " + spot);
            }
        });
        return new TargetFindings(
                site.name(),
                created,
                lacks.stream()
                        .filter(lack -> !lack.statements().isEmpty())
                        .map(Lack::gap)
                        .toList(),
                lacks.stream()
                        .flatMap(lack -> lack.statements().stream())
                        .distinct()
                        .toList(),
                gaps,
                List.of(),
                notes,
                refusals,
                null);
    }

    private List<Lack> byLikeness(Survey own, Places places) {
        Set<Likeness> present = own.fixtures().stream()
                .flatMap(fixture -> Likeness.of(fixture, fixture.subject()).stream())
                .collect(Collectors.toSet());
        return source.fixtures().stream()
                .filter(fixture -> Likeness.of(fixture, places.of(fixture.subject()))
                        .filter(present::contains)
                        .isEmpty())
                .map(fixture -> Lack.listed(fixture, detail(fixture)))
                .toList();
    }

    private static @Nullable String detail(Fixture lacking) {
        if (lacking.kind() == Gap.Kind.TRIGGER) {
            return "Create it once the pipeline has stopped: it may act on the stream's rows too.";
        }
        return lacking.likeness() == null ? "Whether the target has its like cannot be judged across engines." : null;
    }
}
