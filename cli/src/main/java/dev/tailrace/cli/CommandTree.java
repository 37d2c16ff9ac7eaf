package dev.tailrace.cli;

import static java.util.Objects.requireNonNull;

import dev.tailrace.cli.agents.AgentCommands;
import dev.tailrace.cli.agents.PairCommands;
import dev.tailrace.cli.agents.RelayCommands;
import dev.tailrace.cli.alerts.AlertCommands;
import dev.tailrace.cli.alerts.ChannelCommands;
import dev.tailrace.cli.brokers.BrokerCommands;
import dev.tailrace.cli.command.Subcommand;
import dev.tailrace.cli.compares.Compare;
import dev.tailrace.cli.compares.Differences;
import dev.tailrace.cli.compares.ListCompares;
import dev.tailrace.cli.compares.Repair;
import dev.tailrace.cli.connections.ConnectionCommands;
import dev.tailrace.cli.cutover.CutOver;
import dev.tailrace.cli.pipelines.Apply;
import dev.tailrace.cli.pipelines.Diagnose;
import dev.tailrace.cli.pipelines.DryRun;
import dev.tailrace.cli.pipelines.Export;
import dev.tailrace.cli.pipelines.Halt;
import dev.tailrace.cli.pipelines.History;
import dev.tailrace.cli.pipelines.Launch;
import dev.tailrace.cli.pipelines.ListPipelines;
import dev.tailrace.cli.pipelines.Logs;
import dev.tailrace.cli.pipelines.MakeReverse;
import dev.tailrace.cli.pipelines.Move;
import dev.tailrace.cli.pipelines.Prepare;
import dev.tailrace.cli.pipelines.Status;
import dev.tailrace.cli.pipelines.Wait;
import dev.tailrace.cli.reference.Engines;
import dev.tailrace.cli.reference.Explain;
import dev.tailrace.cli.releases.DownloadCommands;
import dev.tailrace.cli.releases.VersionCommands;
import dev.tailrace.cli.signin.ChangePassword;
import dev.tailrace.cli.signin.Login;
import dev.tailrace.cli.signin.Logout;
import dev.tailrace.cli.signin.WhoAmI;
import dev.tailrace.cli.tables.AddTables;
import dev.tailrace.cli.tables.Decide;
import dev.tailrace.cli.tables.RemoveTables;
import dev.tailrace.cli.tables.Resync;
import dev.tailrace.cli.tables.Schemas;
import dev.tailrace.cli.users.Audit;
import dev.tailrace.cli.users.TokenCommands;
import dev.tailrace.cli.users.UserCommands;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Every command, under the words that call it. */
final class CommandTree {
    private record Leaf(List<String> words, Class<? extends Subcommand> type) {
        Leaf(String words, Class<? extends Subcommand> type) {
            this(List.of(words.split(" ")), type);
        }
    }

    private static final List<Leaf> LEAVES = List.of(
            new Leaf("login", Login.class),
            new Leaf("logout", Logout.class),
            new Leaf("whoami", WhoAmI.class),
            new Leaf("password", ChangePassword.class),
            new Leaf("apply", Apply.class),
            new Leaf("agent join-code", AgentCommands.MakeJoinCode.class),
            new Leaf("agent list", AgentCommands.ListAgents.class),
            new Leaf("agent approve", AgentCommands.Approve.class),
            new Leaf("agent revoke", AgentCommands.Revoke.class),
            new Leaf("agent remove", AgentCommands.Remove.class),
            new Leaf("agent pair", PairCommands.Pair.class),
            new Leaf("agent pairs", PairCommands.ListPairs.class),
            new Leaf("agent unpair", PairCommands.Unpair.class),
            new Leaf("agent take-over", PairCommands.TakeOver.class),
            new Leaf("agent relay", RelayCommands.Relay.class),
            new Leaf("agent test-link", RelayCommands.TestLink.class),
            new Leaf("broker join-code", BrokerCommands.MakeJoinCode.class),
            new Leaf("broker list", BrokerCommands.ListBrokers.class),
            new Leaf("broker lookup", BrokerCommands.LookUp.class),
            new Leaf("broker approve", BrokerCommands.Approve.class),
            new Leaf("broker dial", BrokerCommands.Dial.class),
            new Leaf("broker revoke", BrokerCommands.Revoke.class),
            new Leaf("broker remove", BrokerCommands.Remove.class),
            new Leaf("connection list", ConnectionCommands.ListConnections.class),
            new Leaf("connection test", ConnectionCommands.TestConnection.class),
            new Leaf("connection tables", ConnectionCommands.ListTables.class),
            new Leaf("connection delete", ConnectionCommands.DeleteConnection.class),
            new Leaf("pipeline list", ListPipelines.class),
            new Leaf("pipeline status", Status.class),
            new Leaf("pipeline logs", Logs.class),
            new Leaf("pipeline history", History.class),
            new Leaf("pipeline dry-run", DryRun.class),
            new Leaf("pipeline prepare", Prepare.class),
            new Leaf("pipeline start", Launch.Start.class),
            new Leaf("pipeline wait", Wait.class),
            new Leaf("pipeline compare", Compare.class),
            new Leaf("pipeline compares", ListCompares.class),
            new Leaf("pipeline differences", Differences.class),
            new Leaf("pipeline repair", Repair.class),
            new Leaf("pipeline resync", Resync.class),
            new Leaf("pipeline add-tables", AddTables.class),
            new Leaf("pipeline remove-tables", RemoveTables.class),
            new Leaf("pipeline schemas", Schemas.class),
            new Leaf("pipeline decide", Decide.class),
            new Leaf("pipeline cutover", CutOver.class),
            new Leaf("pipeline reverse", MakeReverse.class),
            new Leaf("pipeline pause", Halt.Pause.class),
            new Leaf("pipeline resume", Launch.Resume.class),
            new Leaf("pipeline move", Move.class),
            new Leaf("pipeline stop", Halt.Stop.class),
            new Leaf("pipeline reload", Launch.Reload.class),
            new Leaf("pipeline archive", Halt.Archive.class),
            new Leaf("pipeline delete", Halt.Delete.class),
            new Leaf("pipeline export", Export.class),
            new Leaf("pipeline diagnostics", Diagnose.Gather.class),
            new Leaf("pipeline save-raw-log", Diagnose.SaveRawLog.class),
            new Leaf("alert list", AlertCommands.ListAlerts.class),
            new Leaf("alert ack", AlertCommands.Acknowledge.class),
            new Leaf("alert resolve", AlertCommands.Resolve.class),
            new Leaf("channel list", ChannelCommands.ListChannels.class),
            new Leaf("channel webhook", ChannelCommands.SaveWebhook.class),
            new Leaf("channel mail", ChannelCommands.SaveMail.class),
            new Leaf("channel test", ChannelCommands.TestChannel.class),
            new Leaf("channel remove", ChannelCommands.Remove.class),
            new Leaf("user list", UserCommands.ListUsers.class),
            new Leaf("user add", UserCommands.Add.class),
            new Leaf("user role", UserCommands.SetRole.class),
            new Leaf("user reset-password", UserCommands.ResetPassword.class),
            new Leaf("user remove", UserCommands.Remove.class),
            new Leaf("token list", TokenCommands.ListTokens.class),
            new Leaf("token create", TokenCommands.Create.class),
            new Leaf("token revoke", TokenCommands.Revoke.class),
            new Leaf("audit", Audit.class),
            new Leaf("version window", VersionCommands.Window.class),
            new Leaf("version block", VersionCommands.Block.class),
            new Leaf("version unblock", VersionCommands.Unblock.class),
            new Leaf("download list", DownloadCommands.ListDownloads.class),
            new Leaf("download get", DownloadCommands.Get.class),
            new Leaf("engines", Engines.class),
            new Leaf("explain", Explain.class),
            new Leaf("completion", Completion.class));

