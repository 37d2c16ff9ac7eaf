package dev.tailrace.postgres.schemas;

import static java.util.Objects.requireNonNull;

import dev.tailrace.postgres.catalog.BaseType;
import dev.tailrace.postgres.catalog.Pedigree;
import dev.tailrace.postgres.catalog.Pedigree.Kind;
import dev.tailrace.postgres.catalog.Pedigree.Place;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A table as the log showed it, some time between an era that is known and today. */
final class Sighted {
    private final Era was;
    private final Era today;
    private final TableLayout shown;
    private final List<Integer> places;

    /** {@code places} are those of the layout's columns. */
    Sighted(Era was, Era today, TableLayout shown, List<Integer> places) {
        this.was = was;
        this.today = today;
        this.shown = shown;
        this.places = places;
    }

    /** It claims nothing that may have happened later: the storage stays as it was known, and so does a mark, or else it is lost. */
    Era era() {
        int size = Math.max(was.pedigree().places().size(), places.isEmpty() ? 0 : places.get(places.size() - 1) + 1);
        Pedigree pedigree = new Pedigree(
                was.pedigree().storage(),
                IntStream.range(0, size).mapToObj(this::place).toList());
        List<String> generated = pedigree.of(Kind.GENERATED).stream()
                .map(place -> requireNonNull(was.generated().get(place)))
                .toList();
        return Era.of(new TableLayout(shown.name(), shown.id(), shown.columns(), key(), generated), pedigree);
    }

    /**
     * Today's definition, taken back to that era. A column may have held NULL until later, whatever it does today.
     *
     * @param latest today's
     */
    TableDefinition definition(Era era, TableDefinition latest) {
        List<TableDefinition.Attribute> attributes = era.columns().entrySet().stream()
                .map(column -> attribute(column.getKey(), column.getValue(), latest))
                .toList();
        List<TableDefinition.UniqueKey> keys = era.columns().equals(today.columns()) ? latest.uniqueKeys() : List.of();
        return new TableDefinition(
                latest.engine(),
                era.layout(),
                attributes,
                keys,
                latest.parents(),
                latest.prerequisites(),
                era.pedigree().text());
    }

    /** The log says nothing of generated columns. One that is gone today goes now, since it may stand in the way of a drop. */
    private Place place(int place) {
        Place then = was.pedigree().at(place);
        Place now = today.pedigree().at(place);
        if (places.contains(place)) {
            return now.isUnchangedSince(then) ? then : new Place(Kind.PLAIN, 0);
        }
        return now.kind() == Kind.DROPPED ? Place.DROPPED : then;
    }

    /** Where the log carries whole old rows it may not name a key, and the table has the one that it had. */
    private List<Integer> key() {
        return shown.hasKey() || !places.containsAll(was.key())
                ? shown.key()
                : was.key().stream().map(places::indexOf).sorted().toList();
    }

    private TableDefinition.Attribute attribute(int place, Column column, TableDefinition latest) {
        Optional<TableDefinition.Attribute> same = Optional.ofNullable(
                        today.columns().get(place))
                .filter(current -> current.typeId().equals(column.typeId()))
                .flatMap(current -> latest.attributes().stream()
                        .filter(each -> each.name().equals(current.name()))
                        .findFirst());
        return new TableDefinition.Attribute(
                column.name(),
                column.declaration(),
                same.map(TableDefinition.Attribute::extent)
                        .orElseGet(() -> BaseType.of(column.declaration()).extent()),
                !was.columns().containsKey(place)
                        || same.map(TableDefinition.Attribute::nullable).orElse(true),
                same.map(TableDefinition.Attribute::collation).orElse(null),
                null,
                false,
                false);
    }
}
