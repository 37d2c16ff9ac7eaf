package dev.tailrace.console.link;

import dev.tailrace.api.AlertRoutes;
import dev.tailrace.api.BrokerRoutes;
import dev.tailrace.api.Empty;
import dev.tailrace.api.Routes;
import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.alerts.Alert;
import dev.tailrace.api.brokers.BrokerView;
import dev.tailrace.api.connections.ConnectionView;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.Evidence;
import dev.tailrace.api.engines.Field;
import dev.tailrace.api.engines.Mode;
import dev.tailrace.api.engines.Output;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.api.users.UserView;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javafx.beans.value.ObservableValue;

/** The lists that every page draws on. */
public final class FleetModel {
    /** A call that hangs must show as an outage long before the client's own time-out. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    public final Watched<List<PipelineSummary>> pipelines;
    public final Watched<List<AgentView>> agents;
    public final Watched<List<ConnectionView>> connections;
    public final Watched<List<EngineDescriptor>> engines;

    public final Watched<List<Alert>> alerts;
    public final Watched<List<PairView>> pairs;

    /** The user's own, which may change at any time; null until it is known. */
    public final ObservableValue<UserRole> role;

    private final Watched<UserView> me;

    /** Few pages show these, so each of them asks for itself. */
    public final Watched<List<BrokerView>> brokers;

    public FleetModel(Link link) {
        me = new Watched<>(link, client -> client.call(UserRoutes.WHO_AM_I));
        role = me.value.map(UserView::role);
        alerts = new Watched<>(link, client -> client.call(AlertRoutes.LIST).alerts());
        brokers = new Watched<>(link, client -> client.call(BrokerRoutes.LIST).brokers());
        pairs = new Watched<>(
                link, client -> client.call(TopologyRoutes.LIST_PAIRS).pairs());
        pipelines = new Watched<>(
                link,
                client -> client.call(Routes.LIST_PIPELINES, null, new Empty(), PATIENCE)
                        .pipelines());
        agents = new Watched<>(link, client -> client.call(Routes.LIST_AGENTS).agents());
        connections = new Watched<>(
                link, client -> client.call(Routes.LIST_CONNECTIONS).connections());
        engines = new Watched<>(
                link, client -> bestProvenFirst(client.call(Routes.LIST_ENGINES).engines()));
        List<Watched<?>> all = List.of(pipelines, agents, connections, engines);
        all.forEach(each -> each.fault.subscribe(any -> link.outage.set(all.stream()
                .map(list -> list.fault.get())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null))));
    }

    public static <T> List<T> known(Watched<List<T>> list) {
        return Objects.requireNonNullElse(list.value.get(), List.of());
    }

    public void refresh() {
        List.of(pipelines, agents, pairs, connections, engines).forEach(Watched::refresh);
    }

    /** What the frame around the pages shows. */
    public void refreshFrame() {
        me.refresh();
        alerts.refresh();
    }

    public ObservableValue<Boolean> may(UserRole least) {
        return role.map(own -> own.includes(least)).orElse(false);
    }

    public Optional<AgentView> agent(String name) {
        return known(agents).stream().filter(agent -> agent.name().equals(name)).findFirst();
    }

    /** The one that the agent is in, in either role. */
    public Optional<PairView> pairOf(String agent) {
        return known(pairs).stream()
                .filter(pair -> pair.primary().equals(agent) || pair.standby().equals(agent))
                .findFirst();
    }

    /** The names of the agents that can be given work: those that are approved, and not standbys. */
    public List<String> workers() {
        return known(agents).stream()
                .filter(agent -> agent.standing() == AgentView.Standing.APPROVED)
                .map(AgentView::name)
                .filter(name ->
                        known(pairs).stream().noneMatch(pair -> pair.standby().equals(name)))
                .toList();
    }

    /** One that is not listed yet is taken to run one way. */
    public Directions directions(String pipeline) {
        return known(pipelines).stream()
                .filter(each -> each.name().equals(pipeline))
                .findFirst()
                .map(Directions::of)
                .orElseGet(() -> new Directions(pipeline, null));
    }

    public Optional<ConnectionView> connection(String name) {
        return known(connections).stream()
                .filter(connection -> connection.name().equals(name))
                .findFirst();
    }

    public Optional<EngineDescriptor> engine(String name) {
        return known(engines).stream()
                .filter(engine -> engine.name().equals(name))
                .findFirst();
    }

    /** What these targets make of changes. One that is not known yet is taken for a database. */
    public Outputs outputs(List<String> targets) {
        Map<String, Output> outputs = new LinkedHashMap<>();
        targets.forEach(target -> outputs.put(
                target,
                connection(target)
                        .flatMap(view -> engine(view.engine()))
                        .flatMap(engine -> engine.defaultMode(Role.TARGET))
                        .map(Mode::output)
                        .orElse(Output.TABLES)));
        return new Outputs(outputs);
    }

    public Outputs outputs(PipelineSpec spec) {
        return outputs(spec.targetNames());
    }

    /** The values that tell which database a connection means, such as host, port and name. */
    public String place(ConnectionView connection) {
        StringBuilder place = new StringBuilder();
        List<Field> fields = engine(connection.engine()).map(EngineDescriptor::fields).orElse(List.of()).stream()
                .filter(Field::locates)
                .sorted(Comparator.comparing(field -> !field.bindsPassword()))
                .toList();
        for (Field field : fields) {
            String value = connection.fields().getOrDefault(field.key(), "");
            // A choice or a usual setting, such as a cloud's own host, may make it another target, but does not say
            // where that
            // is.
            boolean telling = field.kind() == Field.Kind.PORT
                    ? !place.isEmpty()
                    : field.kind() != Field.Kind.CHOICE && !value.equals(field.defaultValue());
            if (telling && !value.isEmpty()) {
                place.append(place.isEmpty() ? "" : field.kind() == Field.Kind.PORT ? ":" : "/")
                        .append(value);
            }
        }
        return place.toString();
    }

    /** The first is what a form begins with. */
    private static List<EngineDescriptor> bestProvenFirst(List<EngineDescriptor> engines) {
        return engines.stream()
                .sorted(Comparator.comparing(engine -> engine.modes().stream()
                        .map(Mode::evidence)
                        .min(Comparator.naturalOrder())
                        .orElse(Evidence.DOCUMENTED)))
                .toList();
    }
}
