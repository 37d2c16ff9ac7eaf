package dev.tailrace.engine.spool;

import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.stored.Disk;
import dev.tailrace.spi.changes.Position;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * What is left of a spool after its agent stopped, at whatever moment.
 *
 * @param segments those that hold frames, oldest first
 * @param end the position of the last whole transaction
 */
record SpoolRecovery(List<Segment> segments, Position end) {

    /**
     * Cuts the newest file back to its last commit. The source holds its log until the targets have committed, so a spool
     * that is damaged or does not cover {@code needed} is emptied, to be filled again from there.
     */
    static SpoolRecovery of(SpoolSettings settings, Position needed) throws IOException {
        Files.createDirectories(settings.folder());
        try {
            SpoolRecovery found = scan(settings);
            if (found != null && !needed.isBefore(found.segments.get(0).start) && !found.end.isBefore(needed)) {
                return found;
            }
        } catch (SegmentFile.DamageException e) {
            LoggerFactory.getLogger(SpoolRecovery.class)
                    .warn("Discarding the spool in {}: {}", settings.folder(), e.getMessage());
        }
        Disk.LOCAL.delete(settings.folder());
        Files.createDirectories(settings.folder());
        return new SpoolRecovery(List.of(), needed);
    }

    private static @Nullable SpoolRecovery scan(SpoolSettings settings) throws IOException {
        List<Long> numbers = new ArrayList<>(Segment.numbersIn(settings.folder()));
        Position end = null;
        while (end == null && !numbers.isEmpty()) {
            Path newest = Segment.path(settings.folder(), numbers.get(numbers.size() - 1));
            end = cutToLastCommit(newest, settings);
            if (end == null) {
                Files.delete(newest);
                numbers.remove(numbers.size() - 1);
            }
        }
        if (end == null) {
            return null;
        }
        List<Segment> segments = new ArrayList<>();
        for (long number : numbers) {
            Path path = Segment.path(settings.folder(), number);
            try (SegmentFile file = SegmentFile.open(path, settings.key())) {
                segments.add(new Segment(number, file, Files.size(path)));
            }
        }
        return new SpoolRecovery(segments, end);
    }

    private static @Nullable Position cutToLastCommit(Path path, SpoolSettings settings) throws IOException {
        Position end = null;
        long whole = 0;
        long size = Files.size(path);
        try (SegmentFile file = SegmentFile.open(path, settings.key())) {
            Frame frame = new Frame();
            long offset = file.firstOffset();
            while (offset < size) {
                offset = file.read(offset, settings.maxFrameBytes(), frame);
                if (frame.end() != null) {
                    end = frame.end();
                    whole = offset;
                }
            }
        } catch (SegmentFile.DamageException torn) {
            // What follows the last good commit was never confirmed to the source, which sends it again.
        }
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE)) {
            channel.truncate(whole).force(true);
        }
        return end;
    }
}
