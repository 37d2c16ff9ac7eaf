package dev.tailrace.cli.tables;

import dev.tailrace.api.SchemaRoutes;
import dev.tailrace.api.schemas.TablesChange;
import dev.tailrace.api.schemas.TablesResult;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.cli.command.Confirmation;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.pipelines.OnPipeline;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.figures.Figures;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Stop replicating some of a pipeline's tables.",
            "They keep their rows on the targets. The pipeline's patterns change, so change its file too."
        },
        footer = {
            "  tailrace pipeline remove-tables shop-to-reporting public.audit",
            "  tailrace pipeline remove-tables shop-to-reporting 'public.tmp_*' --dry-run"
        })
public final class RemoveTables extends OnPipeline {
    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "PATTERN",
            description = "schema.table, in which * stands for any run of characters.")
    private List<String> patterns = new ArrayList<>();

    @Option(names = "--dry-run", description = "Show the tables, and change nothing.")
    private boolean dryRun;

    @Mixin
    private final Confirmation confirmation = new Confirmation();

    @Mixin
    private final Output output = new Output();

    @Override
    public void run(Context context) {
        Terminal terminal = context.terminal();
        ApplianceClient appliance = context.appliance();
        if (!dryRun && !confirmation.given()) {
            List<TableName> leaving = send(appliance, true).removed();
            if (!leaving.isEmpty()) {
                leaving.forEach(table -> terminal.note("  " + table));
                confirmation.require(
                        terminal,
                        "Pipeline " + name + " stops writing " + Figures.count(leaving.size(), "table")
                                + ". To come back, a table must be copied again.");
            }
        }
        TablesResult result = send(appliance, dryRun);
        if (output.json()) {
            terminal.json(result);
        } else if (result.outcome() == TablesResult.Outcome.UNCHANGED) {
            terminal.result("The patterns of pipeline " + name + " leave those tables out already.");
        } else if (result.removed().isEmpty()) {
            terminal.result((dryRun ? "Would change" : "Changed") + " the patterns of pipeline " + name + ".");
        } else {
            terminal.result((dryRun ? "Would remove " : "Removed ")
                    + Figures.count(result.removed().size(), "table") + " from pipeline " + name + ":");
            result.removed().forEach(table -> terminal.result("  " + table));
        }
    }

    private TablesResult send(ApplianceClient appliance, boolean dry) {
        return appliance.call(
                SchemaRoutes.CHANGE_TABLES, name, new TablesChange(List.of(), patterns, false, false, dry));
    }
}
