package dev.tailrace.appliance.certificates;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.HostFault;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An operator's own certificate, for people's port. Its files are read again whenever they change. */
public final class ConsoleCertificate {
    private static final Logger LOG = LoggerFactory.getLogger(ConsoleCertificate.class);

    private final Path chainFile;
    private final Path keyFile;
    private Loaded loaded;
    private @Nullable Fault trouble;

    private record Loaded(List<X509Certificate> chain, KeyStore identity) {}

    public ConsoleCertificate(Path chainFile, Path keyFile) {
        this.chainFile = chainFile;
        this.keyFile = keyFile;
        loaded = load();
    }

    public synchronized KeyStore identity() {
        return loaded.identity();
    }

    public synchronized Instant validUntil() {
        return loaded.chain().get(0).getNotAfter().toInstant();
    }

    /** Those that the appliance's own certificate should cover too, since agents are sent to the same host. */
    public synchronized List<String> names() {
        try {
            return Stream.ofNullable(loaded.chain().get(0).getSubjectAlternativeNames())
                    .flatMap(Collection::stream)
                    .flatMap(name ->
                            name.get(1) instanceof String text ? HostNames.normalise(text).stream() : Stream.empty())
                    .toList();
        } catch (GeneralSecurityException e) {
            return List.of();
        }
    }

    /** Returns whether there is a new one. Files that are half replaced, or wrong, leave the last good one in use. */
    public synchronized boolean reload() {
        try {
            Loaded before = loaded;
            loaded = load();
            trouble = null;
            return !loaded.chain().equals(before.chain());
        } catch (FaultException e) {
            if (!e.fault().equals(trouble)) {
                LOG.error("The console's port keeps its former certificate. {}", e.fault());
            }
            trouble = e.fault();
            return false;
        }
    }

    private Loaded load() {
        List<X509Certificate> chain;
        try {
            chain = Certificates.parseAll(read(chainFile));
        } catch (GeneralSecurityException e) {
            throw HostFault.CONSOLE_CERTIFICATE_UNUSABLE.exception(chainFile + " holds no certificate in PEM.");
        }
        PrivateKey key = key(read(keyFile));
        try {
            Signature proof =
                    Signature.getInstance(key.getAlgorithm().equals("RSA") ? "SHA256withRSA" : "SHA256withECDSA");
            proof.initSign(key);
            byte[] signed = proof.sign();
            proof.initVerify(chain.get(0).getPublicKey());
            if (proof.verify(signed)) {
                return new Loaded(chain, Certificates.identity(key, chain));
            }
        } catch (GeneralSecurityException otherKind) {
            // Refused below.
        }
        throw HostFault.CONSOLE_CERTIFICATE_UNUSABLE.exception(
                keyFile + " is not the RSA or EC key of the first certificate in " + chainFile
                        + ", or that file's chain is out of order.");
    }

    private PrivateKey key(String pem) {
        try (var parser = new PEMParser(new StringReader(pem))) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                Object key = block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block;
                if (key instanceof PrivateKeyInfo info) {
                    return new JcaPEMKeyConverter().getPrivateKey(info);
                }
            }
        } catch (IOException | RuntimeException e) {
            // Bouncy Castle answers malformed ASN.1 with several kinds of unchecked exception.
        }
        throw HostFault.CONSOLE_CERTIFICATE_UNUSABLE.exception(keyFile + " holds no unencrypted key in PEM.");
    }

    private static String read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(1 << 20), UTF_8);
        } catch (IOException e) {
            throw HostFault.CONSOLE_CERTIFICATE_UNUSABLE.exception(
                    file + " cannot be read: " + PrivateFiles.reason(e) + ".",
                    "Check the path, and that the appliance's account may read it.");
        }
    }
}
