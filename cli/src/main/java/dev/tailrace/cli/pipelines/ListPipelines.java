package dev.tailrace.cli.pipelines;

import dev.tailrace.api.Routes;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.command.Subcommand;
import dev.tailrace.cli.terminal.Table;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.client.figures.Figures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = "List the pipelines, and beneath them their relays and ways back.",
        footer = {"  tailrace pipeline list", "  tailrace pipeline list -o json"})
public final class ListPipelines extends Subcommand {
    @Mixin
    private final Output output = new Output();

    @Override
    public void run(Context context) {
        Table<PipelineSummary> table = new Table<PipelineSummary>()
                .text("NAME", PipelineSummary::name)
                .text("STATE", ListPipelines::state)
                .figure(
                        "LAG",
                        status -> Progress.moving(status.state())
                                ? Progress.lag(status.progress()).orElse(null)
                                : null)
                .text("SOURCE", PipelineSummary::source)
                .text("TARGETS", ListPipelines::targets)
                .text("AGENT", status -> Progress.agent(status.agent(), status.agentPresence()))
                .text(
                        "FAULT",
                        status -> Optional.ofNullable(Progress.trouble(status.fault(), status.progress()))
                                .map(Fault::code)
                                .orElse(null));
        Terminal terminal = context.terminal();
        List<PipelineSummary> pipelines =
                context.appliance().call(Routes.LIST_PIPELINES).pipelines();
        output.list(terminal, pipelines, table, "There are no pipelines. Add one with tailrace apply -f FILE.");
        if (!output.json()) {
            Relays.list(terminal, pipelines);
            Directions.list(terminal, pipelines);
        }
    }

    private static String state(PipelineSummary status) {
        return Progress.state(status.state(), status.dryRunUntil())
                + Progress.load(status.progress())
                        .filter(load -> status.state() == PipelineState.LOADING)
                        .map(load -> " " + load.percent() + "%")
                        .orElse("");
    }

    /** One of several has its own lag beside it, as in "reporting (2s), archive (paused, 5m)". */
    private static List<String> targets(PipelineSummary status) {
        return status.targets().stream()
                .map(target -> {
                    List<String> remarks = new ArrayList<>();
                    if (status.pausedTargets().contains(target)) {
                        remarks.add("paused");
                    }
                    Progress.targets(status.progress()).stream()
                            .filter(each -> each.connection().equals(target)
                                    && status.targets().size() > 1
                                    && Progress.moving(status.state()))
                            .flatMap(each -> Stream.ofNullable(each.lagMillis()))
                            .forEach(lag -> remarks.add(Figures.duration(Duration.ofMillis(lag))));
                    return remarks.isEmpty() ? target : target + " (" + String.join(", ", remarks) + ")";
                })
                .toList();
    }
}
