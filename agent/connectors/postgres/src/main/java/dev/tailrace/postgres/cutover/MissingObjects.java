package dev.tailrace.postgres.cutover;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.spi.cutover.Fixture;
import dev.tailrace.spi.cutover.Lack;
import dev.tailrace.spi.cutover.Places;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the sequences, views, routines, triggers, policies and grants that a target lacks. An object may be where the tables went, or in its own schema. */
final class MissingObjects {
    private record Key(Gap.Kind kind, TableName subject, String member) {}

    private final Places places;
    private final Inhabitants inhabitants;

    /** The target's objects, with their OIDs. */
    private final Map<Key, Long> present = new HashMap<>();

    MissingObjects(PostgresSurvey target, Places places, Inhabitants inhabitants) {
        this.places = places;
        this.inhabitants = inhabitants;
        target.tables().forEach((name, table) -> present.put(new Key(Gap.Kind.TABLE, name, ""), table.oid()));
        target.sequences()
                .forEach((oid, sequence) -> present.put(new Key(Gap.Kind.SEQUENCE, sequence.name(), ""), oid));
        target.objects()
                .forEach(
                        object -> present.put(new Key(object.kind(), object.subject(), object.member()), object.oid()));
    }

    List<Lack> find(PostgresConnection connection, PostgresSurvey source) throws SQLException {
        List<Lack> lacks = new ArrayList<>();
        for (Sequence sequence : source.freeSequences()) {
            if (find(Gap.Kind.SEQUENCE, sequence.name(), "").isEmpty()) {
                lacks.add(Lack.listed(Fixture.named(Gap.Kind.SEQUENCE, sequence.name()), null));
            }
        }
        for (PostgresSurvey.Named object : source.objects()) {
            if (find(object.kind(), object.subject(), object.member()).isEmpty()) {
                lacks.add(Lack.listed(object.fixture(), null));
            }
        }
        // A grant on what the target lacks is not listed beside it.
        Map<Grant, Long> grants = new LinkedHashMap<>();
        source.grants().forEach(grant -> object(grant).ifPresent(oid -> grants.put(grant, oid)));
        Grant.withheld(connection, grants).stream()
                .collect(Collectors.groupingBy(
                        Grant::fixture, LinkedHashMap::new, Collectors.mapping(Grant::privilege, joining(", "))))
                .forEach((fixture, privileges) -> lacks.add(Lack.listed(fixture, privileges)));
        return lacks;
    }

    private Optional<Long> object(Grant grant) {
        return switch (grant.on()) {
            case SCHEMA -> inhabitants.schema(places.of(grant.subject()).schema());
            case TABLE, COLUMN ->
                find(Gap.Kind.TABLE, grant.subject(), "").or(() -> find(Gap.Kind.VIEW, grant.subject(), ""));
            case SEQUENCE -> find(Gap.Kind.SEQUENCE, grant.subject(), "");
            case ROUTINE -> find(Gap.Kind.ROUTINE, grant.subject(), grant.member());
        };
    }

    private Optional<Long> find(Gap.Kind kind, TableName subject, String member) {
        return Stream.of(places.of(subject), subject)
                .map(name -> present.get(new Key(kind, name, member)))
                .filter(Objects::nonNull)
                .findFirst();
    }
}
