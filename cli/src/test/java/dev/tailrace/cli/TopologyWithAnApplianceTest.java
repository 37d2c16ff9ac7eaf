package dev.tailrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Routes;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.appliance.Appliance;
import dev.tailrace.appliance.http.ListenAddress;
import dev.tailrace.appliance.users.NewUser;
import dev.tailrace.cli.User.Outcome;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Pairs, relays and ways back against the real appliance, whose agents have joined and do not run. */
@Timeout(120)
class TopologyWithAnApplianceTest {
    private static Appliance appliance;
    private static User user;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        Path data = folder.resolve("data");
        Appliance.init(data, new NewUser("ada@example.com", new Secret("a password")), List.of(), Clock.systemUTC());
        appliance = Appliance.start(new Appliance.Settings(
                data,
                new ListenAddress("127.0.0.1", 0),
                List.of(),
                List.of(WithAnApplianceTest.ENGINE),
                Set::of,
                Clock.systemUTC()));
        String url = "https://" + appliance.address();
        String ca = data.resolve("ca.pem").toString();
        user = new User(folder.resolve("user"));
        user.piping("a password", "login", url, "--ca", ca, "--user", "ada@example.com", "--password-stdin");
        for (String agent : List.of("primary", "standby", "near", "far")) {
            Newcomer.enrol(url, Routes.ENROL, agent, done("agent join-code"));
            done("agent approve " + agent);
        }
        applied("""
                connections:
                  - {name: east, engine: postgres, host: east.test, secret: "env:EAST"}
                  - {name: west, engine: postgres, host: west.test, secret: "env:WEST"}
                """);
    }

    @AfterAll
    static void stop() {
        appliance.close();
    }

    @Test
    void aStandbyThatIsOfflineIsPairedButCannotTakeOver() {
        assertThat(done("agent pair primary standby --takeover-after 5s"))
                .contains("after 5s of silence", "Standby standby is not ready:", "[AGENT_OFFLINE]");
        assertThat(done("agent list")).contains("standby for primary (not ready)");
        assertThat(run("agent pair near standby").err()).endsWith("[PAIR_INVALID]\n");
        assertThat(run("agent take-over standby").err()).endsWith("[STANDBY_NOT_READY]\n");

        done("agent unpair standby --yes");
        assertThat(done("agent pairs -o json")).isEqualTo("[]\n");
    }

    @Test
    void aRelayIsGivenItsAddressAppliedAndExported() {
        assertThat(run("agent test-link near far").err()).endsWith("[RELAY_ADDRESS_MISSING]\n");
        assertThat(done("agent relay far --address far.test")).endsWith(" at far.test:7420.\n");
        applied(pipeline("relayed", "{connection: east, agent: near}"));

        assertThat(applied(done("pipeline export relayed")).lines()).allMatch(line -> line.endsWith(" unchanged"));
        assertThat(done("pipeline status relayed"))
                .contains("Capture agent  near", "Link           unknown, to far.test:7420\n");
        assertThat(done("agent relay far --off")).isEqualTo("Agent far takes no relays.\n");
        assertThat(done("agent list")).doesNotContain("far.test");
    }

    @Test
    void aReverseIsAppliedExportedAndMovedWithItsPipeline() {
        applied(pipeline("out", "{connection: east}"));
        assertThat(run("pipeline reverse out --prefer west").err()).endsWith("[REVERSE_OUT_OF_TURN]\n");
        applied("""
                pipelines:
                  - name: home
                    agent: far
                    reverse: {of: out, prefer: west}
                    source: {connection: west}
                    tables: [out.t]
                    targets: [{connection: east}]
                """);

        assertThat(applied(done("pipeline export home")).lines()).allMatch(line -> line.endsWith(" unchanged"));
        assertThat(done("pipeline status out")).contains("Way back     home (created)", "west wins");
        assertThat(done("pipeline move home --agent near").lines())
                .containsExactlyInAnyOrder("Moved pipeline out to agent near.", "Moved pipeline home to agent near.");
    }

    private static String pipeline(String name, String source) {
        return "pipelines: [{name: " + name + ", agent: far, source: " + source + ", tables: [" + name
                + ".t], targets: [{connection: west}]}]";
    }

    private static String applied(String file) {
        return out(user.piping(file, "apply", "-f", "-"));
    }

    private static String done(String command) {
        return out(run(command));
    }

    private static Outcome run(String command) {
        return user.run(command.split(" "));
    }

    private static String out(Outcome outcome) {
        assertThat(outcome.exit()).as("%s", outcome).isZero();
        return outcome.out();
    }
}
