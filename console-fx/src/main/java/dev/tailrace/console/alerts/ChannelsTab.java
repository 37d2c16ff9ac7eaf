package dev.tailrace.console.alerts;

import dev.tailrace.api.AlertRoutes;
import dev.tailrace.api.alerts.Alert;
import dev.tailrace.api.alerts.ChannelSpec;
import dev.tailrace.api.alerts.ChannelView;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.RowsModel;
import dev.tailrace.console.link.Watched;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Dialogs;
import dev.tailrace.console.parts.Grid;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import java.util.List;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** Where alerts are sent. */
final class ChannelsTab {
    private final Workspace workspace;
    private final Watched<List<ChannelView>> channels;
    private final Activity activity;
    private final ObjectProperty<String> tested = new SimpleObjectProperty<>();
    private final Node root;

    ChannelsTab(Workspace workspace) {
        this.workspace = workspace;
        activity = new Activity(workspace.link());
        channels = new Watched<>(
                workspace.link(),
                client -> client.call(AlertRoutes.LIST_CHANNELS).channels());
        RowsModel<ChannelView> rows = new RowsModel<>(ChannelView::name, ChannelView::name);
        channels.value.subscribe(rows::show);
        Node none = Banners.empty(
                Feather.SEND,
                "Alerts are sent nowhere",
                "Add a webhook or a mail server, so that someone hears of them.");
        Grid<ChannelView> grid = new Grid<>("Channels", rows, Banners.placeholder(channels, none))
                .text("Name", 150, ChannelView::name)
                .text("Kind", 100, channel -> Texts.words(channel.kind()))
                .text("To", 360, ChannelView::destination)
                .text("Sends", 150, channel -> sends(channel.severity()))
                .column(
                        "State",
                        220,
                        null,
                        channel -> Texts.badge(
                                channel.map(ChannelsTab::state),
                                channel.map(each -> each.fault() == null ? Tone.NEUTRAL : Tone.DANGER)));
        root = Layout.styled(
                Layout.column(
                        Banners.faultOf(activity),
                        Layout.showing(
                                tested,
                                name -> Banners.of(
                                        Tone.SUCCESS,
                                        "Channel " + name + " took a test.",
                                        "Check that it has arrived.")),
                        Layout.row(
                                Layout.spacer(),
                                Controls.busy(activity),
                                grid.action("Send a test", Feather.SEND, any -> true, channel -> test(channel.name())),
                                grid.action("Replace", Feather.EDIT_2, any -> true, this::edit),
                                grid.action("Remove", Feather.TRASH_2, any -> true, this::remove),
                                Controls.primary("Add channel", Feather.PLUS, () -> edit(null))),
                        grid.table(),
                        Layout.showing(
                                grid.selected.map(ChannelView::fault), fault -> Banners.note(Tone.DANGER, fault))),
                "tab-body");
    }

    Node root() {
        return root;
    }

    void refresh() {
        channels.refresh();
    }

    private void test(String name) {
        tested.set(null);
        activity.call(client -> client.callFor(AlertRoutes.TEST_CHANNEL, name), taken -> tested.set(name));
    }

    private void remove(ChannelView channel) {
        workspace.attempt(
                new Dialogs.Question("Remove " + channel.name() + "?", "Remove channel", Dialogs.Harm.SOME, ""),
                Texts.paragraph("It gets no more alerts, not even those that wait for it."),
                client -> client.callFor(AlertRoutes.REMOVE_CHANNEL, channel.name()),
                removed -> tested.set(null));
    }

    /** The appliance never gives a channel's settings back, so they are typed again. */
    private void edit(@Nullable ChannelView former) {
        ChannelModel model = new ChannelModel();
        if (former != null) {
            model.name.set(former.name());
            model.kind.set(former.kind());
            model.severity.set(former.severity());
        }
        Button ca = Controls.button(
                "", Feather.FILE, () -> workspace.files().read("The CA to trust", activity, model.ca::set));
        ca.textProperty().bind(model.ca.map(pem -> pem.isEmpty() ? "Choose a file…" : "Chosen"));
        ObservableValue<Boolean> byMail = model.kind.map(ChannelView.Kind.MAIL::equals);
        Region name = Controls.field(
                "Name",
                Controls.enabled(new SimpleBooleanProperty(former == null), Controls.text(model.name, "on-call")),
                "");
        workspace.submit(
                new Dialogs.Question(
                        former == null ? "Add a channel" : "Replace " + former.name(), "Save", Dialogs.Harm.NONE, ""),
                Layout.column(
                        Layout.evenly(
                                name,
                                Controls.field(
                                        "Kind",
                                        Controls.choice(model.kind, List.of(ChannelView.Kind.values()), Texts::words),
                                        "")),
                        Layout.when(byMail.map(mail -> !mail), webhook(model)),
                        Layout.when(byMail, mail(model)),
                        Layout.evenly(
                                Controls.field(
                                        "Sends",
                                        Controls.choice(
                                                model.severity, List.of(Alert.Severity.values()), ChannelsTab::sends),
                                        ""),
                                Controls.field(
                                        "CA",
                                        ca,
                                        "The CA to trust for it, in PEM. By default, those that Java trusts."))),
                model::spec,
                (client, spec) -> {
                    if (former == null
                            && client.call(AlertRoutes.LIST_CHANNELS).channels().stream()
                                    .anyMatch(other -> other.name().equals(spec.getKey()))) {
                        throw ClientFault.FORM_INCOMPLETE.exception(
                                "There is a channel " + spec.getKey() + " already.",
                                "Choose another name, or replace that one.");
                    }
                    return client.call(AlertRoutes.SAVE_CHANNEL, spec.getKey(), spec.getValue());
                },
                saved -> refresh());
    }

    private static Node webhook(ChannelModel model) {
        return Layout.column(
                Controls.field(
                        "URL",
                        Controls.text(model.url, "https://chat.example.com/hooks/…"),
                        "It is stored encrypted, and never shown again."),
                Controls.field(
                        "Signing key",
                        Controls.password(model.signingKey),
                        "Optional. With it, each request has an HMAC-SHA256 in Tailrace-Signature."));
    }

    private static Node mail(ChannelModel model) {
        return Layout.column(
                Layout.evenly(
                        Controls.field("Server", Controls.text(model.host, "smtp.example.com"), ""),
                        Controls.field("Port", Controls.text(model.port, "The usual one"), ""),
                        Controls.field(
                                "Encryption",
                                Controls.choice(
                                        model.encryption,
                                        List.of(ChannelSpec.Encryption.values()),
                                        how -> how == ChannelSpec.Encryption.NONE ? "None" : how.name()),
                                "")),
                Layout.evenly(
                        Controls.field("User", Controls.text(model.user, "None"), ""),
                        Controls.field("Password", Controls.password(model.password), "")),
                Layout.evenly(
                        Controls.field("From", Controls.text(model.from, "tailrace@example.com"), ""),
                        Controls.field(
                                "To", Controls.text(model.to, "dba@example.com"), "Separate several by commas.")));
    }

    private static String sends(Alert.Severity least) {
        return least == Alert.Severity.WARNING ? "All alerts" : "Critical alerts";
    }

    private static String state(ChannelView channel) {
        if (channel.fault() != null) {
            return "Failing, " + Figures.count(channel.waiting()) + " waiting";
        }
        return channel.deliveredAt() == null ? "No alert sent yet" : "Sent " + Texts.time(channel.deliveredAt());
    }
}
