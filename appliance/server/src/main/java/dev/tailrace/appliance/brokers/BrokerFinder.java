package dev.tailrace.appliance.brokers;

import dev.tailrace.api.Empty;
import dev.tailrace.api.agents.AgentView.Standing;
import dev.tailrace.api.brokers.AddressRange;
import dev.tailrace.api.brokers.BrokerAddress;
import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.api.brokers.BrokerLookupRequest;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.Field;
import dev.tailrace.api.engines.Mode;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.PipelineSpec.SourceSpec;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.appliance.agents.AgentMachine;
import dev.tailrace.appliance.agents.AgentWatch;
import dev.tailrace.appliance.engines.Engines;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Finds the broker of a source. The answer depends on what is stored and never on who is reporting, so a broker that loses
 * touch with the appliance keeps its pipelines.
 */
public final class BrokerFinder {
    private static final Duration RESOLVE_LIMIT = Duration.ofSeconds(15);
    private static final List<Standing> PREFERENCE = List.of(Standing.APPROVED, Standing.PENDING, Standing.REVOKED);

    private final Store store;
    private final Engines engines;
    private final Jobs jobs;
    private final AgentWatch watch;

    /** What a search came to. */
    record Found(SourceHost host, Optional<StoredBroker> broker) {
        /** Those that the broker may see the agent call from, short of any address translation. */
        List<String> callerAddresses() {
            boolean overLoopback = broker.map(host::dial).map(Found::isLoopback).orElse(host.isAgentMachine());
            return overLoopback ? List.of("127.0.0.1") : host.agent().addresses();
        }

        private static boolean isLoopback(BrokerAddress address) {
            return AddressRange.literal(address.host())
                    .map(InetAddress::isLoopbackAddress)
                    .orElse(address.host().equalsIgnoreCase("localhost"));
        }
    }

    public BrokerFinder(Store store, Engines engines, Jobs jobs, AgentWatch watch) {
        this.store = store;
        this.engines = engines;
        this.jobs = jobs;
        this.watch = watch;
    }

    /** Empty when the source's mode needs no broker. */
    public Optional<BrokerLookupRequest> need(Sql sql, String agent, ConnectionSpec connection, SourceSpec source) {
        return engines.all(sql).stream()
                .filter(engine -> engine.name().equals(connection.engine()) && needsBroker(engine, source.mode()))
                .findFirst()
                .map(engine ->
                        new BrokerLookupRequest(agent, host(engine, connection), source.broker(), source.logPath()));
    }

    public BrokerLink link(Sql sql, BrokerLookupRequest request) {
        Found found = find(sql, request);
        if (found.broker().isEmpty()) {
            return new BrokerLink.Missing(notRegistered(request));
        }
        StoredBroker broker = found.broker().get();
        return broker.whyBarred()
                .<BrokerLink>map(BrokerLink.Missing::new)
                .orElseGet(() -> new BrokerLink.Pinned(
                        broker.name(), found.host().dial(broker).toString(), broker.fingerprint()));
    }

    /** Where the host's spelling names no machine that is known, asks the agent what it stands for, and stores that. */
    public CompletableFuture<Empty> resolveHost(BrokerLookupRequest request) {
        String agent = request.agent();
        Optional<String> name = store.read(sql -> Optional.of(SourceHost.of(sql, agent, request.host()))
                .filter(host -> request.broker() == null && host.needsResolving(StoredBroker.all(sql)))
                .map(SourceHost::name));
        if (name.isEmpty()) {
            return CompletableFuture.completedFuture(new Empty());
        }
        return jobs.run(agent, new Job.ResolveHost(name.get()), JobResult.Resolved.class, RESOLVE_LIMIT)
                .thenApply(result -> {
                    if (store.write(sql ->
                            SourceHost.of(sql, agent, request.host()).remember(sql, agent, result.addresses()))) {
                        watch.assignmentsChanged(agent);
                    }
                    return new Empty();
                });
    }

    /**
     * Why the broker that serves an agent would not serve its standby. An allow-list that holds neither's address tells nothing, since
     * addresses are then translated on the way.
     */
    public Optional<Fault> whyNotServing(Sql sql, BrokerLookupRequest request, String standby) {
        Found now = find(sql, request);
        return now.broker().flatMap(broker -> {
            SourceHost host =
                    now.host().seenFrom(AgentMachine.find(sql, standby).orElseThrow());
            if (request.broker() == null && !host.isHomeOf(broker)) {
                return Optional.of(BrokerFault.BROKER_NOT_REGISTERED.fault(
                        "From agent " + standby + ", host " + Names.quote(request.host()) + " is not that of broker "
                                + broker.name() + ".",
                        "Give the source's connection a host that means the same machine on both agents."));
            }
            List<String> from = new Found(host, now.broker()).callerAddresses();
            return broker.allowsAny(now.callerAddresses()) && !from.isEmpty() && !broker.allowsAny(from)
                    ? Optional.of(broker.refuses(standby, from))
                    : Optional.empty();
        });
    }

    /** A takeover cannot wait for the standby to resolve names, so it goes by the primary's word until its next start. */
    public void bequeathHosts(Sql sql, String from, String to) {
        sql.update("""
                INSERT INTO resolved_hosts (agent, host, addresses) SELECT ?, host, addresses FROM resolved_hosts
                WHERE agent = ? AND host NOT IN (SELECT host FROM resolved_hosts WHERE agent = ?)""", to, from, to);
    }

    Found find(Sql sql, BrokerLookupRequest request) {
        SourceHost host = SourceHost.of(sql, request.agent(), request.host());
        String bound = request.broker();
        if (bound != null) {
            return new Found(host, StoredBroker.find(sql, bound));
        }
        String folder = request.logPath();
        return new Found(
                host,
                StoredBroker.all(sql).stream()
                        .filter(host::isHomeOf)
                        .min(Comparator.<StoredBroker, Boolean>comparing(
                                        broker -> broker.standing() == Standing.REVOKED)
                                .thenComparing(broker -> folder != null && !broker.seemsToServe(folder))
                                .thenComparing(broker -> PREFERENCE.indexOf(broker.standing()))
                                .thenComparing(StoredBroker::name)));
    }

    static Fault notRegistered(BrokerLookupRequest request) {
        String bound = request.broker();
        return BrokerFault.BROKER_NOT_REGISTERED.fault(
                bound == null
                        ? "No broker is registered for host " + Names.quote(request.host()) + "."
                        : "No broker named " + Names.quote(bound) + " has joined.");
    }

    private static boolean needsBroker(EngineDescriptor engine, @Nullable String wanted) {
        return engine.modes().stream()
                .filter(mode -> mode.role() == Role.SOURCE
                        && (wanted == null || mode.name().equals(wanted)))
                .findFirst()
                .map(Mode::needsBroker)
                .orElse(false);
    }

    private static String host(EngineDescriptor engine, ConnectionSpec connection) {
        return engine.fields().stream()
                .filter(field -> field.kind() == Field.Kind.HOST)
                .findFirst()
                .map(field -> connection.fields().get(field.key()))
                .orElse("localhost");
    }
}
