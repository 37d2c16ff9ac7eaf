package dev.tailrace.cli.pipelines;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.Durations;
import dev.tailrace.api.Routes;
import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.LoadProgress;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.pipelines.SourceLog;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.schemas.SchemaList;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.tables.Troubles;
import dev.tailrace.cli.terminal.Facts;
import dev.tailrace.cli.terminal.Table;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.cli.terminal.Text;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.figures.Figures;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Show a pipeline's state, lag and load, its last compare, and whatever is wrong.",
            "A relay shows its link, both spools and what goes over the wire. Both directions show the conflicts that were settled on each side; WON THERE counts those in which that side's own write stood."
        },
        footer = {
            "  tailrace pipeline status shop-to-reporting",
            "  tailrace pipeline status shop-to-reporting --watch",
            "  tailrace pipeline status shop-to-reporting -o json"
        })
public final class Status extends OnPipeline {
    @Option(
            names = {"-w", "--watch"},
            description = "Keep a progress line up to date until Ctrl-C. Without a terminal, and with -o json, print a"
                    + " line for each change.")
    private boolean watch;

    @Option(names = "--tables", description = "List every table, not only those that are out of step.")
    private boolean allTables;

    @Mixin
    private final Output output = new Output();

    @Override
    public void run(Context context) {
        ApplianceClient appliance = context.appliance();
        PipelineStatus status = appliance.callFor(Routes.PIPELINE_STATUS, name);
        if (watch) {
            watch(context, appliance, status);
        } else if (output.json()) {
            context.terminal().json(status);
        } else {
            summary(context.terminal(), status);
            PipelineSummary listed = PipelineSummary.of(status);
            Relays.status(context.terminal(), listed);
            Directions.status(context.terminal(), listed);
            targets(context.terminal(), status);
            tables(context.terminal(), status);
            DryRunReport.section(context.terminal(), Progress.targets(status.progress()));
        }
    }

    private void watch(Context context, ApplianceClient appliance, PipelineStatus first) {
        Terminal terminal = context.terminal();
        Patience patience = new Patience(terminal);
        PipelineStatus shown = null;
        Optional<PipelineStatus> latest = Optional.of(first);
        while (true) {
            if (latest.isPresent()) {
                show(terminal, latest.get(), shown);
                shown = latest.get();
            }
            context.pause(Duration.ofSeconds(1));
            latest = patience.attempt(() -> appliance.callFor(Routes.PIPELINE_STATUS, name));
        }
    }

    private void show(Terminal terminal, PipelineStatus status, @Nullable PipelineStatus before) {
        if (output.json()) {
            if (!status.equals(before)) {
                terminal.jsonLine(status);
            }
            return;
        }
        Fault fault = status.fault();
        if (fault != null && (before == null || !fault.equals(before.fault()))) {
            terminal.note(fault.toString());
        }
        String line = Progress.line(status);
        if (terminal.interactive()) {
            terminal.progress(line);
        } else if (before == null || !line.equals(Progress.line(before))) {
            terminal.result(line);
        }
    }

