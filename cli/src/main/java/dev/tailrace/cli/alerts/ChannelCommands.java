package dev.tailrace.cli.alerts;

import dev.tailrace.api.AlertRoutes;
import dev.tailrace.api.alerts.Alert;
import dev.tailrace.api.alerts.ChannelSpec;
import dev.tailrace.api.alerts.ChannelView;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.cli.command.Confirmation;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.command.SecretLines;
import dev.tailrace.cli.command.Subcommand;
import dev.tailrace.cli.terminal.Table;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.client.files.SavedText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What follows {@code tailrace channel}. */
public final class ChannelCommands {
    private ChannelCommands() {}

    @Command(description = "List where alerts are sent.", footer = "  tailrace channel list")
    public static final class ListChannels extends Subcommand {
        @Mixin
        private final Output output = new Output();

        @Override
        public void run(Context context) {
            Table<ChannelView> table = new Table<ChannelView>()
                    .text("NAME", ChannelView::name)
                    .text("KIND", ChannelView::kind)
                    .text("TO", ChannelView::destination)
                    .text("FROM SEVERITY", ChannelView::severity)
                    .text("DELIVERED", channel -> Figures.ago(channel.deliveredAt()))
                    .figure("WAITING", ChannelView::waiting)
                    .text(
                            "TROUBLE",
                            channel -> channel.fault() == null
                                    ? null
                                    : channel.fault().message());
            output.list(
                    context.terminal(),
                    context.appliance().call(AlertRoutes.LIST_CHANNELS).channels(),
                    table,
                    "Alerts are sent nowhere. See tailrace channel --help.");
        }
    }

    @Command(
            description = {
                "Send alerts to a webhook, or replace that channel.",
                "The URL may hold a secret, so it is asked for, or read from standard input."
            },
            footer = {
                "  tailrace channel webhook chat",
                "  tailrace channel webhook pager --severity critical --signed < url-and-key.txt"
            })
    public static final class SaveWebhook extends Save {
        @Option(names = "--signed", description = "Sign each request, with a key that is read after the URL.")
        private boolean signed;

        @Override
        public void run(Context context) {
            SecretLines secrets = new SecretLines(context.terminal());
            save(
                    context,
                    new ChannelSpec.Webhook(secrets.next("URL"), signed ? secrets.next("signing key") : null),
                    null);
        }
    }

    @Command(
            description = "Send alerts by mail, or replace that channel.",
            footer =
                    "  tailrace channel mail dbas --host smtp.example.com --from tailrace@example.com --to dba@example.com")
    public static final class SaveMail extends Save {
        @Option(names = "--host", required = true, paramLabel = "HOST", description = "The SMTP server.")
        private String host = "";

        @Option(
                names = "--port",
                paramLabel = "PORT",
                description = "By default 587, 465 or 25, as the encryption has it.")
        private @Nullable Integer port;

        @Option(names = "--encryption", paramLabel = "HOW", description = "starttls (the default), tls or none.")
        private ChannelSpec.Encryption encryption = ChannelSpec.Encryption.STARTTLS;

        @Option(
                names = "--user",
                paramLabel = "USER",
                description = "A login. Its password is asked for, or read from standard input.")
        private @Nullable String user;

        @Option(names = "--from", required = true, paramLabel = "ADDRESS", description = "The sender.")
        private String from = "";

        @Option(names = "--to", required = true, split = ",", paramLabel = "ADDRESS", description = "The recipients.")
        private List<String> to = new ArrayList<>();

        @Override
        public void run(Context context) {
            Secret password = user == null ? null : new SecretLines(context.terminal()).next("password");
            save(context, null, new ChannelSpec.Mail(host, port, encryption, user, password, from, to));
        }
    }

    @Command(
            description = "Send a test to a channel, and wait for it to be taken.",
            footer = "  tailrace channel test dbas")
    public static final class TestChannel extends OnChannel {
        @Override
        public void run(Context context) {
            context.appliance().callFor(AlertRoutes.TEST_CHANNEL, name);
            context.terminal().result("Channel " + name + " took a test.");
        }
    }

    @Command(description = "Send no more alerts to a channel.", footer = "  tailrace channel remove dbas --yes")
    public static final class Remove extends OnChannel {
        @Mixin
        private final Confirmation confirmation = new Confirmation();

        @Override
        public void run(Context context) {
            ApplianceClient appliance = context.appliance();
            confirmation.require(
                    context.terminal(),
                    "Channel " + name + " will get no more alerts, not even those that wait for it.");
            appliance.callFor(AlertRoutes.REMOVE_CHANNEL, name);
            context.terminal().result("Removed channel " + name + ".");
        }
    }

    abstract static class OnChannel extends Subcommand {
        @Parameters(paramLabel = "NAME", description = "The channel.")
        String name = "";
    }

    abstract static class Save extends OnChannel {
        @Option(names = "--severity", paramLabel = "LEAST", description = "warning (the default) or critical.")
        private Alert.@Nullable Severity severity;

        @Option(
                names = "--ca",
                paramLabel = "FILE",
                description = "The CA to trust for it, in PEM. By default, those that Java trusts.")
        private @Nullable Path ca;

        void save(Context context, ChannelSpec.@Nullable Webhook webhook, ChannelSpec.@Nullable Mail mail) {
            var spec = new ChannelSpec(webhook, mail, severity, ca == null ? null : SavedText.read(ca));
            ChannelView saved = context.appliance().call(AlertRoutes.SAVE_CHANNEL, name, spec);
            context.terminal()
                    .result("Channel " + name + " sends to " + saved.destination() + ". Try it: tailrace channel test "
                            + name);
        }
    }
}
