package dev.tailrace.cli.tables;

import dev.tailrace.api.Routes;
import dev.tailrace.api.SchemaRoutes;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.schemas.TablesChange;
import dev.tailrace.api.schemas.TablesResult;
import dev.tailrace.cli.command.Confirmation;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.pipelines.CatchingUp;
import dev.tailrace.cli.pipelines.Consequences;
import dev.tailrace.cli.pipelines.Launch;
import dev.tailrace.cli.pipelines.OnPipeline;
import dev.tailrace.cli.terminal.Checklist;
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
            "Add tables to a pipeline, and load only those.",
            "The patterns join the pipeline's, so add them to its file too. The command offers to create the tables that a target lacks, and asks before it replaces rows that a target holds."
        },
        footer = {
            "  tailrace pipeline add-tables shop-to-reporting public.invoice --create",
            "  tailrace pipeline add-tables shop-to-reporting 'billing.*' --dry-run"
        })
public final class AddTables extends OnPipeline {
    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "PATTERN",
            description = "schema.table, in which * stands for any run of characters.")
    private List<String> patterns = new ArrayList<>();

    @Option(names = "--create", description = "Create the tables that a target lacks. --yes does that too.")
    private boolean create;

    @Option(
            names = "--dry-run",
            description = "Show the tables and the SQL that would create them, and change nothing.")
    private boolean dryRun;

    @Option(names = "--no-wait", description = "On a terminal, return at once instead of showing the load's progress.")
    private boolean noWait;

    @Mixin
    private final Confirmation confirmation = new Confirmation();

    @Mixin
    private final Output output = new Output();

    @Override
    public void run(Context context) {
        Terminal terminal = context.terminal();
        ApplianceClient appliance = context.appliance();
        terminal.progress("Checking the source and the targets...");
        boolean replace = confirmation.given() || dryRun;
        boolean creates = create || replace;
        TablesResult result = send(appliance, creates, replace);
        if (result.outcome() == TablesResult.Outcome.NEEDS_TABLES) {
            offerToCreate(terminal, result.plan());
            creates = true;
            result = send(appliance, creates, replace);
        }
        if (result.outcome() == TablesResult.Outcome.NEEDS_CONFIRMATION) {
            Consequences.warn(terminal, result.plan().consequences());
            int filled = Launch.listFilled(terminal, result.plan(), "hold rows");
            confirmation.require(
                    terminal,
                    filled == 0
                            ? "Adding them has the consequences above."
                            : "Adding them replaces the rows of " + Figures.count(filled, "target table") + ".");
            result = send(appliance, creates, true);
        } else if (result.outcome() == TablesResult.Outcome.CHANGED) {
            Consequences.warn(terminal, result.plan().consequences());
            Launch.listFilled(
                    terminal, result.plan(), "hold rows, which " + (dryRun ? "would be" : "are") + " replaced");
        }
        Checklist.lines(result.plan().problems()).forEach(terminal::note);
        boolean refused =
                result.outcome() != TablesResult.Outcome.CHANGED && result.outcome() != TablesResult.Outcome.UNCHANGED;
        if (output.json()) {
            terminal.json(result);
        } else if (!refused) {
            report(terminal, result);
        }
        if (refused) {
            throw Checklist.failure(
                    "No table was added: pipeline " + name, result.plan().problems());
        }
        if (!dryRun && !result.added().isEmpty()) {
            CatchingUp.show(context, appliance, appliance.callFor(Routes.PIPELINE_STATUS, name), !noWait);
        }
    }

    private TablesResult send(ApplianceClient appliance, boolean creates, boolean replace) {
        return appliance.call(
                SchemaRoutes.CHANGE_TABLES, name, new TablesChange(patterns, List.of(), creates, replace, dryRun));
    }

    private static void offerToCreate(Terminal terminal, PipelinePlan plan) {
        for (PipelinePlan.TargetPlan target : lacking(plan)) {
            terminal.note(target.connection() + " lacks "
                    + Figures.count(target.missing().size(), "table") + ":");
            Checklist.statements(target.statements(), "  ").forEach(terminal::note);
        }
        if (!terminal.interactive() || !terminal.agrees("Run these statements?")) {
            throw PipelineFault.TABLE_NOT_PREPARED.exception(
                    "No table was added, since a target lacks some.", "Pass --create, or create them yourself first.");
        }
    }

    private void report(Terminal terminal, TablesResult result) {
        if (result.outcome() == TablesResult.Outcome.UNCHANGED) {
            terminal.result("Pipeline " + name + " has those tables already.");
            return;
        }
        if (result.added().isEmpty()) {
            terminal.result((dryRun ? "Would change" : "Changed") + " the patterns of pipeline " + name
                    + ". No table loads now.");
            return;
        }
        for (PipelinePlan.TargetPlan target : lacking(result.plan())) {
            terminal.result((dryRun ? "Would create " : "Created ")
                    + Figures.count(target.missing().size(), "table") + " on " + target.connection()
                    + (dryRun ? ":" : "."));
            if (dryRun) {
                Checklist.statements(target.statements(), "  ").forEach(terminal::result);
            }
        }
        terminal.result((dryRun ? "Would add " : "Added ")
                + Figures.count(result.added().size(), "table") + " to pipeline " + name + ":");
        result.added().forEach(table -> terminal.result("  " + table));
    }

    private static List<PipelinePlan.TargetPlan> lacking(PipelinePlan plan) {
        return plan.targets().stream()
                .filter(target -> !target.missing().isEmpty())
                .toList();
    }
}
