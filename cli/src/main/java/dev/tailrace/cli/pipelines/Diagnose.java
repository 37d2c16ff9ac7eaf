package dev.tailrace.cli.pipelines;

import dev.tailrace.api.UpkeepRoutes;
import dev.tailrace.api.diagnostics.Diagnostics;
import dev.tailrace.api.diagnostics.RawLog;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.client.files.DiagnosticsFile;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that gather what support needs. */
public final class Diagnose {
    private Diagnose() {}

    @Command(
            description = {
                "Save a pipeline's logs, status and configuration as one zip.",
                "It holds no row, password or key. What is missing from it is named."
            },
            footer = "  tailrace pipeline diagnostics shop-to-reporting --out shop.zip")
    public static final class Gather extends OnPipeline {
        @Option(names = "--out", required = true, paramLabel = "FILE", description = "Where to write it.")
        private Path out = Path.of("");

        @Override
        public void run(Context context) {
            // Before the appliance is asked, which it may be only once a minute.
            Path folder = out.toAbsolutePath().getParent();
            if (folder == null || Files.isDirectory(out) || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
                throw ClientFault.FILE_UNUSABLE.exception(
                        out + " cannot be written.", "Name a file in a folder that you can write to.");
            }
            Diagnostics diagnostics = context.appliance().callFor(UpkeepRoutes.DIAGNOSE, name);
            DiagnosticsFile.write(diagnostics, out);
            diagnostics
                    .missing()
                    .forEach(part ->
                            context.terminal().note("warning: " + part.name() + " is missing. " + part.reason()));
            context.terminal()
                    .result("Wrote " + out + ", with "
                            + Figures.count(diagnostics.parts().size(), "part") + ".");
        }
    }

    @Command(
            description = {
                "Save the record of the source's log at which capture stopped.",
                "It may hold rows, so it stays in the agent's data folder, for 24 hours."
            },
            footer = "  tailrace pipeline save-raw-log shop-to-reporting")
    public static final class SaveRawLog extends OnPipeline {
        @Mixin
        private final Output output = new Output();

        @Override
        public void run(Context context) {
            RawLog saved = context.appliance().callFor(UpkeepRoutes.SAVE_RAW_LOG, name);
            if (output.json()) {
                context.terminal().json(saved);
            } else {
                context.terminal()
                        .result("Saved " + Figures.bytes(saved.bytes()) + " in " + saved.file()
                                + " on the agent's machine, until " + saved.keptUntil() + ".");
            }
        }
    }
}
