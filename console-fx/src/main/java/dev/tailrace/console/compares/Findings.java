package dev.tailrace.console.compares;

import atlantafx.base.theme.Styles;
import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.compares.Difference;
import dev.tailrace.api.compares.TableFinding;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Grid;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.tables.TableActions;
import dev.tailrace.console.tables.TableOnTarget;
import java.util.List;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** The tables that differ or were not compared, beside the keys of the selected one. */
final class Findings {
    private static final int SHOWN_COLUMNS = 12;

    private final TableActions tables;
    private final KeysModel keys;
    private final ObservableValue<TableFinding> selected;
    private final HBox root;

    /** {@code ready} is whether a repair can begin. */
    Findings(TableActions tables, CompareModel model, Repairs repairs, ObservableValue<Boolean> ready) {
        this.tables = tables;
        keys = model.keys;
        Grid<TableFinding> grid = new Grid<>("Tables that differ or were not compared", model.findings, new Region())
                .column(
                        "Table",
                        300,
                        null,
                        finding -> Texts.twoLines(
                                finding.map(now -> now.table().toString()),
                                finding.map(now -> Verdicts.finding(now) + " on " + now.target())))
                .keepingOneSelected();
        selected = grid.selected;
        selected.map(Findings::key).subscribe((was, now) -> keys.forget());
        Label more = Layout.when(
                model.latest.map(run -> run.findings().size() >= CompareRun.MAX_FINDINGS),
                Texts.label(
                        "Only the first " + CompareRun.MAX_FINDINGS + " tables are listed.",
                        Styles.TEXT_SMALL,
                        Styles.TEXT_MUTED));
        ObservableValue<Boolean> repairable = selected.map(CompareModel::hasKeys);
        Button repair = Controls.button("", null, () -> {
            if (keys.chosen.ticked.get().isEmpty()) {
                repairs.table(selected.getValue());
            } else {
                repairs.chosen();
            }
        });
        repair.textProperty()
                .bind(keys.chosen.ticked.map(ticked ->
                        ticked.isEmpty() ? "Repair table…" : "Repair " + Figures.count(ticked.size(), "key") + "…"));
        Node tools = Layout.row(
                Layout.growing(Layout.lines(
                        Texts.bound(selected.map(now -> now.table() + " on " + now.target()), Styles.TEXT_BOLD),
                        Texts.bound(selected.map(Findings::counts), Styles.TEXT_SMALL, Styles.TEXT_MUTED))),
                tables.workspace()
                        .forRole(
                                UserRole.OPERATOR,
                                Layout.when(repairable, Controls.enabled(ready, repair)),
                                Controls.enabled(
                                        model.status.map(now ->
                                                TableActions.canChange(now) && now.state() != PipelineState.STOPPED),
                                        Controls.button(
                                                "Resync…",
                                                null,
                                                () -> tables.resync(List.of(key(selected.getValue())))))));
        VBox detail = Layout.styled(
                new VBox(
                        tools,
                        Layout.showing(selected.map(TableFinding::fault), fault -> Banners.of(Tone.WARNING, fault)),
                        Layout.when(
                                selected.map(TableFinding::needsResync),
                                Banners.of(
                                        Tone.WARNING,
                                        "Repairing keys cannot mend this table.",
                                        "It has no key, or too many of its rows differ. Resync it.")),
                        Layout.showing(keys.fault, fault -> Banners.note(Tone.DANGER, fault)),
                        Layout.when(repairable, Layout.growing(keyList()))),
                "checklist");
        detail.setMinWidth(0);
        detail.setPrefWidth(1);
        root = Layout.styled(
                new HBox(
                        Layout.styled(Layout.lines(Layout.styled(grid.table(), "two-lines"), more), "aside"),
                        Layout.when(selected.map(any -> true), Layout.growing(detail))),
                "evenly");
    }

    Node root() {
        return root;
    }

