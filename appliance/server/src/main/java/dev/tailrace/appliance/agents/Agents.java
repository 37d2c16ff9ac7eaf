package dev.tailrace.appliance.agents;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.agents.AgentView.Presence;
import dev.tailrace.api.agents.AgentView.Standing;
import dev.tailrace.api.agents.EnrolmentRequest;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.EngineList;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.api.relay.RelayAddress;
import dev.tailrace.api.relay.RelayPeer;
import dev.tailrace.api.work.AgentReport;
import dev.tailrace.appliance.certificates.Certificates;
import dev.tailrace.appliance.http.Caller;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.releases.Versions;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Whether an agent may work, and whether it is there. */
public final class Agents implements Roster {
    private static final Duration STALE_AFTER = Duration.ofSeconds(30);
    private static final Duration OFFLINE_AFTER = Duration.ofSeconds(60);

    private final Store store;
    private final Versions versions;
    private final InstantSource clock;
    /** The last call with each certificate, until it is saved. Agents call every second, which is too often for the disk. */
    private final Map<String, Instant> unsavedCalls = new ConcurrentHashMap<>();

    /** By the fingerprint of the agent's key. */
    private final Map<String, Heartbeat> heartbeats = new ConcurrentHashMap<>();

    public Agents(Store store, Versions versions, InstantSource clock) {
        this.versions = versions;
        this.store = store;
        this.clock = clock;
    }

    /** Names the holder of a certificate, and notes that it has called. */
    public Caller admit(@Nullable X509Certificate certificate, boolean mayBePending) {
        if (certificate == null) {
            throw ApplianceFault.AGENT_CERTIFICATE_MISSING.exception(
                    "The request came without an agent's certificate.");
        }
        StoredAgent agent = holderOf(Certificates.keyFingerprint(certificate));
        unsavedCalls.put(agent.fingerprint(), clock.instant());
        if (agent.standing() == Standing.PENDING && !mayBePending) {
            throw new FaultException(notApproved(agent.name()));
        }
        return new Caller(agent.name(), agent.fingerprint());
    }

    /** Whether an admitted agent is approved by now. Throws if it has been revoked since. */
    public boolean isApproved(Caller agent) {
        return holderOf(agent.credential()).standing() == Standing.APPROVED;
    }

    public Presence presence(Sql sql, String name) {
        return StoredAgent.find(sql, name).map(this::presence).orElse(Presence.OFFLINE);
    }

    /** By name. */
    public List<AgentView> views(Sql sql) {
        Map<String, List<String>> pipelines = Ties.pipelines(sql);
        // Agents of one release describe the same engines, at length.
        Map<String, List<String>> byDescription = new HashMap<>();
        Map<String, List<String>> engines = new HashMap<>();
        sql.list(
                "SELECT name, engines_json FROM agents",
                row -> engines.put(
                        row.text("name"),
                        byDescription.computeIfAbsent(
                                row.text("engines_json"),
                                any -> row.json("engines_json", EngineList.class).engines().stream()
                                        .map(EngineDescriptor::name)
                                        .toList())));
        return StoredAgent.all(sql).stream()
                .map(agent -> new AgentView(
                        agent.name(),
                        agent.standing(),
                        presence(agent),
                        agent.host(),
                        agent.version(),
                        versions.stateOf(agent.version()),
                        agent.fingerprint(),
                        agent.validUntil(),
                        lastSeenAt(agent),
                        engines.getOrDefault(agent.name(), List.of()),
                        pipelines.getOrDefault(agent.name(), List.of()),
                        agent.relayAddress(),
                        heartbeat(agent)
                                .filter(any -> agent.relayAddress() != null)
                                .map(Heartbeat::listenFault)
                                .orElse(null)))
                .toList();
    }

    public AgentView view(Sql sql, String name) {
        return views(sql).stream()
                .filter(agent -> agent.name().equals(name))
                .findFirst()
                .orElseThrow(() -> Names.notFound("agent", name));
    }

    /** Empty until it has reported to this run of the appliance. */
    public Optional<Heartbeat> heartbeat(Sql sql, String name) {
        return StoredAgent.find(sql, name).flatMap(this::heartbeat);
    }

