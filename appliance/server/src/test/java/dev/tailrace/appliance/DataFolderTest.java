package dev.tailrace.appliance;

import static dev.tailrace.appliance.Client.refused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.HostFault;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.appliance.store.DataFolder;
import dev.tailrace.appliance.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

class DataFolderTest extends RunningAppliance {
    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has access lists instead of modes")
    void theFolderAndItsFilesAreClosedToOtherUsers() throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        restart();
        appliance.close();

        assertThat(mode(folder)).isEqualTo("rwx------");
        for (String file : List.of("ca.key", "passwords.key", "store.mv.db")) {
            assertThat(mode(folder.resolve(file))).as(file).isEqualTo("rw-------");
        }
    }

    @Test
    void aMissingOrDamagedFileIsNamedAndNotReplaced() throws IOException {
        apply(Samples.shop());
        appliance.close();

        for (String name : List.of("ca.key", "ca.pem", "passwords.key", "store.mv.db")) {
            Path file = folder.resolve(name);
            byte[] content = Files.readAllBytes(file);
            Files.delete(file);
            assertThat(unusable().message()).contains(name);
            assertThat(file).doesNotExist();
            for (String damage : List.of("", "nonsense ".repeat(2000))) {
                Files.writeString(file, damage);
                assertThat(unusable().message()).contains(name);
                assertThat(file).hasContent(damage);
            }
            Files.write(file, content);
        }
        restart();
        assertThat(status().state()).isEqualTo(PipelineState.CREATED);
    }

    @Test
    void anotherAppliancesPasswordKeyIsRefused() throws IOException {
        apply(Samples.shop());
        appliance.close();
        Files.writeString(folder.resolve("passwords.key"), "tailrace-password-key 1\n" + "ab".repeat(32));

        assertThat(unusable().message()).contains("not the key of the stored passwords");
    }

    @Test
    void aStoreFromALaterReleaseIsRefusedUntouched() throws IOException {
        appliance.close();
        try (DataFolder data = DataFolder.open(folder);
                Store store = Store.open(data)) {
            store.change(sql -> sql.update("""
                    INSERT INTO "flyway_schema_history" ("installed_rank", "version", "description", "type", "script",
                        "checksum", "installed_by", "execution_time", "success")
                    VALUES (999, '999', 'later', 'SQL', 'V999__later.sql', 1, '', 1, TRUE)"""));
        }

        byte[] before = Files.readAllBytes(folder.resolve(Store.FILE));

        refused(HostFault.STORE_TOO_NEW, this::restart);

        assertThat(folder.resolve(Store.FILE)).hasBinaryContent(before);
    }

    private Fault unusable() {
        return refused(ApplianceFault.APPLIANCE_FOLDER_UNUSABLE, this::restart);
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
