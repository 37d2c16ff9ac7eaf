package dev.tailrace.cli.tables;

import dev.tailrace.api.SchemaRoutes;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.schemas.ResyncRequest;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.cli.command.Confirmation;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.pipelines.CatchingUp;
import dev.tailrace.cli.pipelines.OnPipeline;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.figures.Figures;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Copy tables again while the others stream.",
            "A table's rows are replaced in one transaction, so readers never see it half empty. On a terminal the command asks, and shows progress until the tables are in step. A script follows it with pipeline wait."
        },
        footer = {
            "  tailrace pipeline resync shop-to-reporting --table public.orders",
            "  tailrace pipeline resync shop-to-reporting --table orders --target reporting"
        })
public final class Resync extends OnPipeline {
    @Option(
            names = "--table",
            required = true,
            paramLabel = "TABLE",
            description = TableChoice.HELP + " May be a pattern, and may be repeated.")
    private List<String> words = new ArrayList<>();

    @Option(names = "--target", paramLabel = "CONNECTION", description = "On this target alone.")
    private @Nullable String target;

    @Option(names = "--no-wait", description = "On a terminal, return at once instead of showing progress.")
    private boolean noWait;

    @Mixin
    private final Confirmation confirmation = new Confirmation();

    @Override
    public void run(Context context) {
        Terminal terminal = context.terminal();
        ApplianceClient appliance = context.appliance();
        List<TableName> tables = TableChoice.all(appliance, name, words);
        String which = (tables.size() == 1 ? tables.get(0).toString() : Figures.count(tables.size(), "table"))
                + (target == null ? "" : " on " + target);
        confirmation.askAPerson(terminal, "A resync of " + which + " replaces every row with the source's.");
        PipelineStatus status = appliance.call(SchemaRoutes.RESYNC, name, new ResyncRequest(tables, target));
        terminal.result("Ordered a resync of " + which + ".");
        CatchingUp.show(context, appliance, status, !noWait);
    }
}
