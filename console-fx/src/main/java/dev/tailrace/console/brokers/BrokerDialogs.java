package dev.tailrace.console.brokers;

import dev.tailrace.api.BrokerRoutes;
import dev.tailrace.api.brokers.BrokerAddress;
import dev.tailrace.api.brokers.BrokerApproval;
import dev.tailrace.api.brokers.BrokerView;
import dev.tailrace.api.brokers.DialRequest;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Appliance;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import dev.tailrace.console.releases.Saving;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.event.ActionEvent;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.layout.VBox;

/** Adding and approving a broker, and saying where it is dialled, over any page. */
final class BrokerDialogs {
    private BrokerDialogs() {}

    /** Shows the command that joins a broker, and offers each one that turns up for approval. The folder may become known later. */
    static void add(Workspace workspace, ObservableValue<String> folder, List<String> agentAddresses) {
        JoinCommandModel model = new JoinCommandModel(workspace.link().address(), agentAddresses);
        Activity activity = new Activity(workspace.link());
        Runnable makeCode = () -> activity.call(client -> client.call(BrokerRoutes.CREATE_JOIN_CODE), model.code::set);
        makeCode.run();
        model.asService.set(true);
        VBox body = Layout.column(
                Texts.paragraph(
                        "Run this on the database's host, let the broker's account read the log, and open TCP port "
                                + BrokerAddress.DEFAULT_PORT
                                + " to the agents. The code serves one broker, within 15 minutes."),
                Saving.offer(workspace, "broker"),
                Controls.field(
                        "Folders",
                        Controls.text(model.folders, "/var/log/mysql"),
                        "The broker serves these and nothing else. Separate several by commas."),
                Layout.evenly(
                        Controls.field(
                                "Agent addresses",
                                Controls.text(model.addresses, "192.0.2.7, 192.0.2.0/24"),
                                "IP addresses and CIDR ranges from which agents may connect, as the broker sees them."),
                        Controls.field(
                                "The host runs",
                                Controls.choice(model.shell, List.of(HostShell.values()), HostShell::title),
                                "The command is quoted for this.")),
                Controls.check("As a service, which takes root or an administrator", model.asService),
                Layout.showing(
                        activity.fault,
                        fault -> Banners.of(Tone.DANGER, fault, Controls.button("Retry", null, makeCode))),
                Layout.when(activity.busy, Banners.loading("Making a join code…")),
                Layout.showing(model.problem, fault -> Banners.of(Tone.NEUTRAL, fault)),
                Layout.showing(model.command, command -> Texts.code("the command", command, 6)));
        model.suggestFolder(folder.getValue());
        folder.when(Layout.isShown(body)).subscribe(model::suggestFolder);
        ObservableValue<List<BrokerFacts>> pending = workspace
                .fleet()
                .brokers
                .value
                .map(brokers -> brokers.stream()
                        .filter(broker -> broker.state() == BrokerView.State.AWAITING_APPROVAL)
                        .map(BrokerFacts::of)
                        .toList());
        workspace.dialogs().open("Add a log broker", body, close -> {
            body.getChildren()
                    .add(Layout.showing(
                            pending,
                            waiting -> waiting.isEmpty()
                                    ? Texts.muted("The broker shows up here once it has joined.")
                                    : Layout.column(waiting.stream()
                                            .map(broker -> joined(workspace, broker, close))
                                            .toArray(Node[]::new))));
            return List.of(Controls.button("Close", null, close));
        });
    }

    /** Approves only the certificate that it shows. */
    static void approve(Workspace workspace, BrokerFacts broker) {
        // A broker names its folders a moment after it has joined.
        ObservableValue<BrokerFacts> latest = workspace
                .fleet()
                .brokers
                .value
                .map(brokers -> brokers.stream()
                        .filter(each -> each.fingerprint().equals(broker.fingerprint())
                                && !each.folders().isEmpty())
                        .findFirst()
                        .map(BrokerFacts::of)
                        .orElse(broker))
                .orElse(broker);
        change(
                workspace,
                "Approve " + broker.name() + "?",
                Layout.column(
                        Texts.paragraph(
                                "Agents take what an approved broker serves for the database's log. Check that the broker's own log shows this fingerprint:"),
                        Texts.paragraph(Texts.inTwoLines(broker.fingerprint()), "fingerprint"),
                        Layout.showing(latest, now -> Texts.facts(now.reach()))),
                "Approve broker",
                () -> client ->
                        client.call(BrokerRoutes.APPROVE, broker.name(), new BrokerApproval(broker.fingerprint())));
    }

    static void dial(Workspace workspace, BrokerFacts broker) {
        StringProperty address = new SimpleStringProperty(Objects.requireNonNullElse(broker.chosenAddress(), ""));
        VBox body = Layout.column(
                Texts.paragraph(
                        "Every agent dials this address. Set one when they reach the broker through another name or a forwarded port, and leave it empty to have it worked out."),
                Controls.field(
                        "Dial address",
                        Controls.text(address, broker.chosenAddress() == null ? broker.dialled() : "Automatic"),
                        "HOST, HOST:PORT or [IPv6]:PORT. The usual port is " + BrokerAddress.DEFAULT_PORT + "."));
        if (!broker.pipelines().isEmpty()) {
            body.getChildren()
                    .add(Banners.of(
                            Tone.WARNING,
                            "Pipelines that read through it take up the change at once.",
                            Texts.some(broker.pipelines(), 5)));
        }
        change(workspace, "Where agents dial " + broker.name(), body, "Save", () -> {
            DialRequest request = new DialRequest(
                    address.get().isBlank() ? null : address.get().strip());
            return client -> client.call(BrokerRoutes.SET_DIAL_ADDRESS, broker.name(), request);
        });
    }

    private static Node joined(Workspace workspace, BrokerFacts broker, Runnable close) {
        Button review = Controls.primary("Review", null, () -> {
            close.run();
            approve(workspace, broker);
        });
        review.setAccessibleText("Review " + broker.name());
        return Banners.of(
                Tone.ACCENT,
                broker.name() + " has joined from " + broker.host() + ".",
                "It serves nothing until you approve it.",
                review);
    }

    /** The call is made up on the FX thread, from the form as it then stands. A refusal keeps the dialog open. */
    private static void change(
            Workspace workspace,
            String title,
            VBox body,
            String action,
            Supplier<Function<Appliance, BrokerView>> call) {
        Activity activity = new Activity(workspace.link());
        body.getChildren().add(Banners.faultOf(activity));
        workspace.dialogs().open(title, body, close -> {
            Runnable submit = () -> activity.call(call.get(), changed -> {
                workspace.fleet().brokers.refresh();
                close.run();
            });
            body.addEventHandler(ActionEvent.ACTION, event -> submit.run());
            return List.of(
                    Controls.busy(activity),
                    Controls.button("Cancel", null, close),
                    Controls.primary(action, null, submit));
        });
    }
}
