package dev.tailrace.cli.pipelines;

import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.TargetRoutes;
import dev.tailrace.api.faults.StreamFault;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.pipelines.TargetRequest;
import dev.tailrace.cli.command.Confirmation;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.terminal.Checklist;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.figures.Figures;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that set a pipeline going. Neither empties a table before the user has agreed. */
public abstract class Launch extends OnPipeline {
    @Mixin
    final Confirmation confirmation = new Confirmation();

    @Option(
            names = "--no-wait",
            description =
                    "Return at once, instead of showing the load's progress on a terminal or waiting for a reverse pipeline to stream.")
    boolean noWait;

    @Command(
            description = {
                "Start a pipeline, or resume it where it paused or failed.",
                "A new load lists the target tables that hold rows, and empties them only once you agree. On a"
                        + " terminal the command shows progress until the pipeline streams; Ctrl-C leaves it running."
            },
            footer = {"  tailrace pipeline start shop-to-reporting", "  tailrace pipeline start shop-to-reporting --yes"
            })
    public static final class Start extends Launch {
        @Override
        public void run(Context context) {
            launch(context, context.appliance(), Routes.START_PIPELINE, name, confirmation.given());
        }
    }

    @Command(
            description = {
                "Let a paused pipeline, or one paused target, go on from where it was.",
                "Without --target it is a start that refuses a pipeline which has no load."
            },
            footer = {
                "  tailrace pipeline resume shop-to-reporting",
                "  tailrace pipeline resume shop-to-reporting --target archive"
            })
    public static final class Resume extends Launch {
        @Option(
                names = "--target",
                paramLabel = "CONNECTION",
                description = "Resume this target, which a start leaves paused.")
        private @Nullable String target;

        @Override
        public void run(Context context) {
            ApplianceClient appliance = context.appliance();
            if (target != null) {
                PipelineStatus status =
                        appliance.call(TargetRoutes.RESUME_TARGET, name, new TargetRequest(target, false));
                context.terminal().result("Resumed target " + target + " of pipeline " + name + ".");
                CatchingUp.show(context, appliance, status, !noWait);
                return;
            }
            PipelineStatus status = appliance.callFor(Routes.PIPELINE_STATUS, name);
            if (status.state() != PipelineState.PAUSED && status.state() != PipelineState.FAILED) {
                Progress.requireRunning(status);
            }
            launch(context, appliance, Routes.START_PIPELINE, name, confirmation.given());
        }
    }

    @Command(
            description = {
                "Start a pipeline afresh: empty its target tables and load them again.",
                "It is refused when a target is a stream, from which nothing can be taken back."
            },
            footer = "  tailrace pipeline reload shop-to-reporting --yes")
    public static final class Reload extends Launch {
        @Override
        public void run(Context context) {
            Terminal terminal = context.terminal();
            ApplianceClient appliance = context.appliance();
            boolean agreedToEmpty = confirmation.given();
            if (!agreedToEmpty) {
                terminal.progress("Checking the source and the targets...");
                PipelinePlan plan = appliance.callFor(Routes.PLAN_PIPELINE, name);
                // Nobody should be asked about what the appliance is going to refuse.
                if (plan.consequences().stream()
                        .noneMatch(consequence -> consequence.is(StreamFault.STREAM_NOT_RELOADABLE))) {
                    Consequences.warn(terminal, plan.consequences());
                    agreedToEmpty = listFilled(terminal, plan, "hold rows") > 0
                            || !plan.consequences().isEmpty();
                    confirmation.require(
                            terminal,
                            "Reloading pipeline " + name + " empties its target tables and copies every row again.");
                }
            }
            launch(context, appliance, Routes.RELOAD_PIPELINE, name, agreedToEmpty);
        }
    }

    void launch(
            Context context,
            ApplianceClient appliance,
            Route<StartRequest, StartResult> route,
            String pipeline,
            boolean empty) {
        Terminal terminal = context.terminal();
        terminal.progress("Checking the source and the targets...");
        StartResult result = appliance.call(route, pipeline, new StartRequest(empty));
        PipelinePlan plan =
                Objects.requireNonNullElse(result.plan(), new PipelinePlan(List.of(), List.of(), List.of()));
        PipelineSpec spec = result.status().spec();
        boolean isReverse = spec.reverse() != null;
        if (result.outcome() == StartResult.Outcome.NEEDS_CONFIRMATION && !empty) {
            Consequences.warn(terminal, plan.consequences());
            int filled = listFilled(terminal, plan, "hold rows");
            confirmation.require(
                    terminal,
                    filled == 0
                            ? "Starting pipeline " + pipeline
                                    + (isReverse ? " has the consequences above." : " begins a new load.")
                            : "Loading pipeline " + pipeline + " empties " + Figures.count(filled, "target table")
                                    + ".");
            launch(context, appliance, route, pipeline, true);
            return;
        }
        Checklist.lines(plan.problems()).forEach(terminal::note);
        switch (result.outcome()) {
            case REFUSED, NEEDS_CONFIRMATION ->
                throw Checklist.failure("Pipeline " + pipeline + " was not started: it", plan.problems());
            case STARTED -> {
                if (confirmation.given()) {
                    Consequences.warn(terminal, plan.consequences());
                    listFilled(terminal, plan, "hold rows, and will be emptied");
                }
                String tables = Figures.count(plan.tables().size(), "table");
                terminal.result("Started pipeline " + pipeline
                        + (isReverse ? ", following " + tables + " with no load." : ", loading " + tables + "."));
            }
            case RESUMED -> terminal.result("Resumed pipeline " + pipeline + ".");
            case ALREADY_RUNNING -> terminal.result("Pipeline " + pipeline + " is running already.");
        }
        CatchingUp.notePaused(terminal, result.status());
        // What is written before a reverse pipeline streams is never carried, so a script waits for that too.
        if ((terminal.interactive() || isReverse) && !noWait) {
            follow(context, appliance, result.status());
        } else if (isReverse && result.outcome() == StartResult.Outcome.STARTED) {
            terminal.note("Write to " + spec.source().connection() + " only once it streams: tailrace pipeline wait "
                    + pipeline + " --caught-up");
        }
    }

    public static int listFilled(Terminal terminal, PipelinePlan plan, String predicate) {
        int filled = 0;
        for (PipelinePlan.TargetPlan target : plan.targets()) {
            if (!target.holdingRows().isEmpty()) {
                terminal.note("These tables on " + target.connection() + " " + predicate + ":");
                target.holdingRows().forEach(table -> terminal.note("  " + table));
                filled += target.holdingRows().size();
            }
        }
        return filled;
    }

    private void follow(Context context, ApplianceClient appliance, PipelineStatus first) {
        Terminal terminal = context.terminal();
        Patience patience = new Patience(terminal);
        PipelineStatus status = first;
        if (terminal.interactive() && status.state() != PipelineState.STREAMING) {
            terminal.note("Ctrl-C ends this display and leaves the pipeline running.");
        }
        while (status.state() != PipelineState.STREAMING && status.state() != PipelineState.DEGRADED) {
            Progress.requireRunning(status);
            terminal.progress(Progress.line(status));
            context.pause(Duration.ofMillis(500));
            status = patience.attempt(() -> appliance.callFor(Routes.PIPELINE_STATUS, first.name()))
                    .orElse(status);
        }
        terminal.note(Progress.line(status));
    }
}
