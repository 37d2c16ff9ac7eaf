package dev.tailrace.client.enrolment;

import dev.tailrace.client.ApplianceAddress;
import dev.tailrace.client.Certificates;
import dev.tailrace.client.SomeCertificate;
import dev.tailrace.mutation.Mutations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdentityMutationTest {
    private final Application application = Application.create("digest");
    private Path path;
    private StoredFile file;

    @BeforeEach
    void nameFile(@TempDir Path folder) {
        path = folder.resolve("identity");
        file = new StoredFile(Member.AGENT, path);
    }

    @Test
    void anIdentityCanBeUsedOrIsRefused() throws IOException {
        X509Certificate certificate = Certificates.fromPem(SomeCertificate.PEM, "");
        ApplianceAddress address = new ApplianceAddress("127.0.0.1", 8443);
        new Identity(
                        "edge",
                        address,
                        certificate,
                        Application.decodeKey(application.key(), file),
                        certificate,
                        "digest")
                .save(file);

        Mutations.of(Files.readAllBytes(path)).times(1_000).feed(bytes -> {
            Files.write(path, bytes);
            Identity.load(file).orElseThrow().fingerprint();
        });
    }

    @Test
    void aRequestToJoinHasItsKeyOrIsRefused() throws IOException {
        file.writeJson(application);

        Mutations.of(Files.readAllBytes(path)).times(1_000).feed(bytes -> {
            Files.write(path, bytes);
            Application.decodeKey(file.readJson(Application.class).orElseThrow().key(), file);
        });
    }
}
