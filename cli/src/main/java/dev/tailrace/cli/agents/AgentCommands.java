package dev.tailrace.cli.agents;

import dev.tailrace.api.Routes;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.agents.JoinCode;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.cli.command.Confirmation;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.command.Subcommand;
import dev.tailrace.cli.terminal.Table;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.figures.Figures;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** What follows {@code tailrace agent}. */
public final class AgentCommands {
    private AgentCommands() {}

    @Command(
            description = {
                "Print a code that lets one agent join.",
                "It works once, within 15 minutes, and pins the appliance's CA."
            },
            footer = "  tailrace agent join-code")
    public static final class MakeJoinCode extends Subcommand {
        @Mixin
        private final Output output = new Output();

        @Override
        public void run(Context context) {
            Terminal terminal = context.terminal();
            ApplianceClient appliance = context.appliance();
            JoinCode code = appliance.call(Routes.CREATE_JOIN_CODE);
            if (output.json()) {
                terminal.json(code);
                return;
            }
            terminal.result(code.code().reveal());
            if (terminal.interactive()) {
                terminal.note("On the agent's host, run:");
                terminal.note("  tailrace-agent run --data-dir DIR --appliance "
                        + appliance.address().forMembers(code) + " --join-code CODE --name NAME");
            }
        }
    }

    @Command(
            description = "List the agents, with their pairs and relay addresses.",
            footer = {"  tailrace agent list", "  tailrace agent list -o json"})
    public static final class ListAgents extends Subcommand {
        @Mixin
        private final Output output = new Output();

        @Override
        public void run(Context context) {
            ApplianceClient appliance = context.appliance();
            List<AgentView> agents = appliance.call(Routes.LIST_AGENTS).agents();
            if (output.json()) {
                context.terminal().json(agents);
                return;
            }
            List<PairView> pairs = PairCommands.all(appliance);
            Table<AgentView> table = new Table<AgentView>()
                    .text("NAME", AgentView::name)
                    .text("STANDING", AgentView::standing)
                    .text("PRESENCE", AgentView::presence)
                    .text("LAST SEEN", agent -> Figures.ago(agent.lastSeenAt()))
                    .text("HOST", AgentView::host)
                    .text("VERSION", agent -> Figures.version(agent.version(), agent.versionState()));
            if (!pairs.isEmpty()) {
                table.text(
                        "PAIR",
                        agent -> PairCommands.of(pairs, agent.name())
                                .map(pair -> role(agent, pair))
                                .orElse(null));
            }
            if (agents.stream().anyMatch(agent -> agent.relayAddress() != null)) {
                table.text("RELAY ADDRESS", AgentView::relayAddress);
            }
            table.text("PIPELINES", AgentView::pipelines);
            output.list(context.terminal(), agents, table, "There are no agents. Begin with tailrace agent join-code.");
            for (AgentView agent : agents) {
                if (agent.standing() == AgentView.Standing.PENDING) {
                    context.terminal().note(agent.name() + " waits for approval, with SHA-256 " + agent.fingerprint());
                }
                if (agent.relayFault() != null) {
                    context.terminal().note("warning: " + agent.name() + " takes no relays. " + agent.relayFault());
                }
            }
        }

        private static String role(AgentView agent, PairView pair) {
            return pair.primary().equals(agent.name())
                    ? "primary"
                    : "standby for " + pair.primary() + (pair.ready() ? "" : " (not ready)");
        }
    }

    @Command(description = "Let an agent that has joined do work.", footer = "  tailrace agent approve edge-1")
    public static final class Approve extends OnAgent {
        @Override
        public void run(Context context) {
            AgentView agent = context.appliance().callFor(Routes.APPROVE_AGENT, name);
            context.terminal().result("Approved agent " + agent.name() + " on " + agent.host() + ".");
        }
    }

    @Command(
            description = {
                "Refuse an agent's certificate for good.",
                "Its standby takes over at once. With none, its pipelines are paused, so that they can move to another agent."
            },
            footer = "  tailrace agent revoke edge-1 --yes")
    public static final class Revoke extends OnAgent {
        @Mixin
        private final Confirmation confirmation = new Confirmation();

        @Override
        public void run(Context context) {
            ApplianceClient appliance = context.appliance();
            Optional<PairView> pair = PairCommands.of(PairCommands.all(appliance), name);
            confirmation.require(
                    context.terminal(),
                    "Revoking agent " + name + " shuts it out until it joins with a new code, and "
                            + pair.map(this::effectOn).orElse("pauses its pipelines") + ".");
            AgentView agent = appliance.callFor(Routes.REVOKE_AGENT, name);
            context.terminal().result("Revoked agent " + name + ".");
            if (!agent.pipelines().isEmpty()) {
                context.terminal()
                        .note("Its pipelines do not run, and their sources go on holding their logs. Move them:");
                appliance.call(Routes.LIST_PIPELINES).pipelines().stream()
                        .filter(pipeline -> agent.pipelines().contains(pipeline.name()))
                        .forEach(pipeline -> context.terminal().note("  " + howToMove(pipeline)));
            }
        }

        private String effectOn(PairView pair) {
            return pair.primary().equals(name)
                    ? "hands its pipelines to " + pair.standby()
                    : "leaves " + pair.primary() + " with no standby";
        }

        private String howToMove(PipelineSummary pipeline) {
            return pipeline.agent().equals(name)
                    ? "tailrace pipeline move " + pipeline.name() + " --agent NAME"
                    : "apply pipeline " + pipeline.name() + " with another source.agent";
        }
    }

    @Command(description = "Forget an agent that no pipeline uses.", footer = "  tailrace agent remove edge-1 --yes")
    public static final class Remove extends OnAgent {
        @Mixin
        private final Confirmation confirmation = new Confirmation();

        @Override
        public void run(Context context) {
            ApplianceClient appliance = context.appliance();
            confirmation.require(context.terminal(), "Removing agent " + name + " forgets it and its certificate.");
            appliance.callFor(Routes.REMOVE_AGENT, name);
            context.terminal().result("Removed agent " + name + ".");
        }
    }

    abstract static class OnAgent extends Subcommand {
        @Parameters(paramLabel = "NAME", description = "The agent.")
        String name = "";
    }
}
