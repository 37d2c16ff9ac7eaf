package dev.tailrace.host.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.host.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The steps and the files, under a root of its own and with the system's commands written down. installers/check runs the real ones. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "its paths are those of Linux")
class LinuxServiceTest {
    private static final Path PACKAGED = Path.of("/opt/tailrace/agent");

    private final List<String> commands = new ArrayList<>();
    private String user = "0";
    private boolean active;
    private boolean crashes;

    @TempDir
    Path root;

    @BeforeEach
    void boot() throws IOException {
        Files.createDirectories(root.resolve("run/systemd/system"));
    }

    @Test
    void anArchiveGetsAnAccountAndAUnitAndRemovalKeepsItsData() throws Exception {
        Installation installation = installation(Path.of("/opt/my agent"));
        Path data = root.resolve("srv/tailrace-test-data");

        installation.install(
                Path.of("/srv/tailrace-test-data"), folder -> Files.writeString(data.resolve("identity"), ""));

        assertThat(root.resolve("etc/systemd/system/tailrace-agent.service"))
                .content()
                .contains(
                        "ExecStart=\"/opt/my agent/bin/tailrace-agent\" run --data-dir \"/srv/tailrace-test-data\"\n",
                        "User=tailrace-agent\n",
                        "ProtectSystem=strict\n");
        assertThat(commands)
                .anyMatch(command -> command.startsWith("useradd --system"))
                .containsSubsequence(
                        "chown -R -h tailrace-agent: /srv/tailrace-test-data", "systemctl enable --now tailrace-agent");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data)))
                .isEqualTo("rwx------");

        installation.install(null, folder -> assertThat(folder).hasToString("/srv/tailrace-test-data"));
        assertThat(installation.uninstall(false)).contains("stays in /srv/tailrace-test-data");
        assertThat(root.resolve("etc/systemd/system")).isEmptyDirectory();
        assertThat(data.resolve("identity")).exists();
        installation.uninstall(true);
        assertThat(data).doesNotExist();
    }

    @Test
    void aPackagesUnitIsUsedAsItIsAndAFailedChangeStartsTheServiceAgain() throws Exception {
        Files.writeString(
                Files.createDirectories(root.resolve("usr/lib/systemd/system")).resolve("tailrace-agent.service"),
                SystemdUnit.standard(Server.AGENT).text());
        active = true;

        assertThatThrownBy(() -> installation(PACKAGED).install(Path.of("/srv/tailrace-test-data"), folder -> {
                    throw ApplianceFault.JOIN_CODE_REFUSED.exception("No.");
                }))
                .hasMessageContaining("[JOIN_CODE_REFUSED]");

        assertThat(root.resolve("etc/systemd/system")).isEmptyDirectory();
        assertThat(commands)
                .containsSubsequence(
                        "systemctl stop tailrace-agent",
                        "chown -R -h tailrace-agent: /var/lib/tailrace-agent",
                        "systemctl enable --now tailrace-agent");
    }

    @Test
    void whatCouldNotWorkOrWouldHarmOtherFilesIsRefusedBeforeAnyChange() throws IOException {
        Path shared = Files.createDirectories(root.resolve("shared"));
        Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.writeString(shared.resolve("agent.lock"), "");
        Map<Path, String> unfit = Map.of(
                shared,
                "holds files",
                Path.of("/home/tailrace-test/data"),
                "could not see",
                Path.of("/srv/a\nExecStartPre=x"),
                "would not take");

        assertThat(unfit)
                .allSatisfy((folder, reason) -> assertThatThrownBy(
                                () -> installation(PACKAGED).install(folder, any -> {}))
                        .hasMessageContaining(reason));
        user = "1000";
        assertThatThrownBy(() -> installation(PACKAGED).install(Path.of("/srv/tailrace-test-data"), any -> {}))
                .hasMessageContaining("sudo");

        assertThat(commands).allMatch(command -> command.matches("id -u|systemctl is-active .*"));
    }

    @Test
    void aServiceThatEndsAgainIsNotCalledStarted() {
        crashes = true;

        assertThatThrownBy(() -> installation(PACKAGED).install(Path.of("/srv/tailrace-test-data"), any -> {}))
                .hasMessageContaining("has ended again");
    }

    private Installation installation(Path home) {
        Tools tools = new Tools() {
            @Override
            public Outcome run(List<String> command) {
                commands.add(String.join(" ", command));
                active = command.contains("enable") ? !crashes : active && !command.contains("stop");
                boolean fails = command.get(0).equals("getent") || (command.contains("is-active") && !active);
                return new Outcome(fails ? 1 : 0, user);
            }

            @Override
            public void pause() {}
        };
        return new Installation(
                Server.AGENT, new LinuxService(Server.AGENT, home, home.resolve("runtime"), root, tools));
    }
}
