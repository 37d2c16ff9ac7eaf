package dev.tailrace.cli.pipelines;

import dev.tailrace.api.Routes;
import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.pipelines.MoveRequest;
import dev.tailrace.cli.command.Confirmation;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.client.ApplianceClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Give a paused or stopped pipeline to another agent.",
            "A start then resumes it there. If that would take a new load, the command says so and asks. Two pipelines that run in both directions move together. Of a relay this moves the apply side; to change the capture agent, apply the pipeline with another source.agent."
        },
        footer = "  tailrace pipeline move shop-to-reporting --agent edge-2")
public final class Move extends OnPipeline {
    @Option(names = "--agent", required = true, paramLabel = "AGENT", description = "The agent that takes it.")
    private String agent = "";

    @Option(names = "--dry-run", description = "Say what the move would cost, and change nothing.")
    private boolean dryRun;

    @Mixin
    private final Confirmation confirmation = new Confirmation();

    @Override
    public void run(Context context) {
        Terminal terminal = context.terminal();
        ApplianceClient appliance = context.appliance();
        ApplyResult result = Consequences.agreed(
                terminal,
                confirmation,
                dryRun,
                (dry, confirmed) -> appliance.call(Routes.MOVE_PIPELINE, name, new MoveRequest(agent, dry, confirmed)));
        if (result.items().stream().allMatch(item -> item.action() == ApplyResult.Action.UNCHANGED)) {
            terminal.result("Pipeline " + name + " is on agent " + agent + " already.");
        }
        for (ApplyResult.Item item : result.items()) {
            if (item.action() != ApplyResult.Action.UNCHANGED) {
                report(terminal, item.name());
            }
        }
    }

    private void report(Terminal terminal, String pipeline) {
        if (dryRun) {
            terminal.result("Pipeline " + pipeline + " would move to agent " + agent + ".");
        } else {
            terminal.result("Moved pipeline " + pipeline + " to agent " + agent + ".");
            terminal.note("Start it with tailrace pipeline start " + pipeline + ".");
        }
    }
}
