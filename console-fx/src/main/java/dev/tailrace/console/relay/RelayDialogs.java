package dev.tailrace.console.relay;

import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.relay.RelayAddress;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.FleetModel;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Workspace;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.event.ActionEvent;
import javafx.scene.Node;
import javafx.scene.layout.VBox;

/** An agent's relay address, and the test of a link, over any page. */
public final class RelayDialogs {
    private RelayDialogs() {}

    /** Sets where an agent is dialled, or has it stop listening. */
    public static void address(Workspace workspace, AgentView agent) {
        StringProperty address = new SimpleStringProperty(Objects.requireNonNullElse(agent.relayAddress(), ""));
        Activity activity = new Activity(workspace.link());
        VBox body = Layout.column(
                Texts.paragraph("Capture agents dial this address, and " + agent.name()
                        + " listens only while it has one. Its own port is " + RelayAddress.DEFAULT_PORT
                        + ", unless it was run with another --relay-listen. Let the firewalls between them pass it."),
                Controls.field(
                        "Relay address",
                        Controls.text(address, agent.host() + ":" + RelayAddress.DEFAULT_PORT),
                        "HOST, HOST:PORT or [IPv6]:PORT, as the capture agents reach it."),
                Banners.faultOf(activity));
        workspace.dialogs().open("Where agents dial " + agent.name(), body, close -> {
            Consumer<RelayAddress> set = wanted -> activity.call(
                    client -> client.call(TopologyRoutes.SET_RELAY_ADDRESS, agent.name(), wanted), changed -> {
                        workspace.fleet().refresh();
                        close.run();
                    });
            Runnable save = () -> {
                if (address.get().isBlank()) {
                    activity.refuse("No address is given.", "Type the name or the IP address of the agent's machine.");
                } else {
                    set.accept(new RelayAddress(address.get().strip()));
                }
            };
            body.addEventHandler(ActionEvent.ACTION, event -> save.run());
            return List.of(
                    Controls.busy(activity),
                    Controls.button("Cancel", null, close),
                    Layout.when(
                            new SimpleBooleanProperty(agent.relayAddress() != null),
                            Controls.button("Stop listening", null, () -> set.accept(new RelayAddress(null)))),
                    Controls.primary("Save", null, save));
        });
    }

    /** Tests the link to an agent from any other, a standby too. */
    public static void testLinkTo(Workspace workspace, String applyAgent) {
        List<String> others = FleetModel.known(workspace.fleet().agents).stream()
                .filter(agent -> agent.standing() == AgentView.Standing.APPROVED
                        && !agent.name().equals(applyAgent))
                .map(AgentView::name)
                .toList();
        String title = "Test the link to " + applyAgent;
        if (others.isEmpty()) {
            workspace
                    .dialogs()
                    .tell(title, Texts.paragraph("There is no other approved agent to dial it. Add one first."));
            return;
        }
        ObjectProperty<String> from = new SimpleObjectProperty<>(others.get(0));
        open(
                workspace,
                title,
                new LinkTestModel(workspace.link(), from, new SimpleStringProperty(applyAgent)),
                Controls.field(
                        "From agent",
                        Controls.choice(from, others, Function.identity()),
                        "The one that would capture."));
    }

    /** Tests the link between two agents at once. */
    public static void testLink(Workspace workspace, String captureAgent, String applyAgent) {
        LinkTestModel model = new LinkTestModel(
                workspace.link(), new SimpleStringProperty(captureAgent), new SimpleStringProperty(applyAgent));
        open(workspace, "The link from " + captureAgent + " to " + applyAgent, model);
        model.test();
    }

    private static void open(Workspace workspace, String title, LinkTestModel model, Node... above) {
        VBox body = Layout.column(above);
        body.getChildren().add(LinkPanel.steps(model));
        workspace
                .dialogs()
                .open(
                        title,
                        body,
                        close -> List.of(
                                Controls.busy(model.activity),
                                Controls.button("Close", null, close),
                                Controls.primary("Test the link", null, model::test)));
    }
}
