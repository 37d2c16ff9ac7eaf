package dev.tailrace.client.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.sessions.Session;
import dev.tailrace.client.ApplianceAddress;
import dev.tailrace.client.Certificates;
import dev.tailrace.client.SomeCertificate;
import dev.tailrace.mutation.Mutations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionFileMutationTest {
    @Test
    void aSavedSignInIsWholeOrRefused(@TempDir Path folder) throws IOException {
        SessionFile file = new SessionFile(folder.resolve("sign-in.json"));
        ApplianceAddress address = new ApplianceAddress("127.0.0.1", 8443);
        X509Certificate ca = Certificates.fromPem(SomeCertificate.PEM, "");
        file.write(
                SavedSession.NONE.signedIn(address, ca, new Session("a@example.com", new Secret("t"), Instant.EPOCH)));

        Mutations.of(Files.readAllBytes(file.path())).times(1_000).feed(bytes -> {
            Files.write(file.path(), bytes);
            SavedSession saved = file.read();
            assertThat(saved.trusted()).doesNotContainValue(null);
            if (saved.session() != null) {
                assertThat(saved.session()).hasNoNullFieldsOrProperties();
                assertThat(saved.session().token().reveal()).doesNotContainAnyWhitespaces();
            }
            saved.ca(address);
        });
    }
}
