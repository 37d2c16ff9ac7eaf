package dev.tailrace.engine.spool;

import static dev.tailrace.engine.TextRows.layout;
import static dev.tailrace.engine.TextRows.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.engine.Transcript;
import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.frames.FrameReader;
import dev.tailrace.engine.frames.FrameWriter;
import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.engine.stored.Disk;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.mutation.Mutations;
import dev.tailrace.spi.changes.Position;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A frame's records are read only once its seal holds, so the damage is done to the file. */
class SpoolMutationTest {
    private static final Position START = Position.of(0);

    private SpoolSettings settings;
    private List<String> whole;
    private byte[] file;

    @BeforeEach
    void capture(@TempDir Path folder) throws IOException {
        settings = new SpoolSettings(
                Disk.LOCAL, folder, new SecretKeySpec(new byte[32], "AES"), Long.MAX_VALUE, new Buffers(1 << 20));
        try (Spool spool = open()) {
            FrameWriter writer = new FrameWriter(START, Long.MAX_VALUE, spool::append);
            writer.layout(0, layout("a", true, "id", "v"));
            for (long position = 1; position <= 8; position++) {
                writer.begin(position, 0);
                writer.update(0, row("0", "old"), row("" + position, "new"));
                writer.commit(Position.of(position).withWitness(new byte[] {7}));
                writer.flush(false);
            }
            spool.sync();
            whole = read(spool);
        }
        file = Files.readAllBytes(settings.path(1));
    }

    @Test
    void aFileDamagedWhileTheAgentWasDownGivesItsFirstTransactionsUnchanged() {
        Mutations.of(file).times(300).allocating(16 << 20).feed(bytes -> {
            Files.write(settings.path(1), bytes);
            try (Spool spool = open()) {
                List<String> kept = read(spool);
                assertThat(kept).isEqualTo(whole.subList(0, kept.size()));
                assertThat(kept).filteredOn(line -> line.startsWith("commit")).hasSize((int)
                        spool.end().number());
            }
        });
    }

    @Test
    void aFileDamagedUnderItsReaderGivesAllOrAFault() {
        try (Spool spool = open()) {
            Mutations.of(file).times(500).allocating(16 << 20).feed(bytes -> {
                Files.write(settings.path(1), bytes);
                assertThat(read(spool)).isEqualTo(whole);
            });
        }
    }

    private Spool open() {
        return Spool.open(settings, Scheduler.SYSTEM, START);
    }

    private static List<String> read(Spool spool) {
        Transcript transcript = new Transcript();
        try (SpoolCursor cursor = spool.after(START)) {
            Frame frame = new Frame();
            FrameReader reader = new FrameReader();
            while (cursor.hasNext()) {
                cursor.next(frame);
                reader.replay(frame, transcript);
            }
        }
        return transcript.lines;
    }
}
