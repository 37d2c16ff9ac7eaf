package dev.tailrace.relay;

import dev.tailrace.client.Certificates;
import dev.tailrace.client.Credentials;
import dev.tailrace.testkit.network.ServerCertificate;
import java.security.cert.X509Certificate;

/** An agent's key, with a certificate that nobody has signed for it. */
public record Key(Credentials credentials, String fingerprint) {
    public static final Key CAPTURE = generate();
    public static final Key APPLY = generate();
    public static final Key OTHER = generate();

    private static Key generate() {
        ServerCertificate holder = ServerCertificate.generate();
        X509Certificate certificate = Certificates.fromPem(holder.certificate(), "the test");
        return new Key(new Credentials(holder.privateKey(), certificate), Certificates.keyFingerprint(certificate));
    }
}
