package dev.tailrace.console.pipelines;

import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.console.link.Directions;
import dev.tailrace.console.link.Outputs;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Dialogs;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import dev.tailrace.console.reverse.ReverseDialog;
import dev.tailrace.console.reverse.ReverseModel;
import dev.tailrace.console.rules.DryRun;
import dev.tailrace.console.rules.DryRunModel;
import dev.tailrace.console.tables.Plans;
import java.util.Optional;
import java.util.function.BiFunction;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** The buttons of a pipeline's page. Each asks in proportion to what it can destroy. */
final class PipelineActions {
    private static final String RELEASES = "Its hold on the source's log is removed. The targets keep their rows";

    private final Workspace workspace;
    private final PipelineModel model;
    private final Runnable cutOver;
    private final HBox bar = Layout.row();

    /** {@code cutOver} leads to the cut-over. */
    PipelineActions(Workspace workspace, PipelineModel model, Runnable cutOver) {
        this.cutOver = cutOver;
        this.workspace = workspace;
        this.model = model;
        model.activity.fault.subscribe(fault -> {
            if (fault != null && !isOnShow()) {
                workspace.dialogs().tell("Pipeline " + model.name, Banners.of(Tone.DANGER, fault));
            }
        });
    }

    Node bar() {
        ObservableValue<PipelineState> state = model.status.value.map(PipelineStatus::state);
        Button start = Controls.primary("", Feather.PLAY, () -> launch(Routes.START_PIPELINE, null));
        start.textProperty().bind(state.map(now -> Directions.holdsLoad(now) ? "Resume" : "Start"));
        ObservableValue<Boolean> dry = model.dryRun.notice.isNotNull();
        ObservableValue<PipelineState> real = dry.flatMap(trying -> state.map(now -> trying ? null : now));
        MenuButton more = new MenuButton("More");
        more.setMinWidth(Region.USE_PREF_SIZE);
        more.getItems()
                .addAll(
                        item(
                                "Prepare…",
                                Feather.TOOL,
                                state.map(now -> now != PipelineState.ARCHIVED),
                                () -> model.activity.call(
                                        client -> client.callFor(Routes.PLAN_PIPELINE, model.name),
                                        plan -> showPlan("Prepare " + model.name, plan))),
                        item(
                                "Dry run…",
                                Feather.EYE,
                                state.map(DryRunModel::canBegin),
                                (status, outputs) -> Directions.of(status).againstLoad(),
                                () -> DryRun.begin(workspace, model.name, model.status::refresh)),
                        item(
                                "Reload…",
                                Feather.REFRESH_CW,
                                real.map(Directions::holdsLoad),
                                (status, outputs) -> outputs.againstReload().or(Directions.of(status)::againstLoad),
                                this::reload),
                        item(
                                "Cut over",
                                Feather.FLAG,
                                real.map(Health::isRunning),
                                (status, outputs) -> outputs.againstCutover().or(Directions.of(status)::againstChange),
                                cutOver),
                        item(
                                "Reverse…",
                                Feather.REPEAT,
                                real.map(now -> now != PipelineState.ARCHIVED),
                                ReverseModel::objection,
                                () -> ReverseDialog.open(workspace, model.status.value.get(), model.status::refresh)),
                        item("Move…", Feather.SHUFFLE, real.map(any -> true), () -> MoveDialog.open(workspace, model)),
                        item(
                                "Export…",
                                Feather.DOWNLOAD,
                                state.map(any -> true),
                                () -> workspace.files().export(workspace, model.name, model.activity)),
                        item(
                                "Diagnostics…",
                                Feather.LIFE_BUOY,
                                state.map(any -> true),
                                () -> SupportDialogs.diagnostics(workspace, model)),
                        item(
                                "Save raw log…",
                                Feather.FILE_TEXT,
                                workspace
                                        .fleet()
                                        .may(UserRole.ADMIN)
                                        .flatMap(admin -> model.status.value.map(
                                                status -> admin && SupportDialogs.hasUnreadRecord(status))),
                                () -> SupportDialogs.saveRawLog(workspace, model.name)),
                        item(
                                "Archive…",
                                Feather.ARCHIVE,
                                state.map(now -> now != PipelineState.ARCHIVED),
                                () -> halt(
                                        "Archive",
                                        Routes.ARCHIVE_PIPELINE,
                                        Dialogs.Harm.GREAT,
                                        RELEASES + ". It is kept as a record, and can never start again.")),
                        item(
                                "Delete…",
                                Feather.TRASH_2,
                                state.map(any -> true),
                                () -> halt(
                                        "Delete",
                                        Routes.DELETE_PIPELINE,
                                        Dialogs.Harm.GREAT,
                                        RELEASES + ". Its settings, log and history are gone for good.")));
        HBox buttons = Layout.row(
                Layout.when(real.map(PipelineModel::canStart), start),
                Layout.when(
                        real.map(Health::isRunning),
                        Controls.button(
                                "Pause",
                                Feather.PAUSE,
                                () -> halt(
                                        "Pause",
                                        Routes.PAUSE_PIPELINE,
                                        Dialogs.Harm.NONE,
                                        "The source keeps its log meanwhile, which takes room there. Resuming copies nothing again."
                                                + whileBothRun(" The other direction waits until then.")))),
                Layout.when(dry, Controls.button("End dry run", Feather.SQUARE, this::endDryRun)),
                Layout.when(
                        real.map(Directions::holdsLoad),
                        Controls.button(
                                "Stop",
                                Feather.SQUARE,
                                () -> halt("Stop", Routes.STOP_PIPELINE, Dialogs.Harm.SOME, stopping()))),
                more);
        bar.getChildren()
                .setAll(
                        Controls.busy(model.activity),
                        workspace.forRole(UserRole.OPERATOR, Controls.enabled(model.activity.busy.not(), buttons)),
                        Layout.when(
                                workspace.fleet().role.map(UserRole.VIEWER::equals),
                                Controls.button(
                                        "Export…",
                                        Feather.DOWNLOAD,
                                        () -> workspace.files().export(workspace, model.name, model.activity))));
        return bar;
    }