    private static void summary(Terminal terminal, PipelineStatus status) {
        Facts facts = new Facts(terminal, "First fault");
        facts.add("Pipeline", status.name());
        facts.add("State", Progress.state(status.state(), status.dryRunUntil()));
        Optional.ofNullable(status.dryRunUntil())
                .ifPresent(until -> facts.add(
                        "Dry run", "writes nothing, and is stopped at " + until.truncatedTo(ChronoUnit.SECONDS)));
        Optional.ofNullable(status.firstFault()).ifPresent(first -> facts.fault("First fault", first));
        Optional.ofNullable(status.fault()).ifPresent(fault -> facts.fault("Fault", fault));
        Progress.warnings(status.progress()).forEach(warning -> facts.fault("Warning", warning));
        facts.add(
                "Agent",
                Progress.agent(status.spec().agent(), status.agentPresence())
                        + (status.reportedAt() == null ? "" : ", reported " + Figures.ago(status.reportedAt())));
        facts.add("Source", status.spec().source().connection());
        facts.add("Tables", String.join(", ", status.spec().tables()));
        facts.add(
                "Targets",
                status.spec().targetNames().stream()
                        .map(target -> target + (status.pausedTargets().contains(target) ? " (paused)" : ""))
                        .collect(joining(", ")));
        facts.add("Lag goal", Durations.ofSeconds(status.spec().lagGoalMillis() / 1000));
        Optional.ofNullable(status.lastCompare()).ifPresent(run -> facts.add("Compare", describe(run)));
        PipelineProgress progress = status.progress();
        if (progress == null) {
            return;
        }
        if (progress.capturedPosition() != null) {
            facts.add("Captured", progress.capturedPosition());
        }
        if (progress.lastChangeAt() != null) {
            facts.add("Last change", Figures.ago(progress.lastChangeAt()));
        }
        Optional.ofNullable(progress.log()).ifPresent(log -> log(facts, log));
        facts.bytes("Spool", progress.spoolBytes(), Figures.spoolLimit(progress));
        facts.add("Queries", String.format(Locale.ROOT, "%,.1f/s on the source", progress.sourceQueriesPerSecond()));
    }

    static void log(Facts facts, SourceLog log) {
        facts.bytes(log.held() ? "Log held" : "Log unread", log.bytes(), Figures.outlook(log));
    }

    private static void targets(Terminal terminal, PipelineStatus status) {
        boolean moving = Progress.moving(status.state());
        Table<TargetProgress> table = new Table<TargetProgress>()
                .text("TARGET", TargetProgress::connection)
                .text("POSITION", TargetProgress::position)
                .figure(
                        "LAG",
                        target -> moving && target.lagMillis() != null
                                ? Figures.duration(Duration.ofMillis(target.lagMillis()))
                                : null)
                .figure("CHANGES", target -> Figures.count(target.changesApplied()))
                .figure("CHANGES/S", target -> moving ? Figures.count(target.changesPerSecond()) : null)
                .text("LOAD", target -> {
                    LoadProgress load = target.load();
                    if (load == null) {
                        return null;
                    }
                    return moving ? Progress.describe(load) : load.percent() + "%";
                });
        if (!status.pausedTargets().isEmpty()) {
            table.text("PAUSE", target -> {
                if (!status.pausedTargets().contains(target.connection())) {
                    return null;
                }
                return target.paused() || !moving ? "paused" : "pausing";
            });
        }
        if (Progress.targets(status.progress()).stream().anyMatch(target -> target.fault() != null)) {
            table.text(
                    "FAULT",
                    target -> target.fault() == null ? null : target.fault().code());
        }
        table.section(terminal, Progress.targets(status.progress()));
    }

    private record Placed(String target, TableProgress progress) {}

    private void tables(Terminal terminal, PipelineStatus status) {
        Table<Placed> table = new Table<Placed>()
                .text("TABLE", each -> each.progress().table())
                .text("TARGET", Placed::target)
                .text("STATE", each -> each.progress().state())
                .figure("LOADED", each -> each.progress().percent() + "%")
                .figure("ROWS COPIED", each -> Figures.count(each.progress().rowsCopied()));
        table.section(
                terminal,
                Progress.targets(status.progress()).stream()
                        .flatMap(target -> target.tables().stream().map(each -> new Placed(target.connection(), each)))
                        .filter(each -> allTables || each.progress().state() != TableProgress.State.IN_STEP)
                        .toList());
        List<SchemaList.Entry> entries = Progress.targets(status.progress()).stream()
                .flatMap(target -> target.tables().stream()
                        .map(each -> new SchemaList.Entry(target.connection(), each.table(), each)))
                .toList();
        Troubles.lines(status.name(), entries).forEach(terminal::result);
    }

    private static String describe(CompareRun run) {
        String drift = run.drift().total() == 0
                ? ""
                : " in " + Figures.count(run.drift().total(), "row") + ", " + Figures.count(run.repaired())
                        + " repaired";
        return Text.word(run.state()) + drift + ", begun " + Figures.ago(run.startedAt());
    }
}
