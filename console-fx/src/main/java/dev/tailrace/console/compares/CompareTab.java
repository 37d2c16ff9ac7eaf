package dev.tailrace.console.compares;

import atlantafx.base.theme.Styles;
import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.compares.RepairResult;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Grid;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.tables.TableActions;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** Whether a pipeline's targets are right, what differs, and the ways to mend it. */
public final class CompareTab {
    private enum View {
        DIFFERENCES,
        ALL_COMPARES
    }

    /** The least that a list gets. Below that the tab scrolls. */
    private static final int LIST_HEIGHT = 220;

    private final TableActions tables;
    private final CompareModel model;
    private final ObservableValue<Boolean> mayOperate;
    private final ObservableValue<Boolean> running;

    /** Whether a compare or a repair can begin. */
    private final ObservableValue<Boolean> ready;

    private final ScrollPane root;

    /** {@code schedule} leads to the settings. */
    public CompareTab(TableActions tables, CompareModel model, Runnable schedule) {
        this.tables = tables;
        this.model = model;
        running =
                model.latest.map(run -> run.state() == CompareRun.State.RUNNING).orElse(false);
        ready = model.obstacle.map(any -> false).orElse(true).flatMap(free -> running.map(busy -> free && !busy));
        mayOperate = tables.workspace().fleet().may(UserRole.OPERATOR);
        Repairs repairs = new Repairs(tables.workspace(), model);
        ObservableValue<Boolean> mayRepair = ready.flatMap(free -> model.mendable.map(may -> free && may));
        Findings findings = new Findings(tables, model, repairs, mayRepair);
        ObjectProperty<View> view = new SimpleObjectProperty<>();
        ObservableValue<Boolean> found =
                model.latest.map(run -> !run.findings().isEmpty()).orElse(false);
        found.subscribe(any -> view.set(any ? View.DIFFERENCES : View.ALL_COMPARES));
        Node tools = Layout.row(
                Layout.when(found, Controls.segments(view, List.of(View.values()), Texts::words)),
                Layout.when(found.map(any -> !any), Texts.heading("All compares")),
                Layout.showing(model.repaired, this::outcome),
                Layout.spacer(),
                tables.workspace()
                        .forRole(
                                UserRole.OPERATOR,
                                Controls.enabled(
                                        model.outputs.map(outputs ->
                                                outputs.againstCompare().isEmpty()),
                                        Controls.button("Schedule…", Feather.CLOCK, schedule)),
                                Controls.enabled(
                                        mayRepair,
                                        Layout.row(
                                                Controls.button(
                                                        "Repair by key…",
                                                        Feather.EDIT_3,
                                                        () -> repairs.typed(findings.selected())),
                                                Layout.when(
                                                        model.latest.map(CompareModel::hasKeys),
                                                        Controls.primary(
                                                                "Repair all…", Feather.TOOL, repairs::all))))));
        StackPane lists = Layout.growing(new StackPane(
                Layout.when(view.isEqualTo(View.DIFFERENCES), findings.root()),
                Layout.when(view.isEqualTo(View.ALL_COMPARES), earlier())));
        lists.setMinHeight(LIST_HEIGHT);
        lists.setPrefHeight(LIST_HEIGHT);
        root = Layout.scrolling(Layout.styled(
                Layout.column(
                        Banners.faultOf(model.list),
                        Layout.when(
                                model.list.value.isNull().and(model.list.fault.isNull()),
                                Banners.loading("Asking the appliance…")),
                        verdict(),
                        Banners.faultOf(model.activity),
                        Layout.showing(
                                model.repaired.map(result -> result.problems().isEmpty() ? null : result.problems()),
                                Banners::warnings),
                        Layout.when(model.list.value.isNotNull(), Layout.growing(Layout.column(tools, lists)))),
                "tab-body"));
        root.setFitToHeight(true);
    }

    public Node root() {
        return root;
    }

    private Node verdict() {
        Label next = Texts.muted("");
        next.textProperty().bind(model.next.flatMap(model.obstacle::orElse));
        Node below = Layout.lines(
                Layout.when(running, Controls.bar(model.latest.map(Verdicts::percent))),
                Layout.when(
                        running.flatMap(busy -> model.obstacle.map(any -> true).orElse(!busy)), next));
        // One button, so that the keyboard stays on it as the compare begins and ends.
        Button act = Controls.singleClick(Controls.button("", null, () -> {
            if (running.getValue()) {
                model.cancel();
            } else {
                model.start();
            }
        }));
        act.textProperty().bind(running.map(busy -> busy ? "Cancel compare" : "Compare now"));
        return Banners.live(
                model.verdict,
                below,
                Controls.busy(model.activity),
                Layout.when(
                        mayOperate, Controls.enabled(running.flatMap(busy -> ready.map(free -> free || busy)), act)));
    }

    private Node outcome(RepairResult result) {
        Label label = Texts.label("Repaired " + Figures.count(result.repaired(), "key") + ".", "headline");
        label.setGraphic(Banners.icon(result.problems().isEmpty() ? Tone.SUCCESS : Tone.WARNING));
        return Layout.row(label);
    }

    private Node earlier() {
        Node none = Banners.empty(Feather.CHECK_SQUARE, "No compares yet", "Each is listed here, with what it found.");
        Grid<CompareRun> grid = new Grid<>("Compares, newest first. Enter shows what one found.", model.earlier, none)
                .text("Began", 165, run -> Texts.time(run.startedAt()))
                .text("By", 100, run -> run.scheduled() ? "Schedule" : "Request")
                .column(
                        "Result",
                        115,
                        Comparator.comparing(Verdicts::state),
                        run -> Texts.badge(
                                run.map(Verdicts::state),
                                run.map(now -> Verdicts.of(now, now.startedAt()).tone())))
                .column(
                        "Tables",
                        80,
                        Comparator.comparingInt(CompareRun::distinctTables),
                        run -> Texts.bound(run.map(now -> Figures.count(now.distinctTables()))))
                .column(
                        "Rows",
                        115,
                        Comparator.comparingLong(CompareRun::rows),
                        run -> Texts.bound(run.map(now -> Figures.count(now.rows()))))
                .column(
                        "Differences",
                        270,
                        Comparator.comparingLong(run -> run.drift().total()),
                        run -> Texts.bound(run.map(Verdicts::found)))
                .column(
                        "Took",
                        90,
                        null,
                        run -> Texts.bound(run.map(now -> now.finishedAt() == null
                                ? "–"
                                : Figures.duration(Verdicts.took(now, now.startedAt())))))
                .onOpen(this::tell);
        return Layout.styled(grid.table(), Styles.DENSE);
    }

    private void tell(CompareRun run) {
        VBox body = Layout.column(Banners.of(Verdicts.of(run, Instant.now())));
        body.getChildren()
                .add(Texts.facts(run.findings().stream()
                        .map(finding -> Map.entry(
                                finding.table() + " on " + finding.target(),
                                finding.fault() == null
                                        ? Verdicts.finding(finding)
                                        : finding.fault().message()))
                        .toList()));
        tables.workspace().dialogs().tell("The compare of " + Texts.time(run.startedAt()), body);
    }
}
