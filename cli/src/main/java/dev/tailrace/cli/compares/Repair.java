package dev.tailrace.cli.compares;

import dev.tailrace.api.CompareRoutes;
import dev.tailrace.api.compares.RepairRequest;
import dev.tailrace.api.compares.RepairResult;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.cli.command.Confirmation;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.pipelines.OnPipeline;
import dev.tailrace.cli.tables.TableChoice;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.figures.Figures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Make rows on the targets as the source has them now.",
            "Repairs the keys that the last compare found, or those that you give. A row that the source lacks is deleted. On a terminal the command asks first."
        },
        footer = {
            "  tailrace pipeline repair shop-to-reporting",
            "  tailrace pipeline repair shop-to-reporting --table public.orders --key '{\"id\":7}'",
            "  tailrace pipeline repair shop-to-reporting --table public.orders --keys keys.json"
        })
public final class Repair extends OnPipeline {
    @Option(names = "--table", paramLabel = "TABLE", description = TableChoice.HELP)
    private @Nullable String word;

    @Option(names = "--target", paramLabel = "CONNECTION", description = "On this target alone.")
    private @Nullable String target;

    @Option(
            names = "--key",
            paramLabel = "JSON",
            description = "A key of that table, as an object that names every key column. May be repeated.")
    private List<String> typed = new ArrayList<>();

    @Option(
            names = "--keys",
            paramLabel = "FILE",
            description = "Such keys in a JSON array or one after another, or - for standard input.")
    private @Nullable Path file;

    @Mixin
    private final Confirmation confirmation = new Confirmation();

    @Mixin
    private final Output output = new Output();

    @Override
    public void run(Context context) {
        Terminal terminal = context.terminal();
        List<String> keys = keys(terminal);
        ApplianceClient appliance = context.appliance();
        TableName table = TableChoice.one(appliance, name, word);
        confirmation.askAPerson(
                terminal,
                (keys == null
                                ? "The rows that the last compare found"
                                : "The rows of " + Figures.count(keys.size(), "key"))
                        + " are written as the source has them, or deleted where it has none.");
        terminal.progress("Repairing...");
        RepairResult result = appliance.call(CompareRoutes.REPAIR, name, new RepairRequest(target, table, keys));
        List<Fault> problems = result.problems();
        if (output.json()) {
            terminal.json(result);
        } else if (result.repaired() > 0) {
            terminal.result("Repaired " + Figures.count(result.repaired(), "key") + ".");
        } else if (problems.isEmpty()) {
            terminal.result("No key waits for a repair.");
        }
        if (!problems.isEmpty()) {
            problems.subList(0, problems.size() - 1).forEach(problem -> terminal.note("error: " + problem));
            throw new FaultException(problems.get(problems.size() - 1));
        }
    }

    /** Absent when none are given. An empty file gives an empty list, which must not be taken for all that were found. */
    private @Nullable List<String> keys(Terminal terminal) {
        if (typed.isEmpty() && file == null) {
            return null;
        }
        if (word == null) {
            throw ClientFault.WRONG_USAGE.exception("Keys are those of one table.", "Name it with --table.");
        }
        List<String> keys = new ArrayList<>();
        typed.forEach(text -> keys.addAll(KeyText.split(text, "--key")));
        if (file != null) {
            keys.addAll(KeyText.read(file, terminal.in()));
        }
        return keys;
    }
}