    private static MenuItem item(String text, Ikon icon, ObservableValue<Boolean> enabled, Runnable action) {
        MenuItem item = new MenuItem(text, new FontIcon(icon));
        item.disableProperty().bind(enabled.map(met -> !met).orElse(true));
        item.setOnAction(event -> action.run());
        return item;
    }

    /** One that a stream, or the other direction, may stand against. A disabled item shows no tooltip, so the reason is in its text. */
    private MenuItem item(
            String text,
            Ikon icon,
            ObservableValue<Boolean> enabled,
            BiFunction<PipelineStatus, Outputs, Optional<String>> objection,
            Runnable action) {
        ObservableValue<String> reason = model.status.value.flatMap(status ->
                model.outputs.map(outputs -> objection.apply(status, outputs).orElse(null)));
        MenuItem item =
                item(text, icon, enabled.flatMap(met -> reason.map(any -> false).orElse(met)), action);
        item.setMnemonicParsing(false);
        item.textProperty()
                .bind(reason.map(why -> text.replace("…", "") + ": " + why).orElse(text));
        return item;
    }

    private String stopping() {
        return RELEASES
                + (model.status.value.get().spec().reverse() == null
                        ? ", but the next start loads every table afresh."
                        : ". It loads nothing, so what is written to its source before its next start is never carried.")
                + whileBothRun(
                        " The other direction goes on alone, and settles no conflicts: first stop writing to this one's source, and wait until both have caught up.");
    }

    private String whileBothRun(String words) {
        return Directions.of(model.status.value.get()).runBothWays() ? words : "";
    }

    private void endDryRun() {
        halt(
                new Dialogs.Question("End the dry run of " + model.name + "?", "End it", Dialogs.Harm.NONE, ""),
                Routes.STOP_PIPELINE,
                "Its hold on the source's log is removed, and the appliance forgets its counts. The pipeline can then be started.");
    }

    private void reload() {
        workspace
                .dialogs()
                .confirm(
                        question("Reload", Dialogs.Harm.SOME),
                        Texts.paragraph(
                                "Every table is copied again, and is out of step until its copy is done. If that would empty tables that hold rows, you are shown them first."),
                        () -> launch(Routes.RELOAD_PIPELINE, null));
    }

    private void launch(Route<StartRequest, StartResult> route, @Nullable PipelinePlan agreed) {
        model.launch(route, agreed, (outcome, plan) -> {
            if (outcome == StartResult.Outcome.REFUSED) {
                showPlan(model.name + " was not started", plan);
            } else {
                workspace.dialogs().confirm(starting(), Plans.emptied(plan), () -> launch(route, plan));
            }
        });
    }

    /** A way back empties nothing: it asks whether both sides hold the same rows. */
    private Dialogs.Question starting() {
        return model.status.value.get().spec().reverse() == null
                ? new Dialogs.Question(
                        "Empty the target tables of " + model.name + "?",
                        "Empty and load",
                        Dialogs.Harm.GREAT,
                        model.name)
                : question("Start", Dialogs.Harm.SOME);
    }

    private void showPlan(String title, PipelinePlan plan) {
        if (!Plans.canPrepare(plan)) {
            workspace.dialogs().tell(title, Plans.view(plan));
            return;
        }
        workspace
                .dialogs()
                .confirm(
                        new Dialogs.Question(title, "Create tables", Dialogs.Harm.NONE, ""),
                        Plans.view(plan),
                        () -> model.activity.call(
                                client -> Plans.prepare(client, model.name, plan),
                                after -> showPlan("Prepare " + model.name, after)));
    }

    private void halt(String verb, Route<HaltRequest, ?> route, Dialogs.Harm harm, String effect) {
        halt(question(verb, harm), route, effect);
    }

    private void halt(Dialogs.Question question, Route<HaltRequest, ?> route, String effect) {
        PipelineStatus status = model.status.value.get();
        CheckBox force = new CheckBox("Do not wait for the agent");
        VBox body = Layout.column(Texts.paragraph(effect));
        boolean unheard =
                status.state() != PipelineState.CREATED && status.agentPresence() != AgentView.Presence.ONLINE;
        if (unheard || model.activity.fault.get() != null) {
            body.getChildren()
                    .addAll(
                            Banners.of(
                                    Tone.WARNING,
                                    unheard
                                            ? "Agent " + status.spec().agent() + " is not reporting."
                                            : "The last attempt failed.",
                                    "You can go ahead without the agent. It may then go on writing until it hears of this, and the source may go on holding its log."),
                            force);
        }
        workspace
                .dialogs()
                .confirm(
                        question,
                        body,
                        () -> model.halt(route, force.isSelected(), () -> {
                            if (route.equals(Routes.DELETE_PIPELINE) && isOnShow()) {
                                workspace.navigation().overview();
                            } else {
                                model.status.refresh();
                            }
                        }));
    }

    private boolean isOnShow() {
        return bar.getScene() != null;
    }

    private Dialogs.Question question(String verb, Dialogs.Harm harm) {
        return new Dialogs.Question(verb + " " + model.name + "?", verb + " pipeline", harm, model.name);
    }
}
