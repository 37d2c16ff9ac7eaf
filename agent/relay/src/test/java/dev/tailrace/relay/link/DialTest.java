package dev.tailrace.relay.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.brokers.BrokerAddress;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.api.relay.RelayPeer;
import dev.tailrace.broker.protocol.Tls;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.relay.Key;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.network.TcpProxy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each step of the link test, and whom a listener keeps. */
class DialTest {
    private static final Map<String, String> ADMITTED = Map.of(Key.CAPTURE.fingerprint(), "edge");

    private final Listener listener = new Listener(Key.APPLY.credentials(), new BrokerAddress(Machine.LOOPBACK, 0));

    @BeforeEach
    void listen() {
        listener.admit(ADMITTED);
    }

    @AfterEach
    void close() {
        listener.close();
    }

    @Test
    void aTestPassesEveryStepAndLeavesTheWorkingLinkAlone() {
        try (Dialler dialler = new Dialler(Key.CAPTURE.credentials(), peer(port()), () -> Channel::close)) {
            Link working = awaitLink();

            List<Check> steps = Dial.test(Key.CAPTURE.credentials(), peer(port()));

            assertThat(steps).extracting(Check::subject).containsExactly("Name", "TCP", "TLS", "Identity");
            assertThat(steps).noneMatch(Check::blocks);
            assertThat(steps.get(2).detail()).contains("TLSv1.3");
            assertThatThrownBy(working.open()::readByte).hasMessageContaining("ended a call");
            assertThat(awaitLink()).isSameAs(working);
            assertThat(dialler.fault()).isNull();
        }
    }

    @Test
    void aNameThatHasNoAddressFailsTheFirstStep() {
        Dial dial = new Dial(Key.CAPTURE.credentials(), new RelayPeer("far", "far.invalid:7420", ""), host -> {
            throw new UnknownHostException(host);
        });

        assertFailsAt(dial.test(), "Name", RelayFault.RELAY_NAME_UNKNOWN);
    }

    @Test
    void anAgentWithNoRelayAddressHasNoPortOpen() {
        try (Listener closed =
                new Listener(Key.APPLY.credentials(), new BrokerAddress(Machine.LOOPBACK, Machine.freePort()))) {
            closed.admit(ADMITTED);
            int port = closed.port().orElseThrow();
            closed.admit(null);

            Waiting.until(
                    "the port to close",
                    () -> Dial.test(Key.CAPTURE.credentials(), peer(port)).size() == 2);
            assertFailsAt(Dial.test(Key.CAPTURE.credentials(), peer(port)), "TCP", RelayFault.RELAY_UNREACHABLE);
        }
    }

    @Test
    void whatHangsUpOrOffersOnlyAnOlderTlsFailsTheThirdStep() throws Exception {
        try (TcpProxy proxy = TcpProxy.to(port())) {
            proxy.refuse(true);
            assertFailsAt(Dial.test(Key.CAPTURE.credentials(), peer(proxy.port())), "TLS", RelayFault.RELAY_TLS_FAILED);
        }
        assertThat(againstStandIn(Tls.OLD, "TRLY\1\0")).contains("TLSv1.2");
    }

    @Test
    void anotherProgramOrALaterProtocolFailsItToo() throws Exception {
        assertThat(againstStandIn(Tls.CURRENT, "220 hello")).contains("does not greet");
        assertThat(againstStandIn(Tls.CURRENT, "TRLY\2\0")).contains("version 2");
    }

    @Test
    void eitherEndMayRefuseTheOthersKey() {
        assertThat(assertFailsAt(
                        Dial.test(Key.OTHER.credentials(), peer(port())),
                        "Identity",
                        RelayFault.RELAY_IDENTITY_REFUSED))
                .contains("not admitted");
        RelayPeer another = new RelayPeer("far", peer(port()).address(), Key.OTHER.fingerprint());
        assertThat(assertFailsAt(
                        Dial.test(Key.CAPTURE.credentials(), another), "Identity", RelayFault.RELAY_IDENTITY_REFUSED))
                .contains(Key.APPLY.fingerprint());
    }

