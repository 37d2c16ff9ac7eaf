package dev.tailrace.cli.brokers;

import dev.tailrace.api.BrokerRoutes;
import dev.tailrace.api.agents.JoinCode;
import dev.tailrace.api.brokers.BrokerApproval;
import dev.tailrace.api.brokers.BrokerLookup;
import dev.tailrace.api.brokers.BrokerLookupRequest;
import dev.tailrace.api.brokers.BrokerView;
import dev.tailrace.api.brokers.DialRequest;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.cli.command.Confirmation;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.command.Subcommand;
import dev.tailrace.cli.terminal.Table;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.cli.terminal.Text;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.figures.Figures;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What follows {@code tailrace broker}. */
public final class BrokerCommands {
    private BrokerCommands() {}

    @Command(
            description = {
                "Print a code that lets one broker join.",
                "It works once, within 15 minutes, and pins the appliance's CA."
            },
            footer = "  tailrace broker join-code")
    public static final class MakeJoinCode extends Subcommand {
        @Mixin
        private final Output output = new Output();

        @Override
        public void run(Context context) {
            Terminal terminal = context.terminal();
            ApplianceClient appliance = context.appliance();
            JoinCode code = appliance.call(BrokerRoutes.CREATE_JOIN_CODE);
            if (output.json()) {
                terminal.json(code);
                return;
            }
            terminal.result(code.code().reveal());
            if (terminal.interactive()) {
                terminal.note("On the database's host, run:");
                terminal.note("  tailrace-broker run --data-dir DIR --appliance "
                        + appliance.address().forMembers(code)
                        + " --join-code CODE --allow-paths LOG_FOLDER --allow-from AGENT_ADDRESS");
            }
        }
    }

    @Command(
            description = "List the brokers.",
            footer = {"  tailrace broker list", "  tailrace broker list -o json"})
    public static final class ListBrokers extends Subcommand {
        @Mixin
        private final Output output = new Output();

        @Override
        public void run(Context context) {
            Terminal terminal = context.terminal();
            List<BrokerView> brokers =
                    context.appliance().call(BrokerRoutes.LIST).brokers();
            Table<BrokerView> table = new Table<BrokerView>()
                    .text("NAME", BrokerView::name)
                    .text("STATE", BrokerView::state)
                    .text("LAST SEEN", broker -> Figures.ago(broker.lastSeenAt()))
                    .text("HOST", BrokerView::host)
                    .text("VERSION", broker -> Figures.version(broker.version(), broker.versionState()))
                    .text("LISTEN", BrokerView::listen)
                    .text("DIAL", BrokerView::dialAddress)
                    .text("FOLDERS", BrokerView::folders)
                    .text("PIPELINES", BrokerView::pipelines);
            output.list(terminal, brokers, table, "There are no brokers. Begin with tailrace broker join-code.");
            if (output.json()) {
                return;
            }
            for (BrokerView broker : brokers) {
                if (broker.state() == BrokerView.State.AWAITING_APPROVAL) {
                    terminal.note(broker.name() + " waits for approval, with SHA-256 " + broker.fingerprint());
                } else if (broker.state() == BrokerView.State.NOT_SERVING) {
                    terminal.note(broker.name() + ": " + broker.fault());
                }
                broker.warnings().forEach(warning -> terminal.note("warning: " + broker.name() + ": " + warning));
            }
        }
    }

    @Command(
            description = {
                "Find the broker that serves a source's host to an agent.",
                "Exits with 1 unless one is listening."
            },
            footer = "  tailrace broker lookup db1.example.com --agent edge-1")
    public static final class LookUp extends Subcommand {
        @Parameters(paramLabel = "HOST", description = "The source's host, as its connection spells it.")
        private String host = "";

        @Option(names = "--agent", required = true, paramLabel = "NAME", description = "The agent that would read.")
        private String agent = "";

        @Option(
                names = "--log-path",
                paramLabel = "FOLDER",
                description = "The log's folder, to check that it is served.")
        private @Nullable String logPath;

        @Mixin
        private final Output output = new Output();

