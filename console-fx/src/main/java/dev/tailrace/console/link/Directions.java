package dev.tailrace.console.link;

import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.reverse.Counterpart;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a pipeline stands to the one that runs the other way, and so what cannot be asked of it. Each answer is the reason, and is empty
 * when it can be.
 *
 * @param other absent when it has no way back, and is none
 */
public record Directions(String pipeline, @Nullable Counterpart other) {
    /** For a page whose controls both directions take away. */
    public static final String FIXED =
            "While both directions run, the tables, targets and rules stay as they are, and nothing is copied again or repaired. Stop the reverse pipeline first.";

    public static Directions of(PipelineStatus status) {
        return new Directions(status.name(), status.counterpart());
    }

    public static Directions of(PipelineSummary status) {
        return new Directions(status.name(), status.counterpart());
    }

    /** Whether a pipeline in this state has a load to go on from, and so a hold on its source. */
    public static boolean holdsLoad(PipelineState state) {
        return state != PipelineState.CREATED && state != PipelineState.STOPPED && state != PipelineState.ARCHIVED;
    }

    public boolean runBothWays() {
        return other != null && other.bothWays();
    }

    /** Whether it is the other's way back. */
    public boolean isReverse() {
        return other != null && !other.reverse().of().equals(pipeline);
    }

    /** Of whatever replaces rows or changes what is replicated. */
    public Optional<String> againstChange() {
        return runBothWays() ? Optional.of("both directions run") : Optional.empty();
    }

    /** Of a reload or a dry run. */
    public Optional<String> againstLoad() {
        return againstChange().or(() -> isReverse() ? Optional.of("a way back loads nothing") : otherInUse());
    }

    /** Of creating its way back, or changing that. */
    public Optional<String> againstReverse() {
        return againstChange()
                .or(() -> other != null && isReverse()
                        ? Optional.of("it is the way back of " + other.name())
                        : otherInUse());
    }

    /** A word or two for a list; null for most pipelines. */
    public @Nullable String mark() {
        if (other == null) {
            return null;
        }
        return other.bothWays() ? "Both directions" : isReverse() ? "Way back" : "Has a way back";
    }

    private Optional<String> otherInUse() {
        return Optional.ofNullable(other)
                .filter(back -> holdsLoad(back.state()))
                .map(back -> "its way back, " + back.name() + ", is not stopped");
    }
}
