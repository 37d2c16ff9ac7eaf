package dev.tailrace.console.wizard;

import dev.tailrace.console.compares.ScheduleForm;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Workspace;
import dev.tailrace.console.pipelines.Settings;
import dev.tailrace.console.tables.TableChoice;
import java.util.List;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

/** Choosing tables, and the pipeline's settings. */
final class TablesStep {
    private enum Part {
        GENERAL,
        COMPARE
    }

    private TablesStep() {}

    static Node of(Workspace workspace, WizardModel model) {
        TableChoice choice = new TableChoice(
                workspace.dialogs(),
                model.tables,
                model.activity,
                model::listTables,
                "None matches the search, or the login sees none.");
        choice.root().getChildren().add(Layout.row(Settings.newTables(model.tuning)));
        Node general = Layout.column(
                Layout.evenly(
                        Controls.field(
                                "Pipeline name",
                                Controls.text(model.name, ""),
                                "Letters, digits, dots, hyphens and underscores."),
                        Controls.field(
                                "Target schema",
                                Controls.text(model.schema, "As on the source"),
                                "Puts every table into this schema.")),
                Settings.tuning(model.tuning),
                Settings.mappings("the target", model.values));
        Node compare = Layout.column(
                Texts.muted(
                        "A compare reads every row on both sides while the pipeline streams, and warns when any differs. All of this can be changed later."),
                ScheduleForm.of(model.tuning.schedule));
        ObjectProperty<Part> part = new SimpleObjectProperty<>(Part.GENERAL);
        VBox settings = Layout.styled(
                Layout.column(
                        Controls.segments(part, List.of(Part.values()), Texts::words),
                        Layout.when(part.isEqualTo(Part.GENERAL), general),
                        Layout.when(part.isEqualTo(Part.COMPARE), compare)),
                "aside");
        return Layout.styled(new HBox(Layout.growing(choice.root()), settings), "evenly");
    }
}