    @Test
    void aNewerLinkReplacesTheOlderAndARevokedAgentLosesIts() {
        try (Dial first = dial();
                Dial second = dial()) {
            first.connect(Greeting.WORK);
            Link older = awaitLink();
            second.connect(Greeting.WORK);
            Waiting.until("the older link to end", () -> !older.isUp());
            assertThatThrownBy(older.open()::readByte).hasMessageContaining("dialled again");
            Link newer = awaitLink();

            listener.admit(Map.of());

            assertThatThrownBy(newer.open()::readByte).hasMessageContaining("admitted no more");
        }
    }

    @Test
    void anAgentThatDialsCanStartNothing() {
        try (Dial dial = dial()) {
            Link link = dial.connect(Greeting.WORK);
            Channel waiting = awaitLink().open();
            // Its number is the same as the listener's first, so it is given up before that one arrives.
            link.open().close();

            link.run(channel -> {});

            assertThatThrownBy(waiting::readByte).hasMessageContaining("may not");
        }
    }

    @Test
    void aPortThatIsTakenIsToldOfAndTriedAgain() throws IOException {
        ServerSocket other = Machine.listen();
        try (other;
                Listener second = new Listener(
                        Key.APPLY.credentials(), new BrokerAddress(Machine.LOOPBACK, other.getLocalPort()))) {
            second.admit(ADMITTED);
            assertThat(requireNonNull(second.fault()).is(RelayFault.RELAY_CANNOT_LISTEN))
                    .isTrue();

            other.close();

            Waiting.until("it to listen", () -> second.port().isPresent());
            assertThat(second.fault()).isNull();
        }
    }

    @Test
    void anAddressWithNoPortHasTheRelays() {
        assertThat(Listener.address("far")).contains(new BrokerAddress("far", 7420));
        assertThat(Listener.address("[::1]")).contains(new BrokerAddress("::1", 7420));
        assertThat(Listener.address("[::1]:9")).contains(new BrokerAddress("::1", 9));
        assertThat(Listener.address("far:70000")).isEmpty();
    }

    /** What the test says of a server that holds the right key, and says this. */
    private static String againstStandIn(String protocol, String greeting) throws Exception {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(Key.APPLY.credentials().keys(), null, null);
        try (ServerSocket server = Machine.listen()) {
            CompletableFuture<List<Check>> steps = CompletableFuture.supplyAsync(
                    () -> Dial.test(Key.CAPTURE.credentials(), peer(server.getLocalPort())),
                    work -> Scheduler.SYSTEM.start("dial", work));
            try (SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket(server.accept(), null, true)) {
                socket.setEnabledProtocols(new String[] {protocol});
                socket.startHandshake();
                if (protocol.equals(Tls.CURRENT)) {
                    socket.getOutputStream().write(greeting.getBytes(UTF_8));
                }
                return assertFailsAt(steps.get(), "TLS", RelayFault.RELAY_TLS_FAILED);
            }
        }
    }

    private static String assertFailsAt(List<Check> steps, String step, RelayFault code) {
        Check last = steps.get(steps.size() - 1);
        assertThat(steps).filteredOn(Check::blocks).containsExactly(last);
        assertThat(last.subject()).isEqualTo(step);
        assertThat(requireNonNull(last.fault()).code()).isEqualTo(code.name());
        return last.detail();
    }

    private Dial dial() {
        return new Dial(Key.CAPTURE.credentials(), peer(port()), InetAddress::getAllByName);
    }

    private Link awaitLink() {
        return listener.await(Key.CAPTURE.fingerprint(), Waiting.PATIENCE.toMillis(), () -> false)
                .orElseThrow();
    }

    private int port() {
        return listener.port().orElseThrow();
    }

    private static RelayPeer peer(int port) {
        return new RelayPeer("far", Machine.LOOPBACK + ":" + port, Key.APPLY.fingerprint());
    }
}
