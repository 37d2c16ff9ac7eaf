package dev.tailrace.console.pipelines;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelineHistory;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.console.changes.SpecChange;
import dev.tailrace.console.compares.CompareModel;
import dev.tailrace.console.cutover.CutoverModel;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.FleetModel;
import dev.tailrace.console.link.Link;
import dev.tailrace.console.link.Outputs;
import dev.tailrace.console.link.Watched;
import dev.tailrace.console.rules.DryRunModel;
import dev.tailrace.console.schemas.ReviewsModel;
import dev.tailrace.console.tables.Plans;
import dev.tailrace.console.tables.TablesModel;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** One pipeline, watched, and what can be done to it. */
final class PipelineModel {
    private static final int TICKS_PER_ROUND = 5;

    final String name;
    final Watched<PipelineStatus> status;
    final Watched<List<LogEntry>> log;
    final Watched<PipelineHistory> history;
    final TablesModel tables;
    final ReviewsModel reviews = new ReviewsModel();
    final DryRunModel dryRun = new DryRunModel();
    final ObservableValue<Outputs> outputs;
    final CompareModel compares;
    final CutoverModel cutover;
    final Activity activity;

    private int ticks;

    PipelineModel(Link link, FleetModel fleet, String name) {
        this.name = name;
        status = new Watched<>(link, client -> client.callFor(Routes.PIPELINE_STATUS, name));
        log = new Watched<>(
                link, client -> client.callFor(Routes.PIPELINE_LOG, name).entries());
        history = new Watched<>(link, client -> client.callFor(Routes.PIPELINE_HISTORY, name));
        tables = new TablesModel(link);
        outputs = status.value
                .flatMap(now -> fleet.connections.value.flatMap(
                        connections -> fleet.engines.value.map(engines -> fleet.outputs(now.spec()))))
                .orElse(new Outputs(Map.of()));
        compares = new CompareModel(link, name, status.value, outputs, Clock.systemUTC());
        cutover = new CutoverModel(link, name);
        activity = new Activity(link);
        status.value.subscribe(reviews::show);
        status.value.subscribe(dryRun::show);
    }

    static boolean canStart(PipelineState state) {
        return !Health.isRunning(state) && state != PipelineState.ARCHIVED;
    }

    /** Why the last action failed, unless that is the pipeline's own fault, which is shown anyway. */
    ObservableValue<Fault> refusal() {
        return activity.fault.flatMap(cause -> status.value
                .map(PipelineStatus::fault)
                .map(cause::equals)
                .orElse(false)
                .map(same -> same ? null : cause));
    }

    /** What is not on show is asked for less often. */
    void refresh(boolean comparesShown, boolean cutoverShown) {
        boolean everything = ticks++ % TICKS_PER_ROUND == 0;
        status.refresh();
        log.refresh();
        if (everything) {
            history.refresh();
        }
        if (everything || comparesShown) {
            compares.refresh();
        }
        if (everything || cutoverShown) {
            cutover.refresh();
        }
    }

    /** A start or a reload. One that was refused, or needs leave to empty tables, is handed to {@code heldUp}. */
    void launch(
            Route<StartRequest, StartResult> route,
            @Nullable PipelinePlan agreed,
            BiConsumer<StartResult.Outcome, PipelinePlan> heldUp) {
        activity.call(client -> Plans.start(client, route, name, agreed), result -> {
            status.refresh();
            if (result.outcome() == StartResult.Outcome.REFUSED
                    || result.outcome() == StartResult.Outcome.NEEDS_CONFIRMATION) {
                heldUp.accept(result.outcome(), requireNonNull(result.plan()));
            }
        });
    }

    /** The spec is read again first, so that what a file has changed since the last look is kept. */
    void save(SettingsModel settings, Activity saving, Runnable saved) {
        try {
            UnaryOperator<PipelineSpec> edit = settings.edit();
            saving.call(client -> new SpecChange(name, edit).make(client), applied -> {
                status.refresh();
                saved.run();
            });
        } catch (FaultException e) {
            saving.fault.set(e.fault());
        }
    }

    void halt(Route<HaltRequest, ?> route, boolean force, Runnable done) {
        activity.call(client -> client.call(route, name, new HaltRequest(force)), result -> done.run());
    }
}
