package dev.tailrace.agent.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.agent.Examples;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.mutation.Mutations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderMutationTest {
    @TempDir
    Path root;

    @Test
    void assignmentsAreAsTheyWereSavedOrRefused() throws IOException {
        Assigned saved = new Assigned(List.of(Examples.assignment(Assignment.Goal.RUN)), Set.of());
        try (DataFolder folder = DataFolder.open(root)) {
            AssignmentStore store = new AssignmentStore(folder);
            store.save(saved);
            Path file = root.resolve("assignments");

            Mutations.of(Files.readAllBytes(file)).times(500).feed(bytes -> {
                Files.write(file, bytes);
                assertThat(store.load()).contains(saved);
            });
        }
    }

    @Test
    void theKeyCanBeUsedOrIsRefused() throws IOException {
        try (DataFolder folder = DataFolder.open(root)) {
            folder.key();
            Path file = root.resolve("storage.key");

            Mutations.of(Files.readAllBytes(file)).times(500).feed(bytes -> {
                Files.write(file, bytes);
                assertThat(folder.key().forSpools().getEncoded()).hasSize(32);
            });
        }
    }
}
