package dev.tailrace.console.agents;

import dev.tailrace.api.Routes;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.agents.JoinCode;
import dev.tailrace.client.ApplianceAddress;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import dev.tailrace.console.releases.Saving;
import java.util.List;
import java.util.Map;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.layout.VBox;

/** Adding and approving agents, from any page. */
public final class AgentDialogs {
    private AgentDialogs() {}

    /** Shows the command that joins an agent, and offers each one that turns up for approval. */
    public static void add(Workspace workspace) {
        Activity activity = new Activity(workspace.link());
        ObjectProperty<JoinCode> code = new SimpleObjectProperty<>();
        BooleanProperty asService = new SimpleBooleanProperty(true);
        activity.call(client -> client.call(Routes.CREATE_JOIN_CODE), code::set);
        ObservableValue<List<Pending>> pending = workspace
                .fleet()
                .agents
                .value
                .map(agents -> agents.stream()
                        .filter(agent -> agent.standing() == AgentView.Standing.PENDING)
                        .map(Pending::of)
                        .toList());
        VBox body = Layout.column(
                Texts.paragraph(
                        "Run this on a machine that can reach your databases and this appliance. The code serves one agent, within 15 minutes."),
                Saving.offer(workspace, "agent"),
                Controls.check("As a service, which takes root or an administrator", asService),
                Banners.faultOf(activity),
                Layout.when(activity.busy, Banners.loading("Making a join code…")),
                Layout.showing(
                        code.flatMap(join -> asService.map(service -> "tailrace-agent "
                                + (service ? "install" : "run --data-dir agent-data")
                                + " --appliance "
                                + ApplianceAddress.parse(workspace.link().address())
                                        .forMembers(join)
                                + " --join-code " + join.code().reveal())),
                        command -> Texts.code("the command", command, 5)));
        workspace.dialogs().open("Add an agent", body, close -> {
            body.getChildren()
                    .add(Layout.showing(
                            pending,
                            waiting -> waiting.isEmpty()
                                    ? Texts.muted("The agent shows up here once it has joined.")
                                    : Layout.column(waiting.stream()
                                            .map(agent -> Banners.of(
                                                    Tone.ACCENT,
                                                    agent.name() + " has joined from " + agent.host() + ".",
                                                    "It does nothing until you approve it.",
                                                    Controls.primary("Review", null, () -> {
                                                        close.run();
                                                        approve(workspace, agent);
                                                    })))
                                            .toArray(Node[]::new))));
            return List.of(Controls.button("Close", null, close));
        });
    }

    /** What is shown for approval, without what changes at each report. */
    record Pending(String name, String host, String version, String fingerprint) {
        static Pending of(AgentView agent) {
            return new Pending(agent.name(), agent.host(), agent.version(), agent.fingerprint());
        }
    }

    static void approve(Workspace workspace, Pending agent) {
        Activity activity = new Activity(workspace.link());
        Node body = Layout.column(
                Texts.paragraph(
                        "An approved agent is given the passwords of the pipelines and tests that it runs. Check that its log shows this fingerprint:"),
                Texts.paragraph(Texts.inTwoLines(agent.fingerprint()), "fingerprint"),
                Texts.facts(List.of(Map.entry("Host", agent.host()), Map.entry("Version", agent.version()))),
                Banners.faultOf(activity));
        workspace
                .dialogs()
                .open(
                        "Approve " + agent.name() + "?",
                        body,
                        close -> List.of(
                                Controls.busy(activity),
                                Controls.button("Cancel", null, close),
                                Controls.primary(
                                        "Approve agent",
                                        null,
                                        () -> activity.call(
                                                client -> client.callFor(Routes.APPROVE_AGENT, agent.name()),
                                                approved -> {
                                                    workspace.fleet().refresh();
                                                    close.run();
                                                }))));
    }
}
