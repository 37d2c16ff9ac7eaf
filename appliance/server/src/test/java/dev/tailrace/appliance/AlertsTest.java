package dev.tailrace.appliance;

import static dev.tailrace.appliance.Client.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.tailrace.api.AlertRoutes;
import dev.tailrace.api.Json;
import dev.tailrace.api.alerts.Alert;
import dev.tailrace.api.alerts.AlertNotice;
import dev.tailrace.api.alerts.ChannelSpec;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.OperationsFault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pipelines.PipelineState;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Alerts through the API, to a webhook on loopback. */
class AlertsTest extends RunningAppliance {
    private final List<String> received = new CopyOnWriteArrayList<>();
    private final AtomicInteger status = new AtomicInteger(204);
    private HttpServer receiver;

    @BeforeEach
    void listen() throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", exchange -> {
            int answer = status.get();
            if (answer == 204) {
                received.add(exchange.getRequestURI() + " "
                        + Json.MAPPER
                                .readValue(exchange.getRequestBody(), AlertNotice.class)
                                .text());
            }
            exchange.sendResponseHeaders(answer, -1);
            exchange.close();
        });
        receiver.start();
    }

    @AfterEach
    void stopListening() {
        receiver.stop(0);
    }

    @Test
    void eachStepOfAnAlertReachesAWebhookInOrderThroughAnOutageAndARestart() throws IOException {
        ScriptedAgent edge = streaming();
        webhook("chat", "/secret-marker", null);
        webhook("pager", "/pager", Alert.Severity.CRITICAL);
        admin.on(AlertRoutes.TEST_CHANNEL, "chat");
        status.set(503);
        edge.report(edge.assignment(), PipelineState.RESTARTING, ConnectionFault.CONNECTION_CUT.fault("It was cut."));
        Alert raised = awaitAlert(edge, alert -> true);
        admin.on(AlertRoutes.ACKNOWLEDGE, String.valueOf(raised.id()));
        await().atMost(Duration.ofSeconds(60))
                .until(() ->
                        admin.call(AlertRoutes.LIST_CHANNELS).channels().get(0).fault() != null);
        assertThat(refused(OperationsFault.DELIVERY_FAILED, () -> admin.on(AlertRoutes.TEST_CHANNEL, "chat"))
                        .message())
                .contains("503")
                .doesNotContain("marker");

        appliance.close();
        status.set(204);
        restart();
        edge.report(edge.assignment(), PipelineState.FAILED, PipelineFault.ROW_MISSING.fault("<!channel>"));
        awaitAlert(edge, alert -> alert.severity() == Alert.Severity.CRITICAL);
        edge.report(edge.assignment(), PipelineState.STREAMING);
        Alert resolved = awaitAlert(edge, alert -> alert.state() == Alert.State.RESOLVED);

        assertThat(resolved.id()).isEqualTo(raised.id());
        await().atMost(Duration.ofSeconds(60)).until(() -> received.size() == 7);
        assertThat(received)
                .filteredOn(line -> line.startsWith("/secret"))
                .map(line -> line.substring(line.indexOf(' ') + 1))
                .containsExactly(
                        "Test: this channel gets Tailrace's alerts.",
                        "Warning: fault of pipeline copy [CONNECTION_CUT]",
                        "Acknowledged: fault of pipeline copy [CONNECTION_CUT]",
                        "Critical: fault of pipeline copy [ROW_MISSING]",
                        "Resolved: fault of pipeline copy [ROW_MISSING]");
        assertThat(closedFolderContent()).doesNotContain("secret-marker");
    }

    private void webhook(String name, String path, Alert.Severity least) {
        var url = new Secret("http://127.0.0.1:" + receiver.getAddress().getPort() + path);
        admin.call(
                AlertRoutes.SAVE_CHANNEL, name, new ChannelSpec(new ChannelSpec.Webhook(url, null), null, least, null));
    }

    /** Lets time pass, with the agent calling, until the only alert is as wanted. */
    private Alert awaitAlert(ScriptedAgent agent, Predicate<Alert> wanted) {
        return await().atMost(Duration.ofSeconds(60))
                .until(
                        () -> {
                            pass(Duration.ofSeconds(20));
                            agent.assignments();
                            return admin.call(AlertRoutes.LIST).alerts();
                        },
                        alerts -> alerts.size() == 1 && wanted.test(alerts.get(0)))
                .get(0);
    }
}
