package dev.tailrace.mysql.cutover;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.connection.Flavor;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.spi.cutover.Fixture;
import dev.tailrace.spi.cutover.Lack;
import dev.tailrace.spi.cutover.Places;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the indexes, constraints and defaults that a target lacks, and writes their statements. It replaces nothing that a person made. */
final class MissingParts {
    /** The settings that the catalog's words were read under, for whoever runs a script. Without the mode, AUTO_INCREMENT would renumber a 0. */
    private static final String SETTINGS = "SET NAMES utf8mb4, time_zone = '+00:00', foreign_key_checks = 1,"
            + " sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'";

    private static final int MAX_NAME = 64;
    private static final Pattern NOW = Pattern.compile("(?i)current_timestamp(\\(\\d?\\))?");

    private final MysqlSurvey source;
    private final MysqlSurvey target;
    private final Places places;
    private final Predicate<TableName> exists;
    private final List<Lack> lacks = new ArrayList<>();

    /** In lower case. A constraint's name is its database's to give. */
    private final Set<String> constraintNames = new HashSet<>();

    /** {@code exists} tells whether the target has a table. */
    MissingParts(MysqlSurvey source, MysqlSurvey target, Places places, Predicate<TableName> exists) {
        this.source = source;
        this.target = target;
        this.places = places;
        this.exists = exists;
        for (Structure table : target.tables().values()) {
            table.checks().forEach(check -> constraintNames.add(fold(check.name())));
            table.foreignKeys().forEach(key -> constraintNames.add(fold(key.name())));
        }
    }

    /** AUTO_INCREMENT and foreign keys need indexes, and a column in a foreign key cannot be defined anew. */
    List<Lack> find() {
        source.tables().forEach((table, structure) -> {
            Set<String> names = own(table).indexes().stream()
                    .map(index -> fold(index.name()))
                    .collect(Collectors.toCollection(HashSet::new));
            structure.indexes().forEach(index -> index(table, index, names));
            structure.fields().stream().filter(Structure.Field::isFilled).forEach(field -> field(table, field));
            structure.checks().forEach(check -> check(table, check));
        });
        source.tables().forEach((table, structure) -> structure.foreignKeys().forEach(key -> foreignKey(table, key)));
        return lacks;
    }

    private void index(TableName table, Structure.Index index, Set<String> names) {
        List<Structure.Index> own = own(table).indexes();
        if (own.stream().anyMatch(other -> Printed.same(other.signature(), index.signature()))) {
            return;
        }
        if (index.isPrimary() && own.stream().noneMatch(Structure.Index::isPrimary)) {
            alter(index.fixture(table), List.of(), "ADD PRIMARY KEY " + index.parts());
        } else if (isFaithful(index.fixture(table), index.parts())) {
            alter(index.fixture(table), List.of(), "ADD " + index.definition(take(names, index.name())));
        }
    }

    private void field(TableName table, Structure.Field theirs) {
        Fixture fixture = theirs.fixture(table);
        Structure.Field own = own(table).field(theirs.name()).orElse(null);
        Structure.Field field = theirs.drawing(sequence -> placed(table, sequence));
        if (own == null || (field.isNumbered() && own.isNumbered())) {
            return;
        }
        if (differ(field.value(), own.value())
                || differ(field.onUpdate(), own.onUpdate())
                || (own.isFilled() && field.isNumbered() != own.isNumbered())) {
            lacks.add(Lack.listed(fixture, "The target has another default, which is left as it is."));
            return;
        }
        Structure.Field filled = new Structure.Field(
                own.name(),
                own.head(),
                own.value() == null ? field.value() : own.value(),
                own.onUpdate() == null ? field.onUpdate() : own.onUpdate(),
                field.autoIncrement(),
                own.tail());
        if (filled.equals(own)) {
            return;
        }
        if (!theirs.sequences().isEmpty() && target.flavor() == Flavor.MYSQL) {
            lacks.add(Lack.listed(fixture, "It draws from a sequence, and MySQL has none."));
            return;
        }
        List<String> sequences = theirs.sequences().stream()
                .filter(name -> source.sequences().containsKey(name)
                        && !target.sequences().containsKey(places.of(name)))
                .map(name -> "CREATE SEQUENCE IF NOT EXISTS " + Sql.quote(places.of(name)) + " "
                        + source.sequences().get(name))
                .toList();
        String value = filled.value();
        if (value == null || filled.onUpdate() != null || NOW.matcher(value).matches()) {
            alter(fixture, sequences, "MODIFY " + filled.definition());
        } else if (isFaithful(fixture, value)) {
            boolean bare = source.flavor() == Flavor.MARIADB && target.flavor() == Flavor.MYSQL && value.endsWith(")");
            alter(
                    fixture,
                    sequences,
                    "ALTER COLUMN " + Sql.quote(own.name()) + " SET DEFAULT " + (bare ? "(" + value + ")" : value));
        }
    }

    /** The two servers print one condition in different words, so between them a name must do. */
    private void check(TableName table, Structure.Check check) {
        List<Structure.Check> own = own(table).checks();
        boolean named = own.stream().anyMatch(other -> other.name().equalsIgnoreCase(check.name()));
        if (own.stream().anyMatch(other -> Printed.same(other.condition(), check.condition()))
                || (named && source.flavor() != target.flavor())) {
            return;
        }
        if (isFaithful(check.fixture(table), check.condition())) {
            alter(
                    check.fixture(table),
                    List.of(),
                    "ADD CONSTRAINT " + Sql.quote(take(constraintNames, check.name())) + " CHECK " + check.condition());
        }
    }

    private void foreignKey(TableName table, Structure.ForeignKey theirs) {
        Structure.ForeignKey key = theirs.onto(placed(table, theirs.parent()));
        if (own(table).foreignKeys().stream()
                .anyMatch(other -> other.signature().equals(key.signature()))) {
            return;
        }
        if (exists.test(key.parent())) {
            alter(key.fixture(table), List.of(), "ADD " + key.definition(take(constraintNames, key.name())));
        } else {
            lacks.add(Lack.listed(key.fixture(table), "It refers to " + key.parent() + ", which the target lacks."));
        }
    }

    /** Lists a part whose text the source may have spoiled. */
    private boolean isFaithful(Fixture fixture, String text) {
        boolean doubted = Printed.mayBeSpoiled(text, source.flavor());
        if (doubted) {
            lacks.add(Lack.listed(fixture, "The source's catalog may not show every character of it rightly."));
        }
        return !doubted;
    }

    private void alter(Fixture fixture, List<String> before, String clause) {
        lacks.add(Lack.creatable(
                fixture,
                Stream.of(
                                List.of(SETTINGS),
                                before,
                                List.of("ALTER TABLE " + Sql.quote(places.of(fixture.subject())) + " " + clause))
                        .flatMap(List::stream)
                        .toList()));
    }

    /** What is in another database than the table stays there. */
    private TableName placed(TableName table, TableName other) {
        return other.schema().equals(table.schema()) ? places.of(other) : other;
    }

    private Structure own(TableName table) {
        return requireNonNull(target.tables().get(places.of(table)));
    }

    private static boolean differ(@Nullable String theirs, @Nullable String own) {
        return theirs != null && own != null && !Printed.same(theirs, own);
    }

    private static String take(Set<String> taken, String wanted) {
        String name = wanted;
        for (int number = 2; !taken.add(fold(name)); number++) {
            name = wanted.substring(0, Math.min(wanted.length(), MAX_NAME - ("_" + number).length())) + "_" + number;
        }
        return name;
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
