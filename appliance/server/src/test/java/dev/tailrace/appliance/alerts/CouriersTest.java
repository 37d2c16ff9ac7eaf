package dev.tailrace.appliance.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.tailrace.api.Json;
import dev.tailrace.api.alerts.Alert;
import dev.tailrace.api.alerts.AlertNotice;
import dev.tailrace.api.alerts.ChannelSpec;
import dev.tailrace.api.alerts.ChannelSpec.Encryption;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.appliance.OwnCertificate;
import dev.tailrace.mutation.Mutations;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CouriersTest {
    private static final AlertNotice NOTICE = Notices.of(new Alert(
            7,
            Alert.Kind.LOG_HOLD,
            "pipeline copy",
            Alert.Severity.CRITICAL,
            Alert.State.RAISED,
            new Fault("LATER\r\nBcc: x@y", "Table a\r\n.\r\nb is held.", "Mend it."),
            Instant.EPOCH,
            null,
            null,
            null,
            null));

    private static OwnCertificate own;

    @BeforeAll
    static void certify() throws Exception {
        own = OwnCertificate.lasting(Duration.ofDays(1));
    }

    @ParameterizedTest
    @EnumSource(names = {"STARTTLS", "TLS"})
    void aMailAndItsLoginTravelEncryptedAndItsTextStaysText(Encryption encryption) throws IOException {
        try (var server = new MailServer(own.tls(), encryption)) {
            mail(server, encryption, "right", own.pem()).deliver(NOTICE);

            assertThat(server.clear).allMatch(line -> line.startsWith("EHLO") || line.equals("STARTTLS"));
            assertThat(server.encrypted)
                    .contains(
                            "RCPT TO:<a@example.com>",
                            "RCPT TO:<b@example.com>",
                            "Subject: [Tailrace] Critical: log hold of pipeline copy [LATERB]",
                            "b is held.",
                            "Mend it.")
                    .noneMatch(line -> line.startsWith("Bcc"))
                    .containsOnlyOnce(".");
            assertThatThrownBy(
                            () -> mail(server, encryption, "wrong", own.pem()).deliver(NOTICE))
                    .hasMessageContaining("refused the login");
        }
    }

    @ParameterizedTest
    @CsvSource({"STARTTLS, STARTTLS, TLS failed", "TLS, TLS, TLS failed", "NONE, STARTTLS, STARTTLS"})
    void nothingIsSentToAServerThatIsNotTrustedOrOffersNoTls(Encryption offered, Encryption wanted, String reason)
            throws IOException {
        try (var server = new MailServer(own.tls(), offered)) {
            assertThatThrownBy(() -> mail(server, wanted, "right", null).deliver(NOTICE))
                    .hasMessageContainingAll(reason, "[DELIVERY_FAILED]");

            assertThat(Stream.concat(server.clear.stream(), server.encrypted.stream()))
                    .noneMatch(line -> line.matches("(AUTH|MAIL).*"));
        }
    }

    @Test
    void aRelayThatTakesNoLoginNeedsNoTls() throws IOException {
        try (var server = new MailServer(own.tls(), Encryption.NONE)) {
            mail(server, Encryption.NONE, null, null).deliver(Notices.TEST);

            assertThat(server.clear).contains(Notices.TEST.text());
            assertThatThrownBy(() -> mail(server, Encryption.NONE, "right", null))
                    .hasMessageContaining("not sent without encryption");
        }
    }

    @Test
    void aWebhookIsSignedVerifiesItsServerAndFollowsNoRedirect() throws Exception {
        List<String> seen = new CopyOnWriteArrayList<>();
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(own.tls()));
        server.createContext("/", exchange -> {
            seen.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            seen.add(exchange.getRequestHeaders().getFirst("Tailrace-Signature"));
            exchange.getResponseHeaders().add("Location", "/hook");
            exchange.sendResponseHeaders(exchange.getRequestURI().getPath().equals("/hook") ? 204 : 307, -1);
            exchange.close();
        });
        server.start();
        try {
            String url = "https://127.0.0.1:" + server.getAddress().getPort();
            webhook(url + "/hook", own.pem()).deliver(NOTICE);
            assertThatThrownBy(() -> webhook(url + "/hook", null).deliver(NOTICE))
                    .hasMessageContaining("TLS failed");
            assertThatThrownBy(() -> webhook(url + "/moved", own.pem()).deliver(NOTICE))
                    .hasMessageContaining("307");
        } finally {
            server.stop(0);
        }

        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec("key".getBytes(UTF_8), "HmacSHA256"));
        assertThat(seen)
                .hasSize(4)
                .element(1)
                .isEqualTo("sha256="
                        + HexFormat.of().formatHex(mac.doFinal(seen.get(0).getBytes(UTF_8))));
        assertThat(Json.read(seen.get(0).getBytes(UTF_8), AlertNotice.class)).contains(NOTICE);
    }

    /** Making a courier dials nothing. */
    @Test
    void anySettingIsTakenOrRefusedWithoutShowingASecret() {
        Mutations.ofText("https://user:pass@hooks.example.com:8443/a/b?c=d", "http://[::1]/x")
                .feed(url -> assertThat(webhook(url, null).destination()).doesNotContain("@", "?"));
        Mutations.ofText("dba@example.com")
                .feed(address -> assertThat(Courier.of(new ChannelSpec(
                                        null,
                                        new ChannelSpec.Mail(
                                                "h", null, Encryption.NONE, null, null, address, List.of(address)),
                                        null,
                                        null))
                                .destination())
                        .doesNotContain("\r", "\n"));
    }

    private static Courier webhook(String url, String ca) {
        return Courier.of(new ChannelSpec(new ChannelSpec.Webhook(new Secret(url), new Secret("key")), null, null, ca));
    }

    private static Courier mail(MailServer server, Encryption encryption, String password, String ca) {
        return Courier.of(new ChannelSpec(
                null,
                new ChannelSpec.Mail(
                        "127.0.0.1",
                        server.port(),
                        encryption,
                        password == null ? null : "tailrace",
                        password == null ? null : new Secret(password),
                        "tailrace@example.com",
                        List.of("a@example.com", "b@example.com")),
                null,
                ca));
    }
}
