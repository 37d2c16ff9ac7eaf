package dev.tailrace.client;

import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Comparator;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** A certificate that costs nothing to make, and is the same in every run: the shortest that the runtime trusts. */
public final class SomeCertificate {
    public static final String PEM = shortest();

    private SomeCertificate() {}

    private static String shortest() {
        try {
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init((KeyStore) null);
            return Stream.of(((X509TrustManager) trust.getTrustManagers()[0]).getAcceptedIssuers())
                    .map(Certificates::toPem)
                    .min(Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()))
                    .orElseThrow();
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }
}
