package dev.tailrace.console.reverse;

import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import dev.tailrace.console.tables.Plans;
import java.util.List;
import javafx.beans.binding.Bindings;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.RadioButton;
import javafx.scene.control.ToggleGroup;
import javafx.scene.layout.VBox;

/** Creates a pipeline's way back, shows what stands in its way, and starts it. */
public final class ReverseDialog {
    private ReverseDialog() {}

    public static void open(Workspace workspace, PipelineStatus status, Runnable started) {
        ReverseModel model = new ReverseModel(workspace.link(), status);
        PipelineSpec spec = status.spec();
        VBox form = Layout.column(
                Texts.paragraph("A reverse pipeline carries what is written to "
                        + spec.targetNames().get(0) + " back to "
                        + spec.source().connection() + ". No change echoes."),
                Controls.enabled(
                        model.activity.busy.not(),
                        Layout.column(
                                ways(model),
                                Controls.enabled(
                                        model.stored.not(),
                                        Controls.field("Its name", Controls.text(model.name, ""), "")))),
                Layout.showing(model.way.map(model::caution), Banners::of));
        VBox checks = Layout.column(
                Banners.faultOf(model.activity),
                Layout.when(
                        model.plan.isNull().and(model.activity.fault.isNull()),
                        Texts.muted(
                                "It is stored first, and not started. The agent then checks both databases, and lists what is amiss with the statements that mend it.")),
                Layout.showing(model.plan, plan -> plan(model.name.get(), plan)));
        workspace
                .dialogs()
                .openForm(
                        "Reverse " + status.name(),
                        Layout.styled(Layout.evenly(form, checks), "apart"),
                        () -> false,
                        close -> {
                            Button next = Controls.singleClick(Controls.primary(
                                    "",
                                    null,
                                    () -> model.next(() -> {
                                        close.run();
                                        started.run();
                                    })));
                            next.textProperty()
                                    .bind(Bindings.createStringBinding(model::action, model.plan, model.stored));
                            return List.of(Controls.busy(model.activity), Controls.button("Close", null, close), next);
                        });
    }

    private static Node ways(ReverseModel model) {
        ToggleGroup group = new ToggleGroup();
        VBox list = Layout.styled(new VBox(), "checklist");
        for (ReverseModel.Way way : ReverseModel.Way.values()) {
            RadioButton button = new RadioButton(model.title(way));
            button.setMnemonicParsing(false);
            button.setToggleGroup(group);
            button.setSelected(way == model.way.get());
            button.selectedProperty().subscribe((was, selected) -> {
                if (selected) {
                    model.way.set(way);
                }
            });
            list.getChildren().add(button);
        }
        return list;
    }

    private static Node plan(String name, PipelinePlan plan) {
        VBox view = Layout.column(
                Plans.isReady(plan)
                        ? Banners.of(
                                Tone.SUCCESS,
                                name + " is ready to start.",
                                "It carries the changes of "
                                        + Figures.count(plan.tables().size(), "table") + ", and copies no row.")
                        : Banners.of(
                                Tone.DANGER,
                                name + " cannot start yet.",
                                "It stays in the list, not started, while you mend this."));
        if (Plans.empties(plan)) {
            view.getChildren().add(Plans.emptied(plan));
        }
        view.getChildren().add(Banners.checklist(plan.problems()));
        return view;
    }
}
