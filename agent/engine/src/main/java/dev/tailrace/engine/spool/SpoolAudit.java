package dev.tailrace.engine.spool;

import dev.tailrace.engine.frames.Frame;
import dev.tailrace.spi.changes.Position;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/** Reads a spool's files back, and changes nothing. The spool may be open meanwhile. */
public final class SpoolAudit {
    private SpoolAudit() {}

    /** How far the files really go on from a position without a break, up to {@code to}. */
    public static Position reach(SpoolSettings settings, Position from, Position to, BooleanSupplier givesUp) {
        Position reached = from;
        try {
            List<Long> numbers = Segment.numbersIn(settings);
            int first = numbers.size() - 1;
            while (first >= 0 && !beginsBy(settings, numbers.get(first), from)) {
                first--;
            }
            Frame frame = new Frame();
            for (int index = first; index >= 0 && index < numbers.size() && reached.isBefore(to); index++) {
                try (SegmentFile file = SegmentFile.open(settings, numbers.get(index))) {
                    if (reached.isBefore(file.start())) {
                        break;
                    }
                    long size = file.size();
                    for (long offset = file.firstOffset(); offset < size && reached.isBefore(to); ) {
                        if (givesUp.getAsBoolean()) {
                            throw new CancellationException();
                        }
                        offset = file.read(offset, Frame.MAX_BYTES, frame);
                        Position end = frame.end();
                        reached = end != null && reached.isBefore(end) ? end : reached;
                    }
                }
            }
        } catch (IOException e) {
            // What was read so far is the answer.
        }
        return to.isBefore(reached) ? to : reached;
    }

    private static boolean beginsBy(SpoolSettings settings, long number, Position position) {
        try (SegmentFile file = SegmentFile.open(settings, number)) {
            return !position.isBefore(file.start());
        } catch (IOException e) {
            return false;
        }
    }
}