    @Nullable
    TableFinding selected() {
        return selected.getValue();
    }

    private Node keyList() {
        Node none = Texts.label("No key is left to repair here.", Styles.TEXT_MUTED);
        Grid<Difference> grid = new Grid<>(
                        "Keys that differ. Space chooses the selected ones, and Enter shows one whole.",
                        keys.rows,
                        none)
                .column(
                        "Key",
                        300,
                        null,
                        row -> Controls.tick(row.map(Findings::brief), row.map(Difference::key), keys.chosen))
                .column("On the target", 130, null, row -> Texts.bound(row.map(now -> Texts.words(now.kind()))))
                .column(
                        "Columns that differ",
                        220,
                        null,
                        row -> Texts.bound(row.map(now -> Texts.some(now.columns(), SHOWN_COLUMNS))))
                .onOpen(this::tell)
                .onSpace(rows ->
                        keys.chosen.toggle(rows.stream().map(Difference::key).toList()));
        keys.page
                .map(KeysModel.Page::offset)
                .subscribe((was, now) -> grid.table().scrollTo(0));
        Node pager = Layout.row(
                Layout.spacer(),
                Texts.bound(keys.page.map(KeysModel.Page::place), Styles.TEXT_MUTED),
                Controls.enabled(
                        keys.page.map(KeysModel.Page::hasPrevious),
                        Layout.styled(
                                Controls.icon("Previous keys", Feather.CHEVRON_LEFT, keys::previous), Styles.SMALL)),
                Controls.enabled(
                        keys.page.map(KeysModel.Page::hasNext),
                        Layout.styled(Controls.icon("Next keys", Feather.CHEVRON_RIGHT, keys::next), Styles.SMALL)));
        Node list = Layout.lines(
                Layout.styled(grid.table(), Styles.DENSE),
                Layout.when(keys.page.map(page -> page.hasPrevious() || page.hasNext()), pager));
        Node offer = Layout.styled(
                new VBox(
                        Texts.muted(
                                "The keys are rows' data. They come from the agent when you ask, and neither the appliance nor this console stores them."),
                        Layout.when(
                                keys.asking.not(),
                                Controls.button("Show keys", Feather.KEY, () -> keys.open(key(selected.getValue())))),
                        Layout.when(keys.asking, Controls.spinner())),
                "empty-state",
                "tile");
        keys.page.subscribe((was, now) -> {
            if (was == null && now != null) {
                Layout.focusFirst(list);
            }
        });
        return new StackPane(Layout.when(keys.page.isNull(), offer), Layout.when(keys.page.isNotNull(), list));
    }

    private void tell(Difference row) {
        String meaning = switch (row.kind()) {
            case MISSING -> "The source has this row, and " + row.target() + " lacks it.";
            case EXTRA -> "The source has no such row, and " + row.target() + " has one.";
            case DIFFERING -> "On " + row.target() + " it differs in " + String.join(", ", row.columns()) + ".";
        };
        tables.workspace()
                .dialogs()
                .tell(
                        "A row of " + row.table(),
                        Layout.column(Texts.code("the key", row.key(), 10), Texts.paragraph(meaning)));
    }

    /** A label measures all of its text, and a key can be very long. */
    private static String brief(Difference row) {
        return row.key().length() > 200 ? row.key().substring(0, 200) + "…" : row.key();
    }

    private static String counts(TableFinding finding) {
        return !Verdicts.differs(finding)
                ? "Not compared"
                : Figures.count(finding.sourceRows(), "row") + " on the source, " + Figures.count(finding.targetRows())
                        + " on the target"
                        + (finding.columns().isEmpty()
                                ? ""
                                : " · differs in " + Texts.some(finding.columns(), SHOWN_COLUMNS));
    }

    private static TableOnTarget.Key key(TableFinding finding) {
        return new TableOnTarget.Key(finding.target(), finding.table());
    }
}
