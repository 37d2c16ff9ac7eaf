package dev.tailrace.agent.secrets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.pairs.Pairing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StandbySecretsTest {
    @Test
    void aSecretIsLackedForJustAsLongAsItIsMissingAndWanted(@TempDir Path folder) throws IOException {
        Pairing pairing = new Pairing(
                4000,
                List.of(
                        new ConnectionSpec("shop", "postgres", Map.of(), "file:shop", null),
                        new ConnectionSpec("copy", "postgres", Map.of(), null, null)));
        try (StandbySecrets secrets =
                new StandbySecrets(new HostSecrets(folder, Map.of())::of, Duration.ofMillis(10))) {
            secrets.follow(pairing);
            assertThat(secrets.lacks()).containsOnlyKeys("shop");
            assertThat(secrets.lacks().get("shop").code()).isEqualTo("SECRET_UNAVAILABLE");

            Files.writeString(folder.resolve("shop"), "password");
            await().until(() -> secrets.lacks().isEmpty());
            Files.delete(folder.resolve("shop"));
            await().until(() -> secrets.lacks().containsKey("shop"));

            secrets.follow(null);
            assertThat(secrets.lacks()).isEmpty();
        }
    }
}