    private Optional<Heartbeat> heartbeat(StoredAgent agent) {
        return Optional.ofNullable(heartbeats.get(agent.fingerprint()));
    }

    /** Empty unless it is approved. */
    public Optional<String> fingerprint(Sql sql, String name) {
        return StoredAgent.find(sql, name)
                .filter(agent -> agent.standing() == Standing.APPROVED)
                .map(StoredAgent::fingerprint);
    }

    public Optional<String> relayAddress(Sql sql, String name) {
        return StoredAgent.find(sql, name).map(StoredAgent::relayAddress);
    }

    /** How another agent dials this one. Empty unless it is approved and has a relay address. */
    public Optional<RelayPeer> peer(Sql sql, String name) {
        return fingerprint(sql, name)
                .flatMap(key -> relayAddress(sql, name).map(address -> new RelayPeer(name, address, key)));
    }

    public static Fault noRelayAddress(String name) {
        return RelayFault.RELAY_ADDRESS_MISSING.fault(
                "Agent " + name + " has no relay address, so no capture agent can dial it.",
                "Give it one with tailrace agent relay " + name + " --address HOST:" + RelayAddress.DEFAULT_PORT + ".");
    }

    /** The approved agents that are online. */
    public List<String> online(Sql sql) {
        return StoredAgent.all(sql).stream()
                .filter(agent -> agent.standing() == Standing.APPROVED && presence(agent) == Presence.ONLINE)
                .map(StoredAgent::name)
                .toList();
    }

    /** Why the agent would not be given work even if it called. */
    public Optional<Fault> whyBarred(Sql sql, String name) {
        Optional<StoredAgent> agent = StoredAgent.find(sql, name);
        if (agent.isEmpty()) {
            return Optional.of(
                    ApplianceFault.AGENT_NOT_JOINED.fault("No agent named " + Names.quote(name) + " has joined."));
        }
        return switch (agent.get().standing()) {
            case PENDING -> Optional.of(notApproved(name));
            case REVOKED -> Optional.of(revoked(name));
            case APPROVED -> Optional.empty();
        };
    }

    /** Why nothing can be asked of the agent now. */
    public Optional<Fault> whyUnreachable(Sql sql, String name) {
        return whyBarred(sql, name)
                .or(() -> presence(sql, name) == Presence.OFFLINE
                        ? Optional.of(ApplianceFault.AGENT_OFFLINE.fault("Agent " + name + " is offline."))
                        : Optional.empty());
    }

    /** Stores what an agent says of itself, and returns whether that has changed. */
    public boolean describe(Caller agent, AgentReport report) {
        heartbeats.put(
                agent.credential(),
                new Heartbeat(clock.instant(), report.lacks(), report.relay().listenFault()));
        String host = StoredAgent.label(report.host());
        String version = StoredAgent.label(report.version());
        String addresses = String.join(" ", AgentMachine.canonical(report.addresses()));
        String engines = Sql.json(new EngineList(report.engines()));
        Optional<List<String>> stored = store.read(sql -> sql.first(
                "SELECT host, version, addresses, engines_json FROM agents WHERE fingerprint = ?",
                row -> List.of(row.text("host"), row.text("version"), row.text("addresses"), row.text("engines_json")),
                agent.credential()));
        if (stored.equals(Optional.of(List.of(host, version, addresses, engines)))) {
            return false;
        }
        store.change(sql -> sql.update(
                "UPDATE agents SET host = ?, version = ?, addresses = ?, engines_json = ? WHERE fingerprint = ?",
                host,
                version,
                addresses,
                engines,
                agent.credential()));
        return true;
    }

    /** Names, by the fingerprints of their keys and in that order. */
    public Map<String, String> approvedByFingerprint(Sql sql) {
        Map<String, String> names = new TreeMap<>();
        StoredAgent.all(sql).stream()
                .filter(agent -> agent.standing() == Standing.APPROVED)
                .forEach(agent -> names.put(agent.fingerprint(), agent.name()));
        return names;
    }

    @Override
    public String kind() {
        return "agent";
    }

