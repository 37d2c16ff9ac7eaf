package dev.tailrace.cli.compares;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.tailrace.api.CompareRoutes;
import dev.tailrace.api.Json;
import dev.tailrace.api.compares.Difference;
import dev.tailrace.api.compares.DifferenceList;
import dev.tailrace.api.compares.DifferencesRequest;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.pipelines.OnPipeline;
import dev.tailrace.cli.tables.TableChoice;
import dev.tailrace.cli.terminal.Table;
import dev.tailrace.client.ApplianceClient;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = {
            "List the keys that the last compare found, and that are yet to be repaired.",
            "The agent has them. The appliance passes them on, and keeps none."
        },
        footer = {
            "  tailrace pipeline differences shop-to-reporting",
            "  tailrace pipeline differences shop-to-reporting --table public.orders -o json"
        })
public final class Differences extends OnPipeline {
    @Option(names = "--table", paramLabel = "TABLE", description = TableChoice.HELP)
    private @Nullable String word;

    @Option(names = "--target", paramLabel = "CONNECTION", description = "On this target alone.")
    private @Nullable String target;

    @Mixin
    private final Output output = new Output();

    @Override
    public void run(Context context) {
        ApplianceClient appliance = context.appliance();
        TableName table = TableChoice.one(appliance, name, word);
        List<Difference> all = new ArrayList<>();
        DifferenceList page;
        do {
            page = appliance.call(
                    CompareRoutes.DIFFERENCES,
                    name,
                    new DifferencesRequest(target, table, all.size(), DifferencesRequest.MAX_LIMIT));
            all.addAll(page.differences());
        } while (!page.differences().isEmpty() && all.size() < page.total());
        if (output.json()) {
            context.terminal().json(all.stream().map(Differences::json).toList());
        } else {
            output.list(
                    context.terminal(),
                    all,
                    table(),
                    "No key waits for a repair. See the last result with tailrace pipeline compare " + name
                            + " --last.");
        }
    }

    static Table<Difference> table() {
        return new Table<Difference>()
                .text("TABLE", Difference::table)
                .text("TARGET", Difference::target)
                .text("KIND", Difference::kind)
                .text("KEY", Difference::key)
                .text("COLUMNS", Difference::columns);
    }

    /** With the key as an object, in the agent's own spelling so that no number loses a digit. */
    static ObjectNode json(Difference difference) {
        ObjectNode json = Json.MAPPER.valueToTree(difference);
        return json.putRawValue("key", new RawValue(difference.key()));
    }
}
