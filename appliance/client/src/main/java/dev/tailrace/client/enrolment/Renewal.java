package dev.tailrace.client.enrolment;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.Certificates;
import dev.tailrace.client.Credentials;
import dev.tailrace.client.Proxies;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A member's line to the appliance, whose certificate it keeps fresh. That is renewed once a third of its life has passed, which leaves
 * a member well over a year to be switched off or cut off.
 */
public final class Renewal implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Renewal.class);

    private final MemberFolder folder;
    private final InstantSource clock;
    private final Credentials credentials;
    private final ApplianceClient client;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "renewal");
        thread.setDaemon(true);
        return thread;
    });

    // Guarded by this, so that nothing is stored once it is closed.
    private Identity identity;
    private boolean closed;

    private boolean complained;

    public Renewal(MemberFolder folder, Identity identity, Proxies proxies, InstantSource clock) {
        this.folder = folder;
        this.identity = identity;
        this.clock = clock;
        credentials = identity.credentials();
        client = ApplianceClient.forMember(identity.appliance(), identity.ca(), proxies, credentials);
        var unused = timer.scheduleWithFixedDelay(this::renewIfDue, 0, 1, TimeUnit.MINUTES);
    }

    public ApplianceClient client() {
        return client;
    }

    private void renewIfDue() {
        X509Certificate held = identity().certificate();
        Instant from = held.getNotBefore().toInstant();
        Instant until = held.getNotAfter().toInstant();
        if (clock.instant().isBefore(from.plus(Duration.between(from, until).dividedBy(3)))) {
            return;
        }
        try {
            take(Certificates.fromPem(client.call(folder.member().renew()).certificate(), "the appliance's answer"));
            complained = false;
        } catch (FaultException e) {
            if (!complained) {
                LOG.warn("The certificate, which is valid until {}, cannot be renewed yet. {}", until, e.fault());
            }
            complained = true;
        }
    }

    private synchronized Identity identity() {
        return identity;
    }

    private synchronized void take(X509Certificate next) {
        if (!closed) {
            credentials.renew(next);
            Identity renewed = identity.with(next);
            renewed.save(folder.identity());
            identity = renewed;
            LOG.info(
                    "The certificate was renewed, and is valid until {}.",
                    next.getNotAfter().toInstant());
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        timer.shutdownNow();
        client.close();
    }
}
