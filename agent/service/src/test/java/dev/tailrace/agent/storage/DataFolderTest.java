package dev.tailrace.agent.storage;

import static dev.tailrace.agent.Examples.faultOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.agent.Examples;
import dev.tailrace.api.work.Assignment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import javax.crypto.SecretKey;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
    private static final Assigned ASSIGNMENTS =
            new Assigned(List.of(Examples.assignment(Assignment.Goal.RUN)), Set.of());

    @TempDir
    Path root;

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no POSIX permissions")
    void theFolderIsClosedToOthersUnlessItIsSharedWithOtherFiles() throws IOException {
        Path own = Files.createDirectory(root.resolve("own"));
        Files.setPosixFilePermissions(own, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x"));

        DataFolder.open(own).close();
        try (DataFolder shared = DataFolder.open(root)) {
            shared.key();
        }

        assertThat(permissions(own)).isEqualTo("rwx------");
        assertThat(permissions(root)).isEqualTo("rwxr-xr-x");
        assertThat(permissions(root.resolve("pipelines"))).isEqualTo("rwx------");
        assertThat(permissions(root.resolve("storage.key"))).isEqualTo("rw-------");
    }

    private static String permissions(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }

    @Test
    void aFolderIsHeldUntilItIsClosed() {
        try (DataFolder first = DataFolder.open(root)) {
            assertThat(faultOf(() -> DataFolder.open(root)).code()).isEqualTo("AGENT_FOLDER_IN_USE");
        }
        DataFolder.open(root).close();
    }

    @Test
    void aFileInTheFoldersPlaceIsNamed() throws IOException {
        Path file = Files.createFile(root.resolve("file"));
        assertThat(faultOf(() -> DataFolder.open(file)).toString()).contains(file.toString(), "[FILE_UNUSABLE]");
    }

    @Test
    void assignmentsAndKeysOutliveARestartAndPasswordsAreSealed() throws IOException {
        SecretKey spoolKey;
        try (DataFolder folder = DataFolder.open(root)) {
            assertThat(new AssignmentStore(folder).load()).isEmpty();
            new AssignmentStore(folder).save(ASSIGNMENTS);
            spoolKey = folder.key().forSpools();
        }
        try (DataFolder folder = DataFolder.open(root)) {
            assertThat(new AssignmentStore(folder).load()).contains(ASSIGNMENTS);
            assertThat(folder.key().forSpools())
                    .isEqualTo(spoolKey)
                    .isNotEqualTo(folder.key().forAssignments());
        }
        assertThat(spoolKey.getEncoded()).hasSize(32);
        assertThat(Files.readString(root.resolve("assignments"), ISO_8859_1)).doesNotContain(Examples.PASSWORD);
    }

    @Test
    void aChangedCutOrNewerFileIsRefused() throws IOException {
        try (DataFolder folder = DataFolder.open(root)) {
            AssignmentStore store = new AssignmentStore(folder);
            store.save(ASSIGNMENTS);
            Path file = root.resolve("assignments");
            byte[] bytes = Files.readAllBytes(file);

            for (int length : new int[] {0, 1, 20, bytes.length - 1}) {
                Files.write(file, Arrays.copyOf(bytes, length));
                assertThat(faultOf(store::load).code()).isEqualTo("AGENT_FILE_DAMAGED");
            }
            bytes[40] ^= 1;
            Files.write(file, bytes);
            assertThat(faultOf(store::load).code()).isEqualTo("AGENT_FILE_DAMAGED");
            bytes[0] = 2;
            Files.write(file, bytes);
            assertThat(faultOf(store::load).code()).isEqualTo("AGENT_FILE_TOO_NEW");
        }
    }
}
