package dev.tailrace.cli.pipelines;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.reverse.ConflictCounts;
import dev.tailrace.api.reverse.Counterpart;
import dev.tailrace.api.reverse.Reverse;
import dev.tailrace.cli.terminal.Facts;
import dev.tailrace.cli.terminal.Table;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.cli.terminal.Text;
import dev.tailrace.client.figures.Figures;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The pipeline that runs the other way, and the conflicts between the two, as a status and a list show them. */
final class Directions {
    /** What was settled on one connection. */
    private record Side(String connection, ConflictCounts counts) {}

    private Directions() {}

    static void status(Terminal terminal, PipelineSummary pipeline) {
        Counterpart other = pipeline.counterpart();
        if (other == null) {
            return;
        }
        terminal.result("");
        Facts facts = new Facts(terminal, "Way back of");
        facts.add(other.reverse().of().equals(other.name()) ? "Way back of" : "Way back", describe(other));
        facts.add("Directions", directions(other));
        if (other.reverse().conflicts() != null) {
            facts.add("Conflicts", policy(other.reverse()));
        }

        List<Side> sides = new ArrayList<>();
        settled(pipeline).ifPresent(counts -> sides.add(new Side(String.join(", ", pipeline.targets()), counts)));
        Optional.ofNullable(other.conflicts()).ifPresent(counts -> sides.add(new Side(pipeline.source(), counts)));
        new Table<Side>()
                .text("CONFLICTS ON", Side::connection)
                .figure("BOTH INSERTED", side -> Figures.count(side.counts().bothInserted()))
                .figure("BOTH UPDATED", side -> Figures.count(side.counts().bothUpdated()))
                .figure("UPDATE/DELETE", side -> Figures.count(side.counts().updateAgainstDelete()))
                .figure("WON THERE", side -> Figures.count(side.counts().discarded()))
                .text("LAST", side -> Figures.ago(side.counts().lastAt()))
                .text("RECORDED IN", side -> side.counts().recordedIn())
                .section(terminal, sides);
    }

    /** Each of two pipelines has a row, with the conflicts on its own target. */
    static void list(Terminal terminal, List<PipelineSummary> pipelines) {
        new Table<PipelineSummary>()
                .text("ONE WAY", PipelineSummary::name)
                .text("THE OTHER", pipeline -> describe(other(pipeline)))
                .text("DIRECTIONS", pipeline -> directions(other(pipeline)))
                .text("POLICY", pipeline -> policy(other(pipeline).reverse()))
                .figure(
                        "CONFLICTS",
                        pipeline -> settled(pipeline)
                                .map(counts -> Figures.count(counts.total()))
                                .orElse(null))
                .text(
                        "RECORDED IN",
                        pipeline -> settled(pipeline)
                                .map(ConflictCounts::recordedIn)
                                .orElse(null))
                .section(
                        terminal,
                        pipelines.stream()
                                .filter(each -> each.counterpart() != null)
                                .toList());
    }

    private static Counterpart other(PipelineSummary pipeline) {
        return requireNonNull(pipeline.counterpart());
    }

    private static Optional<ConflictCounts> settled(PipelineSummary pipeline) {
        return Optional.ofNullable(pipeline.progress()).map(PipelineProgress::conflicts);
    }

    private static String describe(Counterpart other) {
        return other.name() + " (" + Text.word(other.state()) + ")";
    }

    private static String directions(Counterpart other) {
        if (other.reverse().conflicts() == null) {
            return "one at a time";
        }
        return other.bothWays() ? "both" : "both, once both are started";
    }

    /** Empty for a way back that never runs beside the other. */
    private static String policy(Reverse reverse) {
        Reverse.Conflicts conflicts = reverse.conflicts();
        if (conflicts == null) {
            return "";
        }
        return switch (conflicts) {
            case LATEST_COMMIT -> "the latest commit wins";
            case PREFERRED_SIDE -> reverse.prefer() + " wins";
        };
    }
}
