package dev.tailrace.broker.server;

import dev.tailrace.api.BrokerRoutes;
import dev.tailrace.api.brokers.Admissions;
import dev.tailrace.api.brokers.AdmissionsRequest;
import dev.tailrace.api.brokers.BrokerAddress;
import dev.tailrace.api.brokers.BrokerReport;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.broker.server.files.AuditLog;
import dev.tailrace.broker.server.serving.BrokerServer;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.daemon.Alarm;
import dev.tailrace.client.daemon.Calls;
import dev.tailrace.client.daemon.Contact;
import dev.tailrace.client.enrolment.Host;
import dev.tailrace.client.enrolment.Identity;
import dev.tailrace.client.enrolment.Member;
import dev.tailrace.client.enrolment.StoredFile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A broker at work: it serves the agents that the appliance last named, and says how it is doing. Runs once. */
final class Service {
    private static final Logger LOG = LoggerFactory.getLogger(Service.class);
    private static final Duration REPORT_INTERVAL = Duration.ofSeconds(5);

    private final Identity identity;
    private final Settings settings;
    private final AuditLog audit;
    private final StoredFile stored;
    private final BrokerServer server;
    private final Host host = Host.current();
    private final Alarm reportNow = new Alarm();

    // Guarded by this, so that nothing is stored once run has returned.
    private boolean ended;

    // Each belongs to the one thread that polls, or reports.
    private @Nullable String revision;
    private @Nullable Fault lastFault;

    /** The stored copy, which names the key that it was given to: an earlier identity's approval is not this one's. */
    private record Copy(String broker, Map<String, String> agents) {
        Copy {
            Stream.of(broker, agents).forEach(Objects::requireNonNull);
        }
    }

    Service(Identity identity, Settings settings, AuditLog audit, StoredFile stored) {
        this.identity = identity;
        this.settings = settings;
        this.audit = audit;
        this.stored = stored;
        server = new BrokerServer(identity.credentials(), settings.folders(), settings.allowFrom(), audit);
    }

    /** Serves until the calling thread is interrupted or the broker is revoked, and returns the appliance's refusal. */
    Fault run(ApplianceClient appliance) throws InterruptedException {
        LOG.info(
                "Broker {} has the fingerprint {}. It serves {} to {}.",
                identity.name(),
                identity.fingerprint(),
                settings.folders().names(),
                settings.allowFrom());
        Fault refusal;
        try (server;
                Calls calls = new Calls(new Contact(Member.BROKER, identity))) {
            resume();
            calls.repeat(
                    BrokerRoutes.REPORT,
                    () -> appliance.call(BrokerRoutes.REPORT, inspect()),
                    REPORT_INTERVAL,
                    reportNow);
            calls.repeat(BrokerRoutes.POLL_ADMISSIONS, () -> poll(appliance), Duration.ZERO, new Alarm());
            refusal = calls.awaitRevocation();
        } finally {
            synchronized (this) {
                ended = true;
            }
        }
        stored.delete();
        return refusal;
    }

    private void resume() {
        try {
            stored.readJson(Copy.class)
                    .filter(copy -> copy.broker().equals(identity.fingerprint()))
                    .ifPresent(copy -> server.admit(copy.agents()));
        } catch (FaultException e) {
            LOG.warn(
                    "{} Agents are served once the appliance answers.",
                    e.fault().message());
        }
    }

    private void poll(ApplianceClient appliance) {
        Admissions latest = appliance.call(BrokerRoutes.POLL_ADMISSIONS, new AdmissionsRequest(revision));
        if (!latest.revision().equals(revision)) {
            server.admit(latest.agents());
            reportNow.ring();
            store(latest);
            revision = latest.revision();
        }
    }

    /** A full disk and a restart must not bring a revoked agent back, so a copy that cannot be renewed is dropped. */
    private synchronized void store(Admissions latest) {
        try {
            if (!ended) {
                stored.writeJson(new Copy(identity.fingerprint(), latest.agents()));
            }
        } catch (FaultException e) {
            stored.delete();
            throw e;
        }
    }

    /** Also takes the port, whenever that has yet to be done. */
    private BrokerReport inspect() {
        BrokerAddress listen = settings.listen();
        List<Fault> warnings = new ArrayList<>(settings.folders().troubles());
        Fault fault = warnings.size() == settings.folders().names().size() ? warnings.remove(0) : null;
        try {
            listen = server.listen(listen);
        } catch (FaultException e) {
            fault = e.fault();
        }
        if (fault != null && !fault.equals(lastFault)) {
            LOG.error("{}", fault);
        }
        lastFault = fault;
        server.tlsWarning().ifPresent(warnings::add);
        return new BrokerReport(
                host.name(),
                host.version(),
                host.addresses(),
                listen.toString(),
                settings.folders().names(),
                settings.text().allowFrom(),
                audit.file().toString(),
                server.tlsVersion(),
                fault != null ? fault : server.whyUnready().orElse(null),
                warnings);
    }
}
