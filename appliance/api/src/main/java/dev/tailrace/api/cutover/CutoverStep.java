package dev.tailrace.api.cutover;

import java.util.List;
import java.util.stream.Stream;

/**
 * One step of a cut-over.
 *
 * @param summary a sentence on what it is doing or what came of it; empty while it is pending
 */
public record CutoverStep(Kind kind, Outcome outcome, String summary) {
    /** In the order in which they run. */
    public enum Kind {
        CATCH_UP("Caught up"),
        REVERSIBLE("The way back could start"),
        REMAINING("Indexes, keys, checks and defaults"),
        OBJECTS("Other tables and objects"),
        QUIET("The source is quiet"),
        COMPARE("Compare"),
        COUNTERS("Sequences and auto-increments"),
        STILL_QUIET("The source is still quiet"),
        STOP("Stop the pipeline"),
        REVERSE("Start the way back");

        private final String title;

        Kind(String title) {
            this.title = title;
        }

        /** The steps of a cut-over that leaves a way back, or of one that does not. */
        public static List<Kind> of(boolean reverse) {
            return Stream.of(values())
                    .filter(kind -> reverse || (kind != REVERSIBLE && kind != REVERSE))
                    .toList();
        }

        public String title() {
            return title;
        }
    }

    public enum Outcome {
        PENDING,
        RUNNING,
        PASSED,
        FAILED,
        SKIPPED
    }
}
