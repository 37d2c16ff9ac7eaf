package dev.tailrace.client.enrolment;

import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.client.ApplianceAddress;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.Certificates;
import dev.tailrace.client.Credentials;
import dev.tailrace.client.Proxies;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Optional;

/**
 * Who an agent or a broker is, and to which appliance.
 *
 * @param codeDigest the SHA-256 of the join code that was spent on it
 */
public record Identity(
        String name,
        ApplianceAddress appliance,
        X509Certificate ca,
        PrivateKey key,
        X509Certificate certificate,
        String codeDigest) {
    private record Stored(
            String name, String appliance, String ca, Secret key, String certificate, String codeDigest) {}

    static Optional<Identity> load(StoredFile file) {
        return file.readJson(Stored.class).map(stored -> {
            try {
                return new Identity(
                        stored.name(),
                        ApplianceAddress.parse(stored.appliance()),
                        Certificates.fromPem(stored.ca(), "the identity"),
                        Application.decodeKey(stored.key(), file),
                        Certificates.fromPem(stored.certificate(), "the identity"),
                        stored.codeDigest());
            } catch (FaultException e) {
                throw file.damaged();
            }
        });
    }

    void save(StoredFile file) {
        file.writeJson(new Stored(
                name,
                appliance.toString(),
                Certificates.toPem(ca),
                Application.encodeKey(key),
                Certificates.toPem(certificate),
                codeDigest));
    }

    Identity movedTo(ApplianceAddress address) {
        return new Identity(name, address, ca, key, certificate, codeDigest);
    }

    Identity with(X509Certificate renewed) {
        return new Identity(name, appliance, ca, key, renewed, codeDigest);
    }

    public Credentials credentials() {
        return new Credentials(key, certificate);
    }

    /** What the appliance shows, for the person who approves. */
    public String fingerprint() {
        return Certificates.keyFingerprint(certificate);
    }

    public ApplianceClient connect(Proxies proxies) {
        return ApplianceClient.forMember(appliance, ca, proxies, credentials());
    }

    @Override
    public String toString() {
        return name + " at " + appliance;
    }
}
