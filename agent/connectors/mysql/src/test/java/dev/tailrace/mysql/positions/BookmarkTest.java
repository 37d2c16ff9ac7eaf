package dev.tailrace.mysql.positions;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class BookmarkTest {
    private static final String A = "3e11fa47-71ca-11e1-9e33-c80aa9429562";
    private static final String B = "00000000-0000-0000-0000-00000000000b";

    @Test
    void placesAreOrderedByTheirFilesNumberAndNotItsName() {
        List<Place> places =
                List.of(new Place("a:b.999999", 4), new Place("a:b.999999", 5L << 32), new Place("a:b.1000000", 4));

        assertThat(places.stream().map(Place::position)).isSorted();
        assertThat(places)
                .allSatisfy(place -> assertThat(Bookmark.of(place.position())).isEqualTo(place));
    }

    @Test
    void aSetOfGtidsHasOneSpellingAndCountsItsTransactions() {
        GtidSet set = GtidSet.parse(A + ":1-3:5:Tag:7,\n" + B + ":9");

        assertThat(set.add(new Gtid(A, 2))).isFalse();
        assertThat(set.add(new Gtid(A, 4))).isTrue();
        assertThat(set.ordinal()).isEqualTo(7);
        assertThat(Bookmark.of(set.position())).hasToString(B + ":9," + A + ":1-5," + A + ":tag:7");
        assertThat(Bookmark.of(GtidSet.parse("").position()).ordinal()).isZero();
    }

    @Test
    void setsThatOverlapAreJoinedAndCountedOnce() {
        GtidSet set = GtidSet.parse(A + ":1-3:6-7:10-12:20");
        set.addAll(GtidSet.parse(A + ":2-9," + B + ":1"));

        assertThat(set).hasToString(B + ":1," + A + ":1-12:20");
        assertThat(set.ordinal()).isEqualTo(14);
        assertThat(set.containsAll(GtidSet.parse(A + ":4-12:20"))).isTrue();
        assertThat(set.containsAll(GtidSet.parse(A + ":12-20"))).isFalse();
    }

    @Test
    void aDomainKeepsItsLatestTransactionWhicheverServerWroteIt() {
        DomainGtids position = DomainGtids.parse("10-1-4,2-1-17");

        assertThat(position.add(new Gtid("2-9", 18))).isTrue();
        assertThat(position.add(new Gtid("10-9", 4))).isFalse();
        assertThat(Bookmark.of(position.position())).hasToString("2-9-18,10-1-4");
        assertThat(position.ordinal()).isEqualTo(22);
    }
}
