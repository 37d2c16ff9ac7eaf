package dev.tailrace.cli.pipelines;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.relay.RelayProgress;
import dev.tailrace.api.relay.RelayStatus;
import dev.tailrace.cli.terminal.Facts;
import dev.tailrace.cli.terminal.Table;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.client.figures.Figures;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The relay of a pipeline, as a status and a list show it. */
final class Relays {
    private Relays() {}

    static void status(Terminal terminal, PipelineSummary pipeline) {
        RelayStatus relay = pipeline.relay();
        if (relay == null) {
            return;
        }
        terminal.result("");
        Facts facts = new Facts(terminal, "Capture spool");
        facts.add("Capture agent", captureAgent(pipeline));
        facts.add("Link", link(pipeline) + (relay.address() == null ? "" : ", to " + relay.address()));
        RelayProgress progress = relay.progress();
        if (progress != null) {
            Optional.ofNullable(progress.linkFault()).ifPresent(fault -> facts.fault("Link fault", fault));
            progress.warnings().forEach(warning -> facts.fault("Warning", warning));
            Optional.ofNullable(progress.log()).ifPresent(log -> Status.log(facts, log));
            long limit = progress.spoolLimitBytes();
            facts.bytes("Capture spool", progress.spoolBytes(), limit == 0 ? "" : "limit " + Figures.bytes(limit));
            facts.add("Wire rate", rate(progress));
            facts.bytes(
                    "Sent",
                    progress.wireBytes(),
                    compression(progress).map("compressed "::concat).orElse(""));
        }
        backlog(pipeline).ifPresent(backlog -> facts.add("Apply backlog", backlog));
    }

    static void list(Terminal terminal, List<PipelineSummary> pipelines) {
        new Table<PipelineSummary>()
                .text("RELAYED", PipelineSummary::name)
                .text("CAPTURE AGENT", Relays::captureAgent)
                .text("LINK", Relays::link)
                .figure("CAPTURE SPOOL", captured(progress -> Figures.bytes(progress.spoolBytes())))
                .figure("WIRE RATE", captured(Relays::rate))
                .figure("COMPRESSED", captured(progress -> compression(progress).orElse("")))
                .figure("APPLY BACKLOG", pipeline -> backlog(pipeline).orElse(null))
                .text(
                        "FAULT",
                        captured(progress -> trouble(progress).map(Fault::code).orElse("")))
                .section(
                        terminal,
                        pipelines.stream().filter(each -> each.relay() != null).toList());
    }

    private static Function<PipelineSummary, @Nullable Object> captured(Function<RelayProgress, String> cell) {
        return pipeline -> progress(pipeline).map(cell).orElse(null);
    }

    private static Optional<RelayProgress> progress(PipelineSummary pipeline) {
        return Optional.ofNullable(pipeline.relay()).map(RelayStatus::progress);
    }

    private static String captureAgent(PipelineSummary pipeline) {
        RelayStatus relay = requireNonNull(pipeline.relay());
        return Progress.agent(relay.captureAgent(), relay.presence());
    }

    /** What a capture agent said before it fell silent is no proof of a link. */
    private static String link(PipelineSummary pipeline) {
        return progress(pipeline)
                .filter(progress -> requireNonNull(pipeline.relay()).presence() == AgentView.Presence.ONLINE)
                .map(progress -> progress.linkFault() == null ? "up" : "down")
                .orElse("unknown");
    }

    private static Optional<Fault> trouble(RelayProgress progress) {
        return Optional.ofNullable(progress.linkFault())
                .or(() -> progress.warnings().stream().findFirst());
    }

    private static String rate(RelayProgress progress) {
        return Figures.bytes(progress.wireBytesPerSecond()) + "/s";
    }

    private static Optional<String> compression(RelayProgress progress) {
        return progress.wireBytes() == 0
                ? Optional.empty()
                : Optional.of(
                        String.format(Locale.ROOT, "%.1f:1", (double) progress.plainBytes() / progress.wireBytes()));
    }

    private static Optional<String> backlog(PipelineSummary pipeline) {
        return Optional.ofNullable(pipeline.progress())
                .map(PipelineProgress::backlogBytes)
                .map(Figures::bytes);
    }
}