    @Override
    public Optional<String> certificateOf(Sql sql, String name) {
        return StoredAgent.find(sql, name)
                .filter(agent -> agent.standing() != Standing.REVOKED)
                .map(StoredAgent::certificate);
    }

    @Override
    public void renew(Sql sql, String name, X509Certificate certificate) {
        sql.update(
                "UPDATE agents SET certificate = ?, valid_until = ? WHERE name = ?",
                Certificates.pem(certificate),
                certificate.getNotAfter().toInstant(),
                name);
    }

    @Override
    public FaultException nameTaken(String name) {
        return ApplianceFault.AGENT_NAME_TAKEN.exception("An agent named " + name + " has joined already.");
    }

    @Override
    public void add(Sql sql, EnrolmentRequest request, X509Certificate certificate) {
        sql.update(
                """
                MERGE INTO agents (name, standing, fingerprint, certificate, valid_until, host, version, engines_json, last_seen_at)
                KEY (name) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                request.name(),
                Standing.PENDING,
                Certificates.keyFingerprint(certificate),
                Certificates.pem(certificate),
                certificate.getNotAfter().toInstant(),
                StoredAgent.label(request.host()),
                StoredAgent.label(request.version()),
                Sql.json(new EngineList(List.of())),
                clock.instant());
    }

    /** The engines of every approved agent. */
    public List<EngineDescriptor> engines(Sql sql) {
        return sql
                .list(
                        "SELECT DISTINCT engines_json FROM agents WHERE standing = ? ORDER BY engines_json",
                        row -> row.json("engines_json", EngineList.class),
                        Standing.APPROVED)
                .stream()
                .flatMap(list -> list.engines().stream())
                .toList();
    }

    /** Those that one agent has connectors for. */
    public List<EngineDescriptor> engines(Sql sql, String name) {
        return sql.first(
                        "SELECT engines_json FROM agents WHERE name = ?",
                        row -> row.json("engines_json", EngineList.class).engines(),
                        name)
                .orElse(List.of());
    }

    /** The release that it last said it runs. */
    public String version(Sql sql, String name) {
        return StoredAgent.find(sql, name)
                .orElseThrow(() -> Names.notFound("agent", name))
                .version();
    }

    /** Saves when each agent last called, so that a restart does not forget it. */
    public void saveCalls() {
        Map<String, Instant> calls = Map.copyOf(unsavedCalls);
        store.change(sql -> calls.forEach((fingerprint, at) ->
                sql.update("UPDATE agents SET last_seen_at = ? WHERE fingerprint = ?", at, fingerprint)));
        // Apart from the write, and so after every reader that saw the old rows.
        calls.forEach(unsavedCalls::remove);
    }

    public static Fault notApproved(String name) {
        return ApplianceFault.AGENT_NOT_APPROVED.fault(
                "Agent " + name + " waits for approval.", "Approve it with tailrace agent approve " + name + ".");
    }

    private Instant lastSeenAt(StoredAgent agent) {
        return unsavedCalls.getOrDefault(agent.fingerprint(), agent.lastSeenAt());
    }

    private Presence presence(StoredAgent agent) {
        Instant now = clock.instant();
        Duration silence = Duration.between(lastSeenAt(agent), now);
        if (agent.standing() == Standing.REVOKED || silence.compareTo(OFFLINE_AFTER) >= 0) {
            return Presence.OFFLINE;
        }
        return silence.compareTo(STALE_AFTER) >= 0 ? Presence.STALE : Presence.ONLINE;
    }

    static Fault revoked(String name) {
        return ApplianceFault.AGENT_REVOKED.fault("Agent " + name + " was revoked.");
    }

    private StoredAgent holderOf(String fingerprint) {
        StoredAgent agent = store.read(sql -> StoredAgent.withFingerprint(sql, fingerprint))
                .orElseThrow(
                        () -> ApplianceFault.AGENT_REVOKED.exception("This agent was removed from the appliance."));
        if (agent.standing() == Standing.REVOKED) {
            throw new FaultException(revoked(agent.name()));
        }
        return agent;
    }
}
