package dev.tailrace.console.pairs;

import atlantafx.base.theme.Styles;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.console.link.Watched;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Grid;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Remedies;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Workspace;
import java.util.Comparator;
import java.util.List;
import javafx.beans.property.SimpleStringProperty;
import javafx.scene.Node;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.Tab;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The list of pairs, with all that keeps the selected one from being ready. */
public final class PairsTab {
    private final PairActions actions;
    private final Tab tab = new Tab();

    public PairsTab(Workspace workspace) {
        actions = new PairActions(workspace);
        Watched<List<PairView>> pairs = workspace.fleet().pairs;
        PairsModel model = new PairsModel(pairs.value);
        Node none = Banners.empty(
                Feather.COPY,
                "No pairs yet",
                "A standby runs no work of its own, and takes over an agent's pipelines when that falls silent.",
                workspace.forRole(UserRole.ADMIN, Controls.primary("Pair the first two", Feather.PLUS, this::add)));
        Grid<PairView> grid = new Grid<>("Pairs", model.rows, Banners.placeholder(pairs, none))
                .text("Primary", 220, PairView::primary)
                .text("Standby", 220, PairView::standby)
                .column(
                        "State",
                        150,
                        Comparator.comparing(PairView::ready),
                        pair -> Texts.badge(pair.map(PairsModel::state), pair.map(PairsModel::tone)))
                .column(
                        "Takes over after",
                        170,
                        Comparator.comparingInt(PairView::takeoverSeconds),
                        pair -> Texts.bound(pair.map(PairsModel::takeoverTime)))
                .text(
                        "Last takeover",
                        220,
                        pair -> pair.lastTakeover() == null
                                ? "–"
                                : Texts.time(pair.lastTakeover().at()))
                .keepingOneSelected();
        HBox tools = Layout.row(
                Controls.search(model.rows.search, "Search pairs"),
                grid.sortMenu("What needs attention"),
                Layout.spacer(),
                workspace.forRole(
                        UserRole.OPERATOR,
                        grid.action("Take over…", Feather.REPEAT, PairView::ready, actions::takeOver)),
                workspace.forRole(
                        UserRole.ADMIN,
                        grid.action("Takeover time…", Feather.CLOCK, any -> true, actions::retime),
                        grid.action("Unpair…", Feather.MINUS, any -> true, actions::unpair)));
        ScrollPane details = Layout.scrolling(Layout.showing(grid.selected, PairsTab::details));
        details.setFocusTraversable(true);
        details.setAccessibleText("The selected pair");
        // They share the height evenly, however many reasons there are.
        details.setPrefHeight(1);
        grid.table().setPrefHeight(1);
        tab.textProperty().bind(model.title);
        tab.setContent(Layout.styled(
                Layout.column(tools, grid.table(), Layout.when(grid.selected.map(any -> true), details)), "tab-body"));
    }

    public Tab tab() {
        return tab;
    }

    public void add() {
        actions.pair();
    }

    private static Node details(PairView pair) {
        VBox view = Layout.styled(
                new VBox(Banners.headline(
                        PairsModel.tone(pair),
                        new SimpleStringProperty(pair.standby() + (pair.ready() ? " is" : " is not")
                                + " ready to take over from " + pair.primary() + "."))),
                "checklist",
                "tile");
        pair.obstacles()
                .forEach(fault -> view.getChildren()
                        .add(new VBox(
                                Texts.paragraph(fault.message(), Styles.TEXT_BOLD),
                                Texts.paragraph(Remedies.of(fault)))));
        view.getChildren().add(Texts.muted(PairsModel.lastTakeover(pair)));
        return new VBox(view);
    }
}
