package dev.tailrace.cli.tables;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.SchemaRoutes;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.SchemaFault;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.schemas.Decision;
import dev.tailrace.api.schemas.SchemaList;
import dev.tailrace.api.schemas.SchemaReview;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.cli.command.Confirmation;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.pipelines.CatchingUp;
import dev.tailrace.cli.pipelines.OnPipeline;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.cli.terminal.Text;
import dev.tailrace.client.ApplianceClient;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Say what becomes of a schema change that a table waits on.",
            "The command shows the statements and asks. A script that has read a review in pipeline schemas names it with --review, so that it cannot answer a later one."
        },
        footer = {
            "  tailrace pipeline decide shop-to-reporting --table public.orders --run",
            "  tailrace pipeline decide shop-to-reporting --table public.orders --resync --yes"
        })
public final class Decide extends OnPipeline {
    @Option(names = "--table", required = true, paramLabel = "TABLE", description = TableChoice.HELP)
    private String word = "";

    @Option(names = "--run", description = "Run the statements, and go on from where the table waited.")
    private boolean run;

    @Option(names = "--skip", description = "Go on with the target's table as it is, as after altering it by hand.")
    private boolean skip;

    @Option(names = "--resync", description = "Make the target's table like the source's, and copy it again.")
    private boolean resync;

    @Option(
            names = "--target",
            paramLabel = "CONNECTION",
            description = "On this target alone. By default, on each where the table waits.")
    private @Nullable String target;

    @Option(
            names = "--review",
            paramLabel = "ID",
            description = "Refuse unless this is the review that the table waits on.")
    private @Nullable String reviewId;

    @Option(names = "--no-wait", description = "On a terminal, return at once instead of showing progress.")
    private boolean noWait;

    @Mixin
    private final Confirmation confirmation = new Confirmation();

    @Override
    public void run(Context context) {
        Decision.Choice choice = choice();
        Terminal terminal = context.terminal();
        ApplianceClient appliance = context.appliance();
        SchemaList list = appliance.callFor(SchemaRoutes.LIST, name);
        TableName table = new TableChoice(name, list).one(word);
        List<Decision> decisions = new ArrayList<>();
        for (SchemaList.Entry entry : list.tables()) {
            SchemaReview review =
                    entry.progress() == null ? null : entry.progress().review();
            if (review != null
                    && entry.table().equals(table)
                    && (target == null || target.equals(entry.target()))
                    && (reviewId == null || reviewId.equals(review.id()))) {
                Troubles.describe(entry, review).forEach(terminal::note);
                decisions.add(new Decision(entry.target(), table, review.id(), choice));
            }
        }
        if (decisions.isEmpty()) {
            throw SchemaFault.REVIEW_OUTDATED.exception(table
                    + (target == null ? "" : " on " + target)
                    + (reviewId == null ? " waits for no decision." : " does not wait on review " + reviewId + "."));
        }
        confirmation.require(
                terminal,
                switch (choice) {
                    case RUN -> "The statements above are run.";
                    case SKIP -> "The statements above are not run, and the table goes on as it is.";
                    case RESYNC -> "The table is made like the source's, and every row is replaced.";
                });
        PipelineStatus status = null;
        for (Decision decision : decisions) {
            status = appliance.call(SchemaRoutes.DECIDE, name, decision);
            terminal.result("Decided for " + table + " on " + decision.target() + ": " + Text.word(choice) + ".");
        }
        CatchingUp.show(context, appliance, requireNonNull(status), !noWait);
    }

    private Decision.Choice choice() {
        if (Stream.of(run, skip, resync).filter(given -> given).count() != 1) {
            throw ClientFault.WRONG_USAGE.exception(
                    "A decision is one of --run, --skip and --resync.",
                    "See the change with tailrace pipeline schemas " + name + ".");
        }
        return run ? Decision.Choice.RUN : skip ? Decision.Choice.SKIP : Decision.Choice.RESYNC;
    }
}
