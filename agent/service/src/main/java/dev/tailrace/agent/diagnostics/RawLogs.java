package dev.tailrace.agent.diagnostics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.diagnostics.RawLog;
import dev.tailrace.api.faults.OperationsFault;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.engine.stored.Disk;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records of a source's log that capture could not read, saved at an admin's wish. They may hold rows, so they are never sent
 * anywhere, and go after a day. A file is the line {@code tailrace-raw-log 1}, and then the bytes.
 */
public final class RawLogs implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RawLogs.class);
    private static final Duration KEPT = Duration.ofHours(24);
    private static final byte[] HEADER = "tailrace-raw-log 1\n".getBytes(UTF_8);

    private final Path folder;
    private final Function<String, Optional<byte[]>> records;
    private final InstantSource clock;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "raw-logs");
        thread.setDaemon(true);
        return thread;
    });

    /** {@code records} gives the one at which a pipeline stands, by the pipeline's id. */
    public RawLogs(Path folder, Function<String, Optional<byte[]>> records, InstantSource clock) {
        this.folder = folder;
        this.records = records;
        this.clock = clock;
        sweep();
        var unused = timer.scheduleWithFixedDelay(this::sweep, 1, 1, TimeUnit.MINUTES);
    }

    public JobResult save(String pipelineId) {
        Optional<byte[]> found = records.apply(pipelineId);
        if (found.isEmpty()) {
            return new JobResult.Failed(OperationsFault.NO_RAW_LOG.fault(
                    "The pipeline does not stand at a record that it could not read."));
        }
        byte[] bytes = found.get();
        Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
        Path file = folder.resolve(pipelineId + "-" + now.getEpochSecond() + ".bin");
        try {
            PrivateFiles.write(
                    file,
                    ByteBuffer.allocate(HEADER.length + bytes.length)
                            .put(HEADER)
                            .put(bytes)
                            .array());
            Files.setLastModifiedTime(file, FileTime.from(now));
        } catch (IOException e) {
            return new JobResult.Failed(Disk.failed(file, e).fault());
        }
        LOG.info("Saved {} bytes of a source's log in {}, until {}.", bytes.length, file, now.plus(KEPT));
        return new JobResult.RawLogSaved(new RawLog(file.toString(), bytes.length, now.plus(KEPT)));
    }

    private void sweep() {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                if (!clock.instant()
                        .isBefore(Files.getLastModifiedTime(file).toInstant().plus(KEPT))) {
                    Files.delete(file);
                }
            }
        } catch (NoSuchFileException none) {
            // Nothing has been saved.
        } catch (IOException | UncheckedIOException e) {
            LOG.warn("Raw log bytes in {} cannot be removed.", folder);
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