    private CommandTree() {}

    static CommandLine whole() {
        return build(LEAVES);
    }

    /** Only the command that the arguments name, if they name one: picocli takes long to reflect on them all. */
    static CommandLine leadingTo(List<String> arguments) {
        for (Leaf leaf : LEAVES) {
            if (Collections.indexOfSubList(arguments, leaf.words()) == 0) {
                return build(List.of(leaf));
            }
        }
        return whole();
    }

    private static CommandLine build(List<Leaf> leaves) {
        CommandSpec root = group("tailrace");
        root.addOption(OptionSpec.builder("-V", "--version")
                .versionHelp(true)
                .description("Print the version.")
                .build());
        CommandLine tree = new CommandLine(root);
        for (Leaf leaf : leaves) {
            CommandLine parent = tree;
            String first = leaf.words().get(0);
            if (leaf.words().size() > 1) {
                if (!tree.getSubcommands().containsKey(first)) {
                    tree.addSubcommand(first, group(first));
                }
                parent = requireNonNull(tree.getSubcommands().get(first));
            }
            parent.addSubcommand(leaf.words().get(leaf.words().size() - 1), leaf.type());
        }
        return tree.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(24);
    }

    private static CommandSpec group(String name) {
        return switch (name) {
            case "agent" ->
                group(
                        name,
                        "Admit and manage agents, their standbys and their relays.",
                        "tailrace agent join-code",
                        "tailrace agent approve edge-1",
                        "tailrace agent pair edge-1 edge-2");
            case "broker" ->
                group(
                        name,
                        "Admit and manage log brokers.",
                        "tailrace broker join-code",
                        "tailrace broker approve db1");
            case "connection" ->
                group(name, "Look at and test connections to databases.", "tailrace connection test shop");
            case "pipeline" ->
                group(
                        name,
                        "Run and watch pipelines.",
                        "tailrace pipeline start shop-to-reporting",
                        "tailrace pipeline status shop-to-reporting --watch");
            case "alert" -> group(name, "See and answer alerts.", "tailrace alert list", "tailrace alert ack 12");
            case "channel" ->
                group(
                        name,
                        "Choose where alerts are sent.",
                        "tailrace channel webhook chat",
                        "tailrace channel test chat");
            case "user" -> group(name, "Manage who may sign in.", "tailrace user add dba@example.com --role operator");
            case "token" -> group(name, "Manage API tokens.", "tailrace token create prometheus --role viewer");
            case "version" ->
                group(name, "Choose which releases of agents and brokers may join.", "tailrace version window");
            case "download" -> group(name, "Get installers from the appliance.", "tailrace download list");
            default ->
                group(
                        name,
                        "Keeps databases in step.",
                        "tailrace login https://127.0.0.1:8443 --user admin@example.com --ca data/ca.pem",
                        "tailrace apply -f shop.yaml",
                        "tailrace pipeline prepare shop-to-reporting",
                        "tailrace pipeline start shop-to-reporting");
        };
    }

    private static CommandSpec group(String name, String description, String... examples) {
        CommandSpec group = CommandSpec.create().name(name);
        group.addOption(OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build());
        group.usageMessage()
                .description(description)
                .optionListHeading("%n")
                .commandListHeading("%nCommands:%n")
                .footerHeading(Subcommand.EXAMPLES)
                .footer(Arrays.stream(examples).map("  "::concat).toArray(String[]::new));
        return group;
    }
}
