package dev.tailrace.console.relay;

import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.console.changes.Effects;
import dev.tailrace.console.changes.SpecChange;
import dev.tailrace.console.connections.ConnectionForm;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import java.util.List;
import javafx.beans.property.ObjectProperty;
import javafx.scene.Node;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** Has a stored pipeline's source read by another agent, or by its own again. */
public final class CaptureAgentDialog {
    private CaptureAgentDialog() {}

    public static void open(Workspace workspace, PipelineSpec spec, Runnable saved) {
        CaptureAgentModel model = new CaptureAgentModel(workspace.link(), workspace.fleet(), spec);

        Node body = Layout.evenly(
                Layout.column(
                        Texts.paragraph("A capture agent near the source compresses its changes, and relays them to "
                                + spec.agent()
                                + ", which applies them. Both spool, so a link that is cut loses nothing."),
                        field(model.chosen, model.choices),
                        Banners.faultOf(model.activity),
                        Layout.showing(model.preview, CaptureAgentDialog::effects),
                        Layout.showing(model.sourceTest, ConnectionForm::report)),
                new VBox(Layout.showing(
                        model.chosen,
                        agent -> agent.equals(CaptureAgentModel.NONE)
                                ? Banners.of(
                                        Tone.NEUTRAL,
                                        "There is no link.",
                                        spec.agent() + " reads " + spec.source().connection()
                                                + " itself, so it must reach that database, and have its secret.")
                                : LinkPanel.of(workspace, agent, spec.agent()))));
        workspace
                .dialogs()
                .openForm(
                        "The capture agent of " + spec.name(),
                        body,
                        () -> false,
                        close -> List.of(
                                Controls.busy(model.activity),
                                Controls.button("Cancel", null, close),
                                Controls.button("Test the source", null, model::testSource),
                                Controls.enabled(
                                        model.preview.map(effects -> !SpecChange.isBlocked(effects)),
                                        Controls.primary(
                                                "Change capture agent",
                                                null,
                                                () -> model.save(() -> {
                                                    close.run();
                                                    saved.run();
                                                })))));
    }

    private static Node effects(ApplyResult preview) {
        VBox view = Effects.of(preview);
        if (!SpecChange.isBlocked(preview) && !SpecChange.mustAsk(preview)) {
            view.getChildren().add(0, Banners.of(Tone.SUCCESS, Texts.paragraph("The change takes no new load.")));
        }
        return view;
    }

    /** {@code choices} has {@link CaptureAgentModel#NONE} among them. */
    public static Region field(ObjectProperty<String> chosen, List<String> choices) {
        return Controls.field(
                "Capture agent",
                Controls.choice(chosen, choices, CaptureAgentModel::name),
                "For a distant target: this one reads the source, and relays it to the pipeline's agent.");
    }
}
