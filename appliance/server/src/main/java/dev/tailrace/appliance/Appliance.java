package dev.tailrace.appliance;

import dev.tailrace.api.BrokerRoutes;
import dev.tailrace.api.Health;
import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.UpkeepRoutes;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.EngineList;
import dev.tailrace.appliance.agents.AgentRoutes;
import dev.tailrace.appliance.agents.AgentWatch;
import dev.tailrace.appliance.agents.Agents;
import dev.tailrace.appliance.agents.Enrolments;
import dev.tailrace.appliance.agents.Fleet;
import dev.tailrace.appliance.agents.Ties;
import dev.tailrace.appliance.alerts.Alerts;
import dev.tailrace.appliance.alerts.Channels;
import dev.tailrace.appliance.alerts.Deliveries;
import dev.tailrace.appliance.audit.AuditLog;
import dev.tailrace.appliance.brokers.BrokerAdministration;
import dev.tailrace.appliance.brokers.BrokerCalls;
import dev.tailrace.appliance.brokers.BrokerFinder;
import dev.tailrace.appliance.brokers.Brokers;
import dev.tailrace.appliance.certificates.CertificateAuthority;
import dev.tailrace.appliance.certificates.Certificates;
import dev.tailrace.appliance.certificates.HostNames;
import dev.tailrace.appliance.configuration.Apply;
import dev.tailrace.appliance.configuration.Reversals;
import dev.tailrace.appliance.configuration.RuleReviews;
import dev.tailrace.appliance.connections.ConnectionRoutes;
import dev.tailrace.appliance.connections.Connections;
import dev.tailrace.appliance.connections.PasswordKey;
import dev.tailrace.appliance.cutover.Cutovers;
import dev.tailrace.appliance.diagnostics.Diagnoses;
import dev.tailrace.appliance.engines.Engines;
import dev.tailrace.appliance.http.Caller;
import dev.tailrace.appliance.http.Gate;
import dev.tailrace.appliance.http.HttpsServer;
import dev.tailrace.appliance.http.ListenAddress;
import dev.tailrace.appliance.http.OpenApi;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.letterbox.Letterbox;
import dev.tailrace.appliance.metrics.Metrics;
import dev.tailrace.appliance.metrics.Readings;
import dev.tailrace.appliance.pairs.PairRoutes;
import dev.tailrace.appliance.pairs.Readiness;
import dev.tailrace.appliance.pairs.Takeovers;
import dev.tailrace.appliance.pipelines.CaptureReports;
import dev.tailrace.appliance.pipelines.CatchUps;
import dev.tailrace.appliance.pipelines.CompareRuns;
import dev.tailrace.appliance.pipelines.Compares;
import dev.tailrace.appliance.pipelines.Dossiers;
import dev.tailrace.appliance.pipelines.DryRuns;
import dev.tailrace.appliance.pipelines.Engagements;
import dev.tailrace.appliance.pipelines.Halts;
import dev.tailrace.appliance.pipelines.Handovers;
import dev.tailrace.appliance.pipelines.History;
import dev.tailrace.appliance.pipelines.Lookout;
import dev.tailrace.appliance.pipelines.PipelineLogs;
import dev.tailrace.appliance.pipelines.PipelineRoutes;
import dev.tailrace.appliance.pipelines.Pipelines;
import dev.tailrace.appliance.pipelines.Recollection;
import dev.tailrace.appliance.pipelines.Reports;
import dev.tailrace.appliance.pipelines.Resolver;
import dev.tailrace.appliance.pipelines.Resyncs;
import dev.tailrace.appliance.pipelines.Starts;
import dev.tailrace.appliance.pipelines.Streams;
import dev.tailrace.appliance.pipelines.TableChanges;
import dev.tailrace.appliance.pipelines.TableRoutes;
import dev.tailrace.appliance.pipelines.TargetChanges;
import dev.tailrace.appliance.pipelines.TargetPauses;
import dev.tailrace.appliance.relays.RelayRoutes;
import dev.tailrace.appliance.releases.Downloads;
import dev.tailrace.appliance.releases.Versions;
import dev.tailrace.appliance.store.DataFolder;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import dev.tailrace.appliance.users.ApiTokens;
import dev.tailrace.appliance.users.NewUser;
import dev.tailrace.appliance.users.Sessions;
import dev.tailrace.appliance.users.Users;
import dev.tailrace.appliance.work.WorkRoutes;
import dev.tailrace.host.Server;
import dev.tailrace.host.logs.RotatingLog;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running appliance. */
public final class Appliance implements AutoCloseable {
    static final String VERSION =
            Objects.requireNonNullElse(Appliance.class.getPackage().getImplementationVersion(), Versions.DEVELOPMENT);

