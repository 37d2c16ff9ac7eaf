package dev.tailrace.client;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tailrace.api.faults.ClientFault;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.HexFormat;

/** Certificates as text. */
public final class Certificates {
    private static final String BEGIN = "-----BEGIN CERTIFICATE-----";
    private static final String END = "-----END CERTIFICATE-----";

    private Certificates() {}

    /**
     * Reads the first certificate in PEM text.
     *
     * @param origin names the text in a fault
     */
    public static X509Certificate fromPem(String pem, String origin) {
        int begin = pem.indexOf(BEGIN);
        int end = pem.indexOf(END, begin + 1);
        if (begin < 0 || end < begin + BEGIN.length()) {
            throw ClientFault.CERTIFICATE_UNREADABLE.exception(origin + " holds no certificate.");
        }
        try {
            byte[] der = Base64.getMimeDecoder().decode(pem.substring(begin + BEGIN.length(), end));
            return (X509Certificate)
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der));
        } catch (CertificateException | IllegalArgumentException e) {
            throw ClientFault.CERTIFICATE_UNREADABLE.exception("The certificate in " + origin + " is damaged.");
        }
    }

    public static String toPem(X509Certificate certificate) {
        String body = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII)).encodeToString(der(certificate));
        return BEGIN + "\n" + body + "\n" + END + "\n";
    }

    /** The SHA-256 of a certificate, as colon-separated upper-case hex. */
    public static String fingerprint(X509Certificate certificate) {
        return fingerprintOf(der(certificate));
    }

    /** That of its key, by which an agent or a broker is known through every renewal. */
    public static String keyFingerprint(X509Certificate certificate) {
        return fingerprintOf(certificate.getPublicKey().getEncoded());
    }

    private static String fingerprintOf(byte[] encoded) {
        try {
            return fingerprint(MessageDigest.getInstance("SHA-256").digest(encoded));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime has SHA-256", e);
        }
    }

    static String fingerprint(byte[] sha256) {
        return HexFormat.ofDelimiter(":").withUpperCase().formatHex(sha256);
    }

    private static byte[] der(X509Certificate certificate) {
        try {
            return certificate.getEncoded();
        } catch (CertificateException e) {
            throw new IllegalStateException("A certificate that was decoded can be encoded", e);
        }
    }
}
