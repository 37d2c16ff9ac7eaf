package dev.tailrace.appliance.certificates;

import dev.tailrace.appliance.store.DataFolder;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** Signs the server's certificate and those of agents and brokers. Each is good for its own side of TLS alone. */
public final class CertificateAuthority {
    public static final String CERTIFICATE_FILE = "ca.pem";

    static final Duration SERVER_LIFE = Duration.ofDays(397);

    public static final String KEY_FILE = "ca.key";
    private static final Duration AUTHORITY_LIFE = Duration.ofDays(30 * 365);
    private static final Duration MEMBER_LIFE = Duration.ofDays(2 * 365);
    /** Lets a machine whose clock is behind accept a new certificate. */
    private static final Duration BACKDATING = Duration.ofDays(2);

    private static final SecureRandom RANDOM = new SecureRandom();

    private final X509Certificate certificate;
    private final PrivateKey key;

    private CertificateAuthority(X509Certificate certificate, PrivateKey key) {
        this.certificate = certificate;
        this.key = key;
    }

    public static void create(DataFolder folder, Instant now) {
        KeyPair keys = newKeys();
        // A name of its own keeps two appliances apart in one trust store.
        X500Name name = name("Authority", "Tailrace CA " + HexFormat.of().toHexDigits(RANDOM.nextInt()));
        try {
            X509v3CertificateBuilder builder = draft(name, name, keys.getPublic(), now, AUTHORITY_LIFE)
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                    .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign));
            folder.write(KEY_FILE, Pem.write("PRIVATE KEY", keys.getPrivate().getEncoded()));
            folder.write(CERTIFICATE_FILE, Certificates.pem(sign(builder, keys.getPrivate())));
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException(e);
        }
    }

    public static CertificateAuthority open(DataFolder folder) {
        X509Certificate certificate;
        try {
            certificate = Certificates.parse(folder.read(CERTIFICATE_FILE));
        } catch (GeneralSecurityException e) {
            throw folder.damaged(CERTIFICATE_FILE);
        }
        try {
            var encoded = new PKCS8EncodedKeySpec(Pem.read(folder.read(KEY_FILE)));
            return new CertificateAuthority(
                    certificate, KeyFactory.getInstance("EC").generatePrivate(encoded));
        } catch (IOException | GeneralSecurityException e) {
            throw folder.damaged(KEY_FILE);
        }
    }

    public X509Certificate certificate() {
        return certificate;
    }

    /**
     * For an agent or a broker. A broker's is no server certificate, with which it could pass for the appliance: agents pin it.
     */
    public X509Certificate issueToMember(String kind, String member, PublicKey memberKey, Instant now) {
        return issue(name(kind + "s", member), memberKey, KeyPurposeId.id_kp_clientAuth, List.of(), now, MEMBER_LIFE);
    }

    X509Certificate issueToServer(Collection<String> hosts, PublicKey serverKey, Instant now) {
        X500Name name = name("Appliance", "Tailrace appliance");
        return issue(name, serverKey, KeyPurposeId.id_kp_serverAuth, hosts, now, SERVER_LIFE);
    }

    static KeyPair newKeys() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private X509Certificate issue(
            X500Name subject,
            PublicKey subjectKey,
            KeyPurposeId purpose,
            Collection<String> hosts,
            Instant now,
            Duration life) {
        X500Name issuer =
                X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded());
        try {
            X509v3CertificateBuilder builder = draft(issuer, subject, subjectKey, now, life)
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                    .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                    .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purpose))
                    .addExtension(
                            Extension.authorityKeyIdentifier,
                            false,
                            new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(certificate.getPublicKey()));
            if (!hosts.isEmpty()) {
                GeneralName[] names = hosts.stream()
                        .map(host -> new GeneralName(
                                IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host))
                        .toArray(GeneralName[]::new);
                builder.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
            }
            return sign(builder, key);
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static X509v3CertificateBuilder draft(
            X500Name issuer, X500Name subject, PublicKey subjectKey, Instant now, Duration life)
            throws IOException, GeneralSecurityException {
        Instant from = now.minus(BACKDATING);
        BigInteger serial = new BigInteger(127, RANDOM).add(BigInteger.ONE);
        return new JcaX509v3CertificateBuilder(
                        issuer, serial, Date.from(from), Date.from(from.plus(life)), subject, subjectKey)
                .addExtension(
                        Extension.subjectKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils().createSubjectKeyIdentifier(subjectKey));
    }

    private static X509Certificate sign(X509v3CertificateBuilder builder, PrivateKey key)
            throws GeneralSecurityException, OperatorCreationException {
        return new JcaX509CertificateConverter()
                .getCertificate(builder.build(new JcaContentSignerBuilder("SHA256withECDSA").build(key)));
    }

    private static X500Name name(String unit, String commonName) {
        return new X500NameBuilder()
                .addRDN(BCStyle.O, "Tailrace")
                .addRDN(BCStyle.OU, unit)
                .addRDN(BCStyle.CN, commonName)
                .build();
    }
}