        @Override
        public void run(Context context) {
            Terminal terminal = context.terminal();
            BrokerLookup found =
                    context.appliance().call(BrokerRoutes.LOOK_UP, new BrokerLookupRequest(agent, host, null, logPath));
            BrokerView broker = found.broker();
            if (output.json()) {
                terminal.json(found);
            } else if (broker == null) {
                terminal.note("A broker there would need --allow-from " + String.join(",", found.agentAddresses()));
            } else {
                terminal.result("Broker " + broker.name() + " on " + broker.host() + ": " + Text.word(broker.state()));
                terminal.result("  dial address  " + found.dialAddress());
                details(terminal, broker);
                found.warnings().forEach(warning -> terminal.note("warning: " + warning));
            }
            Fault fault = found.fault();
            if (fault != null) {
                throw new FaultException(fault);
            }
        }
    }

    @Command(
            description = "Let a broker that has joined serve.",
            footer = {"  tailrace broker approve db1", "  tailrace broker approve db1 --fingerprint SHA256"})
    public static final class Approve extends OnBroker {
        @Option(
                names = "--fingerprint",
                paramLabel = "SHA256",
                description = "Approve only if this, from the broker's own log, is its key's.")
        private @Nullable String fingerprint;

        @Override
        public void run(Context context) {
            BrokerView broker = context.appliance().call(BrokerRoutes.APPROVE, name, new BrokerApproval(fingerprint));
            context.terminal().result("Approved broker " + broker.name() + " on " + broker.host() + ".");
            details(context.terminal(), broker);
        }
    }

    @Command(
            description = {"Say where agents dial a broker.", "Running pipelines take the address up at once."},
            footer = {"  tailrace broker dial db1 192.0.2.20:7003", "  tailrace broker dial db1 auto"})
    public static final class Dial extends OnBroker {
        @Parameters(
                index = "1",
                paramLabel = "ADDRESS",
                description = "HOST or HOST:PORT; or auto, to have it worked out again.")
        private String address = "";

        @Override
        public void run(Context context) {
            DialRequest request = new DialRequest(address.equals("auto") ? null : address);
            String dial = context.appliance()
                    .call(BrokerRoutes.SET_DIAL_ADDRESS, name, request)
                    .dialAddress();
            context.terminal()
                    .result("Agents dial broker " + name + " at " + (dial == null ? "its own address" : dial) + ".");
        }
    }

    @Command(description = "Refuse a broker's certificate for good.", footer = "  tailrace broker revoke db1 --yes")
    public static final class Revoke extends OnBroker {
        @Mixin
        private final Confirmation confirmation = new Confirmation();

        @Override
        public void run(Context context) {
            ApplianceClient appliance = context.appliance();
            confirmation.require(
                    context.terminal(),
                    "Revoking broker " + name + " halts its pipelines until it joins with a new code.");
            appliance.callFor(BrokerRoutes.REVOKE, name);
            context.terminal().result("Revoked broker " + name + ".");
        }
    }

    @Command(description = "Forget a broker that no pipeline uses.", footer = "  tailrace broker remove db1 --yes")
    public static final class Remove extends OnBroker {
        @Mixin
        private final Confirmation confirmation = new Confirmation();

        @Override
        public void run(Context context) {
            ApplianceClient appliance = context.appliance();
            confirmation.require(context.terminal(), "Removing broker " + name + " forgets it and its certificate.");
            appliance.callFor(BrokerRoutes.REMOVE, name);
            context.terminal().result("Removed broker " + name + ".");
        }
    }

    abstract static class OnBroker extends Subcommand {
        @Parameters(index = "0", paramLabel = "NAME", description = "The broker.")
        String name = "";
    }

    private static void details(Terminal terminal, BrokerView broker) {
        terminal.result("  folders       " + String.join(", ", broker.folders()));
        terminal.result("  allows        " + String.join(", ", broker.allowFrom()));
        terminal.result("  SHA-256       " + broker.fingerprint());
        terminal.result("  audit log     " + Objects.toString(broker.auditLog(), "-"));
    }
}
