package dev.tailrace.console.agents;

import dev.tailrace.api.Empty;
import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.brokers.BrokersTab;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.RowsModel;
import dev.tailrace.console.link.Watched;
import dev.tailrace.console.pairs.PairsTab;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Dialogs;
import dev.tailrace.console.parts.Grid;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import dev.tailrace.console.relay.RelayDialogs;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The list of agents, and beside it those of pairs and brokers. */
public final class AgentsPage {
    private final Workspace workspace;
    private final Activity activity;
    private final VBox root;

    /** A silent agent's row does not change, and its age does. */
    private final ObjectProperty<Instant> now = new SimpleObjectProperty<>(Instant.now());

    public AgentsPage(Workspace workspace) {
        this.workspace = workspace;
        activity = new Activity(workspace.link());
        Watched<List<AgentView>> agents = workspace.fleet().agents;
        RowsModel<AgentView> rows = new AgentsModel(agents.value).rows;
        Runnable add = () -> AgentDialogs.add(workspace);
        Node none = Banners.empty(
                Feather.SERVER,
                "No agents yet",
                "An agent runs near your databases and moves the rows. It only dials out.",
                workspace.forRole(UserRole.ADMIN, Controls.primary("Add the first", Feather.PLUS, add)));
        Grid<AgentView> grid = new Grid<>("Agents", rows, Banners.placeholder(agents, none))
                .column("Name", 170, Comparator.comparing(AgentView::name, String.CASE_INSENSITIVE_ORDER), this::name)
                .column(
                        "State",
                        165,
                        Comparator.comparing(AgentsModel::state),
                        agent -> Texts.badge(agent.map(AgentsModel::state), agent.map(AgentsModel::tone)))
                .column(
                        "Last seen",
                        100,
                        Comparator.comparing(AgentView::lastSeenAt, Comparator.nullsFirst(Comparator.naturalOrder())),
                        this::lastSeen)
                .text("Host", 150, AgentView::host)
                .text("Version", 210, agent -> Figures.version(agent.version(), agent.versionState()))
                .column(
                        "Relay address",
                        180,
                        Comparator.comparing(AgentsModel::relay),
                        agent -> Texts.bound(agent.map(AgentsModel::relay)))
                .text("Pipelines", 170, agent -> agent.pipelines().isEmpty() ? "–" : Texts.some(agent.pipelines(), 2));
        VBox list = Layout.column(
                Banners.faultOf(activity),
                Layout.showing(agents.value.map(AgentsModel::relayFaults), Banners::warnings),
                Layout.row(
                        Controls.search(rows.search, "Search agents"),
                        grid.sortMenu("As listed"),
                        Layout.spacer(),
                        Controls.busy(activity),
                        workspace.forRole(
                                UserRole.OPERATOR,
                                grid.action(
                                        "Test link…",
                                        Feather.LINK,
                                        agent -> agent.relayAddress() != null,
                                        agent -> RelayDialogs.testLinkTo(workspace, agent.name()))),
                        workspace.forRole(
                                UserRole.ADMIN,
                                grid.action(
                                        "Relay address…",
                                        Feather.EDIT_2,
                                        agent -> agent.standing() == AgentView.Standing.APPROVED,
                                        agent -> RelayDialogs.address(workspace, agent)),
                                grid.action(
                                        "Approve",
                                        Feather.CHECK,
                                        agent -> agent.standing() == AgentView.Standing.PENDING,
                                        agent -> AgentDialogs.approve(workspace, AgentDialogs.Pending.of(agent))),
                                grid.action(
                                        "Revoke",
                                        Feather.SLASH,
                                        agent -> agent.standing() != AgentView.Standing.REVOKED,
                                        this::revoke),
                                grid.action(
                                        "Remove",
                                        Feather.TRASH_2,
                                        agent -> agent.pipelines().isEmpty(),
                                        agent -> ask(
                                                "Remove",
                                                Routes.REMOVE_AGENT,
                                                agent,
                                                "It is forgotten, and needs a new join code to come back.")))),
                grid.table());
        BrokersTab brokers = new BrokersTab(workspace);
        PairsTab pairs = new PairsTab(workspace);
        Tab first = new Tab("Agents", Layout.styled(list, "tab-body"));
        TabPane tabs = Layout.tabs("Agents, pairs and brokers", first, pairs.tab(), brokers.tab());
        Map<Tab, Node> headers = Map.of(
                first,
                header("An agent that is silent for 30 seconds is stale, and after 60 offline.", "Add agent", add),
                pairs.tab(),
                header("A takeover swaps the primary and its standby.", "Pair agents", pairs::add),
                brokers.tab(),
                header("A broker that is silent for 20 seconds is not reporting.", "Add broker", brokers::add));
        root = Layout.styled(
                Layout.page(
                        Layout.showing(
                                tabs.getSelectionModel().selectedItemProperty().map(headers::get), Function.identity()),
                        Layout.growing(tabs)),
                "close");
        Layout.everySecond(root, () -> {
            now.set(Instant.now());
            workspace.fleet().brokers.refresh();
        });
    }

    public Node root() {
        return root;
    }

    private Node header(String about, String addition, Runnable add) {
        return Layout.header(
                "Agents", about, workspace.forRole(UserRole.ADMIN, Controls.primary(addition, Feather.PLUS, add)));
    }

    private Node name(ObservableValue<AgentView> agent) {
        ObservableValue<String> name = agent.map(AgentView::name);
        ObservableValue<String> role =
                name.flatMap(its -> workspace.fleet().pairs.value.map(pairs -> AgentsModel.role(its, pairs)));
        HBox cell = Layout.row(Texts.bound(name), Texts.mark(role, Tone.NEUTRAL));
        cell.accessibleTextProperty()
                .bind(name.flatMap(its -> role.map(part -> its + ", " + part).orElse(its)));
        return cell;
    }

    private Node lastSeen(ObservableValue<AgentView> agent) {
        return Texts.bound(Bindings.createStringBinding(() -> AgentsModel.lastSeen(agent.getValue()), agent, now));
    }

    private void revoke(AgentView agent) {
        ask(
                "Revoke",
                Routes.REVOKE_AGENT,
                agent,
                "Its certificate is refused from now on."
                        + AgentsModel.revocation(agent, workspace.fleet().pairOf(agent.name())));
    }

    private void ask(String verb, Route<Empty, ?> route, AgentView agent, String effect) {
        Dialogs.Harm harm = agent.pipelines().isEmpty() ? Dialogs.Harm.SOME : Dialogs.Harm.GREAT;
        workspace
                .dialogs()
                .confirm(
                        new Dialogs.Question(verb + " " + agent.name() + "?", verb + " agent", harm, agent.name()),
                        Texts.paragraph(effect),
                        () -> activity.call(
                                client -> client.callFor(route, agent.name()),
                                done -> workspace.fleet().refresh()));
    }
}
