package dev.tailrace.appliance.relays;

import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.relay.LinkTest;
import dev.tailrace.api.relay.RelayAddress;
import dev.tailrace.api.relay.RelayPeer;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.appliance.agents.AgentWatch;
import dev.tailrace.appliance.agents.Agents;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.names.DialAddress;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What users do with the links between agents. */
public final class RelayRoutes {
    private final Store store;
    private final Agents agents;
    private final AgentWatch watch;
    private final Jobs jobs;

    public RelayRoutes(Store store, Agents agents, AgentWatch watch, Jobs jobs) {
        this.store = store;
        this.agents = agents;
        this.watch = watch;
        this.jobs = jobs;
    }

    public void bind(Router router) {
        router.bind(TopologyRoutes.SET_RELAY_ADDRESS, this::setAddress);
        router.bindWaiting(
                TopologyRoutes.TEST_LINK, call -> test(call.name(), call.body().to()));
    }

    private AgentView setAddress(Call<RelayAddress> call) {
        String name = call.name();
        String address = DialAddress.of(call.body().address(), RelayAddress.DEFAULT_PORT);
        AgentView view = store.write(sql -> {
            if (address == null) {
                requireUndialled(sql, name);
            }
            sql.update("UPDATE agents SET relay_address = ? WHERE name = ?", address, name);
            return agents.view(sql, name);
        });
        watch.assignmentsChanged(name);
        return view;
    }

    /** Even a stop goes over the link, so a load would be left with no way to let go of its source. */
    private static void requireUndialled(Sql sql, String agent) {
        List<String> relayed = sql.list(
                "SELECT name FROM pipelines WHERE agent = ? AND capture_agent IS NOT NULL AND goal IN (?, ?) ORDER BY name",
                row -> row.text("name"),
                agent,
                Assignment.Goal.RUN,
                Assignment.Goal.PAUSE);
        if (!relayed.isEmpty()) {
            throw ApplianceFault.STILL_IN_USE.exception(
                    "Agent " + agent + " is dialled for " + String.join(", ", relayed) + ".",
                    "Stop those pipelines first, or move them to another agent.");
        }
    }

    private CompletableFuture<LinkTest> test(String from, String to) {
        RelayPeer peer = store.read(sql -> {
            agents.view(sql, from);
            agents.whyBarred(sql, to).ifPresent(fault -> {
                throw new FaultException(fault);
            });
            return agents.peer(sql, to).orElseThrow(() -> new FaultException(Agents.noRelayAddress(to)));
        });
        return jobs.run(from, new Job.TestLink(peer), JobResult.Checked.class, Jobs.USUAL_LIMIT)
                .thenApply(result -> new LinkTest(peer.address(), result.checks()));
    }
}
