package dev.tailrace.appliance.pairs;

import dev.tailrace.api.Durations;
import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.audit.AuditEntry;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.StandbyFault;
import dev.tailrace.api.pairs.PairRequest;
import dev.tailrace.api.pairs.Pairing;
import dev.tailrace.api.work.WorkRequest;
import dev.tailrace.appliance.agents.AgentWatch;
import dev.tailrace.appliance.agents.Pair;
import dev.tailrace.appliance.audit.AuditLog;
import dev.tailrace.appliance.audit.Deed;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.pipelines.Handovers;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has standbys take over. One for silence is decided as the standby reports, so none goes to a standby that is itself silent, and none
 * needs a timer. The roles swap, and the former primary takes nothing back when it returns.
 */
public final class Takeovers {
    private static final Logger LOG = LoggerFactory.getLogger(Takeovers.class);

    private final Store store;
    private final Handovers handovers;
    private final Readiness readiness;
    private final AgentWatch watch;
    private final Jobs jobs;
    private final AuditLog audit;
    private final InstantSource clock;

    /** By the primary's name. Guarded by this, which is never taken within a transaction. */
    private final Map<String, Vigil> vigils = new HashMap<>();

    public Takeovers(
            Store store,
            Handovers handovers,
            Readiness readiness,
            AgentWatch watch,
            Jobs jobs,
            AuditLog audit,
            InstantSource clock) {
        this.store = store;
        this.handovers = handovers;
        this.readiness = readiness;
        this.watch = watch;
        this.jobs = jobs;
        this.audit = audit;
        this.clock = clock;
    }

    public Optional<Pairing> pairing(Sql sql, String agent) {
        return Pair.of(sql, agent)
                .map(pair -> new Pairing(
                        PairRequest.leaseMillis(pair.takeoverSeconds()),
                        agent.equals(pair.primary())
                                ? List.of()
                                : handovers.charges(sql, pair.primary(), agent).stream()
                                        .flatMap(charge -> charge.connections().stream())
                                        .distinct()
                                        .toList()));
    }

    /** Takes a heartbeat. By the time that it returns, the agent's revision shows any takeover that it came too late to prevent. */
    public void hear(String agent) {
        if (store.read(sql -> Pair.of(sql, agent)).isPresent()) {
            hearPaired(agent).ifPresent(former -> jobs.agentReplaced(former, agent));
        }
    }

    /** Returns the primary that the agent has replaced. */
    private synchronized Optional<String> hearPaired(String agent) {
        Pair pair = store.read(sql -> Pair.of(sql, agent)).orElse(null);
        if (pair == null) {
            return Optional.empty();
        }
        Vigil vigil = vigils.computeIfAbsent(pair.primary(), any -> new Vigil());
        if (agent.equals(pair.primary())) {
            vigil.hearPrimary(clock.instant());
            return Optional.empty();
        }
        if (vigil.hearStandby(clock.instant()).toSeconds() < pair.takeoverSeconds()) {
            return Optional.empty();
        }
        Set<String> told = store.write(sql -> afterSilence(sql, pair, vigil));
        if (told.isEmpty()) {
            return Optional.empty();
        }
        tell(told);
        return Optional.of(pair.primary());
    }

    /** The primary may be alive, and lets go as soon as it hears. */
    synchronized void plan(String standby, String user) {
        tell(store.write(sql -> {
            Pair pair = PairRoutes.require(sql, standby);
            if (!pair.standby().equals(standby)) {
                throw StandbyFault.PAIR_INVALID.exception(
                        "Agent " + standby + " is the primary of its pair.",
                        "To swap the two, run tailrace agent take-over " + pair.standby() + ".");
            }
            readiness.judge(sql, pair).obstacles().stream().findFirst().ifPresent(obstacle -> {
                throw new FaultException(pair.notReady(obstacle));
            });
            return swap(sql, pair, Map.of(), "It was asked for by " + user + ".", false);
        }));
    }

    /** Ends the pair of an agent that is being revoked, after a takeover if it was the primary. Returns the agents to tell. */
    public Set<String> succeed(Sql sql, String agent, String user) {
        Pair pair = Pair.of(sql, agent).orElse(null);
        if (pair == null) {
            return Set.of();
        }
        pair.delete(sql);
        if (agent.equals(pair.standby())) {
            // It may be the former primary, which pipeline files name.
            pair.recordSuccession(sql, agent);
            return pair.agents();
        }
        Verdict verdict = readiness.judge(sql, pair);
        if (!verdict.allowsTakeover()) {
            remark(sql, pair, verdict);
            return pair.agents();
        }
        String why = "Agent " + agent + " was revoked by " + user + ".";
        pair.recordSuccession(sql, agent);
        record(sql, pair, why);
        return handovers.handOver(sql, agent, pair.standby(), verdict.staying(), why);
    }

