package dev.tailrace.appliance.certificates;

import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyStore;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The certificate that the server presents. Clients trust the CA, so this one and its key live in memory alone. */
public final class ServerCertificate {
    private static final Logger LOG = LoggerFactory.getLogger(ServerCertificate.class);

    private final CertificateAuthority authority;
    private final List<String> givenNames;
    private final Supplier<Set<String>> machineNames;
    private final InstantSource clock;
    private Set<String> covered = Set.of();
    private Instant renewAt = Instant.MIN;

    public ServerCertificate(
            CertificateAuthority authority,
            List<String> givenNames,
            Supplier<Set<String>> machineNames,
            InstantSource clock) {
        this.authority = authority;
        this.givenNames = List.copyOf(givenNames);
        this.machineNames = machineNames;
        this.clock = clock;
    }

    /** Whether the names have changed since the last {@link #issue}, or half of that certificate's life has passed. */
    public synchronized boolean isDue() {
        return !covered.equals(wantedNames()) || clock.instant().isAfter(renewAt);
    }

    /** A new key under an empty password. Its chain ends with the CA, which a joining agent knows only by its hash. */
    public synchronized KeyStore issue() {
        Instant now = clock.instant();
        covered = wantedNames();
        renewAt = now.plus(CertificateAuthority.SERVER_LIFE.dividedBy(2));
        KeyPair keys = CertificateAuthority.newKeys();
        var chain = List.of(authority.issueToServer(covered, keys.getPublic(), now), authority.certificate());
        LOG.info("The server certificate covers {}.", String.join(", ", covered));
        try {
            return Certificates.identity(keys.getPrivate(), chain);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private Set<String> wantedNames() {
        Set<String> names = new TreeSet<>(HostNames.LOOPBACK);
        names.addAll(givenNames);
        names.addAll(machineNames.get());
        return names;
    }
}
