package dev.tailrace.engine.twoway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.reverse.Partner;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Crossing.Version;
import dev.tailrace.spi.values.Decimals;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JottingsTest {
    private static final TableName ITEM = new TableName("shop", "item");
    private static final TableLayout NARROW = layout(LogicalType.INT32);

    private final List<String> beacons = new ArrayList<>();
    private final Jottings jottings = new Jottings(Position.of(1), 0, layout -> layout, () -> null, beacons::add);

    @Test
    void aClockThatIsSetBackNeverMakesALaterWriteTheOlder() {
        jottings.layout(0, NARROW);
        assertThat(write(500, 2).commitMicros()).isEqualTo(500);
        assertThat(write(100, 3).commitMicros()).isEqualTo(500);

        jottings.begin(0, 9000);
        jottings.mark(new Postmark(Postmark.Kind.BEACON, "first").to("0123456789abcdef"));
        jottings.commit(Position.of(4));
        assertThat(write(600, 5).commitMicros()).isEqualTo(600);
        assertThat(beacons).containsExactly("first");
    }

    @Test
    void aWriteIsMissedUntilTheOtherSideHasAppliedItsTransaction() {
        jottings.layout(0, NARROW);
        write(1, 10);
        Version second = write(2, 20);

        assertThat(new Stamp(null, 0).missed(second)).isTrue();
        assertThat(new Stamp(Position.of(10), 0).missed(second)).isTrue();
        assertThat(new Stamp(Position.of(20), 0).missed(second)).isFalse();
    }

    @Test
    void ofTwoWritesAtOneTimeExactlyOneStands() {
        jottings.layout(0, NARROW);
        Version other = write(7, 2);
        Stamp own = new Stamp(null, 7);

        assertThat(own.stands(other, new Partner("", "", 1, true, true))).isTrue();
        assertThat(own.stands(other, new Partner("", "", 1, true, false))).isFalse();
    }

    @Test
    void aKeyHasOneDigestInEveryTypeThatMayHoldIt() {
        Bytes decimal = new Bytes(0);
        Decimals.fromText("7.00".getBytes(UTF_8), 0, 4, decimal);
        ByteBuffer narrow = new Keys(NARROW, ITEM).of(row(new Bytes(0).putInt(7)));

        assertThat(new Keys(layout(LogicalType.INT64), ITEM).of(row(new Bytes(0).putLong(7))))
                .isEqualTo(narrow);
        assertThat(new Keys(layout(LogicalType.DECIMAL), ITEM).of(row(decimal))).isEqualTo(narrow);
        assertThat(new Keys(NARROW, new TableName("sho", "pitem")).of(row(new Bytes(0).putInt(7))))
                .isNotEqualTo(narrow);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1|id|", "1|id|APPLIED|", "1|id|APPLIED|0", "1|id|APPLIED|zz", "1|id|OTHER|00"})
    void aMarkThatMakesNoSenseSaysNothing(String text) {
        assertThat(Postmark.read(text)).isEqualTo(Postmark.ECHO);
    }

    private Version write(long commitMicros, long end) {
        jottings.begin(0, commitMicros);
        jottings.insert(0, row(new Bytes(0).putInt(1)));
        jottings.commit(Position.of(end));
        return jottings.take().get(0);
    }

    private static Row row(Bytes value) {
        Bytes row = new Bytes(0).putShort(1).putInt(value.size()).put(value.array(), 0, value.size());
        return new Row().wrap(row.array(), 0, row.size());
    }

    private static TableLayout layout(LogicalType key) {
        return new TableLayout(ITEM, "1", List.of(new Column("id", key, "", "")), List.of(0), List.of());
    }
}
