package dev.tailrace.console.brokers;

import dev.tailrace.api.BrokerRoutes;
import dev.tailrace.api.Empty;
import dev.tailrace.api.Route;
import dev.tailrace.api.brokers.BrokerView;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Watched;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Dialogs;
import dev.tailrace.console.parts.Grid;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import javafx.beans.property.SimpleStringProperty;
import javafx.scene.Node;
import javafx.scene.control.Tab;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;

/** The list of brokers, with the details of the selected one. */
public final class BrokersTab {
    private final Workspace workspace;
    private final Activity activity;
    private final Tab tab = new Tab();

    public BrokersTab(Workspace workspace) {
        this.workspace = workspace;
        activity = new Activity(workspace.link());
        Watched<List<BrokerView>> brokers = workspace.fleet().brokers;
        BrokersModel model = new BrokersModel(brokers.value);

        Node none = Banners.empty(
                Feather.HARD_DRIVE,
                "No log brokers yet",
                "A broker runs on a database's host and serves its log files to agents. Only a capture mode that reads those files needs one.",
                workspace.forRole(UserRole.ADMIN, Controls.primary("Add the first broker", Feather.PLUS, this::add)));
        Grid<BrokerView> grid = new Grid<>("Log brokers", model.rows, Banners.placeholder(brokers, none))
                .text("Name", 150, BrokerView::name)
                .column(
                        "State",
                        210,
                        Comparator.comparing(BrokersModel::state),
                        broker -> Texts.badge(broker.map(BrokersModel::state), broker.map(BrokersModel::tone)))
                .text("Host", 150, BrokerView::host)
                .text("Dial address", 160, broker -> BrokerFacts.of(broker).dialled())
                .text("Version", 230, broker -> Figures.version(broker.version(), broker.versionState()))
                .text(
                        "Pipelines",
                        180,
                        broker -> broker.pipelines().isEmpty() ? "–" : Texts.some(broker.pipelines(), 2));
        Predicate<BrokerView> honoured = broker -> broker.state() != BrokerView.State.REVOKED;
        HBox tools = Layout.row(
                Controls.search(model.rows.search, "Search brokers"),
                grid.sortMenu("As listed"),
                Layout.spacer(),
                Controls.busy(activity),
                workspace.forRole(
                        UserRole.ADMIN,
                        grid.action(
                                "Approve",
                                Feather.CHECK,
                                broker -> broker.state() == BrokerView.State.AWAITING_APPROVAL,
                                broker -> BrokerDialogs.approve(workspace, BrokerFacts.of(broker))),
                        grid.action(
                                "Dial address",
                                Feather.EDIT_2,
                                honoured,
                                broker -> BrokerDialogs.dial(workspace, BrokerFacts.of(broker))),
                        grid.action("Revoke", Feather.SLASH, honoured, this::revoke),
                        grid.action(
                                "Remove",
                                Feather.TRASH_2,
                                broker -> broker.pipelines().isEmpty(),
                                broker -> ask(
                                        "Remove",
                                        BrokerRoutes.REMOVE,
                                        broker,
                                        "It is forgotten, and needs a new join code to come back."))));
        Node details = Layout.showing(
                grid.selected.map(BrokerFacts::of),
                broker -> Layout.styled(
                        Layout.lines(
                                Texts.heading(broker.name()),
                                Layout.showing(
                                        grid.selected.map(BrokersModel::reason),
                                        fault -> Banners.note(Tone.DANGER, fault)),
                                broker.view()),
                        "tile"));
        tab.textProperty().bind(model.title);
        tab.setContent(
                Layout.styled(Layout.column(Banners.faultOf(activity), tools, grid.table(), details), "tab-body"));
    }

    public Tab tab() {
        return tab;
    }

    public void add() {
        BrokerDialogs.add(workspace, new SimpleStringProperty(), List.of());
    }

    private void revoke(BrokerView broker) {
        String pipelines = broker.pipelines().isEmpty()
                ? ""
                : " It cuts " + Texts.some(broker.pipelines(), 5)
                        + " off from the log, until another broker serves it.";
        ask("Revoke", BrokerRoutes.REVOKE, broker, "Its certificate is refused from now on." + pipelines);
    }

    private void ask(String verb, Route<Empty, ?> route, BrokerView broker, String effect) {
        Dialogs.Harm harm = broker.pipelines().isEmpty() ? Dialogs.Harm.SOME : Dialogs.Harm.GREAT;
        workspace
                .dialogs()
                .confirm(
                        new Dialogs.Question(verb + " " + broker.name() + "?", verb + " broker", harm, broker.name()),
                        Texts.paragraph(effect),
                        () -> activity.call(
                                client -> client.callFor(route, broker.name()),
                                done -> workspace.fleet().brokers.refresh()));
    }
}
