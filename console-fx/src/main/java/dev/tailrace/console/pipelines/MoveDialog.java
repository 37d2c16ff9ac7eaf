package dev.tailrace.console.pipelines;

import dev.tailrace.api.Routes;
import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.pipelines.MoveRequest;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.reverse.Counterpart;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import java.util.List;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;

/** Gives a pipeline to another agent. What that would cost is asked of the appliance, and shown, for each agent that is chosen. */
final class MoveDialog {
    private MoveDialog() {}

    static void open(Workspace workspace, PipelineModel model) {
        String title = "Move " + model.name + "?";
        PipelineStatus status = model.status.value.get();
        String current = status.spec().agent();
        List<String> agents = workspace.fleet().workers().stream()
                .filter(name ->
                        !name.equals(current) && !name.equals(status.spec().captureAgent()))
                .toList();
        if (agents.isEmpty()) {
            workspace.dialogs().tell(title, Texts.paragraph("No other agent can take it. Add one on the Agents page."));
            return;
        }
        Activity activity = new Activity(workspace.link());
        ObjectProperty<String> agent = new SimpleObjectProperty<>(agents.get(0));
        ObjectProperty<ApplyResult> preview = new SimpleObjectProperty<>();
        agent.subscribe(chosen -> {
            preview.set(null);
            activity.call(
                    client -> client.call(Routes.MOVE_PIPELINE, model.name, new MoveRequest(chosen, true, null)),
                    preview::set);
        });
        Node body = Layout.column(
                Texts.paragraph("It leaves agent " + current
                        + ". The new agent must reach its databases, and have any secrets that its connections name."
                        + companion(status)),
                Controls.field("New agent", Controls.choice(agent, agents, name -> name), ""),
                Banners.faultOf(activity),
                Layout.showing(
                        preview,
                        found -> found.consequences().isEmpty()
                                ? Banners.of(
                                        Tone.SUCCESS,
                                        "The move itself takes no new load.",
                                        "The pipeline does not run until you start it.")
                                : Banners.consequences(found.consequences())));
        workspace
                .dialogs()
                .open(
                        title,
                        body,
                        close -> List.of(
                                Controls.busy(activity),
                                Controls.button("Cancel", null, close),
                                Controls.enabled(preview.isNotNull(), Controls.primary("Move pipeline", null, () -> {
                                    var request = new MoveRequest(
                                            agent.get(),
                                            false,
                                            !preview.get().consequences().isEmpty());
                                    activity.call(
                                            client -> client.call(Routes.MOVE_PIPELINE, model.name, request), moved -> {
                                                model.status.refresh();
                                                workspace.fleet().refresh();
                                                close.run();
                                            });
                                }))));
    }

    /** Two that settle conflicts share an agent. */
    private static String companion(PipelineStatus status) {
        Counterpart other = status.counterpart();
        return other == null || other.reverse().conflicts() == null ? "" : " " + other.name() + " moves with it.";
    }
}
