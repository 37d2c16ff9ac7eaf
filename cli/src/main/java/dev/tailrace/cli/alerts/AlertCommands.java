package dev.tailrace.cli.alerts;

import dev.tailrace.api.AlertRoutes;
import dev.tailrace.api.alerts.Alert;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.command.Subcommand;
import dev.tailrace.cli.terminal.Table;
import dev.tailrace.cli.terminal.Text;
import dev.tailrace.client.figures.Figures;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What follows {@code tailrace alert}. */
public final class AlertCommands {
    private AlertCommands() {}

    @Command(
            description = "List the open alerts, the gravest first.",
            footer = {"  tailrace alert list", "  tailrace alert list --all -o json"})
    public static final class ListAlerts extends Subcommand {
        @Option(names = "--all", description = "Also those that were resolved last.")
        private boolean all;

        @Mixin
        private final Output output = new Output();

        @Override
        public void run(Context context) {
            List<Alert> alerts = context.appliance().call(AlertRoutes.LIST).alerts().stream()
                    .filter(alert -> all || alert.state() != Alert.State.RESOLVED)
                    .toList();
            Table<Alert> table = new Table<Alert>()
                    .figure("ID", Alert::id)
                    .text("STATE", Alert::state)
                    .text("SEVERITY", Alert::severity)
                    .text("KIND", Alert::kind)
                    .text("SUBJECT", Alert::subject)
                    .text("RAISED", alert -> Figures.ago(alert.raisedAt()))
                    .text(
                            "CAUSE",
                            alert -> alert.fault().message() + " ["
                                    + alert.fault().code() + "]");
            output.list(context.terminal(), alerts, table, "No alert is open.");
        }
    }

    @Command(description = "Say that you are seeing to an alert.", footer = "  tailrace alert ack 12")
    public static final class Acknowledge extends OnAlert {
        @Override
        public void run(Context context) {
            tell(context, context.appliance().callFor(AlertRoutes.ACKNOWLEDGE, id));
        }
    }

    @Command(
            description = {
                "Close an alert.",
                "One closes by itself when its cause has gone. A cause that lasts raises another in 10 minutes."
            },
            footer = "  tailrace alert resolve 12")
    public static final class Resolve extends OnAlert {
        @Override
        public void run(Context context) {
            tell(context, context.appliance().callFor(AlertRoutes.RESOLVE, id));
        }
    }

    abstract static class OnAlert extends Subcommand {
        @Parameters(paramLabel = "ID", description = "The alert.")
        String id = "";

        static void tell(Context context, Alert alert) {
            context.terminal()
                    .result("Alert " + alert.id() + ", about " + alert.subject() + ", is " + Text.word(alert.state())
                            + ".");
        }
    }
}
