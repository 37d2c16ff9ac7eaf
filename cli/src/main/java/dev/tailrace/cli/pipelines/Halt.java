package dev.tailrace.cli.pipelines;

import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.TargetRoutes;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.TargetRequest;
import dev.tailrace.cli.command.Confirmation;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.client.ApplianceClient;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that bring a pipeline to rest. Each returns once the agent has done it. */
public abstract class Halt extends OnPipeline {
    @Mixin
    private final Confirmation confirmation = new Confirmation();

    @Option(
            names = "--force",
            description =
                    "For an agent that is gone: do not wait for it. If it never comes back, the source goes on holding its log.")
    boolean force;

    @Command(
            description = {
                "Halt a pipeline and keep its place.",
                "The source holds its log meanwhile, and start resumes without a new load. It never asks."
            },
            footer = {
                "  tailrace pipeline pause shop-to-reporting",
                "  tailrace pipeline pause shop-to-reporting --target archive"
            })
    public static final class Pause extends Halt {
        @Option(
                names = "--target",
                paramLabel = "CONNECTION",
                description = "Pause this target alone. Its changes wait in the agent's spool, and the others go on.")
        private @Nullable String target;

        @Override
        public void run(Context context) {
            if (target == null) {
                halt(context, Routes.PAUSE_PIPELINE, null, "Paused");
                return;
            }
            context.terminal().progress("Waiting for the agent...");
            context.appliance().call(TargetRoutes.PAUSE_TARGET, name, new TargetRequest(target, force));
            context.terminal().result("Paused target " + target + " of pipeline " + name + ".");
        }
    }

    @Command(
            description = {
                "Halt a pipeline and remove all that it made on the source.",
                "The targets keep their rows. The next start loads them afresh, unless it is a reverse pipeline, which never loads."
            },
            footer = "  tailrace pipeline stop shop-to-reporting --yes")
    public static final class Stop extends Halt {
        @Override
        public void run(Context context) {
            halt(
                    context,
                    Routes.STOP_PIPELINE,
                    "Stopping pipeline " + name + " gives up its place in the source's log.",
                    "Stopped");
        }
    }

    @Command(
            description = "Stop a pipeline and keep it as a record.",
            footer = "  tailrace pipeline archive shop-to-reporting --yes")
    public static final class Archive extends Halt {
        @Override
        public void run(Context context) {
            halt(
                    context,
                    Routes.ARCHIVE_PIPELINE,
                    "Archiving pipeline " + name + " stops it and gives up its place in the source's log.",
                    "Archived");
        }
    }

    @Command(
            description = {"Stop a pipeline and forget it.", "The targets keep their tables and rows."},
            footer = {
                "  tailrace pipeline delete shop-to-reporting --yes",
                "  tailrace pipeline delete shop-to-reporting --yes --force"
            })
    public static final class Delete extends Halt {
        @Override
        public void run(Context context) {
            halt(
                    context,
                    Routes.DELETE_PIPELINE,
                    "Deleting pipeline " + name + " stops it and forgets its settings and its log.",
                    "Deleted");
        }
    }

    /** Asks first when there is a consequence that cannot be undone. */
    void halt(Context context, Route<HaltRequest, ?> route, @Nullable String consequence, String done) {
        Terminal terminal = context.terminal();
        ApplianceClient appliance = context.appliance();
        if (consequence != null && !confirmation.given()) {
            // Nobody should be asked about a name that is mistyped, nor about ending a dry run, which loses nothing.
            PipelineStatus status = appliance.callFor(Routes.PIPELINE_STATUS, name);
            if (status.dryRunUntil() == null || !route.equals(Routes.STOP_PIPELINE)) {
                confirmation.require(terminal, consequence + aftermath(status, route));
            }
        }
        terminal.progress("Waiting for the agent...");
        appliance.call(route, name, new HaltRequest(force));
        terminal.result(done + " pipeline " + name + ".");
        if (force && consequence != null) {
            terminal.note(
                    "warning: The agent was not waited for. Until it has cleaned up, the source may hold its log.");
        }
    }

    /** The sentence that follows the consequence, if there is one. */
    private static String aftermath(PipelineStatus status, Route<HaltRequest, ?> route) {
        if (status.spec().reverse() != null) {
            return " What is written to " + status.spec().source().connection() + " from then on is not carried back.";
        }
        return route.equals(Routes.STOP_PIPELINE) ? " The next start loads afresh." : "";
    }
}
