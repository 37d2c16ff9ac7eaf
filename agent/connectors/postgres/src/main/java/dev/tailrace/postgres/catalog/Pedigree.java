package dev.tailrace.postgres.catalog;

import static java.util.stream.Collectors.joining;

import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table's {@link TableDefinition#lineage}. A column keeps its attnum through every rename and change of type, and no attnum is used
 * twice, so they say which column became which. The text is stored in ledgers, as in {@code 1 0 p731 d0 g-48213}: the format, the
 * storage, and each place as its kind's letter and its mark.
 *
 * @param storage changes whenever the table, or one of its partitions, is truncated or rewritten
 * @param places by attnum, from the first
 */
public record Pedigree(long storage, List<Place> places) {
    private static final Pattern TEXT = Pattern.compile("1 -?\\d{1,19}(?: [upgd]-?\\d{1,10})*+");

    /** A table has the file of its own OID until it is first rewritten, so a new partition changes nothing here. */
    private static final String READ = """
            SELECT r.oid::int8, r.storage || (
                SELECT coalesce(string_agg(' ' || CASE
                    WHEN attisdropped THEN 'd0'
                    WHEN attgenerated = '' THEN 'p' || a.xmin
                    ELSE 'g' || hashtext(concat(atttypid, ' ', atttypmod, regexp_replace(adbin::text, ':location -?[0-9]+', '', 'g')))
                END, '' ORDER BY attnum), '')
                FROM pg_attribute a LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum WHERE attrelid = r.oid AND attnum > 0)
            FROM (SELECT root, coalesce(bit_xor(hashint8extended(relfilenode::int8, 0)) FILTER (WHERE relfilenode NOT IN (0, oid)), 0)
                  FROM member JOIN pg_class USING (oid) GROUP BY root) r(oid, storage)
            """;

    public enum Kind {
        /** Whatever has this attnum has not been seen yet. */
        UNSEEN,
        PLAIN,
        GENERATED,
        DROPPED;

        private char letter() {
            return Character.toLowerCase(name().charAt(0));
        }
    }

    /**
     * What has one attnum.
     *
     * @param mark while it stays the same, so do a plain column's name and type, or a generated one's type and expression. It is 0
     *     when not known
     */
    public record Place(Kind kind, long mark) {
        public static final Place UNSEEN = new Place(Kind.UNSEEN, 0);
        public static final Place DROPPED = new Place(Kind.DROPPED, 0);

        public boolean isUnchangedSince(Place earlier) {
            return mark != 0 && equals(earlier);
        }
    }

    /** The texts of these tables', by OID. */
    static Map<Long, String> read(CatalogView view, long[] tables) throws SQLException {
        return view.keyed(Relations.MEMBERS + READ, row -> "1 " + row.getString(2), tables);
    }

    /** Empty when the text is damaged, of a later format, or not of a table with that layout. */
    public static Optional<Pedigree> parse(String text, TableLayout layout) {
        if (!TEXT.matcher(text).matches()) {
            return Optional.empty();
        }
        List<String> words = List.of(text.split(" ", -1));
        List<Place> places = words.stream().skip(2).map(Pedigree::place).toList();
        Pedigree pedigree = new Pedigree(new BigInteger(words.get(1)).longValue(), places);
        return pedigree.of(Kind.PLAIN).size() == layout.columns().size()
                        && pedigree.of(Kind.GENERATED).size()
                                == layout.generated().size()
                ? Optional.of(pedigree)
                : Optional.empty();
    }

    public String text() {
        return places.stream()
                .map(place -> " " + place.kind.letter() + place.mark)
                .collect(joining("", "1 " + storage, ""));
    }

    /** Places count from 0. */
    public Place at(int place) {
        return place < places.size() ? places.get(place) : Place.UNSEEN;
    }

    /** The places of one kind, which are in the order of a layout's columns. */
    public List<Integer> of(Kind kind) {
        return IntStream.range(0, places.size())
                .filter(place -> at(place).kind == kind)
                .boxed()
                .toList();
    }

    private static Place place(String word) {
        Kind kind = Stream.of(Kind.values())
                .filter(each -> each.letter() == word.charAt(0))
                .findFirst()
                .orElseThrow();
        return new Place(kind, Long.parseLong(word.substring(1)));
    }
}
