package dev.tailrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Json;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.appliance.Appliance;
import dev.tailrace.appliance.http.ListenAddress;
import dev.tailrace.appliance.releases.Manifest;
import dev.tailrace.appliance.users.NewUser;
import dev.tailrace.appliance.users.Tokens;
import dev.tailrace.cli.User.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The commands about people, channels and releases, against the real appliance. */
@Timeout(120)
class AdministrationTest {
    @TempDir
    Path folder;

    private Appliance appliance;
    private User admin;

    @BeforeEach
    void start() {
        Path data = folder.resolve("data");
        Appliance.init(data, new NewUser("admin@example.com", new Secret("a password")), List.of(), Clock.systemUTC());
        appliance = Appliance.start(new Appliance.Settings(
                data,
                new ListenAddress("127.0.0.1", 0),
                null,
                List.of(),
                List.of(),
                "1.4.2",
                Set::of,
                Clock.systemUTC()));
        admin = new User(folder.resolve("admin"));
        assertThat(admin.piping("a password", login("--user", "admin@example.com", "--password-stdin"))
                        .exit())
                .isZero();
    }

    @AfterEach
    void stop() {
        appliance.close();
    }

    @Test
    void aPersonAndAScriptEachReplaceATemporaryPassword() {
        String first = admin.run("user", "add", "o'neil+db@example.com", "--role", "operator")
                .out()
                .strip();
        String second = admin.run("user", "add", "script@example.com", "--role", "viewer")
                .out();
        User person = new User(folder.resolve("person"));
        User script = new User(folder.resolve("script"));

        assertThat(person.answering(
                                List.of(first, "my own one", "my own one"), login("--user", "o'neil+db@example.com"))
                        .exit())
                .isZero();
        assertThat(script.piping(second, login("--user", "script@example.com", "--password-stdin"))
                        .err())
                .contains("tailrace password");
        assertThat(script.run("pipeline", "list").err()).endsWith("[PASSWORD_TEMPORARY]\n");
        assertThat(script.piping(second, "password").exit()).isEqualTo(2);
        assertThat(script.piping(second + "its own one\n", "password").exit()).isZero();

        assertThat(script.run("alert", "list").exit()).isZero();
        assertThat(admin.run("user", "role", "o'neil+db@example.com", "admin").out())
                .endsWith("is an admin.\n");
        assertThat(person.run("user", "remove", "script@example.com", "--yes").exit())
                .isZero();
        assertThat(person.run("user", "list").out())
                .contains("admin@example.com")
                .doesNotContain("script", "temporary");
        assertThat(person.run("audit", "--search", "removeuser").out().lines())
                .hasSize(2)
                .last()
                .asString()
                .contains("o'neil+db@example.com", "script@example.com", "done");
    }

    @Test
    void aScriptSignsInByTokenUntilThatIsRevoked() {
        String token = admin.run("token", "create", "look", "--role", "viewer", "--expires", "90d")
                .out();
        User script = new User(folder.resolve("script"));

        assertThat(script.piping("not a token\n", login("--token-stdin")).exit())
                .isEqualTo(2);
        assertThat(script.piping(token, login("--token-stdin")).exit()).isZero();
        assertThat(script.run("whoami").out()).startsWith("admin@example.com, a viewer");
        assertThat(admin.run("token", "revoke", "look", "--yes").exit()).isZero();
        assertThat(script.run("whoami").err()).endsWith("[NOT_SIGNED_IN]\n");
    }

    /** Saving a channel dials nothing. */
    @Test
    void channelsKeepTheirSecretsAndTheWindowKeepsWhatIsNotNamed() {
        Outcome hook = admin.piping(
                "https://127.0.0.1:1/marker\nmarker\n",
                "channel",
                "webhook",
                "chat",
                "--signed",
                "--severity",
                "critical");
        admin.piping(
                "marker\n",
                "channel",
                "mail",
                "dbas",
                "--host",
                "127.0.0.1",
                "--user",
                "u",
                "--from",
                "a@example.com",
                "--to",
                "b@example.com,c@example.com");
        assertThat(hook.out()
                        + admin.run("channel", "list").out()
                        + admin.run("channel", "list", "-o", "json").out()
                        + admin.run("audit").out())
                .contains("https://127.0.0.1:1", "critical", "b@example.com, c@example.com through 127.0.0.1:587")
                .doesNotContain("marker");

        assertThat(admin.run("version", "window").out()).contains("from 1.2.0 to 1.4.x.");
        admin.run("version", "block", "1.3.1");
        admin.run("version", "block", "1.3.2");
        admin.run("version", "window", "--oldest", "1.0");
        assertThat(admin.run("version", "unblock", "1.3.1").out()).endsWith("from 1.0.0 to 1.4.x. Blocked: 1.3.2.\n");
        assertThat(admin.run("version", "unblock", "1.3.1").exit()).isEqualTo(1);
    }

    @Test
    void aDownloadThatIsNotAsItWasSignedIsNotSaved() throws IOException {
        Path served = Files.createDirectory(folder.resolve("data/downloads"));
        Files.write(
                served.resolve(Manifest.NAME),
                Json.MAPPER.writeValueAsBytes(new Manifest(
                        1,
                        "1.4.2",
                        List.of(new Manifest.Entry("agent.deb", "agent", "linux-x64", 5, Tokens.hash("right"))))));
        Path saved = Files.createDirectory(folder.resolve("saved"));

        Files.writeString(served.resolve("agent.deb"), "wrong");
        assertThat(admin.run("download", "get", "agent.deb", "--out", saved.toString())
                        .err())
                .endsWith("[BUNDLE_REFUSED]\n");
        assertThat(saved).isEmptyDirectory();

        Files.writeString(served.resolve("agent.deb"), "right");
        assertThat(admin.run("download", "get", "agent.deb", "--out", saved.toString())
                        .exit())
                .isZero();
        assertThat(saved.resolve("agent.deb")).hasContent("right");
    }

    private String[] login(String... options) {
        return Stream.concat(
                        Stream.of(
                                "login",
                                "https://" + appliance.address(),
                                "--ca",
                                folder.resolve("data/ca.pem").toString()),
                        Stream.of(options))
                .toArray(String[]::new);
    }
}
