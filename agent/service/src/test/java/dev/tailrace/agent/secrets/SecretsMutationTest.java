package dev.tailrace.agent.secrets;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.mutation.Mutations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretsMutationTest {
    private Path file;
    private HostSecrets secrets;

    @BeforeEach
    void setAside(@TempDir Path folder) throws IOException {
        file = Files.writeString(folder.resolve("shop.txt"), "hunter2");
        secrets = new HostSecrets(folder, Map.of("TAILRACE_SECRET_SHOP", "hunter2"));
    }

    @Test
    void aReferenceFindsWhatWasSetAsideOrNothing() {
        Mutations.ofText("env:SHOP", "file:shop.txt")
                .feed(reference -> assertThat(reveal(reference)).isEqualTo("hunter2"));
    }

    @Test
    void aFileHoldsAPasswordOrIsRefused() {
        Mutations.of("\uFEFFpässword\r\n".getBytes(UTF_8), "pässword\n".getBytes(UTF_16))
                .times(500)
                .feed(bytes -> {
                    Files.write(file, bytes);
                    assertThat(reveal("file:shop.txt")).isNotEmpty();
                });
    }

    private String reveal(String reference) {
        return secrets.of(new ConnectionSpec("shop", "postgres", Map.of(), reference, null))
                .reveal();
    }
}
