package dev.tailrace.engine.frames;

import static dev.tailrace.engine.TextRows.layout;
import static dev.tailrace.engine.TextRows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.engine.TextRows;
import dev.tailrace.engine.Transcript;
import dev.tailrace.spi.changes.Position;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FramesTest {
    private final List<Frame> frames = new ArrayList<>();
    private final FrameWriter writer = new FrameWriter(Position.of(0), 1 << 20, frame -> {
        Frame copy = new Frame();
        copy.copyFrom(frame);
        frames.add(copy);
    });

    @BeforeEach
    void describeTables() {
        writer.layout(0, layout("a", true, "id", "v"));
        writer.layout(7, layout("b", false, "v"));
    }

    @Test
    void everyKindOfChangeComesBackAsItWent() {
        writer.begin(11, 1000);
        writer.origin("elsewhere");
        writer.insert(0, row("1", null));
        writer.update(0, null, row("1", TextRows.ABSENT));
        writer.update(0, row("1", ""), row("2", "数据"));
        writer.delete(7, row("x"));
        writer.truncate(List.of(7, 0));
        writer.commit(Position.of(5));
        writer.flush(false);

        assertThat(read(frames))
                .containsExactly(
                        "begin 11 at 1000",
                        "from elsewhere",
                        "insert a[1, null]",
                        "update a[1, (absent)]",
                        "update a[1, ][2, 数据]",
                        "delete b[x]",
                        "truncate [b, a]",
                        "commit 5");
    }

    @Test
    void transactionsWithNoChangeLeaveOnlyAPositionAndOnlyWhenAsked() {
        writer.begin(11, 1000);
        writer.commit(Position.of(5));
        writer.commit(Position.of(9));
        writer.flush(false);
        assertThat(frames).isEmpty();

        writer.writeReached();
        writer.flush(false);
        assertThat(read(frames)).containsExactly("commit 9");
    }

    @Test
    void anUnfinishedTransactionStaysBehindWhenTheOthersAreFlushed() {
        insert(1, 1, "first");
        writer.begin(2, 0);
        writer.insert(0, row("2", "second"));
        writer.writeReached();
        writer.flush(false);
        assertThat(read(frames)).endsWith("commit 1");

        writer.commit(Position.of(2));
        writer.flush(false);
        assertThat(read(frames)).endsWith("commit 1", "begin 2 at 0", "insert a[2, second]", "commit 2");
    }

    @Test
    void aLongTransactionHasItsFramesToItself() {
        insert(1, 1, "short");
        insert(2, 60, "x".repeat(10_000));
        insert(3, 1, "short");
        writer.flush(false);

        assertThat(frames)
                .extracting(Frame::end)
                .containsExactly(Position.of(1), null, null, Position.of(2), Position.of(3));
        assertThat(frames).allSatisfy(frame -> assertThat(frame.body().size()).isLessThan(Frame.BYTES + 100));
        assertThat(read(frames)).hasSize(62 + 6);
    }

    @Test
    void aValueMayBeLargerThanAFrame() {
        String large = "y".repeat(3 * Frame.BYTES);
        insert(1, 1, large);
        writer.flush(false);

        assertThat(read(frames)).containsExactly("begin 1 at 0", "insert a[0, " + large + "]", "commit 1");
    }

    @ParameterizedTest
    @ValueSource(ints = {-40, -24, -23, -22, -21, -20, 0, 700_000})
    void changesOfAnySizeComeBackWholeFromFramesOfOneSize(int beyond) {
        String old = "o".repeat(Frame.BYTES + beyond);
        String fresh = "f".repeat(Frame.BYTES + beyond);
        insert(1, 1, "short");
        writer.begin(2, 0);
        writer.update(7, row(old), row(fresh));
        writer.update(0, null, row("1", fresh));
        writer.delete(7, row(fresh));
        writer.commit(Position.of(2));
        writer.flush(false);

        assertThat(frames).allSatisfy(frame -> assertThat(frame.body().size()).isLessThan(Frame.BYTES + 100));
        assertThat(frames.get(0).end()).isEqualTo(Position.of(1));
        assertThat(read(frames).stream().map(line -> line.replace(old, "OLD").replace(fresh, "FRESH")))
                .endsWith("begin 2 at 0", "update b[OLD][FRESH]", "update a[1, FRESH]", "delete b[FRESH]", "commit 2");
    }

    @Test
    void aLargeChangeIsSentWholeAtOnceAndItsMemoryIsHeldOnlyUntilThen() {
        writer.begin(1, 0);
        writer.insert(0, row("1", "y".repeat(3 * Frame.BYTES)));

        List<Long> held = new ArrayList<>();
        FrameReader reader = new FrameReader(held::add);
        Transcript transcript = new Transcript();
        frames.forEach(frame -> reader.replay(frame, transcript));
        assertThat(transcript.lines).hasSize(2);
        assertThat(held).hasSize(2).endsWith(0L);
        assertThat(held.get(0)).isGreaterThan(3L * Frame.BYTES);
    }

    @Test
    void aNewSegmentCanBeReadWithoutTheOneBefore() {
        insert(1, 200, "x".repeat(10_000));
        assertThat(frames.get(frames.size() - 1).endsSegment()).isTrue();
        frames.clear();

        insert(2, 1, "next");
        writer.flush(false);
        assertThat(read(frames)).contains("insert a[0, next]");
    }

    @Test
    void droppedTransactionsLeaveTheirLayouts() {
        insert(1, 1, "old");
        insert(4, 1, "new");
        writer.flush(false);

        FrameReader.dropThrough(frames.get(0), Position.of(3));
        assertThat(read(frames)).containsExactly("begin 4 at 0", "insert a[0, new]", "commit 4");
    }

    @Test
    void aSourceThatGoesBackwardsIsStopped() {
        insert(5, 1, "v");
        assertThatThrownBy(() -> insert(5, 1, "again")).isInstanceOf(IllegalStateException.class);
    }

    private void insert(long position, int rows, String value) {
        writer.begin(position, 0);
        for (int id = 0; id < rows; id++) {
            writer.insert(0, row(String.valueOf(id), value));
        }
        writer.commit(Position.of(position));
    }

    private static List<String> read(List<Frame> frames) {
        Transcript transcript = new Transcript();
        FrameReader reader = new FrameReader();
        frames.forEach(frame -> reader.replay(frame, transcript));
        return transcript.lines;
    }
}