    /** Takes up a takeover that came after the backup which this appliance was restored from, and that the standby's commands prove. */
    public void recall(String agent, List<WorkRequest.Held> held) {
        if (!held.isEmpty() && store.read(sql -> forgetful(sql, agent, held)).isPresent()) {
            recallPaired(agent, held);
        }
    }

    private synchronized void recallPaired(String agent, List<WorkRequest.Held> held) {
        String why = "That was later than this appliance remembers.";
        tell(store.write(sql -> forgetful(sql, agent, held)
                .map(pair -> {
                    handovers
                            .forgotten(sql, pair.primary(), held)
                            .forEach(name -> handovers.restore(sql, name, pair.primary(), agent, why));
                    // A load that the standby would run, and does not hold, was left behind then.
                    Map<String, Fault> staying = new LinkedHashMap<>();
                    List<Handovers.Charge> charges = handovers.charges(sql, pair.primary(), agent);
                    charges.stream()
                            .filter(charge -> charge.loaded()
                                    && !(charge.targets().isEmpty()
                                            && charge.anchors().isEmpty()))
                            .forEach(charge -> staying.put(
                                    charge.pipeline(),
                                    StandbyFault.LEFT_WITH_STANDBY.fault("It did not go along in that takeover.")));
                    Readiness.addCompanions(charges, staying);
                    record(sql, pair, why);
                    return swap(sql, pair, staying, why, false);
                })
                .orElse(Set.of())));
    }

    /** Says that two agents have become a pair, or ceased to be one, so that no silence from before counts. */
    synchronized void regrouped(Set<String> agents) {
        vigils.keySet().removeAll(agents);
        tell(agents);
    }

    private void tell(Set<String> agents) {
        agents.forEach(watch::assignmentsChanged);
    }

    private Optional<Pair> forgetful(Sql sql, String agent, List<WorkRequest.Held> held) {
        return Pair.of(sql, agent)
                .filter(pair -> pair.standby().equals(agent)
                        && !handovers.forgotten(sql, pair.primary(), held).isEmpty());
    }

    /** One that cannot be made is tried again at each report, since what stands in the way may be mended. */
    private Set<String> afterSilence(Sql sql, Pair pair, Vigil vigil) {
        if (!Pair.of(sql, pair.standby()).equals(Optional.of(pair))) {
            return Set.of();
        }
        Verdict verdict = readiness.judge(sql, pair);
        if (!verdict.allowsTakeover()) {
            if (vigil.isFirstRemark()) {
                remark(sql, pair, verdict);
            }
            return Set.of();
        }
        String why =
                "Agent " + pair.primary() + " had been silent for " + Durations.ofSeconds(pair.takeoverSeconds()) + ".";
        record(sql, pair, why);
        return swap(sql, pair, verdict.staying(), why, true);
    }

    private Set<String> swap(Sql sql, Pair pair, Map<String, Fault> staying, String why, boolean afterSilence) {
        LOG.info("Agent {} takes over from agent {}. {}", pair.standby(), pair.primary(), why);
        vigils.keySet().removeAll(pair.agents());
        pair.swapped(clock.instant(), why, afterSilence).save(sql);
        return handovers.handOver(sql, pair.primary(), pair.standby(), staying, why);
    }

    /** Says in each load's log why no takeover came. */
    private void remark(Sql sql, Pair pair, Verdict verdict) {
        Map<String, Fault> staying = new LinkedHashMap<>(verdict.staying());
        if (!verdict.unfit().isEmpty()) {
            handovers.charges(sql, pair.primary(), pair.standby()).stream()
                    .filter(Handovers.Charge::loaded)
                    .forEach(charge ->
                            staying.put(charge.pipeline(), verdict.unfit().get(0)));
        }
        handovers.noteStaying(sql, pair.primary(), pair.standby(), staying);
    }

    /** One that a user asks for is recorded as any request is. */
    private void record(Sql sql, Pair pair, String why) {
        var deed = new Deed(TopologyRoutes.TAKE_OVER.id(), pair.standby(), "from agent " + pair.primary() + ". " + why);
        audit.add(sql, AuditLog.APPLIANCE, "", deed, AuditEntry.DONE);
    }
}
