package dev.tailrace.appliance.work;

import dev.tailrace.api.Routes;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.relay.RelayWork;
import dev.tailrace.api.work.AgentReport;
import dev.tailrace.api.work.JobOrder;
import dev.tailrace.api.work.Receipt;
import dev.tailrace.api.work.Work;
import dev.tailrace.api.work.WorkRequest;
import dev.tailrace.appliance.agents.AgentWatch;
import dev.tailrace.appliance.agents.Agents;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.http.Caller;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.pairs.Takeovers;
import dev.tailrace.appliance.pipelines.CaptureReports;
import dev.tailrace.appliance.pipelines.Recollection;
import dev.tailrace.appliance.pipelines.Reports;
import dev.tailrace.appliance.pipelines.Resolver;
import dev.tailrace.appliance.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Hands agents their assignments and jobs, and takes what they say. The caller's certificate decides whose they are. */
public final class WorkRoutes {
    private static final Duration POLL_LIMIT = Duration.ofSeconds(20);

    private final Store store;
    private final Agents agents;
    private final AgentWatch watch;
    private final Jobs jobs;
    private final Resolver resolver;
    private final Reports reports;
    private final CaptureReports captures;
    private final Recollection recollection;
    private final Takeovers takeovers;
    private final Map<String, Long> pollCounts = new ConcurrentHashMap<>();

    public WorkRoutes(
            Store store,
            Agents agents,
            AgentWatch watch,
            Jobs jobs,
            Resolver resolver,
            Reports reports,
            CaptureReports captures,
            Recollection recollection,
            Takeovers takeovers) {
        this.captures = captures;
        this.takeovers = takeovers;
        this.recollection = recollection;
        this.store = store;
        this.agents = agents;
        this.watch = watch;
        this.jobs = jobs;
        this.resolver = resolver;
        this.reports = reports;
    }

    public void bind(Router router) {
        router.bindWaiting(Routes.POLL_WORK, this::poll);
        router.bind(Routes.REPORT, this::report);
        router.bindAction(Routes.FINISH_JOB, call -> jobs.finish(call.caller().name(), call.body()));
    }

    private Receipt report(Call<AgentReport> call) {
        String agent = call.caller().name();
        // Which broker serves a source depends on where the agent is.
        if (agents.describe(call.caller(), call.body()) && readsThroughBroker(agent)) {
            watch.assignmentsChanged(agent);
        }
        reports.take(agent, call.body().pipelines());
        captures.take(agent, call.body().relay().captures());
        // Before the revision is read: a report either prevents a takeover, or renews no lease after it.
        if (!Boolean.TRUE.equals(call.body().stalled())) {
            takeovers.hear(agent);
        }
        return new Receipt(watch.revision(agent));
    }

    private boolean readsThroughBroker(String agent) {
        return store.read(resolver::brokerNeeds).values().stream()
                .anyMatch(need -> need.agent().equals(agent));
    }

    private CompletableFuture<Work> poll(Call<WorkRequest> call) {
        Caller agent = call.caller();
        String known = call.body().revision();
        long number = pollCounts.merge(agent.name(), 1L, Long::sum);
        // An agent has no revision when it starts, and after a poll that failed.
        if (known == null) {
            jobs.agentInterrupted(agent.name());
            if (agents.isApproved(agent)) {
                takeovers.recall(agent.name(), call.body().held());
                if (recollection.hear(agent.name(), call.body().held())) {
                    // A capture agent goes by the same commands.
                    watch.assignmentsChanged(agent.name());
                }
            }
        }
        return watch.await(agent.name(), POLL_LIMIT, () -> news(agent, known, number), () -> {
            if (!agents.isApproved(agent)) {
                throw new FaultException(Agents.notApproved(agent.name()));
            }
            return work(agent, List.of());
        });
    }

    private Optional<Work> news(Caller agent, @Nullable String known, long number) {
        if (!agents.isApproved(agent)) {
            return Optional.empty();
        }
        // An older poll's connection may be dead without anyone knowing, and a job sent down it would be lost.
        boolean newest = pollCounts.getOrDefault(agent.name(), 0L) == number;
        List<JobOrder> orders = newest ? jobs.handOut(agent.name()) : List.of();
        if (orders.isEmpty() && watch.revision(agent.name()).equals(known)) {
            return Optional.empty();
        }
        return Optional.of(work(agent, orders));
    }

    private Work work(Caller agent, List<JobOrder> orders) {
        String name = agent.name();
        String revision = watch.revision(name);
        return store.read(sql -> new Work(
                revision,
                resolver.assignments(sql, name),
                resolver.elsewhere(sql, name),
                orders,
                takeovers.pairing(sql, name).orElse(null),
                new RelayWork(
                        agents.relayAddress(sql, name)
                                .map(any -> agents.approvedByFingerprint(sql))
                                .orElse(null),
                        resolver.duties(sql, name))));
    }
}
