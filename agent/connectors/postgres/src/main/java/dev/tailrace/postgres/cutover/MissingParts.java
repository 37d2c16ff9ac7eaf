package dev.tailrace.postgres.cutover;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.connection.Faults;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.cutover.Lack;
import dev.tailrace.spi.cutover.Places;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Finds the indexes, constraints and defaults that a target lacks, and writes their statements. It replaces nothing that a person made. */
final class MissingParts {
    private final PostgresConnection connection;
    private final Faults faults;
    private final PostgresSurvey source;
    private final PostgresSurvey target;
    private final Places places;
    private final Inhabitants inhabitants;
    private final Map<TableName, List<Part>> present;
    private final Map<TableName, List<Part>> wanted;
    private final Set<TableName> sequences;

    MissingParts(
            PostgresConnection connection,
            Faults faults,
            PostgresSurvey source,
            PostgresSurvey target,
            Places places,
            Inhabitants inhabitants) {
        this.connection = connection;
        this.faults = faults;
        this.source = source;
        this.target = target;
        this.places = places;
        this.inhabitants = inhabitants;
        present = target.parts().stream().collect(Collectors.groupingBy(Part::owner));
        wanted = source.parts().stream().collect(Collectors.groupingBy(Part::owner));
        sequences = target.sequences().values().stream().map(Sequence::name).collect(Collectors.toSet());
    }

    List<Lack> find() throws SQLException {
        List<Lack> lacks = new ArrayList<>();
        for (Part part : source.parts()) {
            judge(part).ifPresent(lacks::add);
        }
        return lacks;
    }

    private Optional<Lack> judge(Part part) throws SQLException {
        if (part instanceof Part.Index index) {
            return index(index, places.of(part.owner()));
        }
        if (part instanceof Part.ForeignKey key) {
            return foreignKey(key, places.of(part.owner()));
        }
        // A domain keeps its schema wherever the tables go.
        if (part instanceof Part.Condition check) {
            return check(check, check.ofDomain() ? part.owner() : places.of(part.owner()));
        }
        Part.Default byDefault = (Part.Default) part;
        return byDefault(byDefault, byDefault.ofDomain() ? part.owner() : places.of(part.owner()));
    }

    private Optional<Lack> index(Part.Index index, TableName table) throws SQLException {
        List<Part.Index> own = own(table, Part.Index.class);
        for (Part.Index twin : own) {
            if (twin.signature().equals(index.signature())) {
                // Prepare makes such a key deferrable, but not deferred, and a key cannot be altered.
                return index.isDeferred() && twin.isDeferrable() && !twin.isDeferred()
                        ? creatable(
                                index,
                                "ALTER TABLE " + Sql.quote(table) + " DROP CONSTRAINT " + Sql.quote(twin.name()),
                                index.statement(table, twin.name(), !twin.isPrimary()))
                        : Optional.empty();
            }
        }
        return rehearsed(
                index,
                table,
                own,
                List.of(index.statement(Rehearsal.STAGE, index.name(), true)),
                () -> creatable(
                        index,
                        index.statement(
                                table,
                                inhabitants.takeForIndex(table.schema(), index.name()),
                                own.stream().anyMatch(Part.Index::isPrimary))));
    }

    private Optional<Lack> foreignKey(Part.ForeignKey key, TableName table) {
        Part.ForeignKey placed = key.onto(places.of(key.parent()));
        if (own(table, Part.ForeignKey.class).stream()
                .anyMatch(own -> own.signature().equals(placed.signature()))) {
            return Optional.empty();
        }
        return inhabitants.hasTable(placed.parent())
                ? creatable(key, placed.statement(table, constraintName(table, key)))
                : listed(key, "It refers to " + placed.parent() + ", which the target lacks.");
    }

    private Optional<Lack> check(Part.Condition check, TableName owner) throws SQLException {
        List<Part.Condition> own = own(owner, Part.Condition.class);
        if (own.stream()
                .anyMatch(other -> other.signature().equals(check.signature())
                        || (check.ofDomain() && other.name().equals(check.name())))) {
            return Optional.empty();
        }
        Supplier<Optional<Lack>> lack = () -> creatable(check, check.statement(owner, constraintName(owner, check)));
        return check.ofDomain()
                ? lack.get()
                : rehearsed(check, owner, own, List.of(check.statement(Rehearsal.STAGE, check.name())), lack);
    }

