package dev.tailrace.appliance.brokers;

import dev.tailrace.api.BrokerRoutes;
import dev.tailrace.api.agents.AgentView.Standing;
import dev.tailrace.api.brokers.Admissions;
import dev.tailrace.api.brokers.AdmissionsRequest;
import dev.tailrace.api.brokers.BrokerReport;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.appliance.agents.AgentMachine;
import dev.tailrace.appliance.agents.AgentWatch;
import dev.tailrace.appliance.agents.Agents;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.http.Caller;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import dev.tailrace.appliance.users.Tokens;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Tells brokers which agents they may serve, and takes what they say. */
public final class BrokerCalls {
    private static final Duration POLL_LIMIT = Duration.ofSeconds(20);
    private static final int MAX_ITEMS = 256;
    private static final int MAX_TEXT = 1024;

    private final Store store;
    private final Agents agents;
    private final AgentWatch watch;
    private final InstantSource clock;

    public BrokerCalls(Store store, Agents agents, AgentWatch watch, InstantSource clock) {
        this.store = store;
        this.agents = agents;
        this.watch = watch;
        this.clock = clock;
    }

    public void bind(Router router) {
        router.bindWaiting(BrokerRoutes.POLL_ADMISSIONS, this::poll);
        router.bindAction(BrokerRoutes.REPORT, this::report);
    }

    private CompletableFuture<Admissions> poll(Call<AdmissionsRequest> call) {
        Caller caller = call.caller();
        return watch.await(
                AgentWatch.BROKERS,
                POLL_LIMIT,
                () -> store.read(sql -> Optional.of(Brokers.holderOf(sql, caller.credential()))
                        .filter(broker -> broker.standing() == Standing.APPROVED)
                        .map(broker -> admissions(sql))
                        .filter(latest -> !latest.revision().equals(call.body().revision()))),
                () -> store.read(sql -> {
                    Brokers.holderOf(sql, caller.credential()).whyBarred().ifPresent(fault -> {
                        throw new FaultException(fault);
                    });
                    return admissions(sql);
                }));
    }

    private Admissions admissions(Sql sql) {
        Map<String, String> approved = agents.approvedByFingerprint(sql);
        return new Admissions(Tokens.hash(approved.toString()), approved);
    }

    private void report(Call<BrokerReport> call) {
        BrokerReport report = bounded(call.body());
        String fingerprint = call.caller().credential();
        boolean changed = store.write(sql -> {
            BrokerReport before = Brokers.holderOf(sql, fingerprint).report();
            sql.update(
                    "UPDATE brokers SET host = ?, version = ?, report_json = ?, last_seen_at = ? WHERE fingerprint = ?",
                    report.host(),
                    report.version(),
                    Sql.json(report),
                    clock.instant(),
                    fingerprint);
            return !report.equals(before);
        });
        if (changed) {
            watch.brokersChanged();
        }
    }

    /** Fit to be stored and listed, whatever the broker sent. */
    private static BrokerReport bounded(BrokerReport report) {
        Fault fault = report.fault();
        return new BrokerReport(
                text(report.host()),
                text(report.version()),
                AgentMachine.canonical(report.addresses()),
                text(report.listen()),
                report.folders().stream()
                        .limit(MAX_ITEMS)
                        .map(BrokerCalls::text)
                        .toList(),
                report.allowFrom().stream()
                        .limit(MAX_ITEMS)
                        .map(BrokerCalls::text)
                        .toList(),
                text(report.auditLog()),
                text(report.tls()),
                fault == null ? null : bounded(fault),
                report.warnings().stream()
                        .limit(MAX_ITEMS)
                        .map(BrokerCalls::bounded)
                        .toList());
    }

    private static Fault bounded(Fault fault) {
        return new Fault(text(fault.code()), text(fault.message()), text(fault.remedy()));
    }

    private static String text(String given) {
        return Names.printable(given, MAX_TEXT);
    }
}