    private static final Logger LOG = LoggerFactory.getLogger(Appliance.class);

    /** Closed in the reverse of the order in which they were opened. */
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();

    private final Router router = new Router();
    private final Ports ports;

    /**
     * How to run.
     *
     * @param names for the server certificate, beside those given to init
     * @param engines those that ship with the product
     * @param machineNames asked again every minute
     */
    public record Settings(
            Path dataDir,
            ListenAddress listen,
            @Nullable ConsolePort console,
            List<String> names,
            List<EngineDescriptor> engines,
            String version,
            Supplier<Set<String>> machineNames,
            InstantSource clock) {
        public Settings(
                Path dataDir,
                ListenAddress listen,
                List<String> names,
                List<EngineDescriptor> engines,
                Supplier<Set<String>> machineNames,
                InstantSource clock) {
            this(dataDir, listen, null, names, engines, VERSION, machineNames, clock);
        }
    }

    /** A second port for people, under an operator's own certificate. Both files are in PEM. */
    public record ConsolePort(ListenAddress listen, Path chain, Path key) {}

    private Appliance(Settings settings) {
        try {
            ports = open(settings);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Makes a new appliance in an empty folder. */
    public static void init(Path dataDir, NewUser admin, List<String> names, InstantSource clock) {
        List<String> hosts = names.stream().map(HostNames::given).distinct().toList();
        try (DataFolder folder = DataFolder.create(dataDir)) {
            CertificateAuthority.create(folder, clock.instant());
            PasswordKey.create(folder);
            try (Store store = Store.create(folder)) {
                store.change(sql -> {
                    admin.hashed().save(sql);
                    hosts.forEach(host -> sql.update("INSERT INTO server_names (name) VALUES (?)", host));
                });
            }
            folder.markComplete();
        }
    }

    /** Returns once it answers. */
    public static Appliance start(Settings settings) {
        return new Appliance(settings);
    }

    /** With the port that it got. */
    public ListenAddress address() {
        return ports.address();
    }

    public Optional<ListenAddress> consoleAddress() {
        return ports.consoleAddress();
    }

    List<Route<?, ?>> routes() {
        return router.routes();
    }

    private Ports open(Settings settings) {
        InstantSource clock = settings.clock();
        DataFolder folder = own(DataFolder.open(settings.dataDir()));
        CertificateAuthority authority = CertificateAuthority.open(folder);
        PasswordKey key = PasswordKey.open(folder);
        var connections = new Connections(key);
        Store store = own(Store.open(folder));
        store.change(connections::requireRightKey);

        var audit = new AuditLog(store, clock);
        var letterbox = new Letterbox(folder.root());
        letterbox.empty(store, audit);
        var apiTokens = new ApiTokens(store, clock);
        Sessions sessions = own(new Sessions(store, apiTokens, audit, clock));
        var versions = new Versions(store, settings.version());
        var agents = new Agents(store, versions, clock);
        parts.push(agents::saveCalls);
        var watch = new AgentWatch(agent -> store.read(sql -> Ties.of(sql, agent)), clock);
        var jobs = new Jobs(store, agents, watch, clock);
        var engines = new Engines(settings.engines(), agents);
        var logs = new PipelineLogs(clock);
        var brokers = new Brokers(store, versions, clock);
        var finder = new BrokerFinder(store, engines, jobs, watch);
        var streams = new Streams(engines, connections);
        var pipelines = new Pipelines(connections, logs, agents, streams);
        var resolver = new Resolver(connections, finder, agents, streams, key.maskKey());
        var history = new History(store, clock);
        parts.push(history::saveAll);
        var runs = new CompareRuns(agents, clock);
        var captures = new CaptureReports(store, agents);
        var reports = new Reports(store, agents, watch, logs, history, runs, captures, clock);
        var compares = new Compares(store, runs, streams, logs, agents, jobs);
        var tables = new TableChanges(store, pipelines, resolver, logs, watch, jobs, clock);
        var lookout = new Lookout(store, tables, logs, clock);
        var targets = new TargetChanges(store, resolver, streams, logs, watch, jobs, clock);
        var starts = new Starts(store, resolver, reports, logs, agents, watch, jobs, finder, lookout, targets, streams);
        var dryRuns = new DryRuns(store, reports, logs, starts, watch, clock);
        var halts = new Halts(store, reports, logs, agents, watch);

        var handovers = new Handovers(resolver, connections, streams, finder, logs);
        var readiness = new Readiness(agents, versions, handovers, clock);
        var takeovers = new Takeovers(store, handovers, readiness, watch, jobs, audit, clock);
        router.bind(Routes.HEALTH, call -> new Health(settings.version()));
        router.bind(Routes.LIST_ENGINES, call -> new EngineList(store.read(engines::all)));
        sessions.bind(router);
        apiTokens.bind(router);
        new Users(store, clock).bind(router);
        audit.bind(router);
        versions.bind(router);
        new Downloads(folder.root()).bind(router);
        var brokerDesk = new BrokerAdministration(store, brokers, finder, watch, resolver::brokerNeeds);
        brokerDesk.bind(router);
        new BrokerCalls(store, agents, watch, clock).bind(router);
        new AgentRoutes(store, agents, watch, (sql, agent, user) -> {
                    Set<String> told = takeovers.succeed(sql, agent, user);
                    halts.abandon(sql, agent, user);
                    return told;
                })
                .bind(router);
        new PairRoutes(store, agents, readiness, takeovers).bind(router);
        new RelayRoutes(store, agents, watch, jobs).bind(router);
        var reviews = new RuleReviews(store, engines, connections, pipelines, resolver, jobs);
        reviews.bind(router);
        var apply = new Apply(store, engines, connections, pipelines, resolver, tables, targets, reviews, watch);
        apply.bind(router);
        var reversals = new Reversals(store, engines, connections, pipelines, agents, apply);
        reversals.bind(router);
        new ConnectionRoutes(store, connections, engines, agents, jobs, finder).bind(router);
        new PipelineRoutes(
                        store,
                        pipelines,
                        reports,
                        logs,
                        history,
                        starts,
                        halts,
                        new CatchUps(store, reports, jobs, lookout),
                        dryRuns)
                .bind(router);
        new TargetPauses(store, reports, logs, agents, watch).bind(router);
        compares.bind(router);
        new TableRoutes(
                        store,
                        reports,
                        tables,
                        new Resyncs(store, resolver, streams, reports, logs, watch, jobs, clock))
                .bind(router);
        own(new Cutovers(
                        store,
                        new Engagements(store, resolver, streams, reports, logs, compares, halts, starts, jobs),
                        reversals,
                        clock))
                .bind(router);
        new WorkRoutes(
                        store,
                        agents,
                        watch,
                        jobs,
                        resolver,
                        reports,
                        captures,
                        new Recollection(store, logs, clock),
                        takeovers)
                .bind(router);
        new Diagnoses(
                        store,
                        new Dossiers(pipelines, reports, logs, history),
                        agents,
                        jobs,
                        RotatingLog.of(Server.APPLIANCE, folder.root()),
                        settings.version(),
                        clock)
                .bind(router);
        Deliveries deliveries = own(new Deliveries(store, new Channels(key), clock));
        deliveries.bind(router);

        HttpsServer server = own(new HttpsServer());
        var opened = new Ports(server, authority, givenNames(store, settings), settings);
        var enrolments = new Enrolments(
                store,
                authority,
                versions,
                audit,
                opened.consoleAddress().map(any -> opened.address().port()).orElse(null),
                clock);
        enrolments.bind(router, agents, Routes.CREATE_JOIN_CODE, Routes.ENROL, UpkeepRoutes.RENEW_AGENT);
        enrolments.bind(router, brokers, BrokerRoutes.CREATE_JOIN_CODE, BrokerRoutes.ENROL, UpkeepRoutes.RENEW_BROKER);

        Function<Sql, Fleet> fleet = sql ->
                new Fleet(reports.summaries(sql), agents.views(sql), brokerDesk.views(sql), readiness.ofAll(sql));
        Function<Sql, Map<String, Instant>> expiries = sql -> {
            Map<String, Instant> ends = connections.expiries(sql);
            ends.putAll(opened.expiries());
            return ends;
        };
        var alerts = new Alerts(store, fleet, expiries, deliveries, clock);
        alerts.bind(router);
        Metrics metrics = own(new Metrics(
                store,
                sql -> new Readings(fleet.apply(sql), expiries.apply(sql), Alerts.open(sql), deliveries.views(sql))));
        metrics.bind(router);
        OpenApi.bind(router);

        Gate gate = (route, token, certificate) -> switch (route.access()) {
            case ANYONE -> Caller.ANONYMOUS;
            case SIGNED_IN, VIEWER, OPERATOR, ADMIN -> sessions.admit(token, route.access());
            // A pending agent's poll waits, so that it hears of its approval at once.
            case AGENT -> agents.admit(certificate, route.equals(Routes.POLL_WORK));
            case BROKER -> brokers.admit(certificate);
        };
        Chores chores = own(new Chores(clock));
        chores.always(watch::expire);
        chores.always(jobs::expire);
        chores.every(Duration.ofSeconds(10), agents::saveCalls);
        chores.every(DryRuns.INTERVAL, dryRuns::expire);
        chores.every(Lookout.INTERVAL, lookout::lookAround);
        chores.every(Duration.ofMinutes(1), history::saveClosed);
        // Apart, since these may take a while and the others end waits on time.
        Chores upkeep = own(new Chores(clock));
        upkeep.always(() -> letterbox.empty(store, audit));
        upkeep.always(deliveries::dispatch);
        upkeep.every(Alerts.INTERVAL, alerts::review);
        upkeep.every(Duration.ofMinutes(1), opened::renew);
        Stream.<Runnable>of(audit::prune, alerts::prune, letterbox::sweep)
                .forEach(chore -> upkeep.every(Duration.ofHours(1), chore));
        // For the user to compare at a first sign-in without the CA's file.
        LOG.info("The CA's fingerprint is SHA-256 {}.", Certificates.fingerprint(authority.certificate()));
        server.start(router, gate, List.of(metrics, audit));
        return opened;
    }

    private static List<String> givenNames(Store store, Settings settings) {
        List<String> names = new ArrayList<>(settings.names());
        names.addAll(store.read(sql -> sql.list("SELECT name FROM server_names", row -> row.text("name"))));
        if (!settings.listen().isWildcard()) {
            names.add(settings.listen().host());
        }
        return names.stream().map(HostNames::given).toList();
    }

    private <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    @Override
    public synchronized void close() {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                LOG.error("A part of the appliance did not close.", e);
            }
        }
    }
}
