package dev.tailrace.cli.agents;

import dev.tailrace.api.Durations;
import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.pairs.PairRequest;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.cli.command.Confirmation;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.command.Subcommand;
import dev.tailrace.cli.command.Timeout;
import dev.tailrace.cli.terminal.Table;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.figures.Figures;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands about an agent and its standby. */
public final class PairCommands {
    private PairCommands() {}

    @Command(
            description = {
                "Give an agent a standby, which takes over its pipelines when it falls silent or is revoked.",
                "The standby runs no work of its own. From now on the primary halts its pipelines when it loses the appliance for five sixths of the takeover time. A standby that is not ready is paired all the same, and the command says what it lacks. Run it again to change the time."
            },
            footer = {"  tailrace agent pair edge-1 edge-2", "  tailrace agent pair edge-1 edge-2 --takeover-after 10s"
            })
    public static final class Pair extends Subcommand {
        @Parameters(index = "0", paramLabel = "PRIMARY", description = "The agent that does the work.")
        private String primary = "";

        @Parameters(index = "1", paramLabel = "STANDBY", description = "The agent that waits.")
        private String standby = "";

        @Option(
                names = "--takeover-after",
                paramLabel = "TIME",
                converter = Timeout.Time.class,
                description = "How long after the primary's last heartbeat, from " + PairRequest.MIN_TAKEOVER_SECONDS
                        + "s to 1h. By default, " + PairRequest.DEFAULT_TAKEOVER_SECONDS + "s.")
        private @Nullable Duration takeover;

        @Mixin
        private final Output output = new Output();

        @Override
        public void run(Context context) {
            Terminal terminal = context.terminal();
            var request = new PairRequest(standby, takeover == null ? null : seconds(takeover));
            PairView pair = context.appliance().call(TopologyRoutes.PAIR, primary, request);
            if (output.json()) {
                terminal.json(pair);
                return;
            }
            terminal.result("Agent " + pair.standby() + " stands by for " + pair.primary() + ", and takes over after "
                    + Durations.ofSeconds(pair.takeoverSeconds()) + " of silence.");
            readiness(terminal, pair);
        }

        private static int seconds(Duration time) {
            if (time.toMillisPart() != 0
                    || time.toSeconds() < PairRequest.MIN_TAKEOVER_SECONDS
                    || time.toSeconds() > PairRequest.MAX_TAKEOVER_SECONDS) {
                throw ClientFault.WRONG_USAGE.exception(
                        "--takeover-after cannot be " + Figures.duration(time) + ".",
                        "Give whole seconds from " + Durations.ofSeconds(PairRequest.MIN_TAKEOVER_SECONDS) + " to "
                                + Durations.ofSeconds(PairRequest.MAX_TAKEOVER_SECONDS) + ".");
            }
            return Math.toIntExact(time.toSeconds());
        }
    }

    @Command(
            description = "List the pairs, and why any standby is not ready.",
            footer = {"  tailrace agent pairs", "  tailrace agent pairs -o json"})
    public static final class ListPairs extends Subcommand {
        @Mixin
        private final Output output = new Output();

        @Override
        public void run(Context context) {
            Terminal terminal = context.terminal();
            List<PairView> pairs = all(context.appliance());
            Table<PairView> table = new Table<PairView>()
                    .text("PRIMARY", PairView::primary)
                    .text("STANDBY", PairView::standby)
                    .text("READY", pair -> pair.ready() ? "yes" : "no")
                    .figure("TAKES OVER AFTER", pair -> Durations.ofSeconds(pair.takeoverSeconds()))
                    .text("LAST TAKEOVER", ListPairs::lastTakeover);
            output.list(
                    terminal, pairs, table, "There are no pairs. Make one with tailrace agent pair PRIMARY STANDBY.");
            for (PairView pair : pairs) {
                if (!output.json() && !pair.ready()) {
                    terminal.result("");
                    readiness(terminal, pair);
                }
            }
        }

        private static @Nullable String lastTakeover(PairView pair) {
            PairView.Takeover last = pair.lastTakeover();
            return last == null ? null : Figures.ago(last.at()) + ", from " + last.from() + ". " + last.why();
        }
    }

    @Command(
            description = {
                "End the pair that an agent is in, as primary or as standby.",
                "The pipelines stay where they are."
            },
            footer = "  tailrace agent unpair edge-1 --yes")
    public static final class Unpair extends AgentCommands.OnAgent {
        @Mixin
        private final Confirmation confirmation = new Confirmation();

        @Override
        public void run(Context context) {
            ApplianceClient appliance = context.appliance();
            PairView pair = of(all(appliance), name)
                    .orElseThrow(() -> ApplianceFault.NOT_FOUND.exception(
                            "No agent named \"" + name + "\" is in a pair.", "List them with tailrace agent pairs."));
            confirmation.require(
                    context.terminal(), "Ending the pair leaves agent " + pair.primary() + " with no standby.");
            appliance.callFor(TopologyRoutes.UNPAIR, name);
            context.terminal().result("Agent " + pair.standby() + " no longer stands by for " + pair.primary() + ".");
        }
    }

    @Command(
            description = {
                "Have a standby take over now, as before work on the primary's host.",
                "The pipelines go on from what their targets committed, with no reload, and the former primary becomes the standby. It is refused unless the standby is ready. Nothing is lost, so only a person at a terminal is asked."
            },
            footer = "  tailrace agent take-over edge-2")
    public static final class TakeOver extends Subcommand {
        @Parameters(paramLabel = "STANDBY", description = "The agent that takes over.")
        private String standby = "";

        @Mixin
        private final Confirmation confirmation = new Confirmation();

        @Mixin
        private final Output output = new Output();

        @Override
        public void run(Context context) {
            Terminal terminal = context.terminal();
            ApplianceClient appliance = context.appliance();
            confirmation.askAPerson(terminal, "The primary's pipelines halt, and go on from agent " + standby + ".");
            PairView pair = appliance.callFor(TopologyRoutes.TAKE_OVER, standby);
            if (output.json()) {
                terminal.json(pair);
            } else {
                terminal.result(
                        "Agent " + pair.primary() + " has taken over, and " + pair.standby() + " is its standby.");
            }
        }
    }

    static List<PairView> all(ApplianceClient appliance) {
        return appliance.call(TopologyRoutes.LIST_PAIRS).pairs();
    }

    /** The pair that an agent is in, in either role. */
    static Optional<PairView> of(List<PairView> pairs, String agent) {
        return pairs.stream()
                .filter(pair -> pair.primary().equals(agent) || pair.standby().equals(agent))
                .findFirst();
    }

    private static void readiness(Terminal terminal, PairView pair) {
        terminal.result("Standby " + pair.standby() + (pair.ready() ? " is ready." : " is not ready:"));
        pair.obstacles().forEach(obstacle -> terminal.result("  " + obstacle));
    }
}
