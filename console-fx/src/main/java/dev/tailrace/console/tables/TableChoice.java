package dev.tailrace.console.tables;

import atlantafx.base.theme.Styles;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.tables.TableSummary;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Dialogs;
import dev.tailrace.console.parts.Grid;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import java.util.Comparator;
import java.util.List;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The list in which tables of a source are ticked. */
public final class TableChoice {
    private static final PseudoClass UNUSABLE = PseudoClass.getPseudoClass("unusable");

    private final Dialogs dialogs;
    private final TableChoiceModel choice;
    private final VBox root;

    /** {@code none} says why the list may be empty. */
    public TableChoice(Dialogs dialogs, TableChoiceModel choice, Activity listing, Runnable listAgain, String none) {
        this.dialogs = dialogs;
        this.choice = choice;
        Node placeholder = new StackPane(
                Layout.when(listing.busy, Banners.loading("Listing the source's tables…")),
                Layout.when(listing.busy.not(), Banners.empty(Feather.SEARCH, "No table to show", none)));
        Grid<TableSummary> grid = new Grid<>(
                        "Tables of the source. Space chooses the selected ones.", choice.rows, placeholder)
                .column("Table", 290, Comparator.comparing(TableSummary::table), this::tick)
                .column(
                        "Rows, about",
                        150,
                        Comparator.comparingLong(TableSummary::estimatedRows),
                        table -> Texts.bound(
                                table.map(now -> now.estimatedRows() <= 0 ? "–" : Figures.count(now.estimatedRows())),
                                Styles.TEXT_MUTED))
                .column(
                        "Why it cannot be used",
                        300,
                        null,
                        table -> Texts.bound(table.map(TableChoice::reason), "toned", Tone.WARNING.style()))
                .onOpen(this::explain)
                .onSpace(choice::toggle);
        Button again = Controls.icon("List the tables again", Feather.REFRESH_CW, listAgain);
        Label count = Texts.bound(
                Bindings.createStringBinding(
                        () -> Figures.count(choice.chosen.get().size()) + " of "
                                + Figures.count(choice.all.get().size()) + " chosen",
                        choice.chosen,
                        choice.all),
                Styles.TEXT_MUTED);
        count.setMinWidth(Region.USE_PREF_SIZE);
        root = Layout.column(
                Layout.row(
                        Controls.search(choice.rows.search, "Search tables"),
                        grid.sortMenu("As listed"),
                        Controls.button("Choose shown", null, () -> choice.choose(choice.rows.shown(), true)),
                        Controls.button("Clear shown", null, () -> choice.choose(choice.rows.shown(), false)),
                        Layout.spacer(),
                        again),
                Layout.styled(grid.table(), Styles.DENSE),
                Layout.row(
                        count,
                        Layout.spacer(),
                        Texts.label("Open a table that is struck out for its remedy.", Styles.TEXT_MUTED)));
    }

    public VBox root() {
        return root;
    }

    private Node tick(ObservableValue<TableSummary> table) {
        CheckBox box =
                Controls.tick(table.map(now -> now.table().toString()), table.map(TableSummary::table), choice.ticks);
        table.subscribe(now -> {
            box.setDisable(now.refusal() != null);
            box.pseudoClassStateChanged(UNUSABLE, now.refusal() != null);
        });
        return box;
    }

    private static String reason(TableSummary table) {
        Check refusal = table.refusal();
        return refusal == null ? "" : refusal.detail().replace("Table " + table.table(), "It");
    }

    private void explain(TableSummary table) {
        Check refusal = table.refusal();
        if (refusal == null) {
            choice.toggle(List.of(table));
        } else {
            dialogs.tell(table.table() + " cannot be replicated as it is", Banners.checklist(List.of(refusal)));
        }
    }
}
