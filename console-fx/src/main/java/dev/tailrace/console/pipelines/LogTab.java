package dev.tailrace.console.pipelines;

import atlantafx.base.theme.Styles;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** The latest entries of a pipeline's log. */
final class LogTab {
    private LogTab() {}

    static Node of(PipelineModel model) {
        VBox entries = Layout.showing(model.log.value, all -> {
            VBox list = Layout.styled(new VBox(), "checklist");
            for (int index = all.size() - 1; index >= Math.max(0, all.size() - 200); index--) {
                LogEntry entry = all.get(index);
                Label time = Texts.label(Texts.time(entry.at()), Styles.TEXT_MUTED);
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
}
