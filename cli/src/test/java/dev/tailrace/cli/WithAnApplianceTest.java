package dev.tailrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.BrokerRoutes;
import dev.tailrace.api.Routes;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.Evidence;
import dev.tailrace.api.engines.Field;
import dev.tailrace.api.engines.Mode;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.sessions.Session;
import dev.tailrace.appliance.Appliance;
import dev.tailrace.appliance.http.ListenAddress;
import dev.tailrace.appliance.users.NewUser;
import dev.tailrace.cli.User.Outcome;
import dev.tailrace.client.ApplianceAddress;
import dev.tailrace.client.Certificates;
import dev.tailrace.client.session.SavedSession;
import dev.tailrace.client.session.SessionFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The commands against the real appliance, which lets one address sign in ten times a minute. */
@Timeout(120)
class WithAnApplianceTest {
    private static final String ADMIN = "admin@example.com";
    private static final String PASSWORD = " pässword 0123 ";
    static final EngineDescriptor ENGINE = new EngineDescriptor(
            "postgres",
            "PostgreSQL",
            List.of(),
            List.of(
                    new Field("host", "Host", Field.Kind.HOST, true, null, List.of(), true, ""),
                    new Field("port", "Port", Field.Kind.PORT, false, "5432", List.of(), true, ""),
                    new Field("ca", "CA", Field.Kind.CERTIFICATE, false, null, List.of(), false, "")),
            List.of(
                    new Mode(Role.SOURCE, "logical", Evidence.LIVE, ""),
                    new Mode(Role.TARGET, "copy", Evidence.LIVE, "")));

    @TempDir
    static Path data;

    private static Appliance appliance;
    private static String url;
    private static String caFile;

    private User user;

    @BeforeAll
    static void start() {
        Appliance.init(data, new NewUser(ADMIN, new Secret(PASSWORD)), List.of(), Clock.systemUTC());
        appliance = Appliance.start(new Appliance.Settings(
                data, new ListenAddress("127.0.0.1", 0), List.of(), List.of(ENGINE), Set::of, Clock.systemUTC()));
        url = "https://" + appliance.address();
        caFile = data.resolve("ca.pem").toString();
    }

    @AfterAll
    static void stop() {
        appliance.close();
    }

    @BeforeEach
    void begin(@TempDir Path folder) {
        user = new User(folder);
    }

    @Test
    void aScriptSignsInWithTheCaAndOutAgain() throws IOException {
        assertThat(login("wrong password\n", "--ca", caFile).exit()).isEqualTo(1);
        assertThat(sessionFile().path()).doesNotExist();

        assertThat(login("\uFEFF" + PASSWORD + "\r\n", "--ca", caFile))
                .isEqualTo(new Outcome(0, "Signed in to " + url + " as " + ADMIN + ".\n", ""));
        assertThat(user.run("engines").out()).contains("postgres  source  logical  live");
        SavedSession signedIn = sessionFile().read();
        assertThat(Files.readString(sessionFile().path()))
                .startsWith("{\"format\":1,")
                .doesNotContain("0123 ");

        assertThat(user.run("logout").exit()).isZero();
        assertThat(sessionFile().read().session()).isNull();
        sessionFile().write(signedIn);
        assertThat(user.run("agent", "list").err()).endsWith("[NOT_SIGNED_IN]\n");
    }

    @Test
    void anUnknownCaMustBeConfirmedOnceOnATerminal() throws IOException {
        String fingerprint = Certificates.fingerprint(Certificates.fromPem(Files.readString(Path.of(caFile)), caFile));

        assertThat(login(PASSWORD).err()).contains(fingerprint).endsWith("[APPLIANCE_CA_UNCONFIRMED]\n");
        assertThat(user.answering(List.of("n"), "login", url).err()).endsWith("[APPLIANCE_CA_UNCONFIRMED]\n");

        Outcome confirmed = user.answering(List.of("y", ADMIN, PASSWORD), "login", url);
        assertThat(confirmed.exit()).isZero();
        assertThat(confirmed.err()).contains(fingerprint);
        user.run("logout");
        assertThat(user.answering(List.of(ADMIN, PASSWORD), "login").exit()).isZero();
    }

    @Test
    void aChangedCaIsRefusedUntilItIsNamed(@TempDir Path keys) throws Exception {
        try (StandIn former = new StandIn(keys)) {
            Session old = new Session(ADMIN, new Secret("token"), Instant.EPOCH);
            sessionFile().write(sessionFile().read().signedIn(ApplianceAddress.parse(url), former.ca, old));
        }

        assertThat(user.run("pipeline", "list").err()).endsWith("[APPLIANCE_CERTIFICATE_UNTRUSTED]\n");
        assertThat(user.answering(List.of(), "login", url).err()).endsWith("[APPLIANCE_CA_CHANGED]\n");
        assertThat(login(PASSWORD, "--ca", caFile).err()).contains("replaces the one that was trusted");
        assertThat(user.run("pipeline", "list").exit()).isZero();
    }

