package dev.tailrace.mysql.cutover;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.cutover.Lack;
import dev.tailrace.spi.cutover.Places;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the sequences, views, routines, triggers and grants that a target lacks. */
final class MissingObjects {
    private record Key(
            Gap.Kind kind, TableName subject, @Nullable String likeness) {}

    private MissingObjects() {}

    static List<Lack> find(MysqlSurvey source, MysqlSurvey target, Places places) {
        Set<Key> present = new HashSet<>();
        target.objects().forEach(object -> present.add(new Key(object.kind(), object.subject(), object.likeness())));
        target.sequences().keySet().forEach(name -> present.add(new Key(Gap.Kind.SEQUENCE, name, "")));
        List<Lack> lacks = new ArrayList<>();
        Stream.concat(source.freeSequences(), source.objects().stream())
                .filter(object ->
                        !present.contains(new Key(object.kind(), places.of(object.subject()), object.likeness())))
                .forEach(object -> lacks.add(Lack.listed(
                        object,
                        object.kind() == Gap.Kind.TRIGGER
                                ? "Create it once the pipeline has stopped: it would act on the stream's rows too."
                                : null)));
        Set<Grant> held = Set.copyOf(target.grants());
        source.ownGrants()
                .filter(grant -> grant.covers(places.of(grant.subject())).noneMatch(held::contains))
                .collect(Collectors.groupingBy(
                        Grant::fixture, LinkedHashMap::new, Collectors.mapping(Grant::privilege, joining(", "))))
                .forEach((fixture, privileges) -> lacks.add(Lack.listed(fixture, privileges)));
        return lacks;
    }
}
