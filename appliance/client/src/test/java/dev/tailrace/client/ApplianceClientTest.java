package dev.tailrace.client;

import static dev.tailrace.client.ScriptedServer.answering;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.tailrace.api.Empty;
import dev.tailrace.api.Health;
import dev.tailrace.api.InputLimits;
import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.sessions.SignIn;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import javax.net.ServerSocketFactory;
import javax.net.ssl.SSLSocket;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class ApplianceClientTest {
    private static final String HEALTHY = "{\"version\":\"1\",\"later\":true}";
    private static final SignIn SIGN_IN = new SignIn("ada", new Secret("pässword"));
    private static TestKeys keys;
    private static X509Certificate ca;

    private final List<ScriptedServer> servers = new ArrayList<>();

    @BeforeAll
    static void makeKeys(@TempDir Path folder) throws Exception {
        keys = new TestKeys(folder);
        ca = keys.certificate("ca");
    }

    @AfterEach
    void stopServers() throws IOException {
        for (ScriptedServer server : servers) {
            server.close();
        }
    }

    @Test
    void sendsTheTokenTheEncodedNameAndTheBody() throws Exception {
        ScriptedServer server = tls("appliance", answering(200, "{}"));

        client(server).call(Routes.DELETE_PIPELINE, "é a?b", new HaltRequest(true));

        assertThat(server.requests)
                .singleElement()
                .asString()
                .startsWith("POST /api/v1/pipelines/%C3%A9%20a%3Fb/delete ")
                .contains("Authorization: Bearer t0ken")
                .endsWith("{\"force\":true}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "..", "a/stop", "a\nb"})
    void aNameCannotChangeThePath(String name) throws Exception {
        ScriptedServer server = tls("appliance", answering(200, "{}"));

        assertThat(fault(() -> client(server).callFor(Routes.REMOVE_AGENT, name))
                        .code())
                .isEqualTo("NOT_FOUND");
        assertThat(server.requests).isEmpty();
    }

    @Test
    void aBodyPastItsLimitIsNotSent() throws Exception {
        ScriptedServer server = tls("appliance", answering(502, ""));
        int room = InputLimits.bodyBytes(Route.Access.ANYONE) - "{'user':'','password':''}".length();
        IntFunction<Fault> signIn = length ->
                fault(() -> client(server).call(Routes.SIGN_IN, new SignIn("a".repeat(length), new Secret(""))));

        assertThat(signIn.apply(room + 1).code()).isEqualTo("REQUEST_TOO_LARGE");
        assertThat(server.requests).isEmpty();
        assertThat(signIn.apply(room).code()).isEqualTo("APPLIANCE_UNREACHABLE");
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void anAnswerPastItsLimitIsRefusedAsSuch() throws Exception {
        String full = HEALTHY + " ".repeat(InputLimits.ANSWER_BYTES - HEALTHY.length());
        ScriptedServer within = tls("appliance", answering(200, full));
        ScriptedServer past = tls("appliance", answering(200, full + " "));

        assertThat(client(within).call(Routes.HEALTH).version()).isEqualTo("1");
        assertThat(fault(() -> client(past).call(Routes.HEALTH)).code()).isEqualTo("ANSWER_TOO_LARGE");
    }

    @Test
    void anAnswerThatLacksAMemberIsNotTakenForTheAppliances() throws Exception {
        ScriptedServer server = tls("appliance", answering(200, "{\"agents\":[null]}"));

        assertThat(fault(() -> client(server).call(Routes.HEALTH)).code()).isEqualTo("NOT_AN_APPLIANCE");
        assertThat(fault(() -> client(server).call(Routes.LIST_AGENTS)).code()).isEqualTo("NOT_AN_APPLIANCE");
    }

    @Test
    void presentsAnAgentsCertificate() throws Exception {
        ScriptedServer server = tls("appliance", (socket, self) -> {
            self.read(socket);
            String peer = ((SSLSocket) socket).getSession().getPeerPrincipal().getName();
            ScriptedServer.answer(socket, 200, "{\"version\":\"" + peer + "\"}");
        });

        ApplianceClient agent = ApplianceClient.forMember(
                server.address(),
                ca,
                Proxies.NONE,
                new Credentials(keys.key("appliance"), keys.certificate("appliance")));

        assertThat(agent.call(Routes.HEALTH).version()).isEqualTo("CN=appliance");
    }

    @Test
    void passesOnTheFaultInARefusal() throws Exception {
        ScriptedServer server =
                tls("appliance", answering(401, "{\"code\":\"NEW\",\"message\":\"m\",\"remedy\":\"r\"}"));

        assertThat(fault(() -> client(server).call(Routes.SIGN_IN, SIGN_IN))).isEqualTo(new Fault("NEW", "m", "r"));
    }

    @ParameterizedTest
    @CsvSource({
        "200,<html>,NOT_AN_APPLIANCE",
        "404,{},NOT_AN_APPLIANCE",
        "302,'',NOT_AN_APPLIANCE",
        "503,<html>,APPLIANCE_UNREACHABLE"
    })
    void namesAnAnswerThatIsNotAnAppliances(int status, String body, String code) throws Exception {
        ScriptedServer server = tls("appliance", answering(status, body));

        assertThat(fault(() -> client(server).call(Routes.HEALTH)).code()).isEqualTo(code);
    }

    @Test
    void sendsNothingToAServerWithAnotherCertificate() throws Exception {
        ScriptedServer server = tls("inspector", answering(200, HEALTHY));

        assertThat(fault(() -> client(server).call(Routes.SIGN_IN, SIGN_IN)).toString())
                .contains("CN=inspector", "A proxy may be presenting its own", "[APPLIANCE_CERTIFICATE_UNTRUSTED]");
        assertThat(fault(() -> ApplianceCa.pinned(server.address(), Proxies.NONE, Certificates.fingerprint(ca)))
                        .toString())
                .contains("CN=inspector", "[APPLIANCE_CERTIFICATE_UNTRUSTED]");
        assertThat(fault(() -> ApplianceCa.unconfirmed(server.address(), Proxies.NONE))
                        .code())
                .isEqualTo("NOT_AN_APPLIANCE");
        assertThat(server.requests).isEmpty();
    }

    @Test
    void findsTheCaThatAJoinCodePinsWithoutARequest() throws Exception {
        ScriptedServer server = tls("appliance", answering(200, HEALTHY));
        String pin = Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(MessageDigest.getInstance("SHA-256").digest(ca.getEncoded()));

        PinnedJoinCode code = PinnedJoinCode.parse(" tr1.a-b_c." + pin + "\r\n");

        assertThat(code.code().reveal()).isEqualTo("tr1.a-b_c." + pin);
        assertThat(ApplianceCa.pinned(server.address(), Proxies.NONE, code.caFingerprint()))
                .isEqualTo(ca);
        assertThat(ApplianceCa.unconfirmed(server.address(), Proxies.NONE)).isEqualTo(ca);
        assertThat(server.requests).isEmpty();
        assertThat(fault(() -> PinnedJoinCode.parse("tr1.abc." + pin.substring(1)))
                        .toString())
                .contains("cut short")
                .doesNotContain("abc");
    }

    @Test
    void readsACertificateBackFromPem() {
        String pem = "Subject: ca\r\n" + Certificates.toPem(ca).replace("\n", "\r\n");

        assertThat(Certificates.fromPem(pem, "ca.pem")).isEqualTo(ca);
        assertThat(fault(() -> Certificates.fromPem(pem.replace("MI", "XX"), "ca.pem"))
                        .message())
                .isEqualTo("The certificate in ca.pem is damaged.");
    }

    @Test
    void blamesTheClockForAnExpiredCertificate() throws Exception {
        ScriptedServer server = tls("expired", answering(200, HEALTHY));

        assertThat(fault(() -> client(server).call(Routes.HEALTH)).code())
                .isEqualTo("APPLIANCE_CERTIFICATE_OUT_OF_DATE");
    }

    @Test
    void goesThroughAProxyThatWantsAPassword() throws Exception {
        ScriptedServer proxy = proxyTo(tls("appliance", answering(200, HEALTHY)));

        assertThat(through(proxy, "ada:p%40ss@", "appliance.test").call(Routes.HEALTH))
                .isEqualTo(new Health("1"));
        assertThat(proxy.requests).allMatch(request -> request.startsWith("CONNECT appliance.test:443 "));
        assertThat(fault(() -> through(proxy, "", "appliance.test").call(Routes.HEALTH))
                        .toString())
                .contains("407", "[PROXY_FAILED]");
    }

    @Test
    void saysHowToAddANameThatTheCertificateLacks() throws Exception {
        ScriptedServer server = tls("appliance", answering(200, HEALTHY));

        // The proxy stands in for DNS: through it the made-up name is never looked up.
        assertThat(fault(() -> through(proxyTo(server), "ada:p%40ss@", "other.test")
                                .call(Routes.HEALTH))
                        .toString())
                .contains("appliance.test", "tailrace-appliance run --name other.test", "[APPLIANCE_NAME_NOT_COVERED]");
        assertThat(server.requests).isEmpty();
    }

    @Test
    void noticesAServerThatDoesNotSpeakTls() throws Exception {
        ScriptedServer server = plain((socket, self) -> {
            ScriptedServer.answer(socket, 400, "Bad request");
            socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        });

        assertThat(fault(() -> client(server).call(Routes.HEALTH)).code()).isEqualTo("APPLIANCE_NOT_HTTPS");
    }

    @Test
    void noticesThatNothingListens() throws Exception {
        // Bound and not listening, so the port stays this test's own and refuses.
        try (Socket reserved = new Socket()) {
            reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            ApplianceAddress address = new ApplianceAddress("127.0.0.1", reserved.getLocalPort());

            assertThat(fault(() -> ApplianceClient.anonymous(address, ca, Proxies.NONE)
                                    .call(Routes.HEALTH))
                            .code())
                    .isEqualTo("APPLIANCE_UNREACHABLE");
        }
    }

    @Test
    void neverRepeatsAPostWhoseAnswerWasLost() throws Exception {
        ScriptedServer server = tls("appliance", (socket, self) -> self.read(socket));

        assertThat(fault(() -> client(server).call(Routes.CREATE_JOIN_CODE)).code())
                .isEqualTo("APPLIANCE_UNREACHABLE");
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void timesOutOnASilentAppliance() throws Exception {
        ScriptedServer server = silent();

        assertThat(fault(() -> client(server).call(Routes.HEALTH, null, new Empty(), Duration.ofSeconds(1)))
                        .code())
                .isEqualTo("APPLIANCE_TIMED_OUT");
    }

    @Test
    void closingEndsACallThatWaits() throws Exception {
        ScriptedServer server = silent();
        ApplianceClient client = client(server);
        Future<Fault> waiting =
                CompletableFuture.supplyAsync(() -> fault(() -> client.callFor(Routes.PREPARE_PIPELINE, "shop")));
        await().atMost(Duration.ofMinutes(1)).until(() -> !server.requests.isEmpty());

        client.close();

        assertThat(waiting.get().code()).isEqualTo("APPLIANCE_UNREACHABLE");
    }

    private ScriptedServer silent() throws Exception {
        return tls("appliance", (socket, self) -> {
            self.read(socket);
            socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        });
    }

    private ScriptedServer proxyTo(ScriptedServer target) throws IOException {
        return plain((socket, self) -> {
            if (!self.read(socket).contains(Base64.getEncoder().encodeToString("ada:p@ss".getBytes(UTF_8)))) {
                socket.getOutputStream()
                        .write("HTTP/1.1 407 No\r\nProxy-Authenticate: Basic realm=\"r\"\r\nConnection: close\r\n\r\n"
                                .getBytes(UTF_8));
                return;
            }
            try (Socket onward = new Socket(
                    InetAddress.getLoopbackAddress(), target.address().port())) {
                socket.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
                new Thread(() -> pump(socket, onward)).start();
                pump(onward, socket);
            }
        });
    }

    private static void pump(Socket from, Socket to) {
        try {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException ignored) {
            // Either side may hang up first.
        }
    }

    private static ApplianceClient through(ScriptedServer proxy, String login, String host) {
        Proxies proxies = new Proxies(Map.of(
                "HTTPS_PROXY",
                "http://" + login + "127.0.0.1:" + proxy.address().port()));
        return ApplianceClient.anonymous(ApplianceAddress.parse(host), ca, proxies);
    }

    private ScriptedServer tls(String alias, ScriptedServer.Script script) throws Exception {
        servers.add(new ScriptedServer(keys.server(alias).getServerSocketFactory(), script));
        return servers.get(servers.size() - 1);
    }

    private ScriptedServer plain(ScriptedServer.Script script) throws IOException {
        servers.add(new ScriptedServer(ServerSocketFactory.getDefault(), script));
        return servers.get(servers.size() - 1);
    }

    private static ApplianceClient client(ScriptedServer server) {
        return ApplianceClient.forUser(server.address(), ca, Proxies.NONE, new Secret("t0ken"));
    }

    private static Fault fault(ThrowingCallable call) {
        return catchThrowableOfType(FaultException.class, call).fault();
    }
}
