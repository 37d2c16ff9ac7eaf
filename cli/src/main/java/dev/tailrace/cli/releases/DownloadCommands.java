package dev.tailrace.cli.releases;

import dev.tailrace.api.UpkeepRoutes;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.releases.Download;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.command.Subcommand;
import dev.tailrace.cli.terminal.Table;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.client.files.DownloadFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What follows {@code tailrace download}. */
public final class DownloadCommands {
    private DownloadCommands() {}

    @Command(description = "List the installers that the appliance serves.", footer = "  tailrace download list")
    public static final class ListDownloads extends Subcommand {
        @Mixin
        private final Output output = new Output();

        @Override
        public void run(Context context) {
            Table<Download> table = new Table<Download>()
                    .text("NAME", Download::name)
                    .text(
                            "FOR",
                            download -> download.component() == null && download.platform() != null
                                    ? "all"
                                    : download.component())
                    .text("PLATFORM", Download::platform)
                    .figure("SIZE", download -> Figures.bytes(download.bytes()));
            output.list(
                    context.terminal(),
                    context.appliance().call(UpkeepRoutes.LIST_DOWNLOADS).downloads(),
                    table,
                    "There are none. On the appliance's machine, run tailrace-appliance import-bundle.");
        }
    }

    @Command(
            description = "Save one of them, and check it against the signed manifest.",
            footer = "  tailrace download get tailrace-agent_1.0.0_amd64.deb")
    public static final class Get extends Subcommand {
        @Parameters(paramLabel = "NAME", description = "The file.")
        private String name = "";

        @Option(
                names = "--out",
                paramLabel = "FILE",
                description = "Where to write it. By default, here under its own name.")
        private @Nullable Path out;

        @Override
        public void run(Context context) {
            ApplianceClient appliance = context.appliance();
            Download download = appliance.call(UpkeepRoutes.LIST_DOWNLOADS).downloads().stream()
                    .filter(each -> each.name().equals(name))
                    .findFirst()
                    .orElseThrow(() -> ApplianceFault.NOT_FOUND.exception(
                            "There is no download named \"" + name + "\".", "List them with tailrace download list."));
            Path file = out == null ? Path.of(name) : Files.isDirectory(out) ? out.resolve(name) : out;
            DownloadFile.save(download, file, into -> appliance.fetch(UpkeepRoutes.DOWNLOAD, name, into));
            context.terminal().result("Wrote " + file + ", with SHA-256 " + download.sha256() + ".");
        }
    }
}
