package dev.tailrace.appliance.connections;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.Empty;
import dev.tailrace.api.Routes;
import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.api.connections.ConnectionList;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.connections.TablesRequest;
import dev.tailrace.api.connections.TestReport;
import dev.tailrace.api.connections.TestRequest;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.pipelines.PipelineSpec.SourceSpec;
import dev.tailrace.api.tables.TableList;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.appliance.agents.Agents;
import dev.tailrace.appliance.agents.Pair;
import dev.tailrace.appliance.brokers.BrokerFinder;
import dev.tailrace.appliance.engines.Engines;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What users do with connections, apart from applying them. */
public final class ConnectionRoutes {
    private static final Logger LOG = LoggerFactory.getLogger(ConnectionRoutes.class);

    private final Store store;
    private final Connections connections;
    private final Engines engines;
    private final Agents agents;
    private final Jobs jobs;
    private final BrokerFinder brokers;

    /** A connection, the agent that is to reach it, and the roles that pipelines give it. */
    private record Errand(ConnectionSpec connection, String agent, List<Role> roles) {}

    public ConnectionRoutes(
            Store store, Connections connections, Engines engines, Agents agents, Jobs jobs, BrokerFinder brokers) {
        this.store = store;
        this.connections = connections;
        this.engines = engines;
        this.agents = agents;
        this.jobs = jobs;
        this.brokers = brokers;
    }

    public void bind(Router router) {
        router.bind(Routes.LIST_CONNECTIONS, call -> new ConnectionList(store.read(connections::views)));
        router.bindWaiting(Routes.TEST_CONNECTION, this::test);
        router.bindWaiting(Routes.LIST_TABLES, this::listTables);
        router.bindAction(Routes.DELETE_CONNECTION, this::delete);
    }

    private CompletableFuture<TestReport> test(Call<TestRequest> call) {
        Errand errand = errand(call.name(), call.body().agent());
        Role given = call.body().role();
        List<Role> roles = given == null ? errand.roles() : List.of(given);
        roles.forEach(role -> requireRole(errand.connection(), role));
        SourceSpec source = source(errand, call.body());
        return link(errand, roles, source)
                .thenCompose(link -> jobs.run(
                        errand.agent(),
                        new Job.TestConnection(errand.connection(), roles, source, link.orElse(null)),
                        JobResult.Checked.class,
                        Jobs.USUAL_LIMIT))
                .thenApply(result -> new TestReport(
                        call.name(),
                        errand.agent(),
                        roles,
                        result.checks().stream().noneMatch(Check::blocks),
                        result.checks(),
                        result.logFolder()));
    }

    /** A request that names a mode says it all. One that does not amends what a pipeline does. */
    private SourceSpec source(Errand errand, TestRequest request) {
        String name = errand.connection().name();
        SourceSpec usual = store.read(sql -> connections
                        .sourceSettings(sql, name, errand.agent())
                        .or(() -> Pair.of(sql, errand.agent())
                                .flatMap(pair -> connections.sourceSettings(sql, name, pair.primary()))))
                .filter(any -> request.mode() == null)
                .orElse(new SourceSpec(name, request.mode()));
        return new SourceSpec(
                name,
                usual.mode(),
                request.broker() == null ? usual.broker() : request.broker(),
                request.logPath() == null ? usual.logPath() : request.logPath());
    }

    private CompletableFuture<Optional<BrokerLink>> link(Errand errand, List<Role> roles, SourceSpec source) {
        return store.read(sql -> brokers.need(sql, errand.agent(), errand.connection(), source))
                .filter(need -> roles.contains(Role.SOURCE))
                .map(need -> brokers.resolveHost(need)
                        .thenApply(done -> Optional.of(store.read(sql -> brokers.link(sql, need)))))
                .orElseGet(() -> CompletableFuture.completedFuture(Optional.empty()));
    }

    private CompletableFuture<TableList> listTables(Call<TablesRequest> call) {
        Errand errand = errand(call.name(), call.body().agent());
        requireRole(errand.connection(), Role.SOURCE);
        return jobs.run(
                        errand.agent(),
                        new Job.ListTables(
                                errand.connection(),
                                source(
                                                errand,
                                                new TestRequest(
                                                        null, null, call.body().mode(), null, null))
                                        .mode()),
                        JobResult.Listed.class,
                        Jobs.USUAL_LIMIT)
                .thenApply(result -> new TableList(result.tables()));
    }

    private void delete(Call<Empty> call) {
        String name = call.name();
        store.change(sql -> {
            String users = connections.uses(sql, name).stream()
                    .map(Connections.Use::pipeline)
                    .collect(joining(", "));
            if (!users.isEmpty()) {
                throw ApplianceFault.STILL_IN_USE.exception(
                        "Connection " + name + " is named by " + users + ".",
                        "Change or delete those pipelines first.");
            }
            if (sql.update("DELETE FROM connections WHERE name = ?", name) == 0) {
                throw Names.notFound("connection", name);
            }
        });
        LOG.info("{} deleted connection {}.", call.caller().name(), name);
    }

    private Errand errand(String name, @Nullable String agent) {
        return store.read(sql -> {
            ConnectionSpec connection =
                    connections.withPassword(sql, name).orElseThrow(() -> Names.notFound("connection", name));
            List<Connections.Use> uses = connections.uses(sql, name);
            List<Role> roles = uses.isEmpty()
                    ? List.of(canBe(sql, connection, Role.SOURCE) ? Role.SOURCE : Role.TARGET)
                    : uses.stream()
                            .map(Connections.Use::role)
                            .distinct()
                            .sorted()
                            .toList();
            return new Errand(connection, agent != null ? agent : chooseAgent(sql, name, uses), roles);
        });
    }

    /** For an engine that the appliance no longer knows, the agent says. */
    private boolean canBe(Sql sql, ConnectionSpec connection, Role role) {
        return engines.all(sql).stream()
                .filter(engine -> engine.name().equals(connection.engine()))
                .allMatch(engine -> engine.defaultMode(role).isPresent());
    }

    private void requireRole(ConnectionSpec connection, Role role) {
        if (!store.read(sql -> canBe(sql, connection, role))) {
            throw ApplianceFault.REQUEST_MALFORMED.exception(
                    connection.name() + " is a " + connection.engine() + " connection, which cannot be a "
                            + role.name().toLowerCase(Locale.ROOT) + ".",
                    "See the roles of each engine with tailrace engines.");
        }
    }

    private String chooseAgent(Sql sql, String name, List<Connections.Use> uses) {
        List<String> online = new ArrayList<>(agents.online(sql));
        online.removeAll(Pair.standbys(sql));
        List<String> assigned = uses.stream().map(Connections.Use::agent).toList();
        if (!assigned.isEmpty()) {
            // The password goes to no other agent unless the user names one.
            return assigned.stream().filter(online::contains).findFirst().orElse(assigned.get(0));
        }
        if (online.isEmpty()) {
            throw ApplianceFault.AGENT_NOT_CHOSEN.exception(
                    "No approved agent is online to reach connection " + name + ".", "Start an agent, and approve it.");
        }
        if (online.size() > 1) {
            throw ApplianceFault.AGENT_NOT_CHOSEN.exception(
                    "Several agents could reach connection " + name + ": " + String.join(", ", online) + ".");
        }
        return online.get(0);
    }
}
