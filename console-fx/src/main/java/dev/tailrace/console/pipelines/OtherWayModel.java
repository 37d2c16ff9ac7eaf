package dev.tailrace.console.pipelines;

import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.reverse.ConflictCounts;
import dev.tailrace.api.reverse.Counterpart;
import dev.tailrace.api.reverse.Reverse;
import java.util.List;
import java.util.stream.Stream;

/** The pipeline that runs the other way, and the conflicts between the two, in words. */
final class OtherWayModel {
    /** The conflicts that were settled on one connection's database. */
    record Side(String connection, ConflictCounts counts) {}

    private OtherWayModel() {}

    static String policy(Counterpart other) {
        Reverse reverse = other.reverse();
        if (reverse.conflicts() == null) {
            return "One way at a time: neither runs until the other is stopped.";
        }
        String winner = reverse.conflicts() == Reverse.Conflicts.LATEST_COMMIT
                ? "the latest commit"
                : "the write on " + reverse.prefer();
        return (other.bothWays()
                        ? "Both directions run. In a conflict, "
                        : "Once both run, conflicts are settled so that ")
                + winner + " wins.";
    }

    /** The source first. A side is left out until its pipeline has reported on it. */
    static List<Side> sides(PipelineStatus status) {
        Counterpart other = status.counterpart();
        PipelineProgress progress = status.progress();
        PipelineSpec spec = status.spec();
        return Stream.concat(
                        Stream.ofNullable(other == null ? null : other.conflicts())
                                .map(counts -> new Side(spec.source().connection(), counts)),
                        Stream.ofNullable(progress == null ? null : progress.conflicts())
                                .map(counts -> new Side(spec.targetNames().get(0), counts)))
                .toList();
    }
}
