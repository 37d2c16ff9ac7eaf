package dev.tailrace.api.cutover;

/**
 * One step of a cut-over.
 *
 * @param summary a sentence on what it is doing or what came of it; empty while it is pending
 */
public record CutoverStep(Kind kind, Outcome outcome, String summary) {
    /** In the order in which they run. */
    public enum Kind {
        CATCH_UP("Caught up"),
        REMAINING("Indexes, keys, checks and defaults"),
        OBJECTS("Other tables and objects"),
        QUIET("The source is quiet"),
        COMPARE("Compare"),
        COUNTERS("Sequences and auto-increments"),
        STILL_QUIET("The source is still quiet"),
        STOP("Stop the pipeline");

        private final String title;

        Kind(String title) {
            this.title = title;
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
