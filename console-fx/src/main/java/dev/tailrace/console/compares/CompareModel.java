package dev.tailrace.console.compares;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.CompareRoutes;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.compares.CompareList;
import dev.tailrace.api.compares.CompareRequest;
import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.compares.RepairRequest;
import dev.tailrace.api.compares.RepairResult;
import dev.tailrace.api.compares.TableFinding;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Appliance;
import dev.tailrace.console.link.Directions;
import dev.tailrace.console.link.Link;
import dev.tailrace.console.link.Outputs;
import dev.tailrace.console.link.RowsModel;
import dev.tailrace.console.link.Watched;
import dev.tailrace.console.parts.Notice;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** A pipeline's compares, watched, and the repairs that follow them. */
public final class CompareModel {
    final Watched<CompareList> list;
    final ObservableValue<PipelineStatus> status;
    final ObservableValue<Outputs> outputs;

    /** The running compare, or else the last; null before the first. */
    final ObservableValue<CompareRun> latest;

    /** Null until the appliance has answered. */
    final ObservableValue<Notice> verdict;

    /** Why nothing can be compared or repaired now; null when it can. */
    final ObservableValue<String> obstacle;

    /** Whether rows may be replaced, which both directions forbid. */
    final ObservableValue<Boolean> mendable;

    /** The schedule, and when the next is due, in words. */
    final ObservableValue<String> next;

    final RowsModel<TableFinding> findings = new RowsModel<>(
            finding -> List.of(finding.target(), finding.table()),
            finding -> finding.table().toString());
    final RowsModel<CompareRun> earlier = new RowsModel<>(CompareRun::id, CompareRun::id);
    final KeysModel keys;

    /** What came of the last repair, until another compare begins. */
    final ObjectProperty<RepairResult> repaired = new SimpleObjectProperty<>();

    final Activity activity;

    private final String pipeline;
    private final Clock clock;
    private final ObjectProperty<Instant> now;

    public CompareModel(
            Link link,
            String pipeline,
            ObservableValue<PipelineStatus> status,
            ObservableValue<Outputs> outputs,
            Clock clock) {
        this.pipeline = pipeline;
        this.status = status;
        this.outputs = outputs;
        this.clock = clock;
        now = new SimpleObjectProperty<>(clock.instant());
        activity = new Activity(link);
        keys = new KeysModel(link, pipeline);
        list = new Watched<>(link, client -> client.callFor(CompareRoutes.LIST, pipeline));
        latest = list.value.map(
                all -> all.compares().isEmpty() ? null : all.compares().get(0));
        verdict = list.value.flatMap(all -> now.map(time ->
                Verdicts.of(all.compares().isEmpty() ? null : all.compares().get(0), time)));
        obstacle = outputs.flatMap(all -> status.map(now -> obstacle(now, all)));
        mendable = status.map(its -> !Directions.of(its).runBothWays()).orElse(false);
        next = list.value.flatMap(all ->
                status.flatMap(its -> outputs.flatMap(kinds -> now.map(time -> next(its, all.nextAt(), time)
                        + leftOut(its, kinds)
                        + Directions.of(its)
                                .againstChange()
                                .map(why -> " Nothing is repaired: " + why + ".")
                                .orElse("")))));
        list.value.subscribe(all -> earlier.show(all == null ? null : all.compares()));
        latest.map(CompareRun::findings).subscribe(findings::show);
        latest.map(CompareRun::id).subscribe((was, id) -> {
            repaired.set(null);
            keys.forget();
        });
        // Whoever repaired them, the keys on show are no longer those that differ.
        latest.map(CompareRun::repaired).subscribe((was, count) -> keys.reload());
    }

    public void refresh() {
        now.set(clock.instant());
        list.refresh();
    }

    void start() {
        activity.call(
                client -> client.call(CompareRoutes.START, pipeline, new CompareRequest(List.of())),
                begun -> refresh());
    }

    void cancel() {
        activity.call(client -> client.callFor(CompareRoutes.CANCEL, pipeline), ended -> refresh());
    }

    RepairResult repair(Appliance client, RepairRequest request) {
        return client.call(CompareRoutes.REPAIR, pipeline, request);
    }

    void show(RepairResult result) {
        repaired.set(result);
        keys.reload();
        refresh();
    }

    /** Whether a repair of all that was found has anything to do. */
    static boolean hasKeys(CompareRun run) {
        return run.state() != CompareRun.State.RUNNING
                && run.repaired() < run.drift().total()
                && (run.findings().size() >= CompareRun.MAX_FINDINGS
                        || run.findings().stream().anyMatch(CompareModel::hasKeys));
    }

    static boolean hasKeys(TableFinding finding) {
        return finding.drift().total() > 0 && !finding.needsResync();
    }

    private static @Nullable String obstacle(PipelineStatus status, Outputs outputs) {
        Optional<String> never = outputs.againstCompare();
        if (never.isPresent()) {
            return "It cannot compare or repair: " + never.get() + ".";
        }
        if (status.dryRunUntil() != null) {
            return "It cannot compare or repair now: a dry run writes nothing.";
        }
        String why = switch (status.state()) {
            case STREAMING, DEGRADED ->
                status.agentPresence() == AgentView.Presence.ONLINE
                        ? null
                        : "agent " + status.spec().agent() + " is not reporting";
            case CREATED -> "the pipeline has not been started";
            case QUEUED -> "the pipeline is waiting for its agent";
            case LOADING -> "the pipeline is still loading";
            case FAILED -> "the pipeline has failed";
            case RESTARTING, PAUSED, STOPPED, ARCHIVED ->
                "the pipeline is " + status.state().name().toLowerCase(Locale.ROOT);
        };
        return why == null ? null : "It cannot compare or repair now: both follow the stream, and " + why + ".";
    }

    private static String leftOut(PipelineStatus status, Outputs outputs) {
        String names = status.spec().targetNames().stream()
                .flatMap(name -> outputs.of(name).isStream()
                        ? Stream.of(name + " (a stream)")
                        : status.pausedTargets().contains(name) ? Stream.of(name + " (paused)") : Stream.empty())
                .collect(joining(", "));
        return names.isEmpty() ? "" : " It leaves out " + names + ".";
    }

    private static String next(PipelineStatus status, @Nullable Instant nextAt, Instant now) {
        String schedule = "It compares " + ScheduleModel.describe(status.spec().compareSettings()) + ".";
        if (nextAt == null || status.spec().compareSettings().interval().isEmpty()) {
            return schedule;
        }
        long seconds = Duration.between(now, nextAt).toSeconds();
        return schedule + " The next is due "
                + (seconds < 1 ? "now" : "in " + Figures.duration(Duration.ofSeconds(seconds))) + ".";
    }
}
