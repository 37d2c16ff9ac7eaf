package dev.tailrace.mysql.positions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.mutation.Mutations;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Position;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Positions come back from a target's ledger, and from users as marks. */
class BookmarkMutationTest {
    private static final String SERVER = "3e11fa47-71ca-11e1-9e33-c80aa9429562";

    @Test
    void aPositionIsABookmarkThatCanBeSentOrIsRefused() {
        List<byte[]> samples = Stream.of(
                        new Place("binlog.000007", 157),
                        GtidSet.parse(SERVER + ":1-7:9," + SERVER + ":tag:1-2"),
                        DomainGtids.parse("0-1-17,2-1-4"))
                .map(bookmark -> bookmark.position().bytes())
                .toList();

        Mutations.of(samples).feed(bytes -> {
            if (Bookmark.of(Position.of(bytes, 0, bytes.length)) instanceof GtidSet set) {
                set.encode(new Bytes(0));
            }
        });
    }

    @Test
    void aProvenanceIsReadBackAsItWasOrIsRefused() {
        Place place = new Place("binlog.000007", 157);
        Provenance sample = Provenance.on(7).after(new Witness(place, 1, 2, 3));
        Mutations.of(sample.vouchFor(place).witness()).feed(bytes -> {
            Provenance read = Provenance.of(place.position().withWitness(bytes), 7);
            assertThat(Provenance.of(read.vouchFor(place), 8)).isEqualTo(read);
        });
    }
}
