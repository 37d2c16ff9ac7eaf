package dev.tailrace.appliance.diagnostics;

import dev.tailrace.api.UpkeepRoutes;
import dev.tailrace.api.diagnostics.Diagnostics;
import dev.tailrace.api.diagnostics.Diagnostics.Missing;
import dev.tailrace.api.diagnostics.Diagnostics.Part;
import dev.tailrace.api.diagnostics.RawLog;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.appliance.agents.Agents;
import dev.tailrace.appliance.alerts.Alerts;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.pipelines.Dossiers;
import dev.tailrace.appliance.store.Store;
import dev.tailrace.host.logs.RotatingLog;
import dev.tailrace.host.logs.SelfPortrait;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Gathers a pipeline's diagnostics. Every part is something that never held a row or a secret, so nothing has to be scrubbed. */
public final class Diagnoses {
    private static final Duration AGENT_LIMIT = Duration.ofSeconds(20);

    private final Store store;
    private final Dossiers dossiers;
    private final Agents agents;
    private final Jobs jobs;
    private final RotatingLog log;
    private final String version;
    private final InstantSource clock;

    // Guarded by this.
    private final Quota eachPipeline =
            new Quota(1, Duration.ofMinutes(1), "A pipeline's diagnostics are gathered once a minute at most.");
    private final Quota inAll =
            new Quota(20, Duration.ofHours(1), "Diagnostics are gathered 20 times an hour at most.");
    private final Quota rawLogs =
            new Quota(1, Duration.ofMinutes(10), "A pipeline's raw log is saved once in 10 minutes at most.");

    public Diagnoses(
            Store store,
            Dossiers dossiers,
            Agents agents,
            Jobs jobs,
            RotatingLog log,
            String version,
            InstantSource clock) {
        this.store = store;
        this.dossiers = dossiers;
        this.agents = agents;
        this.jobs = jobs;
        this.log = log;
        this.version = version;
        this.clock = clock;
    }

    public void bind(Router router) {
        router.bindWaiting(UpkeepRoutes.DIAGNOSE, call -> gather(call.name()));
        router.bindWaiting(UpkeepRoutes.SAVE_RAW_LOG, call -> saveRawLog(call.name()));
    }

    private CompletableFuture<Diagnostics> gather(String name) {
        Dossiers.Dossier dossier = store.read(sql -> dossiers.of(sql, name));
        Instant now = clock.instant();
        synchronized (this) {
            eachPipeline.check(dossier.id(), now);
            inAll.check("", now);
            eachPipeline.use(dossier.id(), now);
            inAll.use("", now);
        }
        List<Part> parts = new ArrayList<>();
        List<Missing> missing = new ArrayList<>();
        dossier.records().forEach((file, content) -> parts.add(Part.json("pipeline/" + file, content)));
        Set<String> subjects = Set.of("pipeline " + name, "agent " + dossier.agent());
        parts.add(Part.json(
                "appliance/alerts.json",
                store.read(Alerts::listed).stream()
                        .filter(alert -> subjects.contains(alert.subject()))
                        .toList()));
        parts.add(Part.json(
                "appliance/agent.json",
                store.read(agents::views).stream()
                        .filter(agent -> agent.name().equals(dossier.agent()))
                        .toList()));
        SelfPortrait.add("appliance", version, log, parts, missing);

        return jobs.run(dossier.agent(), new Job.Diagnose(dossier.id()), JobResult.Diagnosed.class, AGENT_LIMIT)
                .handle((result, failure) -> {
                    if (failure == null) {
                        parts.addAll(result.parts());
                        missing.addAll(result.missing());
                    } else {
                        missing.add(new Missing(
                                "agent/", Jobs.faultOf(failure).orElseThrow(() -> new CompletionException(failure))));
                    }
                    return new Diagnostics(name, now, parts, missing);
                });
    }

    private CompletableFuture<RawLog> saveRawLog(String name) {
        Dossiers.Dossier dossier = store.read(sql -> dossiers.of(sql, name));
        Instant now = clock.instant();
        synchronized (this) {
            rawLogs.check(dossier.id(), now);
            rawLogs.use(dossier.id(), now);
        }
        return jobs.run(dossier.agent(), new Job.SaveRawLog(dossier.id()), JobResult.RawLogSaved.class, AGENT_LIMIT)
                .whenComplete((result, failure) -> {
                    if (failure != null) {
                        synchronized (this) {
                            rawLogs.giveBack(dossier.id(), now);
                        }
                    }
                })
                .thenApply(JobResult.RawLogSaved::saved);
    }
}
