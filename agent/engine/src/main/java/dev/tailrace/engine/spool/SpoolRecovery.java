package dev.tailrace.engine.spool;

import dev.tailrace.engine.frames.Frame;
import dev.tailrace.spi.changes.Position;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is left of a spool after its agent stopped, at whatever moment. Only the newest file is read through here. Damage
 * within the others is for their readers to find.
 *
 * @param segments an unbroken run of files, oldest first
 * @param end the position of the last whole transaction
 */
record SpoolRecovery(List<Segment> segments, Position end) {
    /** Keeps the files from {@code floor} to the first that is missing or unreadable, and cuts the last back to a commit. */
    static SpoolRecovery of(SpoolSettings settings, Position floor) throws IOException {
        List<Long> numbers = Segment.numbersIn(settings);
        List<Segment> run = unbrokenRun(settings, numbers, floor);
        Position end = null;
        while (end == null && !run.isEmpty()) {
            Segment newest = run.get(run.size() - 1);
            // Later files go first: were this one cut and they left, nothing would show the gap until it was read.
            dropAfter(settings, newest.number);
            end = cutToLastCommit(settings, newest);
            if (end == null) {
                run.remove(run.size() - 1);
            }
        }
        if (end == null || end.isBefore(floor)) {
            dropAfter(settings, 0);
            return new SpoolRecovery(List.of(), floor);
        }
        for (long number : numbers) {
            if (number < run.get(0).number) {
                settings.disk().delete(settings.path(number));
            }
        }
        return new SpoolRecovery(run, end);
    }

    static void dropAfter(SpoolSettings settings, long last) throws IOException {
        List<Long> later = Segment.numbersIn(settings).stream()
                .filter(number -> number > last)
                .sorted(Comparator.reverseOrder())
                .toList();
        for (long number : later) {
            settings.disk().delete(settings.path(number));
        }
        if (!later.isEmpty()) {
            settings.disk().syncFolder(settings.folder());
        }
    }

    /** Released files may come back after a loss of power, with gaps between them, so a run can begin again until it is needed. */
    private static List<Segment> unbrokenRun(SpoolSettings settings, List<Long> numbers, Position floor)
            throws IOException {
        List<Segment> run = new ArrayList<>();
        for (long number : numbers) {
            Segment segment;
            try (SegmentFile file = SegmentFile.open(settings, number)) {
                segment = new Segment(number, file.start(), file.size());
            } catch (SegmentFile.DamageException asIfMissing) {
                continue;
            }
            if (!run.isEmpty() && run.get(run.size() - 1).number + 1 != number) {
                if (floor.isBefore(segment.start)) {
                    break;
                }
                run.clear();
            }
            run.add(segment);
        }
        return run;
    }

    private static @Nullable Position cutToLastCommit(SpoolSettings settings, Segment segment) throws IOException {
        Position end = null;
        long whole = 0;
        try (SegmentFile file = SegmentFile.open(settings, segment.number)) {
            Frame frame = new Frame();
            try {
                for (long offset = file.firstOffset(); offset < segment.length; ) {
                    offset = file.read(offset, Frame.MAX_BYTES, frame);
                    if (frame.end() != null) {
                        end = frame.end();
                        whole = offset;
                    }
                }
            } catch (SegmentFile.DamageException torn) {
                // The source is asked for what follows the last good commit, and says so if it no longer has it.
            }
            // This also syncs what a killed agent wrote and never did.
            file.cut(whole);
        }
        segment.length = whole;
        return end;
    }
}
