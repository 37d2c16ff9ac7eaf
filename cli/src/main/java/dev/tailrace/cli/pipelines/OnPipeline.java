package dev.tailrace.cli.pipelines;

import dev.tailrace.cli.command.Subcommand;
import picocli.CommandLine.Parameters;

/** A command that names one pipeline. */
public abstract class OnPipeline extends Subcommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "The pipeline.")
    protected String name = "";
}
