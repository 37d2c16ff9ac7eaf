package dev.tailrace.console.tables;

import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.schemas.TablesResult;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.layout.VBox;

/** Adds tables to a pipeline in any state. */
final class AddTablesDialog {

    private AddTablesDialog() {}

    static void open(Workspace workspace, PipelineSpec spec, Runnable added) {
        AddTablesModel model = new AddTablesModel(workspace.link(), spec);
        Node choice = Layout.styled(
                new TableChoice(
                                workspace.dialogs(),
                                model.tables,
                                model.activity,
                                model::list,
                                "None matches the search, or the pipeline has every table that the login sees.")
                        .root(),
                "table-choice");
        Node body = Layout.column(
                Banners.faultOf(model.activity),
                Layout.when(
                        model.preview.isNull(),
                        Layout.column(
                                choice,
                                Controls.field(
                                        "Also every table that matches",
                                        Controls.text(model.pattern, "A pattern, such as sales.*"),
                                        "With Pick up new tables, under Settings, it also takes those that are created later."))),
                Layout.showing(model.preview, result -> plan(model, result)));
        workspace
                .dialogs()
                .openForm(
                        "Add tables to " + spec.name(),
                        body,
                        () -> !model.patterns().isEmpty(),
                        close -> {
                            Button next = Controls.primary(
                                    "",
                                    null,
                                    () -> model.next(() -> {
                                        close.run();
                                        added.run();
                                    }));
                            next.textProperty()
                                    .bind(model.preview
                                            .map(AddTablesDialog::action)
                                            .orElse("Next"));
                            return List.of(
                                    Controls.busy(model.activity),
                                    Controls.button("Cancel", null, close),
                                    Layout.when(
                                            model.preview.isNotNull(),
                                            Controls.enabled(
                                                    model.activity.busy.not(),
                                                    Controls.button("Back", null, model::back))),
                                    Controls.singleClick(next));
                        });
        model.list();
    }

    private static String action(TablesResult result) {
        if (!AddTablesModel.isFeasible(result)) {
            return "Check again";
        }
        return AddTablesModel.creates(result) ? "Create and add" : "Add tables";
    }

    private static Node plan(AddTablesModel model, TablesResult result) {
        if (result.outcome() == TablesResult.Outcome.UNCHANGED) {
            return Banners.of(Tone.NEUTRAL, "There is nothing to add.", "The pipeline has these tables already.");
        }
        if (result.outcome() == TablesResult.Outcome.REFUSED) {
            return Layout.column(
                    Banners.of(
                            Tone.DANGER,
                            "These tables cannot be added yet.",
                            "Mend what is listed, or go back and leave a table out."),
                    Plans.details(result.plan(), action(result)));
        }
        VBox view = Layout.column(Banners.of(model.effect(result)));
        if (Plans.empties(result.plan())) {
            view.getChildren()
                    .addAll(Plans.emptied(result.plan()), Controls.check("Empty these tables", model.mayEmpty));
        }
        view.getChildren().add(Plans.details(result.plan(), action(result)));
        return view;
    }
}