    @Test
    void aPipelineIsAppliedExportedAndDeleted() throws Exception {
        login(PASSWORD, "--ca", caFile);
        Newcomer.enrol(
                url, Routes.ENROL, "edge-1", user.run("agent", "join-code").out());
        assertThat(user.run("agent", "list").out()).contains("edge-1  pending");
        assertThat(user.run("agent", "approve", "edge-1").exit()).isZero();
        Files.copy(Path.of(caFile), user.folder.resolve("db-ca.pem"));
        String text = """
                connections:
                  - {name: shop, engine: Postgres, host: db1.test, password: hunter2, ca: db-ca.pem}
                  - {name: reporting, engine: postgres, host: db2.test, port: "5433", secret: "env:REPORTING"}
                pipelines:
                  - name: copy
                    agent: edge-1
                    source: {connection: shop}
                    tables: ["public.*"]
                    targets: [{connection: reporting, schema: "no"}]
                """;
        String file = Files.writeString(user.folder.resolve("shop.yaml"), text).toString();

        assertThat(user.run("apply", "-f", file, "--dry-run").out())
                .contains("connection shop would be created", "  + host: db1.test")
                .doesNotContain("hunter2");
        assertThat(user.run("pipeline", "list", "-o", "json").out()).isEqualTo("[]\n");
        assertThat(user.run("apply", "-f", file).out())
                .isEqualTo("connection shop created\nconnection reporting created\npipeline copy created\n");
        assertThat(user.run("connection", "list").out())
                .containsPattern("shop +postgres +db1.test:5432 +stored +copy")
                .containsPattern("reporting +postgres +db2.test:5433 +env:REPORTING +copy");

        for (String format : List.of("text", "json")) {
            String exported =
                    user.run("pipeline", "export", "copy", "-o", format).out();
            assertThat(exported).doesNotContain("hunter2");
            assertThat(user.piping(exported, "apply", "-f", "-").out().lines())
                    .hasSize(3)
                    .allMatch(line -> line.endsWith(" unchanged"));
            assertThat(user.piping(exported.replace("5433", "5434"), "apply", "-f", "-", "--dry-run")
                            .out())
                    .contains("connection reporting would be updated\n  ~ port: 5433 -> 5434\n");
        }

        assertThat(user.run("pipeline", "status", "copy", "-o", "json").out()).contains("\"state\": \"created\"");
        assertThat(user.run("pipeline", "wait", "copy", "--caught-up").err()).endsWith("[NOT_MEANT_TO_RUN]\n");
        assertThat(user.run("pipeline", "status", "é ?#").err()).endsWith("[NOT_FOUND]\n");
        assertThat(user.run("connection", "delete", "shop", "--yes").exit()).isEqualTo(1);
        assertThat(user.run("pipeline", "delete", "copy", "--yes").exit()).isZero();
        assertThat(user.run("connection", "delete", "shop", "--yes").exit()).isZero();
        assertThat(user.run("agent", "revoke", "edge-1", "--yes").exit()).isZero();
        assertThat(user.run("agent", "remove", "edge-1", "--yes").exit()).isZero();
        assertThat(user.run("agent", "list", "-o", "json").out()).isEqualTo("[]\n");
    }

    @Test
    void aBrokerIsApprovedRedirectedRevokedAndRemoved() throws Exception {
        login(PASSWORD, "--ca", caFile);
        Newcomer.enrol(
                url, BrokerRoutes.ENROL, "db1", user.run("broker", "join-code").out());
        Outcome pending = user.run("broker", "list");
        assertThat(pending.out()).contains("db1   awaiting approval");
        String fingerprint = pending.err().strip().replaceFirst(".* ", "");

        assertThat(user.run("broker", "approve", "db1", "--fingerprint", "00").err())
                .endsWith("[BROKER_FINGERPRINT_DIFFERS]\n");
        assertThat(user.run("broker", "approve", "db1", "--fingerprint", fingerprint)
                        .out())
                .startsWith("Approved broker db1 on host.");
        assertThat(user.run("broker", "list").err()).endsWith("[BROKER_NOT_REPORTING]\n");
        assertThat(user.run("broker", "dial", "db1", "192.0.2.20").out()).contains("at 192.0.2.20:7003.");
        assertThat(user.run("broker", "dial", "db1", "auto").out()).contains("at its own address.");
        assertThat(user.run("broker", "revoke", "db1").err()).endsWith("[NOT_CONFIRMED]\n");
        assertThat(user.run("broker", "revoke", "db1", "--yes").exit()).isZero();
        assertThat(user.run("broker", "remove", "db1", "--yes").exit()).isZero();
        assertThat(user.run("broker", "list", "-o", "json").out()).isEqualTo("[]\n");
    }

    private SessionFile sessionFile() {
        return SessionFile.in(Map.of("TAILRACE_CONFIG_DIR", user.folder.toString()));
    }

    private Outcome login(String input, String... more) {
        return user.piping(
                input,
                Stream.concat(Stream.of("login", url, "--user", ADMIN, "--password-stdin"), Stream.of(more))
                        .toArray(String[]::new));
    }
}
