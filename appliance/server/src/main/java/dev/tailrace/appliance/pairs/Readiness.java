package dev.tailrace.appliance.pairs;

import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.OperationsFault;
import dev.tailrace.api.faults.StandbyFault;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.api.releases.Release;
import dev.tailrace.appliance.agents.Agents;
import dev.tailrace.appliance.agents.Fleet;
import dev.tailrace.appliance.agents.Heartbeat;
import dev.tailrace.appliance.agents.Pair;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.pipelines.Handovers;
import dev.tailrace.appliance.releases.Versions;
import dev.tailrace.appliance.store.Sql;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges whether a standby could go on with its primary's work. */
public final class Readiness {
    /** Well short of the time after which an agent counts as stale, since nothing is handed to a standby that is not heard. */
    private static final Duration SILENT_AFTER = Duration.ofSeconds(10);

    private final Agents agents;
    private final Versions versions;
    private final Handovers handovers;
    private final InstantSource clock;

    public Readiness(Agents agents, Versions versions, Handovers handovers, InstantSource clock) {
        this.agents = agents;
        this.versions = versions;
        this.handovers = handovers;
        this.clock = clock;
    }

    public List<Fleet.Paired> ofAll(Sql sql) {
        return Pair.all(sql).stream()
                .map(pair -> new Fleet.Paired(pair, judge(sql, pair).obstacles()))
                .toList();
    }

    PairView view(Sql sql, Pair pair) {
        return pair.view(judge(sql, pair).obstacles());
    }

    Verdict judge(Sql sql, Pair pair) {
        List<Handovers.Charge> charges = handovers.charges(sql, pair.primary(), pair.standby());
        Optional<Heartbeat> heard = agents.heartbeat(sql, pair.standby());
        List<EngineDescriptor> engines = agents.engines(sql, pair.standby());
        Map<String, List<Fault>> hindered = new LinkedHashMap<>();
        Map<String, Fault> staying = new LinkedHashMap<>();
        for (Handovers.Charge charge : charges) {
            List<Fault> faults = new ArrayList<>(charge.anchors());
            // What a standby has is unknown until it has reported.
            heard.ifPresent(last -> faults.addAll(wants(sql, pair.standby(), last, engines, charge)));
            hindered.put(charge.pipeline(), faults);
            if (charge.loaded() && !faults.isEmpty()) {
                staying.put(charge.pipeline(), faults.get(0));
            }
        }
        addCompanions(charges, staying);
        boolean futile = !staying.isEmpty()
                && charges.stream()
                        .filter(Handovers.Charge::loaded)
                        .allMatch(charge -> staying.containsKey(charge.pipeline()));
        return new Verdict(unfit(sql, pair, heard), hindered, staying, futile);
    }

    /** A pipeline that stays keeps the one that it must share an agent with. */
    static void addCompanions(List<Handovers.Charge> charges, Map<String, Fault> staying) {
        for (Handovers.Charge charge : charges) {
            Fault reason = staying.get(charge.pipeline());
            if (reason != null && charge.companion() != null) {
                staying.putIfAbsent(charge.companion(), reason);
            }
        }
    }

    private List<Fault> unfit(Sql sql, Pair pair, Optional<Heartbeat> heard) {
        String standby = pair.standby();
        List<Fault> faults = new ArrayList<>();
        if (heard.filter(last -> Duration.between(last.at(), clock.instant()).compareTo(SILENT_AFTER) < 0)
                .isEmpty()) {
            faults.add(ApplianceFault.AGENT_OFFLINE.fault("Agent " + standby + " is not reporting."));
        }
        String theirs = agents.version(sql, standby);
        String primarys = agents.version(sql, pair.primary());
        String runs = "Agent " + standby + " runs release " + Names.quote(theirs);
        if (!versions.stateOf(theirs).mayJoin()) {
            faults.add(OperationsFault.VERSION_REFUSED.fault(runs + ", which this appliance does not take."));
        } else if (isEarlier(theirs, primarys)) {
            faults.add(StandbyFault.STANDBY_VERSION_DIFFERS.fault(
                    runs + ", and agent " + pair.primary() + " runs " + Names.quote(primarys) + "."));
        }
        return faults;
    }

    private List<Fault> wants(
            Sql sql, String standby, Heartbeat heard, List<EngineDescriptor> engines, Handovers.Charge charge) {
        List<Fault> faults = new ArrayList<>();
        ConnectionSpec source = charge.source();
        if (source != null) {
            whyNoConnector(standby, engines, source, Role.SOURCE, charge.mode()).ifPresent(faults::add);
        } else if (agents.relayAddress(sql, standby).isEmpty()) {
            faults.add(Agents.noRelayAddress(standby));
        } else if (heard.listenFault() != null) {
            faults.add(heard.listenFault());
        }
        charge.targets()
                .forEach(target -> whyNoConnector(standby, engines, target, Role.TARGET, null)
                        .ifPresent(faults::add));
        charge.connections().stream()
                .flatMap(connection -> Stream.ofNullable(heard.lacks().get(connection.name())))
                .forEach(faults::add);
        return faults;
    }

    private static Optional<Fault> whyNoConnector(
            String standby,
            List<EngineDescriptor> engines,
            ConnectionSpec connection,
            Role role,
            @Nullable String mode) {
        boolean has = engines.stream()
                .filter(engine -> engine.name().equals(connection.engine()))
                .flatMap(engine -> engine.modes().stream())
                .anyMatch(each ->
                        each.role() == role && (mode == null || each.name().equals(mode)));
        return has
                ? Optional.empty()
                : Optional.of(StandbyFault.STANDBY_LACKS_CONNECTOR.fault("Agent " + standby + " has no connector that "
                        + (role == Role.SOURCE ? "reads " : "writes ") + connection.engine()
                        + (mode == null ? "" : " in mode " + mode) + ", as connection " + connection.name()
                        + " needs."));
    }

    private static boolean isEarlier(String version, String other) {
        return Release.parse(version)
                .flatMap(release -> Release.parse(other).filter(later -> release.compareTo(later) < 0))
                .isPresent();
    }
}
