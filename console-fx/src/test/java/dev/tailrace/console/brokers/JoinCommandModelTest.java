package dev.tailrace.console.brokers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.agents.JoinCode;
import dev.tailrace.api.engines.Secret;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JoinCommandModelTest {
    private static final String START = "run --data-dir broker-data --appliance https://appliance:8443 ";

    private final JoinCommandModel model =
            new JoinCommandModel("https://appliance:8443", List.of("192.0.2.7", "2001:db8::7"));

    @BeforeEach
    void makeCode() {
        model.code.set(new JoinCode(new Secret("tr1.a.b"), Instant.EPOCH, null));
    }

    @Test
    void theFolderAndTheAgentsAddressesAreFilledInAndWhatWasTypedStays() {
        assertThat(model.command.get()).isNull();

        model.suggestFolder("/var/log/mysql");
        model.suggestFolder("/elsewhere");

        assertThat(model.command.get())
                .isEqualTo("tailrace-broker " + START
                        + "--allow-paths /var/log/mysql --allow-from '192.0.2.7,2001:db8::7' --join-code tr1.a.b");
    }

    @Test
    void aWindowsFolderIsQuotedForWindowsAndItsLastBackslashDoesNotSwallowTheQuote() {
        String rest = START
                + "--allow-paths \"D:\\R&D, old\\$log\\\\\" --allow-paths \"\\\\nas\\logs\" --allow-from \"192.0.2.7,2001:db8::7\" --join-code tr1.a.b";

        model.folders.set("D:\\R&D, old\\$log\\, \\\\nas\\logs");
        assertThat(model.command.get()).isEqualTo("tailrace-broker " + rest);
        model.shell.set(HostShell.POWERSHELL);
        assertThat(model.command.get()).isEqualTo("tailrace-broker --% " + rest);
    }

    @ParameterizedTest
    @DisabledOnOs(OS.WINDOWS)
    @ValueSource(strings = {"/a b", "/it's", "/$(echo x)`echo y`", "/a;b&c|d>e", "/*", "/a\\", "/$HOME/~!#", "/a,b"})
    void aRealShellHandsOverAnyFolderAsItWasTyped(String folder, @TempDir Path empty) throws Exception {
        model.folders.set(folder);

        Process shell = new ProcessBuilder("/bin/sh", "-c", "printf '%s\\n' " + model.command.get())
                .directory(empty.toFile())
                .start();

        assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8).lines())
                .containsSequence("--allow-paths", folder, "--allow-from");
        assertThat(shell.waitFor()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            logs         | 192.0.2.7   | logs is not the full path
            "C:\\logs"   | 192.0.2.7   | is not the full path
            C:\\%TEMP%   | 192.0.2.7   | Windows would act on the %
            C:\\a\u201Db | 192.0.2.7   | Windows would act on the \u201D
            /a\u001Bb    | 192.0.2.7   | control character
            /logs        | edge-1      | edge-1 is not an IP address
            /logs        | ''          | needs an IP address
            """)
    void whatCannotBePassedOnSafelyIsRefusedAndLeavesNoCommand(String folders, String addresses, String reason) {
        model.folders.set("/logs");
        model.folders.set(folders);
        model.addresses.set(addresses);

        assertThat(model.problem.get().message()).contains(reason);
        assertThat(model.command.get()).isNull();
    }

    @Test
    void aServiceIsInstalledAndSentToTheMembersPort() {
        model.folders.set("/logs");
        model.asService.set(true);
        model.code.set(new JoinCode(new Secret("tr1.a.b"), Instant.EPOCH, 9443));

        assertThat(model.command.get())
                .startsWith("tailrace-broker install --appliance https://appliance:9443 --allow-paths /logs ");
    }
}
