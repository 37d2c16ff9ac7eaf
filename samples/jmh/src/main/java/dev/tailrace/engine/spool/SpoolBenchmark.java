package dev.tailrace.engine.spool;

import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.frames.FrameReader;
import dev.tailrace.engine.frames.FrameWriter;
import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.engine.stored.Disk;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.samples.jmh.ChangeBenchmark;
import dev.tailrace.samples.jmh.NewRows;
import dev.tailrace.samples.jmh.Order;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.spec.SecretKeySpec;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.TearDown;

/** Real files in the temporary folder, so the time of {@link #append} depends on that disk. */
public class SpoolBenchmark extends ChangeBenchmark {
    private final List<Frame> frames = frames();
    private final Frame frame = new Frame();
    private final FrameReader reader = new FrameReader();
    private final ChangeSink sink = new NewRows(this::consumeRow);
    private final Path folder;
    private final Spool growing;
    /** It has no memory for recent frames, so it is read from its file, as by a target that lags. */
    private final Spool filled;

    public SpoolBenchmark() {
        try {
            folder = Files.createTempDirectory("tailrace-spool-");
            growing = open(folder.resolve("growing"), new Buffers(Long.MAX_VALUE));
            filled = open(folder.resolve("filled"), new Buffers(0));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        append(filled);
    }

    /** Seals and writes the frames, keeps the last ones for a target that keeps up, and syncs once. */
    @Benchmark
    public void append() {
        if (growing.bytes() >= growing.segmentBytes()) {
            growing.endSegment();
            growing.release(growing.end());
        }
        append(growing);
    }

    /** Opens a cursor, reads from the page cache, unseals, and unpacks the rows. */
    @Benchmark
    public void read() {
        read(filled);
    }

    /** Lets a test see what {@link #append} has stored. */
    public void readAppended() {
        read(growing);
    }

    @TearDown
    public void close() throws IOException {
        growing.close();
        filled.close();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }

    /** The same frames each time, marked with later positions. */
    private void append(Spool spool) {
        long position = spool.end().number();
        for (Frame next : frames) {
            next.mark(Position.of(++position), true, false);
            spool.append(next);
        }
        spool.sync();
    }

    private void read(Spool spool) {
        try (SpoolCursor cursor = spool.after(spool.start())) {
            while (cursor.hasNext()) {
                cursor.next(frame);
                reader.replay(frame, sink);
            }
        }
    }

    private static Spool open(Path folder, Buffers buffers) throws IOException {
        SpoolSettings settings = new SpoolSettings(
                Disk.LOCAL,
                Files.createDirectory(folder),
                new SecretKeySpec(new byte[32], "AES"),
                Long.MAX_VALUE,
                buffers);
        return Spool.open(settings, Scheduler.SYSTEM, Position.of(0));
    }

    /** A transaction nearly fills a frame. */
    private static List<Frame> frames() {
        List<Frame> frames = new ArrayList<>();
        FrameWriter writer = new FrameWriter(Position.of(0), Long.MAX_VALUE, frame -> {
            Frame copy = new Frame();
            copy.copyFrom(frame);
            frames.add(copy);
        });
        writer.layout(0, Order.LAYOUT);
        for (int first = 0; first < CHANGES; first += INSERTS_PER_TRANSACTION) {
            writer.begin(first, 0);
            for (int change = first; change < first + INSERTS_PER_TRANSACTION; change++) {
                writer.insert(0, Order.inserted(change).row());
            }
            writer.commit(Position.of(frames.size() + 1L));
            writer.flush(true);
        }
        return frames;
    }
}
