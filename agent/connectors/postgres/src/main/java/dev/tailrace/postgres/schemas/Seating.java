package dev.tailrace.postgres.schemas;

import dev.tailrace.postgres.catalog.Pedigree;
import dev.tailrace.spi.tables.Column;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the places of the columns that the log showed at some time between two eras. The log gives names, types and order, and no
 * attnums. Names prove little, since any column may have had any name for a while. So this counts every seating that the two eras
 * allow, and only one that stands alone is proven.
 */
final class Seating {
    /**
     * The likeliest seating.
     *
     * @param places of each column
     */
    record Found(List<Integer> places, boolean isOnlyOne) {}

    /** The seatings of the columns from one on, in the places from one on. */
    private record Rest(@Nullable Seat best, int oddness, boolean isOnlyOne) {}

    private record Seat(int place, @Nullable Seat next) {}

    private final Era was;
    private final Era today;
    private final BiPredicate<Integer, Column> mayHaveHeld;

    /** {@code mayHaveHeld} says whether what is known of a place's storage allows for a column's type. */
    Seating(Era was, Era today, BiPredicate<Integer, Column> mayHaveHeld) {
        this.was = was;
        this.today = today;
        this.mayHaveHeld = mayHaveHeld;
    }

    Optional<Found> of(List<Column> columns) {
        int count = columns.size();
        @Nullable Rest[] rests = new Rest[count + 1];
        rests[count] = new Rest(null, 0, true);
        for (int place = today.pedigree().places().size() - 1; place >= 0; place--) {
            boolean survives = today.columns().containsKey(place);
            Pedigree.Kind before = was.pedigree().at(place).kind();
            // A column that is there today was there all the time, or from when it was added, which is before any that
            // follows it.
            boolean mayBeEmpty = !survives || before == Pedigree.Kind.GENERATED;
            for (int index = 0; index < count; index++) {
                rests[index] =
                        either(seated(place, columns.get(index), rests[index + 1]), mayBeEmpty ? rests[index] : null);
            }
            if (survives && before == Pedigree.Kind.PLAIN) {
                rests[count] = null;
            }
        }
        return Optional.ofNullable(rests[0])
                .map(all -> new Found(
                        Stream.iterate(all.best, Objects::nonNull, Seat::next)
                                .map(Seat::place)
                                .toList(),
                        all.isOnlyOne));
    }

    private @Nullable Rest seated(int place, Column column, @Nullable Rest rest) {
        return rest == null || !mayHave(place, column)
                ? null
                : new Rest(new Seat(place, rest.best), rest.oddness + oddness(place, column), rest.isOnlyOne);
    }

    private boolean mayHave(int place, Column column) {
        Pedigree.Place then = was.pedigree().at(place);
        Pedigree.Place now = today.pedigree().at(place);
        if (then.kind() == Pedigree.Kind.DROPPED || now.kind() == Pedigree.Kind.GENERATED) {
            return false;
        }
        Column known = was.columns().get(place);
        return (known != null && now.isUnchangedSince(then))
                ? known.name().equals(column.name()) && known.typeId().equals(column.typeId())
                : mayHaveHeld.test(place, column);
    }

    /** Least for a name that the place is known to have had. */
    private int oddness(int place, Column column) {
        List<String> names = Stream.of(was, today)
                .map(era -> era.columns().get(place))
                .filter(Objects::nonNull)
                .map(Column::name)
                .toList();
        return names.contains(column.name()) ? 0 : names.isEmpty() ? 1 : 2;
    }

    /** Of two that are as likely, the earlier place leaves more room for what the log shows next. */
    private static @Nullable Rest either(@Nullable Rest here, @Nullable Rest later) {
        if (here == null || later == null) {
            return here == null ? later : here;
        }
        Rest likelier = here.oddness <= later.oddness ? here : later;
        return new Rest(likelier.best, likelier.oddness, false);
    }
}
