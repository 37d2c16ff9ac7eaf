package dev.tailrace.appliance;

import dev.tailrace.appliance.certificates.Certificates;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A self-signed RSA certificate for 127.0.0.1 and console.example.com, such as an operator or a mail server might have. */
public record OwnCertificate(KeyPair keys, X509Certificate certificate) {
    public static OwnCertificate lasting(Duration life) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        KeyPair keys = generator.generateKeyPair();
        var name = new X500Name("CN=own");
        Instant now = Instant.now();
        var names = new GeneralNames(new GeneralName[] {
            new GeneralName(GeneralName.iPAddress, "127.0.0.1"),
            new GeneralName(GeneralName.dNSName, "console.example.com")
        });
        return new OwnCertificate(
                keys,
                new JcaX509CertificateConverter()
                        .getCertificate(new JcaX509v3CertificateBuilder(
                                        name,
                                        BigInteger.ONE,
                                        Date.from(now.minusSeconds(60)),
                                        Date.from(now.plus(life)),
                                        name,
                                        keys.getPublic())
                                .addExtension(Extension.subjectAlternativeName, false, names)
                                .build(new JcaContentSignerBuilder("SHA256withRSA").build(keys.getPrivate()))));
    }

    public String pem() {
        return Certificates.pem(certificate);
    }

    /** In PKCS #1. */
    String keyPem() throws IOException {
        var text = new StringWriter();
        try (var writer = new JcaPEMWriter(text)) {
            writer.writeObject(keys.getPrivate());
        }
        return text.toString();
    }

    public SSLContext tls() {
        return Client.tls(certificate, keys.getPrivate(), certificate);
    }
}
