package dev.tailrace.console.alerts;

import atlantafx.base.theme.Styles;
import dev.tailrace.api.AlertRoutes;
import dev.tailrace.api.Empty;
import dev.tailrace.api.Route;
import dev.tailrace.api.alerts.Alert;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Watched;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Grid;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import java.util.Comparator;
import java.util.List;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The alerts, and for an admin the channels that they are sent to. */
public final class AlertsPage {
    private final Workspace workspace;
    private final Activity activity;
    private final VBox root;

    public AlertsPage(Workspace workspace) {
        this.workspace = workspace;
        activity = new Activity(workspace.link());
        ChannelsTab channels = new ChannelsTab(workspace);
        Tab sent = new Tab("Channels", channels.root());
        TabPane tabs = Layout.tabs("Alerts and channels", new Tab("Alerts", list()));
        workspace.fleet().role.subscribe(role -> {
            tabs.getTabs().remove(sent);
            if (role == UserRole.ADMIN) {
                tabs.getTabs().add(sent);
            }
        });
        root = Layout.styled(
                Layout.page(
                        Layout.header("Alerts", "An alert is resolved by itself once its cause has gone."),
                        Layout.growing(tabs)),
                "close");
        Layout.everySecond(root, () -> {
            if (tabs.getTabs().contains(sent)) {
                channels.refresh();
            }
        });
    }

    public Node root() {
        return root;
    }

    /** How many alerts nobody has seen to, in the tone of the gravest. It takes no room while there are none. */
    public static Node count(ObservableValue<List<Alert>> alerts) {
        ObservableValue<List<Alert>> raised = alerts.map(all -> all.stream()
                        .filter(alert -> alert.state() == Alert.State.RAISED)
                        .toList())
                .orElse(List.of());
        Label badge = Texts.badge(
                raised.map(all -> Figures.count(all.size())),
                raised.map(all -> all.isEmpty() ? Tone.NEUTRAL : AlertsModel.tone(all.get(0))));
        badge.setMouseTransparent(true);
        return Layout.when(raised.map(all -> !all.isEmpty()), Layout.styled(badge, "small"));
    }

    private Node list() {
        Watched<List<Alert>> alerts = workspace.fleet().alerts;
        AlertsModel model = new AlertsModel(alerts.value);
        Node none = Layout.showing(
                Bindings.createStringBinding(
                        () -> alerts.value.get() == null
                                ? "Asking the appliance…"
                                : !model.rows.search.get().isBlank()
                                        ? "Nothing matches"
                                        : model.resolved.get() ? "No alert has been resolved" : "No alert is open",
                        alerts.value,
                        model.rows.search,
                        model.resolved),
                title -> Banners.empty(
                        Feather.BELL,
                        title,
                        "Faults, lag, drift, log hold, spools, silent agents and certificates are watched."));
        Grid<Alert> grid = new Grid<>("Alerts", model.rows, none)
                .column(
                        "State",
                        140,
                        Comparator.comparing(AlertsModel::tone),
                        alert -> Texts.badge(alert.map(AlertsModel::state), alert.map(AlertsModel::tone)))
                .text("Kind", 110, alert -> Texts.words(alert.kind()))
                .text("About", 220, Alert::subject)
                .text("Raised", 170, alert -> Texts.time(alert.raisedAt()))
                .text("Cause", 380, alert -> alert.fault().message())
                .onOpen(this::open)
                .keepingOneSelected();
        return Layout.styled(
                Layout.column(
                        Banners.faultOf(activity),
                        Layout.row(
                                Controls.search(model.rows.search, "Search alerts"),
                                Controls.segments(
                                        model.resolved,
                                        List.of(false, true),
                                        resolved -> resolved ? "Resolved" : "Open"),
                                grid.sortMenu("The gravest first"),
                                Layout.spacer(),
                                Controls.busy(activity),
                                grid.action(
                                        "Go to pipeline",
                                        Feather.ARROW_RIGHT,
                                        alert -> AlertsModel.pipeline(alert).isPresent(),
                                        this::open),
                                workspace.forRole(
                                        UserRole.OPERATOR,
                                        grid.action(
                                                "Acknowledge",
                                                Feather.EYE,
                                                alert -> alert.state() == Alert.State.RAISED,
                                                alert -> answer(AlertRoutes.ACKNOWLEDGE, alert)),
                                        grid.action(
                                                "Resolve",
                                                Feather.CHECK,
                                                alert -> alert.state() != Alert.State.RESOLVED,
                                                alert -> answer(AlertRoutes.RESOLVE, alert)))),
                        grid.table(),
                        Layout.showing(
                                grid.selected,
                                alert -> Layout.styled(
                                        Layout.lines(
                                                Banners.note(AlertsModel.tone(alert), alert.fault()),
                                                Texts.paragraph(
                                                        AlertsModel.course(alert),
                                                        Styles.TEXT_SMALL,
                                                        Styles.TEXT_MUTED)),
                                        "tile"))),
                "tab-body");
    }

    private void open(Alert alert) {
        AlertsModel.pipeline(alert).ifPresent(workspace.navigation()::pipeline);
    }

    private void answer(Route<Empty, Alert> route, Alert alert) {
        activity.call(
                client -> client.callFor(route, String.valueOf(alert.id())),
                done -> workspace.fleet().alerts.refresh());
    }
}
