package dev.tailrace.appliance.agents;

import dev.tailrace.api.Empty;
import dev.tailrace.api.Routes;
import dev.tailrace.api.agents.AgentList;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.agents.AgentView.Standing;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What users do with agents. */
public final class AgentRoutes {
    private static final Logger LOG = LoggerFactory.getLogger(AgentRoutes.class);

    private final Store store;
    private final Agents agents;
    private final AgentWatch watch;

    private final Revocation revocation;

    /** What else happens in the transaction that revokes an agent. */
    public interface Revocation {
        /** Returns the other agents to tell. */
        Set<String> follow(Sql sql, String agent, String user);
    }

    public AgentRoutes(Store store, Agents agents, AgentWatch watch, Revocation revocation) {
        this.revocation = revocation;
        this.store = store;
        this.agents = agents;
        this.watch = watch;
    }

    public void bind(Router router) {
        router.bind(Routes.LIST_AGENTS, call -> new AgentList(store.read(agents::views)));
        router.bind(Routes.APPROVE_AGENT, call -> setStanding(call, Standing.APPROVED));
        router.bind(Routes.REVOKE_AGENT, call -> setStanding(call, Standing.REVOKED));
        router.bindAction(Routes.REMOVE_AGENT, this::remove);
    }

    private AgentView setStanding(Call<Empty> call, Standing standing) {
        String name = call.name();
        Set<String> told = new HashSet<>(Set.of(name));
        AgentView view = store.write(sql -> {
            if (require(sql, name).standing() == Standing.REVOKED && standing != Standing.REVOKED) {
                throw new FaultException(Agents.revoked(name));
            }
            sql.update("UPDATE agents SET standing = ? WHERE name = ?", standing, name);
            if (standing == Standing.REVOKED) {
                told.addAll(revocation.follow(sql, name, call.caller().name()));
            }
            told.addAll(Ties.listeners(sql));
            return agents.view(sql, name);
        });
        LOG.info("{} {} agent {}.", call.caller().name(), standing.name().toLowerCase(Locale.ROOT), name);
        told.forEach(watch::assignmentsChanged);
        watch.wake(AgentWatch.BROKERS);
        return view;
    }

    private void remove(Call<Empty> call) {
        String name = call.name();
        Set<String> told = store.write(sql -> {
            List<String> pipelines =
                    Ties.pipelines(sql).getOrDefault(require(sql, name).name(), List.of());
            if (!pipelines.isEmpty()) {
                throw ApplianceFault.STILL_IN_USE.exception(
                        "Agent " + name + " is named by " + String.join(", ", pipelines) + ".",
                        "Move those pipelines with tailrace pipeline move, or delete them. To shut the agent out and pause them now, revoke it.");
            }
            Set<String> others = new HashSet<>(Ties.listeners(sql));
            Pair.of(sql, name).ifPresent(pair -> {
                pair.recordSuccession(sql, name);
                others.addAll(pair.agents());
            });
            sql.update("DELETE FROM agents WHERE name = ?", name);
            return others;
        });
        LOG.info("{} removed agent {}.", call.caller().name(), name);
        told.forEach(watch::assignmentsChanged);
        watch.wake(name);
        watch.wake(AgentWatch.BROKERS);
    }

    private static StoredAgent require(Sql sql, String name) {
        return StoredAgent.find(sql, name).orElseThrow(() -> Names.notFound("agent", name));
    }
}
