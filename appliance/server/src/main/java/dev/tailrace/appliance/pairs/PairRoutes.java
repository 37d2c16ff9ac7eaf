package dev.tailrace.appliance.pairs;

import dev.tailrace.api.Empty;
import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.StandbyFault;
import dev.tailrace.api.pairs.PairList;
import dev.tailrace.api.pairs.PairRequest;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.appliance.agents.Agents;
import dev.tailrace.appliance.agents.Pair;
import dev.tailrace.appliance.agents.Ties;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.util.List;
import java.util.Objects;

/** What users do with pairs. */
public final class PairRoutes {
    private final Store store;
    private final Agents agents;
    private final Readiness readiness;
    private final Takeovers takeovers;

    public PairRoutes(Store store, Agents agents, Readiness readiness, Takeovers takeovers) {
        this.store = store;
        this.agents = agents;
        this.readiness = readiness;
        this.takeovers = takeovers;
    }

    public void bind(Router router) {
        router.bind(
                TopologyRoutes.LIST_PAIRS,
                call -> new PairList(store.read(sql -> Pair.all(sql).stream()
                        .map(pair -> readiness.view(sql, pair))
                        .toList())));
        router.bind(TopologyRoutes.PAIR, this::pair);
        router.bindAction(TopologyRoutes.UNPAIR, this::unpair);
        router.bind(TopologyRoutes.TAKE_OVER, call -> {
            takeovers.plan(call.name(), call.caller().name());
            return view(call.name());
        });
    }

    static Pair require(Sql sql, String agent) {
        return Pair.of(sql, agent)
                .orElseThrow(() -> ApplianceFault.NOT_FOUND.exception(
                        "No pair has an agent named " + Names.quote(agent) + ".",
                        "List them with tailrace agent pairs."));
    }

    /** Two that are a pair already keep the roles that they have, so that a script which is run again undoes no takeover. */
    private PairView pair(Call<PairRequest> call) {
        String primary = call.name();
        String standby = call.body().standby();
        int seconds = Objects.requireNonNullElse(call.body().takeoverSeconds(), PairRequest.DEFAULT_TAKEOVER_SECONDS);
        if (seconds < PairRequest.MIN_TAKEOVER_SECONDS || seconds > PairRequest.MAX_TAKEOVER_SECONDS) {
            throw ApplianceFault.REQUEST_MALFORMED.exception(
                    "A standby cannot take over after " + seconds + " seconds.",
                    "Give from " + PairRequest.MIN_TAKEOVER_SECONDS + " to " + PairRequest.MAX_TAKEOVER_SECONDS + ".");
        }
        if (primary.equals(standby)) {
            throw StandbyFault.PAIR_INVALID.exception("Agent " + Names.quote(primary) + " cannot stand by for itself.");
        }
        takeovers.regrouped(store.write(sql -> {
            Pair pair = Pair.of(sql, primary)
                    .filter(known -> known.agents().contains(standby))
                    .map(known -> known.after(seconds))
                    .orElseGet(() -> form(sql, primary, standby, seconds));
            pair.save(sql);
            return pair.agents();
        }));
        return view(primary);
    }

    private Pair form(Sql sql, String primary, String standby, int seconds) {
        for (String agent : List.of(primary, standby)) {
            agents.whyBarred(sql, agent).ifPresent(fault -> {
                throw new FaultException(fault);
            });
            Pair.of(sql, agent).ifPresent(other -> {
                throw StandbyFault.PAIR_INVALID.exception(
                        "Agent " + other.standby() + " stands by for agent " + other.primary() + " already.",
                        "End that pair with tailrace agent unpair " + agent + ".");
            });
        }
        List<String> own = Ties.pipelines(sql).get(standby);
        if (own != null) {
            throw StandbyFault.PAIR_INVALID.exception(
                    "Agent " + standby + " cannot stand by, since it is named by " + String.join(", ", own) + ".",
                    "Move or delete those pipelines, or choose another agent.");
        }
        return new Pair(primary, standby, seconds, 0, null, false);
    }

    private void unpair(Call<Empty> call) {
        takeovers.regrouped(store.write(sql -> {
            Pair pair = require(sql, call.name());
            pair.delete(sql);
            pair.keepSuccessions(sql);
            return pair.agents();
        }));
    }

    private PairView view(String agent) {
        return store.read(sql -> readiness.view(sql, require(sql, agent)));
    }
}
