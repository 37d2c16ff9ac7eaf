package dev.tailrace.installers.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.appliance.certificates.Pem;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.crypto.util.SubjectPublicKeyInfoFactory;

/** The Ed25519 key that signs a bundle's manifest. */
final class SigningKey {
    private final PrivateKey key;

    private SigningKey(PrivateKey key) {
        this.key = key;
    }

    /** Reads PKCS #8 in PEM, after making such a file if there is none. */
    static SigningKey in(Path file) throws IOException, GeneralSecurityException {
        if (Files.notExists(file)) {
            byte[] fresh = KeyPairGenerator.getInstance("Ed25519")
                    .generateKeyPair()
                    .getPrivate()
                    .getEncoded();
            PrivateFiles.write(file, Pem.write("PRIVATE KEY", fresh).getBytes(UTF_8));
            System.err.println("Made a signing key in " + file
                    + ". Keep it: these appliances will trust the bundles that it signs.");
        }
        try {
            return new SigningKey(KeyFactory.getInstance("Ed25519")
                    .generatePrivate(new PKCS8EncodedKeySpec(Pem.read(Files.readString(file)))));
        } catch (IOException | GeneralSecurityException e) {
            throw new IOException(file + " holds no unencrypted Ed25519 key in PEM.", e);
        }
    }

    String publicPem() throws IOException {
        var secret = (Ed25519PrivateKeyParameters) PrivateKeyFactory.createKey(key.getEncoded());
        return Pem.write(
                "PUBLIC KEY",
                SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(secret.generatePublicKey())
                        .getEncoded());
    }

    byte[] sign(byte[] content) throws GeneralSecurityException {
        Signature signature = Signature.getInstance("Ed25519");
        signature.initSign(key);
        signature.update(content);
        return signature.sign();
    }
}
