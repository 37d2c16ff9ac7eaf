package dev.tailrace.console.schemas;

import atlantafx.base.theme.Styles;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.console.link.FleetModel;
import dev.tailrace.console.link.Watched;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Grid;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Workspace;
import dev.tailrace.console.tables.TableActions;
import dev.tailrace.console.tables.TableOnTarget;
import dev.tailrace.console.tables.TablesTab;
import java.util.Comparator;
import java.util.List;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** Each table's status and history, for one pipeline at a time. */
public final class SchemasPage {
    private final Workspace workspace;
    private final ObjectProperty<String> pipeline = new SimpleObjectProperty<>();
    private final VBox root;

    /** A table that another page has sent the user to, until it is selected. */
    private final ObjectProperty<TableOnTarget.Key> wanted = new SimpleObjectProperty<>();

    public SchemasPage(Workspace workspace) {
        this.workspace = workspace;
        Watched<List<PipelineSummary>> all = workspace.fleet().pipelines;
        ObservableValue<List<String>> names =
                all.value.map(each -> each.stream().map(PipelineSummary::name).toList());
        VBox choice = Layout.showing(names.map(each -> each.isEmpty() ? null : each), each -> {
            ComboBox<String> box = Layout.styled(Controls.choice(pipeline, each, name -> name), "search");
            box.setAccessibleText("Pipeline");
            return box;
        });
        choice.setAlignment(Pos.CENTER);
        Node none = Banners.placeholder(
                all,
                Banners.empty(
                        Feather.LAYERS,
                        "No pipelines yet",
                        "The tables of each are listed here, with what the source has done to them."));
        root = Layout.page(
                Layout.header("Schemas", "How each table stands, and what the source has done to it.", choice),
                Layout.when(pipeline.isNull(), Layout.growing(new StackPane(none))),
                Layout.shrinking(Layout.growing(Layout.showing(pipeline, this::tables))));
        names.when(Layout.isShown(root)).subscribe(this::choose);
        Layout.isShown(root).subscribe(shown -> choose(names.getValue()));
    }

    public Node root() {
        return root;
    }

    public void show(String name, String target, TableName table) {
        pipeline.set(name);
        wanted.set(new TableOnTarget.Key(target, table));
    }

    private void choose(@Nullable List<String> names) {
        if (root.getScene() != null && names != null && (pipeline.get() == null || !names.contains(pipeline.get()))) {
            pipeline.set(SchemasModel.mostUrgent(FleetModel.known(workspace.fleet().pipelines))
                    .orElse(null));
        }
    }

    private Node tables(String name) {
        SchemasModel model = new SchemasModel(workspace.link(), name);
        TableActions actions = new TableActions(workspace, name, model.tables::refresh);
        VBox view = Layout.column();
        ObservableValue<PipelineSummary> summary = workspace
                .fleet()
                .pipelines
                .value
                .when(Layout.isShown(view))
                .map(all -> all.stream()
                        .filter(each -> each.name().equals(name))
                        .findFirst()
                        .orElse(null));
        Node none =
                Banners.empty(Feather.LAYERS, "No tables to show", "They are listed once the pipeline has started.");
        Grid<SchemasModel.Row> grid = new Grid<>(
                        "Tables of " + name, model.rows, Banners.placeholder(model.tables, none))
                .column(
                        "Table",
                        230,
                        Comparator.comparing(row -> row.table().table()),
                        row -> Texts.twoLines(
                                row.map(now -> now.table().table().toString()),
                                row.map(now -> now.table().target())))
                .column(
                        "State",
                        150,
                        Comparator.comparing(row -> row.table().standing()),
                        row -> TablesTab.state(row.map(SchemasModel.Row::table)))
                .column(
                        "Last event",
                        110,
                        Comparator.comparing(SchemasModel.Row::changedAt),
                        row -> Texts.bound(
                                row.map(now -> now.history().isEmpty() ? "–" : Texts.day(now.changedAt())),
                                Styles.TEXT_MUTED))
                .keepingOneSelected();
        grid.table().getStyleClass().add("two-lines");
        view.getChildren()
                .addAll(
                        Layout.showing(summary.map(SchemasModel::caveat), Banners::of),
                        Banners.faultOf(model.tables),
                        Layout.row(
                                Controls.search(model.rows.search, "Search tables and changes"),
                                grid.sortMenu("What needs attention"),
                                Texts.bound(
                                        model.tables.value.map(SchemasModel::summary),
                                        Styles.TEXT_SMALL,
                                        Styles.TEXT_MUTED),
                                Layout.spacer(),
                                Controls.button(
                                        "Open pipeline",
                                        Feather.ARROW_RIGHT,
                                        () -> workspace.navigation().pipeline(name))),
                        Layout.shrinking(Layout.growing(Layout.styled(
                                Layout.evenly(
                                        grid.table(),
                                        new TableDetail(actions, grid.selected, summary.map(PipelineSummary::state))
                                                .root()),
                                "apart"))));
        Runnable select = () -> {
            TableOnTarget.Key key = wanted.get();
            if (key != null && model.tables.value.get() != null) {
                wanted.set(null);
                model.rows.search.set("");
                grid.select(row -> row.table().key().equals(key));
            }
        };
        Layout.everySecond(view, () -> {
            model.tables.refresh();
            select.run();
        });
        model.tables.value.subscribe((was, now) -> select.run());
        return view;
    }
}
