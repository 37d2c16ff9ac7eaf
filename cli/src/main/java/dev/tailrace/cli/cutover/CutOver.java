package dev.tailrace.cli.cutover;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.CutoverRoutes;
import dev.tailrace.api.cutover.Cutover;
import dev.tailrace.api.cutover.CutoverRequest;
import dev.tailrace.api.cutover.CutoverStep;
import dev.tailrace.api.cutover.LastCutover;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.CutoverFault;
import dev.tailrace.cli.command.Confirmation;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.command.Timeout;
import dev.tailrace.cli.pipelines.OnPipeline;
import dev.tailrace.cli.pipelines.Patience;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.figures.Figures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = {
            "End a migration: prove the targets right, stop the pipeline, and say go or no-go.",
            "Stop whatever writes to the source first. It waits until caught up, lists what the targets lack, checks that the source is quiet, compares, and moves the targets' sequences and auto-increments past the source's. A no-go leaves the pipeline running, and exits with 1, or with 3 when rows differ. Ctrl-C leaves the cut-over running."
        },
        footer = {
            "  tailrace pipeline cutover shop-to-new --dry-run",
            "  tailrace pipeline cutover shop-to-new --script > remaining.sql",
            "  tailrace pipeline cutover shop-to-new --create-remaining --accept view:public.totals --yes",
            "  tailrace pipeline cutover shop-to-new --reverse"
        })
public final class CutOver extends OnPipeline {
    private static final Duration POLL = Duration.ofMillis(250);

    @Option(names = "--dry-run", description = "Judge alone: create nothing, move nothing, and do not stop.")
    private boolean dryRun;

    @Option(
            names = "--create-remaining",
            description =
                    "First create the indexes, foreign keys, checks and defaults that a target of the source's engine lacks.")
    private boolean createRemaining;

    @Option(
            names = "--accept",
            paramLabel = "WHAT",
            description =
                    "Let the targets lack this: KIND:NAME as the report spells it, a whole KIND, or all. May be repeated.")
    private List<String> accept = new ArrayList<>();

    @Option(
            names = "--quiet-for",
            paramLabel = "TIME",
            converter = Timeout.Time.class,
            description = "How long the source must go without a change. By default, "
                    + CutoverRequest.DEFAULT_QUIET_SECONDS + "s.")
    private @Nullable Duration quiet;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            converter = Timeout.Time.class,
            description = "End as a no-go after this long, such as 90s or 1h30m. By default, never.")
    private @Nullable Duration limit;

    @Option(
            names = "--reverse",
            description = "Leave a pipeline running from the target to the source, as the way back.")
    private boolean reverse;

    @Option(names = "--script", description = "Begin none: print the statements that --create-remaining would run.")
    private boolean script;

    @Option(names = "--last", description = "Begin none: print the latest report, waiting for it if it is running.")
    private boolean last;

    @Option(names = "--cancel", description = "End the cut-over that is running.")
    private boolean cancel;

    @Mixin
    private final Confirmation confirmation = new Confirmation();

    @Mixin
    private final Output output = new Output();

    @Override
    public void run(Context context) {
        boolean begins = dryRun || reverse || createRemaining || !accept.isEmpty() || quiet != null || limit != null;
        if (Stream.of(begins, script, last, cancel).filter(given -> given).count() > 1) {
            throw ClientFault.WRONG_USAGE.exception(
                    "--script, --last and --cancel begin no cut-over.", "Use each by itself.");
        }
        Terminal terminal = context.terminal();
        ApplianceClient appliance = context.appliance();
        if (script) {
            Printout.script(terminal, output, appliance.callFor(CutoverRoutes.SCRIPT, name));
            return;
        }
        Cutover latest = appliance.callFor(CutoverRoutes.LAST, name).cutover();
        if (cancel) {
            cancel(terminal, appliance, latest);
            return;
        }
        if (last && latest == null) {
            throw ApplianceFault.NOT_FOUND.exception(
                    "Pipeline " + name + " has had no cut-over.", "Run the command without --last.");
        }
        Cutover followed = last ? requireNonNull(latest) : begin(terminal, appliance);
        Printout.report(terminal, output, name, await(context, appliance, followed));
    }

    private void cancel(Terminal terminal, ApplianceClient appliance, @Nullable Cutover latest) {
        if (latest == null || latest.state() != Cutover.State.RUNNING) {
            terminal.result("No cut-over of pipeline " + name + " is running.");
            return;
        }
        Cutover ended = appliance.callFor(CutoverRoutes.CANCEL, name).cutover();
        terminal.result(
                ended != null && ended.state() == Cutover.State.GO
                        ? "The cut-over of pipeline " + name + " had come too far to be cancelled, and is a go."
                        : "Cancelled the cut-over of pipeline " + name + ".");
    }

    private Cutover begin(Terminal terminal, ApplianceClient appliance) {
        Long quietSeconds = seconds("--quiet-for", quiet, CutoverRequest.MAX_QUIET_SECONDS);
        var request = new CutoverRequest(
                dryRun,
                createRemaining,
                accept,
                quietSeconds == null ? null : quietSeconds.intValue(),
                seconds("--timeout", limit, CutoverRequest.MAX_TIMEOUT_SECONDS),
                reverse ? true : null);
        if (!dryRun) {
            confirmation.require(
                    terminal,
                    "A go stops pipeline " + name + " and gives up its place in the source's log."
                            + (reverse ? " From then on, what is written to the target changes the source." : ""));
        }
        return appliance.call(CutoverRoutes.START, name, request);
    }

    private Cutover await(Context context, ApplianceClient appliance, Cutover begun) {
        Patience patience = new Patience(context.terminal());
        Cutover cutover = begun;
        while (cutover.state() == Cutover.State.RUNNING) {
            cutover.steps().stream()
                    .filter(step -> step.outcome() == CutoverStep.Outcome.RUNNING)
                    .forEach(step -> context.terminal().progress(step.kind().title() + ": " + step.summary()));
            context.pause(POLL);
            cutover = patience.attempt(() -> appliance.callFor(CutoverRoutes.LAST, name))
                    .map(LastCutover::cutover)
                    .orElse(cutover);
            if (!cutover.id().equals(begun.id())) {
                throw CutoverFault.CUTOVER_RUNNING.exception(
                        "Another cut-over of pipeline " + name + " has taken this one's place.");
            }
        }
        return cutover;
    }

    /** Rounded up. */
    private static @Nullable Long seconds(String option, @Nullable Duration time, long most) {
        if (time == null) {
            return null;
        }
        if (time.isZero() || time.compareTo(Duration.ofSeconds(most)) > 0) {
            throw ClientFault.WRONG_USAGE.exception(
                    option + " cannot be " + Figures.duration(time) + ".",
                    "Give from 1s to " + Figures.duration(Duration.ofSeconds(most)) + ".");
        }
        return time.plusMillis(999).toSeconds();
    }
}
