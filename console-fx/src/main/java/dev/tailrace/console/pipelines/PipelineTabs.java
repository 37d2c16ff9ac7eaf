package dev.tailrace.console.pipelines;

import atlantafx.base.theme.Styles;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.link.RowsModel;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Grid;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The tables and the log of a pipeline. */
final class PipelineTabs {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneId.systemDefault());

    private record TableOnTarget(String target, TableProgress progress) {}

    private PipelineTabs() {}

    static ProgressBar bar(ObservableValue<Integer> percent) {
        ProgressBar bar = Layout.styled(new ProgressBar(0), Styles.SMALL);
        bar.setMaxWidth(Double.MAX_VALUE);
        bar.progressProperty().bind(percent.map(now -> now / 100.0));
        bar.accessibleTextProperty().bind(percent.map(now -> now + " percent"));
        return bar;
    }

    static Node tables(ObservableValue<PipelineStatus> status) {
        RowsModel<TableOnTarget> rows = new RowsModel<>(
                row -> List.of(row.target(), row.progress().table()),
                row -> row.progress().table() + " " + row.target() + " "
                        + Texts.words(row.progress().state()));
        status.map(now -> Health.targets(now.progress()).stream()
                        .flatMap(target ->
                                target.tables().stream().map(table -> new TableOnTarget(target.connection(), table)))
                        .toList())
                .subscribe(rows::show);
        Grid<TableOnTarget> grid = new Grid<>(
                        "Tables",
                        rows,
                        Banners.empty(
                                Feather.GRID,
                                "No tables to show",
                                "They are listed once the pipeline has started, if they match the search."))
                .text("Table", 340, row -> row.progress().table().toString())
                .text("Target", 160, TableOnTarget::target)
                .column(
                        "State",
                        120,
                        Comparator.comparing(row -> row.progress().state()),
                        row -> Texts.badge(
                                row.map(now -> Texts.words(now.progress().state())),
                                row.map(now -> tone(now.progress().state()))))
                .column(
                        "Load",
                        180,
                        Comparator.comparingInt(row -> row.progress().percent()),
                        row -> bar(row.map(now -> now.progress().percent())))
                .column(
                        "Rows copied",
                        140,
                        Comparator.comparingLong(row -> row.progress().rowsCopied()),
                        row -> Texts.bound(
                                row.map(now -> Figures.count(now.progress().rowsCopied()))));
        return Layout.styled(
                Layout.column(
                        Layout.row(Controls.search(rows.search, "Search tables"), grid.sortMenu("As listed")),
                        grid.table()),
                "tab-body");
    }

    static Node log(PipelineModel model) {
        VBox entries = Layout.showing(model.log.value, all -> {
            VBox list = Layout.styled(new VBox(), "checklist");
            for (int index = all.size() - 1; index >= Math.max(0, all.size() - 200); index--) {
                LogEntry entry = all.get(index);
                Label time = Texts.label(TIME.format(entry.at()), Styles.TEXT_MUTED);
                time.setMinWidth(Region.USE_PREF_SIZE);
                Label message = entry.level() == LogEntry.Level.INFO
                        ? Texts.paragraph(entry.message())
                        : Texts.paragraph(
                                Texts.words(entry.level()) + ". " + entry.message(),
                                "toned",
                                (entry.level() == LogEntry.Level.ERROR ? Tone.DANGER : Tone.WARNING).style());
                list.getChildren().add(Layout.styled(new HBox(time, message), "entry"));
            }
            return list;
        });
        ScrollPane pane = Layout.scrolling(Layout.styled(
                Layout.column(
                        Layout.showing(model.log.fault, fault -> Banners.of(Tone.DANGER, fault)),
                        Layout.when(
                                model.log.value.isNull().and(model.log.fault.isNull()),
                                Banners.loading("Asking the appliance…")),
                        entries),
                "tab-body"));
        pane.setFocusTraversable(true);
        pane.setAccessibleText("The latest log entries, newest first");
        return pane;
    }

    private static Tone tone(TableProgress.State state) {
        return switch (state) {
            case WAITING -> Tone.NEUTRAL;
            case LOADING, JOINING -> Tone.ACCENT;
            case IN_STEP -> Tone.SUCCESS;
            case DOUBTED, HELD, STALE -> Tone.WARNING;
        };
    }
}
