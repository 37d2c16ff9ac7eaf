package dev.tailrace.appliance.brokers;

import dev.tailrace.api.agents.AgentView.Standing;
import dev.tailrace.api.agents.EnrolmentRequest;
import dev.tailrace.api.brokers.BrokerReport;
import dev.tailrace.api.brokers.BrokerView;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.appliance.agents.Roster;
import dev.tailrace.appliance.certificates.Certificates;
import dev.tailrace.appliance.http.Caller;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.releases.Versions;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether a broker may call, and how it is doing. */
public final class Brokers implements Roster {
    private static final Duration SILENT_AFTER = Duration.ofSeconds(20);

    private final Store store;
    private final Versions versions;
    private final InstantSource clock;

    public Brokers(Store store, Versions versions, InstantSource clock) {
        this.versions = versions;
        this.store = store;
        this.clock = clock;
    }

    /** Names the holder of a certificate. One that waits for approval may call, so that the approver sees its folders. */
    public Caller admit(@Nullable X509Certificate certificate) {
        if (certificate == null) {
            throw ApplianceFault.AGENT_CERTIFICATE_MISSING.exception(
                    "The request came without a broker's certificate.");
        }
        StoredBroker broker = store.read(sql -> holderOf(sql, Certificates.keyFingerprint(certificate)));
        return new Caller(broker.name(), broker.fingerprint());
    }

    @Override
    public String kind() {
        return "broker";
    }

    @Override
    public Optional<String> certificateOf(Sql sql, String name) {
        return StoredBroker.find(sql, name)
                .filter(broker -> broker.standing() != Standing.REVOKED)
                .map(StoredBroker::certificate);
    }

    @Override
    public void renew(Sql sql, String name, X509Certificate certificate) {
        sql.update(
                "UPDATE brokers SET certificate = ?, valid_until = ? WHERE name = ?",
                Certificates.pem(certificate),
                certificate.getNotAfter().toInstant(),
                name);
    }

    @Override
    public FaultException nameTaken(String name) {
        return BrokerFault.BROKER_NAME_TAKEN.exception("A broker named " + name + " has joined already.");
    }

    /** A dial address outlives the broker that it was set for, as it says where the machine is. */
    @Override
    public void add(Sql sql, EnrolmentRequest request, X509Certificate certificate) {
        sql.update(
                """
                MERGE INTO brokers (name, standing, fingerprint, certificate, valid_until, host, version, report_json, last_seen_at)
                KEY (name) VALUES (?, ?, ?, ?, ?, ?, ?, NULL, ?)""",
                request.name(),
                Standing.PENDING,
                Certificates.keyFingerprint(certificate),
                Certificates.pem(certificate),
                certificate.getNotAfter().toInstant(),
                Names.printable(request.host(), 255),
                Names.printable(request.version(), 255),
                clock.instant());
    }

    /** Throws unless the certificate is still honoured. */
    static StoredBroker holderOf(Sql sql, String fingerprint) {
        StoredBroker broker = StoredBroker.withFingerprint(sql, fingerprint)
                .orElseThrow(() -> BrokerFault.BROKER_REVOKED.exception("This broker was removed from the appliance."));
        if (broker.standing() == Standing.REVOKED) {
            throw new FaultException(broker.whyBarred().orElseThrow());
        }
        return broker;
    }

    BrokerView view(StoredBroker broker, List<String> pipelines) {
        Optional<BrokerReport> report = Optional.ofNullable(broker.report());
        boolean reporting = report.isPresent()
                && broker.standing() != Standing.REVOKED
                && clock.instant().isBefore(broker.lastSeenAt().plus(SILENT_AFTER));
        Optional<Fault> fault = broker.whyBarred()
                .or(() -> reporting
                        ? report.map(BrokerReport::fault)
                        : Optional.of(BrokerFault.BROKER_NOT_REPORTING.fault(
                                "Broker " + broker.name() + " has not reported since "
                                        + broker.lastSeenAt().truncatedTo(ChronoUnit.SECONDS) + ".")));
        BrokerView.State state = switch (broker.standing()) {
            case PENDING -> BrokerView.State.AWAITING_APPROVAL;
            case REVOKED -> BrokerView.State.REVOKED;
            case APPROVED -> fault.isPresent() ? BrokerView.State.NOT_SERVING : BrokerView.State.LISTENING;
        };
        return new BrokerView(
                broker.name(),
                state,
                fault.orElse(null),
                report.map(BrokerReport::warnings).orElse(List.of()),
                broker.host(),
                broker.version(),
                versions.stateOf(broker.version()),
                broker.fingerprint(),
                broker.validUntil(),
                reporting,
                broker.lastSeenAt(),
                broker.folders(),
                broker.allowFrom(),
                report.map(BrokerReport::listen).orElse(null),
                broker.dialAddress(),
                report.map(BrokerReport::auditLog).orElse(null),
                report.map(BrokerReport::tls).orElse(null),
                pipelines);
    }
}
