package dev.tailrace.installers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Json;
import dev.tailrace.testkit.machine.Exit;
import dev.tailrace.testkit.product.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The command line's class archive, with a Java and a home that have spaces in their paths. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it runs the launchers for POSIX shells")
class ClassArchiveIT {
    private static final String OFFER = "-XX:SharedArchiveFile=";

    @TempDir
    static Path shared;

    private static Product product;
    private static Path installation;
    private static Path javaHome;
    private static Path firstHome;
    private static Path made;

    private Path home;
    private Path archive;

    @BeforeAll
    static void runTwoFirstCommandsAtOnce() throws IOException {
        product = Product.start(Distribution.HOME, shared.resolve("product"));
        installation = shared.resolve("tailrace");
        for (Path file : Distribution.jars("tailrace")) {
            install(file);
        }
        install(Distribution.HOME.resolve("bin/tailrace"));
        // With DRY this Java only prints its options, and with INSIST it fails unless it can use its archive.
        javaHome = shared.resolve("my java");
        Path java = Files.createDirectories(javaHome.resolve("bin")).resolve("java");
        Files.writeString(java, """
                #!/bin/sh
                [ -z "$DRY" ] || exec echo "$@"
                exec "$REAL_JAVA" ${INSIST:+-Xshare:on} "$@"
                """);
        chmod(java, "rwx------");

        firstHome = Files.createDirectory(shared.resolve("my home"));
        chmod(firstHome, "rwx------");
        CompletableFuture<Void> other = CompletableFuture.runAsync(() -> assertListsAsEver(firstHome, Map.of()));
        assertListsAsEver(firstHome, Map.of());
        other.join();
        made = Distribution.filesUnder(firstHome).stream()
                .filter(file -> file.toString().endsWith(".jsa"))
                .findFirst()
                .orElseThrow();
    }

    @AfterAll
    static void stop() {
        product.close();
    }

    @BeforeEach
    void copyTheArchive(@TempDir Path folder) throws IOException {
        home = folder.resolve("my home");
        archive = home.resolve(firstHome.relativize(made));
        Files.createDirectories(
                archive.getParent(),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        for (Path file : Distribution.filesUnder(firstHome)) {
            Files.copy(file, archive.resolveSibling(file.getFileName()), StandardCopyOption.COPY_ATTRIBUTES);
        }
    }

    @Test
    void laterCommandsStartFromIt() {
        assertThat(options(Map.of())).contains(OFFER, archive.getFileName().toString());
        assertListsAsEver(home, Map.of("INSIST", "yes"));
        assertThat(archive).exists();
    }

    @Test
    void itHoldsNoSecretAndNoDraftIsLeft() throws IOException {
        String token = Json.MAPPER
                .readTree(product.configFolder().resolve("sign-in.json").toFile())
                .at("/session/token")
                .asText();
        String content = Files.readString(made, ISO_8859_1);

        assertThat(List.of("dev/tailrace/cli/cutover/CutOver", token, product.password(), product.url()))
                .filteredOn(content::contains)
                .containsExactly("dev/tailrace/cli/cutover/CutOver");
        assertThat(Distribution.filesUnder(firstHome))
                .map(file -> file.getFileName().toString().replaceFirst("\\d+", ""))
                .containsExactly(".attempt", ".jsa", ".size");
    }

    @Test
    void aDamagedOneChangesNothingAndIsNotMadeAgainWithinTheHour() throws IOException {
        byte[] whole = Files.readAllBytes(made);
        byte[] overwritten = whole.clone();
        Arrays.fill(overwritten, whole.length / 4, whole.length / 2, (byte) 0x55);

        for (byte[] damaged : List.of(overwritten, Arrays.copyOf(whole, whole.length / 2))) {
            Files.write(archive, damaged);
            chmod(archive, "rw-------");
            assertListsAsEver(home, Map.of());
            assertThat(archive).doesNotExist();
        }
    }

    @Test
    void anUpgradeReplacesItAtOnce() throws IOException {
        Path jar = Distribution.filesUnder(installation.resolve("lib")).get(0);
        FileTime installed = Files.getLastModifiedTime(jar);
        Files.setLastModifiedTime(jar, FileTime.from(installed.toInstant().minusSeconds(60)));
        try {
            assertListsAsEver(home, Map.of());
            assertThat(archive).doesNotExist();
            assertListsAsEver(home, Map.of());
            assertThat(archive).exists();
            assertListsAsEver(home, Map.of("INSIST", "yes"));
        } finally {
            Files.setLastModifiedTime(jar, installed);
        }
    }

    @Test
    void anInstallationThatIsMovedGetsItsOwn() throws IOException {
        Path former = installation;
        installation = Files.move(former, shared.resolve("tail race"));
        try {
            assertThat(options(Map.of())).doesNotContain(OFFER);
            assertListsAsEver(home, Map.of());
            assertThat(options(Map.of())).contains(OFFER);
            assertListsAsEver(home, Map.of("INSIST", "yes"));
        } finally {
            installation = Files.move(installation, former);
        }
    }

    @Test
    void noneIsTakenFromWhereAnotherUserCanWrite() throws IOException {
        for (Path path = archive.getParent(); path.startsWith(home); path = path.getParent()) {
            for (String mode : List.of("rwx-w----", "rwx----w-")) {
                chmod(path, mode);
                assertThat(options(Map.of())).as("%s %s", mode, path).doesNotContain(OFFER, "tailrace.classes");
            }
            chmod(path, "rwx------");
            assertThat(options(Map.of())).contains(OFFER);
        }
        chmod(archive, "rw-----w-");
        assertThat(options(Map.of())).doesNotContain(OFFER);
    }

    @Test
    void optionsOtherThanPropertiesRuleItOut() {
        assertThat(options(Map.of("TAILRACE_JAVA_OPTS", "-Da=* -Db"))).contains(OFFER);
        assertThat(options(Map.of("JAVA_TOOL_OPTIONS", "-Da -XX:+UseZGC"))).doesNotContain("tailrace.classes");
    }

    @Test
    void aCommandNeedsNoHome() throws IOException {
        assertListsAsEver(Files.createFile(home.resolve("not a folder")), Map.of());
        assertThat(options(Map.of("HOME", ""))).doesNotContain("tailrace.classes");
    }

    private String options(Map<String, String> environment) {
        ProcessBuilder command = list(home, environment);
        command.environment().put("DRY", "yes");
        return Exit.of(command, "", Duration.ofMinutes(1)).succeeded().out();
    }

    private static void assertListsAsEver(Path home, Map<String, String> environment) {
        Exit exit = Exit.of(list(home, environment), "", Duration.ofMinutes(1)).succeeded();

        assertThat(exit.out()).isEmpty();
        assertThat(exit.err()).isEqualTo("There are no pipelines. Add one with tailrace apply -f FILE.\n");
    }

    private static ProcessBuilder list(Path home, Map<String, String> more) {
        ProcessBuilder command =
                new ProcessBuilder(installation.resolve("bin/tailrace").toString(), "pipeline", "list");
        Map<String, String> environment = command.environment();
        environment.keySet().retainAll(Set.of("PATH"));
        environment.put("HOME", home.toString());
        environment.put("JAVA_HOME", javaHome.toString());
        environment.put("REAL_JAVA", System.getProperty("java.home") + "/bin/java");
        environment.put("TAILRACE_CONFIG_DIR", product.configFolder().toString());
        environment.putAll(more);
        return command;
    }

    private static void install(Path file) throws IOException {
        Path copy = installation.resolve(Distribution.HOME.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES);
    }

    private static void chmod(Path path, String mode) throws IOException {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
    }
}
