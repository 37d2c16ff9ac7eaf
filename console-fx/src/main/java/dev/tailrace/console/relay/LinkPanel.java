package dev.tailrace.console.relay;

import atlantafx.base.theme.Styles;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.console.link.FleetModel;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Notice;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** What a relay needs of its apply agent, and the test of its link. */
public final class LinkPanel {
    private LinkPanel() {}

    public static Node of(Workspace workspace, String captureAgent, String applyAgent) {
        FleetModel fleet = workspace.fleet();
        LinkTestModel model = new LinkTestModel(
                workspace.link(), new SimpleStringProperty(captureAgent), new SimpleStringProperty(applyAgent));
        ObservableValue<AgentView> agent =
                fleet.agents.value.map(any -> fleet.agent(applyAgent).orElse(null));
        ObservableValue<Boolean> dialled =
                agent.map(now -> now.relayAddress() != null).orElse(false);
        Node address = Banners.live(
                fleet.may(UserRole.ADMIN).flatMap(admin -> agent.map(now -> listening(now, admin))),
                new Region(),
                workspace.forRole(
                        UserRole.ADMIN,
                        Controls.button(
                                "Relay address…", null, () -> RelayDialogs.address(workspace, agent.getValue()))));
        return Layout.styled(
                Layout.column(
                        Layout.row(
                                Texts.heading("The link from " + captureAgent + " to " + applyAgent),
                                Layout.spacer(),
                                Controls.busy(model.activity),
                                Controls.enabled(
                                        dialled, Controls.button("Test the link", Feather.CHECK_CIRCLE, model::test))),
                        address,
                        steps(model)),
                "tile");
    }

    /** {@code mayChange} is whether the user can give it an address. */
    static Notice listening(AgentView agent, boolean mayChange) {
        Fault fault = agent.relayFault();
        if (agent.relayAddress() == null) {
            return new Notice(
                    Tone.WARNING,
                    agent.name() + " has no relay address.",
                    mayChange
                            ? "Give it the one at which the capture agent reaches it."
                            : "An admin gives it one on the Agents page.");
        }
        return fault == null
                ? new Notice(
                        Tone.NEUTRAL,
                        agent.name() + " is dialled at " + agent.relayAddress() + ".",
                        "Each end pins the other's key.")
                : new Notice(Tone.DANGER, agent.name() + " does not listen.", Banners.words(fault));
    }

    static Node steps(LinkTestModel model) {
        return Layout.column(
                Banners.faultOf(model.activity),
                Layout.when(
                        model.result.isNull().and(model.activity.fault.isNull()),
                        Texts.muted(
                                "The capture agent dials the apply agent in four steps: name, TCP, TLS and identity.")),
                Layout.showing(model.result, test -> {
                    VBox list = Layout.styled(
                            new VBox(Texts.paragraph(LinkTestModel.verdict(test), Styles.TEXT_BOLD)), "checklist");
                    test.steps().forEach(step -> list.getChildren().add(Banners.check(step)));
                    LinkTestModel.untried(test)
                            .forEach(step -> list.getChildren().add(untried(step)));
                    return list;
                }));
    }

    private static Node untried(String step) {
        return Layout.styled(
                new HBox(
                        Layout.styled(new FontIcon(Feather.MINUS_CIRCLE), "toned", Tone.NEUTRAL.style()),
                        Texts.label(step, Styles.TEXT_BOLD),
                        Texts.muted("Not tried.")),
                "check");
    }
}
