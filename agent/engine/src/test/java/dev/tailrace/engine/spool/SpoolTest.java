package dev.tailrace.engine.spool;

import static dev.tailrace.engine.TextRows.layout;
import static dev.tailrace.engine.TextRows.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.engine.Transcript;
import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.frames.FrameReader;
import dev.tailrace.engine.frames.FrameWriter;
import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.engine.stored.Disk;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.changes.Position;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpoolTest {
    private static final SecretKey KEY = new SecretKeySpec(new byte[32], "AES");
    private static final long ONE_FILE = Long.MAX_VALUE;
    private static final long A_FILE_EACH = 1;

    @TempDir
    Path folder;

    @Test
    void aCursorGivesWhatFollowsItsPositionFromMemoryAndFromDisk() {
        try (Spool spool = open(0)) {
            capture(spool, 2000, 1, 40);
            for (int position = 0; position <= 40; position++) {
                assertThat(commits(spool, position)).isEqualTo(range(position + 1, 40));
            }
        }
    }

    @Test
    void aFlippedBitNeverHasACursorSkipOrRepeatFramesThatAreStillInMemory() throws IOException {
        try (Spool spool = open(0)) {
            capture(spool, ONE_FILE, 1, 9);
            Path file = files().get(0);
            byte[] whole = Files.readAllBytes(file);
            for (int at = 0; at < whole.length; at++) {
                byte[] rotten = whole.clone();
                rotten[at] ^= 8;
                Files.write(file, rotten);
                try {
                    assertThat(commits(spool, 4)).as("byte %d", at).isEqualTo(range(5, 9));
                } catch (FaultException e) {
                    assertThat(e.fault().code()).isEqualTo("SPOOL_DAMAGED");
                }
            }
        }
    }

    @Test
    void aPositionBetweenTwoCommitsSkipsTheLongTransactionBeforeItAndNotTheOneAfter() {
        try (Spool spool = open(0)) {
            FrameWriter writer = writer(spool, ONE_FILE);
            for (long position : List.of(10L, 20L)) {
                writer.begin(position, 0);
                IntStream.range(0, 10).forEach(id -> writer.insert(0, row("" + id, "x".repeat(100_000))));
                writer.commit(Position.of(position));
            }
            spool.sync();

            assertThat(read(spool, 15))
                    .hasSize(12)
                    .startsWith("begin 20 at 0")
                    .noneMatch(line -> line.startsWith("insert null"));
        }
    }

    @Test
    void theBytesAfterAPositionAreThoseThatACursorHasYetToRead() {
        try (Spool spool = open(0);
                SpoolCursor cursor = spool.after(Position.of(0))) {
            capture(spool, ONE_FILE, 1, 3);
            capture(spool, A_FILE_EACH, 4, 5);
            for (int position = 6; position <= 9; position++) {
                capture(spool, ONE_FILE, position, position);
            }
            assertThat(spool.bytesAfter(Position.of(0))).isEqualTo(spool.bytes());

            Frame frame = new Frame();
            while (cursor.hasNext()) {
                cursor.next(frame);
                assertThat(spool.bytesAfter(Objects.requireNonNull(frame.end())))
                        .isEqualTo(spool.bytes() - cursor.place());
            }
            assertThat(spool.bytesAfter(Position.of(9))).isZero();

            spool.release(Position.of(5));
            assertThat(spool.bytesAfter(Position.of(0))).isEqualTo(spool.bytes());
        }
    }

    @Test
    void aCursorSeesWhetherTheOpenTransactionEndsSoon() {
        try (Spool spool = open(0);
                SpoolCursor cursor = spool.after(Position.of(0))) {
            FrameWriter writer = writer(spool, ONE_FILE);
            writer.begin(1, 0);
            IntStream.range(0, 10).forEach(id -> writer.insert(0, row("" + id, "x".repeat(100_000))));
            spool.sync();
            cursor.next(new Frame());
            assertThat(cursor.endsWithin(Long.MAX_VALUE)).isFalse();

            writer.commit(Position.of(1));
            spool.sync();
            assertThat(cursor.endsWithin(1_000_000)).isTrue();
            assertThat(cursor.endsWithin(500_000)).isFalse();
        }
    }

    @Test
    void nothingIsReadBeforeItIsDurable() {
        try (Spool spool = open(0)) {
            FrameWriter writer = writer(spool, ONE_FILE);
            writer.commit(Position.of(1));
            writer.writeReached();
            writer.flush(false);
            assertThat(commits(spool, 0)).isEmpty();
            assertThat(spool.end()).isEqualTo(Position.of(0));

            spool.sync();
            assertThat(commits(spool, 0)).containsExactly(1L);
        }
    }

    @Test
    void aFileBeginsWithItsVersionAndShowsNoRow() throws IOException {
        try (Spool spool = open(0)) {
            capture(spool, ONE_FILE, 1, 3);
        }
        assertThat(Files.readString(files().get(0), ISO_8859_1))
                .startsWith("\1\376SP")
                .doesNotContain("confidential");
    }

    @Test
    void aTailTornAtAnyByteIsCutToTheLastWholeTransaction() throws IOException {
        List<Long> sizes = new ArrayList<>();
        try (Spool spool = open(0)) {
            for (int position = 1; position <= 2; position++) {
                capture(spool, ONE_FILE, position, position);
                sizes.add(Files.size(files().get(0)));
            }
        }
        Path file = files().get(0);
        byte[] whole = Files.readAllBytes(file);
        for (int length = 0; length <= whole.length; length += length % 7 == 0 || length > whole.length - 20 ? 1 : 6) {
            Disk.LOCAL.delete(folder);
            Files.write(Files.createDirectories(folder).resolve(file.getFileName()), Arrays.copyOf(whole, length));
            long kept = length;
            long last = sizes.stream().filter(size -> size <= kept).count();
            try (Spool spool = open(0)) {
                assertThat(spool.end()).as("cut at %d", length).isEqualTo(Position.of(last));
                capture(spool, ONE_FILE, last + 1, 3);
                assertThat(commits(spool, 0)).isEqualTo(range(1, 3));
            }
        }
    }

    @Test
    void thePiecesOfAnUnfinishedTransactionAreDropped() {
        try (Spool spool = open(0)) {
            capture(spool, ONE_FILE, 1, 1);
            FrameWriter writer = writer(spool, ONE_FILE);
            writer.begin(2, 0);
            IntStream.range(0, 10).forEach(id -> writer.insert(0, row("" + id, "x".repeat(100_000))));
            spool.sync();
        }
        try (Spool spool = open(0)) {
            assertThat(read(spool, 0)).endsWith("commit 1");
        }
    }

    @Test
    void aChangedByteInAnOlderFileIsDamage() throws IOException {
        try (Spool spool = open(0)) {
            capture(spool, A_FILE_EACH, 1, 3);
        }
        Path file = files().get(1);
        byte[] whole = Files.readAllBytes(file);
        try (Spool spool = open(0)) {
            for (int at = 0; at < whole.length; at++) {
                byte[] changed = whole.clone();
                changed[at] ^= 0x10;
                Files.write(file, changed);
                assertThatThrownBy(() -> read(spool, 0)).as("byte %d", at).hasMessageContaining("[SPOOL_DAMAGED]");
            }
        }
    }

    @Test
    void afterDamageAllBeforeItIsKeptAndCaptureGoesOnFromThere() throws IOException {
        try (Spool spool = open(0)) {
            capture(spool, A_FILE_EACH, 1, 4);
        }
        byte[] bytes = Files.readAllBytes(files().get(2));
        bytes[bytes.length - 1] ^= 1;
        Files.write(files().get(2), bytes);
        try (Spool spool = open(0)) {
            assertThatThrownBy(() -> read(spool, 0)).hasMessageContaining("[SPOOL_DAMAGED]");
        }
        try (Spool spool = open(0)) {
            assertThat(spool.end()).isEqualTo(Position.of(2));
            capture(spool, A_FILE_EACH, 3, 5);
            assertThat(commits(spool, 0)).isEqualTo(range(1, 5));
        }
    }

    @Test
    void aFileThatGoesMissingIsDamageAndTheSpoolThenEndsBeforeIt() throws IOException {
        try (Spool spool = open(0)) {
            capture(spool, A_FILE_EACH, 1, 3);
            Files.delete(files().get(1));
            assertThatThrownBy(() -> read(spool, 0)).hasMessageContaining("[SPOOL_DAMAGED]");
        }
        try (Spool spool = open(0)) {
            assertThat(spool.end()).isEqualTo(Position.of(1));
            assertThat(commits(spool, 0)).containsExactly(1L);
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "2, 4"})
    void aGapBetweenFilesEndsTheSpoolOnlyWhereATargetNeedsWhatWasInIt(long floor, long end) throws IOException {
        try (Spool spool = open(0)) {
            capture(spool, A_FILE_EACH, 1, 4);
        }
        Files.delete(files().get(1));
        try (Spool spool = open(floor)) {
            assertThat(spool.end()).isEqualTo(Position.of(end));
            assertThat(commits(spool, floor)).isEqualTo(range(floor + 1, end));
        }
    }

    @Test
    void aFileOfALaterFormatIsRefusedAndKept() throws IOException {
        try (Spool spool = open(0)) {
            capture(spool, ONE_FILE, 1, 1);
        }
        byte[] bytes = Files.readAllBytes(files().get(0));
        bytes[0] = 2;
        bytes[1] = ~2;
        Files.write(files().get(0), bytes);

        assertThatThrownBy(() -> open(0)).hasMessageContaining("[FORMAT_TOO_NEW]");
        assertThat(files().get(0)).hasBinaryContent(bytes);
    }

    @ParameterizedTest
    @ValueSource(longs = {4, 9})
    void aSpoolThatDoesNotCoverTheTargetsStartsAgainFromThem(long needed) {
        try (Spool spool = open(5)) {
            capture(spool, ONE_FILE, 6, 8);
        }
        if (needed < 5) {
            try (Spool spool = open(needed)) {
                assertThatThrownBy(() -> read(spool, needed)).hasMessageContaining("[SPOOL_DAMAGED]");
            }
        }
        try (Spool spool = open(needed)) {
            assertThat(spool.end()).isEqualTo(Position.of(needed));
            assertThat(commits(spool, needed)).isEmpty();
        }
    }

    @Test
    void releasingMakesRoomAndKeepsWhatIsStillNeeded() throws IOException {
        try (Spool spool = Spool.open(settings(3500), Scheduler.SYSTEM, Position.of(0))) {
            capture(spool, A_FILE_EACH, 1, 10);
            assertThat(spool.isFull()).isTrue();

            spool.release(Position.of(4));
            assertThat(spool.bytes()).isLessThan(3500);
            assertThat(spool.isFull()).isTrue();

            spool.release(Position.of(8));
            assertThat(spool.isFull()).isFalse();
            assertThat(files()).hasSize(2);
            assertThat(commits(spool, 8)).containsExactly(9L, 10L);
        }
    }

    private Spool open(long needed) {
        return Spool.open(settings(Long.MAX_VALUE), Scheduler.SYSTEM, Position.of(needed));
    }

    private SpoolSettings settings(long limitBytes) {
        return new SpoolSettings(Disk.LOCAL, folder, KEY, limitBytes, new Buffers(1 << 20));
    }

    private static FrameWriter writer(Spool spool, long segmentBytes) {
        FrameWriter writer = new FrameWriter(spool.end(), segmentBytes, spool::append);
        writer.layout(0, layout("a", true, "id", "v"));
        return writer;
    }

    /** Three transactions to a frame. */
    private static void capture(Spool spool, long segmentBytes, long first, long last) {
        FrameWriter writer = writer(spool, segmentBytes);
        for (long position = first; position <= last; position++) {
            writer.begin(position, 0);
            writer.insert(0, row("" + position, "confidential"));
            writer.commit(Position.of(position));
            if (position % 3 == 0) {
                writer.flush(false);
            }
        }
        writer.flush(false);
        spool.sync();
    }

    private static List<String> read(Spool spool, long after) {
        Transcript transcript = new Transcript();
        try (SpoolCursor cursor = spool.after(Position.of(after))) {
            Frame frame = new Frame();
            FrameReader reader = new FrameReader();
            while (cursor.hasNext()) {
                cursor.next(frame);
                reader.replay(frame, transcript);
            }
        }
        return transcript.lines;
    }

    private static List<Long> commits(Spool spool, long after) {
        return read(spool, after).stream()
                .filter(line -> line.startsWith("commit "))
                .map(line -> Long.valueOf(line.substring(7)))
                .toList();
    }

    private static List<Long> range(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().toList();
    }

    private List<Path> files() throws IOException {
        SpoolSettings settings = settings(1);
        return Segment.numbersIn(settings).stream().map(settings::path).toList();
    }
}
