package dev.tailrace.cli.agents;

import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.relay.LinkTest;
import dev.tailrace.api.relay.LinkTestRequest;
import dev.tailrace.api.relay.RelayAddress;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.command.Subcommand;
import dev.tailrace.cli.terminal.Checklist;
import dev.tailrace.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands about the link between a capture agent and an apply agent. */
public final class RelayCommands {
    private RelayCommands() {}

    @Command(
            description = {
                "Have an agent listen for relays, and say where capture agents dial it.",
                "The address is the one that they see. The agent itself listens where its --relay-listen says. --off is refused while a pipeline that has a load relays to it."
            },
            footer = {
                "  tailrace agent relay far-1 --address far1.example.com",
                "  tailrace agent relay far-1 --address 192.0.2.30:17420",
                "  tailrace agent relay far-1 --off"
            })
    public static final class Relay extends AgentCommands.OnAgent {
        @Option(
                names = "--address",
                paramLabel = "HOST[:PORT]",
                description = "Where it is dialled. The port is " + RelayAddress.DEFAULT_PORT + " by default.")
        private @Nullable String address;

        @Option(names = "--off", description = "Stop listening.")
        private boolean off;

        @Override
        public void run(Context context) {
            if (off == (address != null)) {
                throw ClientFault.WRONG_USAGE.exception(
                        "The command takes one of --address and --off.", "Give one of the two.");
            }
            Terminal terminal = context.terminal();
            AgentView agent =
                    context.appliance().call(TopologyRoutes.SET_RELAY_ADDRESS, name, new RelayAddress(address));
            if (agent.relayAddress() == null) {
                terminal.result("Agent " + name + " takes no relays.");
            } else {
                terminal.result("Capture agents dial agent " + name + " at " + agent.relayAddress() + ".");
                terminal.note("Test the way there with tailrace agent test-link CAPTURE " + name + ".");
            }
        }
    }

    @Command(
            description = {
                "Have one agent dial another as a relay does, and say which step fails.",
                "The steps are the name, TCP, TLS and identity. It exits with 1 when one fails."
            },
            footer = {"  tailrace agent test-link edge-1 far-1", "  tailrace agent test-link edge-1 far-1 -o json"})
    public static final class TestLink extends Subcommand {
        @Parameters(index = "0", paramLabel = "CAPTURE", description = "The agent that dials.")
        private String capture = "";

        @Parameters(index = "1", paramLabel = "APPLY", description = "The agent that listens.")
        private String apply = "";

        @Mixin
        private final Output output = new Output();

        @Override
        public void run(Context context) {
            Terminal terminal = context.terminal();
            terminal.progress("Dialling " + apply + " from " + capture + "...");
            LinkTest test = context.appliance().call(TopologyRoutes.TEST_LINK, capture, new LinkTestRequest(apply));
            if (output.json()) {
                terminal.json(test);
            } else {
                terminal.result("From agent " + capture + " to " + apply + " at " + test.address() + ":");
                Checklist.lines(test.steps()).forEach(terminal::result);
            }
            Checklist.requirePassed("The link from " + capture + " to " + apply, test.steps());
        }
    }
}