    private Optional<Lack> byDefault(Part.Default part, TableName owner) throws SQLException {
        List<Part.Default> own = own(owner, Part.Default.class).stream()
                .filter(other -> other.name().equals(part.name()))
                .toList();
        String expression = part.expression();
        Supplier<Optional<Lack>> another =
                () -> listed(part, "The target has another default, which is left as it is.");
        if (!own.isEmpty() && part.isNumbering() && own.get(0).isNumbering()) {
            return expression == null && own.get(0).expression() == null
                    ? identity(part, own.get(0), owner)
                    : Optional.empty();
        }
        if (expression == null) {
            return own.isEmpty()
                    ? creatable(
                            part,
                            part.alter(owner) + " ADD GENERATED BY DEFAULT AS IDENTITY ("
                                    + String.join(" ", sequence(source, part).options()) + ")")
                    : another.get();
        }
        if (own.stream().anyMatch(other -> other.signature().equals(part.signature()))) {
            return Optional.empty();
        }
        List<String> statements = new ArrayList<>();
        for (long oid : part.sequences()) {
            // An extension's sequence is not surveyed, and comes with the extension.
            Sequence sequence = source.sequences().get(oid);
            if (sequence != null) {
                TableName name = places.of(sequence.name());
                expression = expression.replace(sequence.literal(), Sql.literal(Sql.quote(name)) + "::regclass");
                statements.addAll(provide(sequence, name));
            }
        }
        List<String> trial = new ArrayList<>(statements.stream()
                .filter(statement -> statement.startsWith("CREATE"))
                .toList());
        trial.add(part.alter(Rehearsal.STAGE) + " SET DEFAULT " + expression);
        statements.add(part.alter(owner) + " SET DEFAULT " + expression);
        Supplier<Optional<Lack>> lack =
                own.isEmpty() ? () -> creatable(part, statements.toArray(String[]::new)) : another;
        return part.ofDomain() ? lack.get() : rehearsed(part, owner, own, trial, lack);
    }

    /** Prepare gives an identity the default options. */
    private Optional<Lack> identity(Part.Default part, Part.Default own, TableName table) throws SQLException {
        Sequence theirs = sequence(source, part);
        Sequence ours = sequence(target, own);
        if (theirs.peculiarities().equals(ours.peculiarities())) {
            return Optional.empty();
        }
        if (!ours.peculiarities().isEmpty()) {
            return listed(part, "The target's identity has other options, which are left as they are.");
        }
        boolean keepsPlace = theirs.step() > 0
                && Sql.one(
                        connection,
                        "SELECT last_value BETWEEN ? AND ? AND (is_called OR last_value <> ?) FROM "
                                + Sql.quote(ours.name()),
                        row -> row.getBoolean(1),
                        theirs.min(),
                        theirs.max(),
                        ours.start());
        return creatable(
                part,
                part.alter(table) + " SET " + String.join(" SET ", theirs.options()) + (keepsPlace ? "" : " RESTART"));
    }

    private List<String> provide(Sequence sequence, TableName name) {
        List<String> statements = new ArrayList<>();
        if (sequences.contains(name)) {
            return statements;
        }
        if (inhabitants.schema(name.schema()).isEmpty()) {
            statements.add("CREATE SCHEMA IF NOT EXISTS " + Sql.quote(name.schema()));
        }
        statements.add("CREATE SEQUENCE IF NOT EXISTS " + Sql.quote(name) + " AS " + sequence.type() + " "
                + String.join(" ", sequence.options()));
        if (sequence.table() != null
                && sequence.column() != null
                && source.tables().containsKey(sequence.table())) {
            TableName table = places.of(sequence.table());
            // A sequence can belong only to a table of its own owner.
            Optional.ofNullable(target.tables().get(table))
                    .map(PostgresSurvey.Table::owner)
                    .ifPresent(owner ->
                            statements.add("ALTER SEQUENCE " + Sql.quote(name) + " OWNER TO " + Sql.quote(owner)));
            statements.add("ALTER SEQUENCE " + Sql.quote(name) + " OWNED BY " + Sql.quote(table) + "."
                    + Sql.quote(sequence.column()));
        }
        return statements;
    }

    /** Asks the target only where its answer can matter: the part may lack something there, or be one of {@code own} in other words. */
    private Optional<Lack> rehearsed(
            Part part, TableName table, List<? extends Part> own, List<String> trial, Supplier<Optional<Lack>> lack)
            throws SQLException {
        Set<String> accounted = wanted.getOrDefault(part.owner(), List.of()).stream()
                .map(Part::signature)
                .collect(Collectors.toSet());
        if (!part.needy() && own.stream().map(Part::signature).allMatch(accounted::contains)) {
            return lack.get();
        }
        Rehearsal rehearsal = Rehearsal.of(connection, faults, table, trial);
        if (rehearsal.refusal() != null) {
            return listed(part, rehearsal.refusal());
        }
        return own.stream().anyMatch(other -> other.signature().equals(rehearsal.signature()))
                ? Optional.empty()
                : lack.get();
    }

    private String constraintName(TableName owner, Part part) {
        return Inhabitants.free(
                part.name(),
                name -> own(owner, Part.class).stream()
                                .noneMatch(other -> !(other instanceof Part.Default)
                                        && other.name().equals(name))
                        && (name.equals(part.name())
                                || wanted.getOrDefault(part.owner(), List.of()).stream()
                                        .noneMatch(other -> other.name().equals(name))));
    }

    private <P extends Part> List<P> own(TableName owner, Class<P> kind) {
        return present.getOrDefault(owner, List.of()).stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    private static Sequence sequence(PostgresSurvey survey, Part.Default identity) {
        return requireNonNull(survey.sequences().get(identity.sequences().get(0)));
    }

    private static Optional<Lack> creatable(Part part, String... statements) {
        return Optional.of(Lack.creatable(part.fixture(), List.of(statements)));
    }

    private static Optional<Lack> listed(Part part, String why) {
        return Optional.of(Lack.listed(part.fixture(), why));
    }
}
