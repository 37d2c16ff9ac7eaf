package dev.tailrace.cli.pipelines;

import dev.tailrace.api.Routes;
import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.reverse.Reverse;
import dev.tailrace.api.reverse.ReverseRequest;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.files.PipelineFileWriter;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Create the pipeline that runs the other way, start it, and wait until it streams.",
            "It loads nothing. With --conflicts or --prefer it runs beside the pipeline, which must be streaming, and both sides may be written once it streams too. With neither it is a one-way way back, for a pipeline that is stopped. When the start is refused, mend what it lists and run the command again."
        },
        footer = {
            "  tailrace pipeline reverse east-to-west --conflicts latest-commit",
            "  tailrace pipeline reverse east-to-west --prefer east --name west-to-east",
            "  tailrace pipeline reverse east-to-west --prefer east --dry-run > back.yaml"
        })
public final class MakeReverse extends Launch {
    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The reverse pipeline's name. By default the one that it has, or the pipeline's with -back.")
    private @Nullable String reverseName;

    @Option(
            names = "--conflicts",
            paramLabel = "POLICY",
            completionCandidates = Policies.class,
            description = "latest-commit: of two writes to one key, the later commit wins.")
    private @Nullable String conflicts;

    @Option(
            names = "--prefer",
            paramLabel = "CONNECTION",
            description = "Of two writes to one key, the one on this side wins.")
    private @Nullable String prefer;

    @Option(names = "--dry-run", description = "Print it as a pipeline file, and create nothing.")
    private boolean dryRun;

    @Mixin
    private final Output output = new Output();

    @Override
    public void run(Context context) {
        if (output.json() && !dryRun) {
            throw ClientFault.WRONG_USAGE.exception("-o json is for the pipeline file.", "Use it with --dry-run.");
        }
        var request = new ReverseRequest(reverseName, policy(), prefer, dryRun);
        ApplianceClient appliance = context.appliance();
        PipelineSpec back = appliance.call(TopologyRoutes.REVERSE, name, request);
        if (dryRun) {
            Export.print(context.terminal(), output, new Configuration(List.of(), List.of(back)));
            return;
        }
        context.terminal()
                .result("Pipeline " + back.name() + " leads from "
                        + back.source().connection() + " back to " + String.join(", ", back.targetNames()) + ".");
        launch(context, appliance, Routes.START_PIPELINE, back.name(), confirmation.given());
    }

    private Reverse.@Nullable Conflicts policy() {
        if (conflicts == null) {
            return prefer == null ? null : Reverse.Conflicts.PREFERRED_SIDE;
        }
        if (prefer != null || !conflicts.equalsIgnoreCase(PipelineFileWriter.LATEST_COMMIT)) {
            throw ClientFault.WRONG_USAGE.exception(
                    prefer == null
                            ? "There is no policy \"" + conflicts + "\"."
                            : "--conflicts and --prefer are two policies.",
                    "Give either --conflicts latest-commit or --prefer CONNECTION.");
        }
        return Reverse.Conflicts.LATEST_COMMIT;
    }

    static final class Policies implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return List.of(PipelineFileWriter.LATEST_COMMIT).iterator();
        }
    }
}
