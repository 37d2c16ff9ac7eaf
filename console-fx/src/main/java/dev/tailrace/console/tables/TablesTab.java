package dev.tailrace.console.tables;

import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Grid;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import org.kordamp.ikonli.feather.Feather;

/** The tables of a pipeline, and what can be done to them. */
public final class TablesTab {
    private TablesTab() {}

    /** {@code status} need not change while the tab is hidden. {@code configure} opens a table's rules. */
    public static Node of(
            TableActions actions,
            TablesModel model,
            ObservableValue<PipelineStatus> status,
            Consumer<TableOnTarget> configure) {
        Node none = Banners.empty(
                Feather.GRID,
                "No tables to show",
                "None matches the search, or the pipeline's tables are not known yet.");
        Grid<TableOnTarget> grid = new Grid<>("Tables", model.rows, none)
                .text("Table", 330, row -> row.table().toString())
                .text("Target", 170, TableOnTarget::target)
                .column("State", 150, Comparator.comparing(TableOnTarget::standing), TablesTab::state)
                .column(
                        "Load",
                        160,
                        Comparator.comparingInt(TableOnTarget::percent),
                        row -> Controls.bar(row.map(TableOnTarget::percent)))
                .column(
                        "Rows copied",
                        130,
                        Comparator.comparingLong(TableOnTarget::rowsCopied),
                        row -> Texts.bound(row.map(now -> Figures.count(now.rowsCopied()))))
                .onOpen(row -> actions.workspace().navigation().schema(actions.pipeline(), row.target(), row.table()))
                .multiple();
        ObservableValue<String> noResync = Bindings.createStringBinding(
                () -> actions.againstResync(keys(grid)).orElse(null),
                grid.table().getSelectionModel().getSelectedItems());
        ObservableValue<Boolean> mayResync =
                grid.selected.flatMap(row -> noResync.map(any -> false).orElse(row.progress() != null));
        Node tools = Layout.row(actions.workspace()
                .forRole(
                        UserRole.OPERATOR,
                        grid.action("Configure…", Feather.SLIDERS, any -> true, configure),
                        Controls.enabled(
                                mayResync,
                                Controls.button("Resync…", Feather.REFRESH_CW, () -> actions.resync(keys(grid)))),
                        grid.action("Remove…", Feather.MINUS, any -> true, any -> actions.remove(keys(grid))),
                        Controls.button(
                                "Add tables…",
                                Feather.PLUS,
                                () -> actions.add(status.getValue().spec()))));
        return Layout.styled(
                Layout.column(
                        Layout.row(
                                Controls.search(model.rows.search, "Search tables"),
                                grid.sortMenu("What needs attention"),
                                Layout.spacer(),
                                Layout.when(status.map(TableActions::canChange), tools)),
                        Banners.faultOf(model.listing),
                        grid.table(),
                        Layout.showing(
                                status.flatMap(now -> noResync.map(why -> TableActions.canChange(now) ? why : null)),
                                Texts::muted),
                        TableActions.fixed(status)),
                "tab-body");
    }

    public static Label state(ObservableValue<TableOnTarget> table) {
        ObservableValue<TableOnTarget.Standing> standing = table.map(TableOnTarget::standing);
        return Texts.badge(
                standing.map(TableOnTarget.Standing::words),
                standing.map(TableOnTarget.Standing::tone).orElse(Tone.NEUTRAL));
    }

    private static List<TableOnTarget.Key> keys(Grid<TableOnTarget> grid) {
        return grid.allSelected().stream().map(TableOnTarget::key).toList();
    }
}
