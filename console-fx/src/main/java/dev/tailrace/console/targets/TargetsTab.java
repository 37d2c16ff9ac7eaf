package dev.tailrace.console.targets;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.rules.TableRule;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.link.FleetModel;
import dev.tailrace.console.link.RowsModel;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Grid;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Workspace;
import dev.tailrace.console.rules.ConfigureDialog;
import dev.tailrace.console.rules.RuleWords;
import dev.tailrace.console.tables.TableActions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TableView;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** A pipeline's targets, each with its own state, and the rules of the selected one. */
public final class TargetsTab {
    private static final int ROW_PIXELS = 48;
    private static final int HEADER_PIXELS = 42;
    private static final int SHOWN_ROWS = 4;
    private static final int SHOWN_RULES = 50;

    private TargetsTab() {}

    public static Node of(
            Workspace workspace, String pipeline, ObservableValue<PipelineStatus> status, Runnable changed) {
        TargetActions actions = new TargetActions(workspace, pipeline, changed);
        RowsModel<TargetRow> rows = new RowsModel<>(TargetRow::name, TargetRow::name);
        status.map(TargetRow::in).subscribe(rows::show);
        Grid<TargetRow> grid = new Grid<>("Targets", rows, new Region())
                .column(
                        "Target",
                        290,
                        null,
                        row -> Texts.twoLines(
                                row.map(TargetRow::name), row.map(now -> where(workspace.fleet(), now.name()))))
                .column("State", 140, null, row -> Texts.badge(row.map(TargetRow::state), row.map(TargetRow::tone)))
                .column(
                        "Lag",
                        90,
                        null,
                        row -> Layout.toned(row.map(TargetRow::lagTone), Texts.bound(row.map(TargetRow::lag), "toned")))
                .column("Rate", 100, null, row -> Texts.bound(row.map(TargetRow::rate)))
                .column("Tables in step", 125, null, row -> Texts.bound(row.map(TargetRow::tables)))
                .column("Position", 220, null, row -> Texts.bound(row.map(TargetRow::position)))
                .keepingOneSelected();
        TableView<?> table = Layout.styled(grid.table(), "two-lines");
        VBox.setVgrow(table, Priority.NEVER);
        table.setMinHeight(Region.USE_PREF_SIZE);
        rows.rows.subscribe(
                () -> table.setPrefHeight(HEADER_PIXELS + ROW_PIXELS * Math.min(SHOWN_ROWS, rows.rows.size())));

        // One button, so that the keyboard stays on it.
        Button pause = Controls.singleClick(Controls.button("", null, () -> {
            TargetRow row = grid.selected.getValue();
            if (row.paused()) {
                actions.resume(row.name());
            } else {
                actions.pause(row.name(), status.getValue());
            }
        }));
        ObservableValue<Boolean> paused = grid.selected.map(TargetRow::paused).orElse(false);
        pause.textProperty().bind(paused.map(now -> now ? "Resume target" : "Pause target…"));
        pause.graphicProperty().bind(paused.map(now -> new FontIcon(now ? Feather.PLAY : Feather.PAUSE)));
        ObservableValue<Boolean> chosen = grid.selected.map(any -> true).orElse(false);
        Node tools = Layout.row(
                Controls.busy(actions.activity()),
                Layout.spacer(),
                workspace.forRole(
                        UserRole.OPERATOR,
                        grid.action(
                                "Configure…",
                                Feather.SLIDERS,
                                any -> true,
                                row -> ConfigureDialog.stored(workspace, status.getValue(), row.name(), null, changed)),
                        Controls.enabled(
                                chosen.flatMap(any -> status.map(now -> any && TargetActions.canPause(now))), pause),
                        Controls.enabled(
                                chosen.flatMap(any -> status.map(
                                        now -> any && now.spec().targets().size() > 1)),
                                Controls.button(
                                        "Remove target…",
                                        Feather.MINUS,
                                        () -> actions.remove(
                                                grid.selected.getValue().name()))),
                        Controls.button(
                                "Add target…",
                                Feather.PLUS,
                                () -> AddTargetDialog.open(workspace, status.getValue(), changed))));
        ScrollPane rules = Layout.scrolling(Layout.showing(grid.selected.map(TargetRow::spec), TargetsTab::rules));
        rules.setFocusTraversable(true);
        rules.setAccessibleText("The rules of the selected target");
        return Layout.styled(
                Layout.column(
                        Layout.when(
                                status.flatMap(now -> workspace
                                        .fleet()
                                        .may(UserRole.OPERATOR)
                                        .map(may -> may && TableActions.canChange(now))),
                                tools),
                        Banners.faultOf(actions.activity()),
                        table,
                        TableActions.fixed(status),
                        rules),
                "tab-body");
    }

    private static String where(FleetModel fleet, String connection) {
        return fleet.connection(connection)
                .map(view -> Stream.of(
                                fleet.engine(view.engine())
                                        .map(EngineDescriptor::title)
                                        .orElse(view.engine()),
                                fleet.place(view))
                        .filter(part -> !part.isEmpty())
                        .collect(joining(" · ")))
                .orElse("");
    }

    private static Node rules(PipelineSpec.TargetSpec target) {
        String summary = RuleWords.of(target);
        List<TableRule> all = target.allRules();
        VBox view = Layout.column(
                Layout.lines(
                        Texts.heading("Rules of " + target.connection()),
                        Texts.muted(
                                summary.isEmpty()
                                        ? "None: it gets every row and column, under the source's names."
                                        : summary)),
                Texts.facts(all.stream()
                        .limit(SHOWN_RULES)
                        .map(rule -> Map.entry(rule.table(), String.join("\n", RuleWords.parts(rule))))
                        .toList()));
        if (all.size() > SHOWN_RULES) {
            view.getChildren()
                    .add(Texts.muted("And " + Figures.count(all.size() - SHOWN_RULES) + " more, which Export shows."));
        }
        return view;
    }
}
