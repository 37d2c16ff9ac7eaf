package dev.tailrace.cli.pipelines;

import dev.tailrace.api.Routes;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.client.files.PipelineFileWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = {
            "Print a pipeline and its connections as a pipeline file.",
            "Stored passwords are left out, and applying the file keeps them."
        },
        footer = {
            "  tailrace pipeline export shop-to-reporting > shop.yaml",
            "  tailrace pipeline export shop-to-reporting -o json"
        })
public final class Export extends OnPipeline {
    @Mixin
    private final Output output = new Output();

    @Override
    public void run(Context context) {
        print(context.terminal(), output, context.appliance().callFor(Routes.EXPORT_PIPELINE, name));
    }

    static void print(Terminal terminal, Output output, Configuration configuration) {
        if (output.json()) {
            terminal.json(PipelineFileWriter.tree(configuration));
        } else {
            terminal.verbatim(PipelineFileWriter.yaml(configuration));
        }
    }
}
