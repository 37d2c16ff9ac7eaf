package dev.tailrace.sqlserver.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.sqlserver.standin.SqlServerDatabase;
import dev.tailrace.sqlserver.standin.StandInDatabase;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.network.ServerCertificate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The token's issuer is a stand-in on loopback, as the server is. */
class EntraTest {
    private static final ServerCertificate CERTIFICATE = ServerCertificate.generate();

    @AutoClose
    private final StandInDatabase standIn = new StandInDatabase(CERTIFICATE);

    private final SqlServerDatabase database = standIn.database()
            .with("sign-in", "entra")
            .with("tenant", "example.test")
            .with("user", "an&app");
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private HttpServer issuer;
    private volatile int status = 200;
    private volatile String answer = "{\"access_token\": \"" + StandInDatabase.TOKEN + "\", \"expires_in\": 3599}";

    @BeforeEach
    void startIssuer() throws IOException {
        issuer = HttpServer.create(new InetSocketAddress(InetAddress.getAllByName(Machine.LOOPBACK)[0], 0), 0);
        issuer.createContext("/", exchange -> {
            requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI() + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(answer.getBytes(UTF_8));
            exchange.close();
        });
        issuer.start();
    }

    @AfterEach
    void stopIssuer() {
        issuer.stop(0);
    }

    @Test
    void oneTokenServesEverySessionUntilItIsAboutToExpire() {
        logInTwice();
        assertThat(requests)
                .containsExactly("POST /example.test/oauth2/v2.0/token grant_type=client_credentials&client_id=an%26app"
                        + "&client_secret=stand-in%27s+password&scope=https%3A%2F%2Fdatabase.windows.net%2F.default");
        answer = answer.replace("3599", "60");
        logInTwice();
        assertThat(requests).hasSize(3);
    }

    @Test
    void aRefusalHasItsCodeAndNothingThatWasSent() {
        status = 401;
        answer = "{\"error_description\": \"AADSTS7000215: Invalid client secret " + StandInDatabase.PASSWORD + "\"}";
        assertThat(refusal(database).toString())
                .contains("LOGIN_REJECTED", "AADSTS7000215")
                .doesNotContain(StandInDatabase.PASSWORD);
        status = 503;
        assertThat(refusal(database).recovery()).isEqualTo(Recovery.TRANSIENT);
        status = 200;
        answer = "{\"access_token\": \"another\"}";
        assertThat(refusal(database).code()).isEqualTo("LOGIN_REJECTED");
    }

    @Test
    void noTokenIsAskedForWithoutATenantOrForAServerThatIsNotVerified() {
        assertThat(refusal(database.with("tenant", "")).message()).contains("needs a tenant");
        assertThat(refusal(database.with("tenant", "a/b")).message()).contains("needs a tenant");
        assertThat(refusal(database.with("encryption", "prefer")).message()).contains("encryption: require");
        assertThat(requests).isEmpty();
    }

    private void logInTwice() {
        try (Connections connections = connections(database)) {
            connections.open().close();
            connections.open().close();
        }
    }

    private Fault refusal(SqlServerDatabase asked) {
        try (Connections connections = connections(asked)) {
            return ServerChecks.run(connections, (checks, session) -> {}).get(0).fault();
        }
    }

    private Connections connections(SqlServerDatabase asked) {
        return new Connections(
                asked.endpoint("shop"),
                URI.create(
                        "http://" + Machine.LOOPBACK + ":" + issuer.getAddress().getPort() + "/"));
    }
}
