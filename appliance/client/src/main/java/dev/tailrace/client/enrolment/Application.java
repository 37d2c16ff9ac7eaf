package dev.tailrace.client.enrolment;

import dev.tailrace.api.engines.Secret;
import java.io.IOException;
import java.io.StringWriter;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;

/**
 * A new key and the request to certify it. It is stored before it is sent, because the appliance answers a spent code
 * again only for the same key.
 *
 * @param key PKCS #8 in base64
 * @param certificateRequest PKCS #10 in PEM
 */
record Application(String codeDigest, Secret key, String certificateRequest) {
    static Application create(String codeDigest) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            KeyPair pair = generator.generateKeyPair();
            StringWriter pem = new StringWriter();
            try (JcaPEMWriter writer = new JcaPEMWriter(pem)) {
                // The appliance chooses the certificate's subject.
                writer.writeObject(
                        new JcaPKCS10CertificationRequestBuilder(new X500Principal("CN=Tailrace"), pair.getPublic())
                                .build(new JcaContentSignerBuilder("SHA256withECDSA").build(pair.getPrivate())));
            }
            return new Application(codeDigest, encodeKey(pair.getPrivate()), pem.toString());
        } catch (GeneralSecurityException | OperatorCreationException | IOException e) {
            throw new IllegalStateException("This Java runtime cannot sign with a P-256 key", e);
        }
    }

    static Secret encodeKey(PrivateKey key) {
        return new Secret(Base64.getEncoder().encodeToString(key.getEncoded()));
    }

    static PrivateKey decodeKey(Secret key, StoredFile origin) {
        try {
            return KeyFactory.getInstance("EC")
                    .generatePrivate(new PKCS8EncodedKeySpec(Base64.getDecoder().decode(key.reveal())));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw origin.damaged();
        }
    }
}
