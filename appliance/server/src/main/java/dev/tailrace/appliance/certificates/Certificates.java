package dev.tailrace.appliance.certificates;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.appliance.users.Tokens;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The forms in which a certificate is stored and shown. */
public final class Certificates {
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----");

    private Certificates() {}

    public static String pem(X509Certificate certificate) {
        return Pem.write("CERTIFICATE", der(certificate));
    }

    public static X509Certificate parse(String pem) throws CertificateException {
        return (X509Certificate) CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(pem.getBytes(UTF_8)));
    }

    /** SHA-256, as colon-separated upper-case hex. */
    public static String fingerprint(X509Certificate certificate) {
        return HexFormat.ofDelimiter(":").withUpperCase().formatHex(sha256(certificate));
    }

    /** That of its key, by which a member is known through every renewal. */
    public static String keyFingerprint(X509Certificate certificate) {
        return HexFormat.ofDelimiter(":")
                .withUpperCase()
                .formatHex(Tokens.sha256().digest(certificate.getPublicKey().getEncoded()));
    }

    /** One or more. */
    public static List<X509Certificate> parseAll(String pem) throws CertificateException {
        List<X509Certificate> all = new ArrayList<>();
        // A file may hold a key too, which the factory would stumble over.
        for (Matcher block = BLOCK.matcher(pem); block.find(); ) {
            all.add(parse(block.group()));
        }
        if (all.isEmpty()) {
            throw new CertificateException("No certificate");
        }
        return all;
    }

    /** A key with its chain, under an empty password. */
    static KeyStore identity(PrivateKey key, List<X509Certificate> chain) throws GeneralSecurityException {
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            store.setKeyEntry("server", key, new char[0], chain.toArray(X509Certificate[]::new));
            return store;
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }

    /** SHA-256, as a join code carries it. */
    public static String pin(X509Certificate certificate) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(sha256(certificate));
    }

    private static byte[] sha256(X509Certificate certificate) {
        return Tokens.sha256().digest(der(certificate));
    }

    private static byte[] der(X509Certificate certificate) {
        try {
            return certificate.getEncoded();
        } catch (CertificateEncodingException e) {
            throw new IllegalStateException(e);
        }
    }
}
