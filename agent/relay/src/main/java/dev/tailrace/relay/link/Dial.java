package dev.tailrace.relay.link;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.brokers.BrokerAddress;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.api.relay.RelayPeer;
import dev.tailrace.broker.protocol.Tls;
import dev.tailrace.client.Credentials;
import dev.tailrace.engine.threads.Scheduler;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** One try at reaching an apply agent, step by step. Closing it, from any thread, ends the try or the link that came of it. */
public final class Dial implements AutoCloseable {
    private static final String NAME = "Name";
    private static final String TCP = "TCP";
    private static final String TLS = "TLS";
    private static final String IDENTITY = "Identity";

    private static final int CONNECT_MILLIS = 10_000;

    /** Finds the addresses of a host. */
    @FunctionalInterface
    interface Names {
        InetAddress[] resolve(String host) throws UnknownHostException;
    }

    private final Credentials credentials;
    private final RelayPeer peer;
    private final Names names;
    private final List<Check> steps = new ArrayList<>();
    private volatile @Nullable Socket socket;
    private volatile boolean closed;

    Dial(Credentials credentials, RelayPeer peer, Names names) {
        this.credentials = credentials;
        this.peer = peer;
        this.names = names;
    }

    /** The steps up to the first that fails. A link that is at work is left alone. */
    public static List<Check> test(Credentials credentials, RelayPeer peer) {
        return new Dial(credentials, peer, InetAddress::getAllByName).test();
    }

    List<Check> test() {
        try {
            connect(Greeting.TEST);
        } catch (FaultException e) {
            steps.add(Check.failed(List.of(NAME, TCP, TLS, IDENTITY).get(steps.size()), e.fault()));
        } finally {
            close();
        }
        return List.copyOf(steps);
    }

    /** Throws the fault of the step that fails. */
    Link connect(Greeting purpose) {
        BrokerAddress address = Listener.address(peer.address())
                .orElseThrow(
                        () -> RelayFault.RELAY_NAME_UNKNOWN.exception(peer.address() + " is not a host and a port."));
        return greet(reach(resolve(address.host()), address.port()), purpose);
    }

    @Override
    public void close() {
        closed = true;
        Socket open = socket;
        if (open != null) {
            Link.closeQuietly(open);
        }
    }

    private List<InetAddress> resolve(String host) {
        try {
            List<InetAddress> found = List.of(names.resolve(host));
            String addresses = found.stream().map(InetAddress::getHostAddress).collect(joining(", "));
            steps.add(Check.passed(
                    NAME, addresses.equals(host) ? host + " is an IP address." : host + " is " + addresses + "."));
            return found;
        } catch (UnknownHostException e) {
            throw RelayFault.RELAY_NAME_UNKNOWN.exception(
                    host + ", the relay host of agent " + peer.name() + ", has no address.");
        }
    }

    private Socket reach(List<InetAddress> hosts, int port) {
        String reason = "the try was given up";
        for (InetAddress host : hosts) {
            Socket plain = new Socket(Proxy.NO_PROXY);
            socket = plain;
            try {
                if (!closed) {
                    long start = System.nanoTime();
                    plain.connect(new InetSocketAddress(host, port), CONNECT_MILLIS);
                    steps.add(Check.passed(
                            TCP,
                            "Connected to " + new BrokerAddress(host.getHostAddress(), port) + " in "
                                    + Scheduler.SYSTEM.millisSince(start) + " ms."));
                    return plain;
                }
            } catch (IOException e) {
                reason = Link.reason(e);
            }
            Link.closeQuietly(plain);
        }
        throw RelayFault.RELAY_UNREACHABLE.exception("Cannot connect to " + whom() + ": " + reason + ".");
    }

    private Link greet(Socket plain, Greeting purpose) {
        AtomicReference<@Nullable String> stranger = new AtomicReference<>();
        Tls tls = new Tls(credentials, shown -> {
            stranger.set(shown.equals(peer.fingerprint()) ? null : shown);
            return stranger.get() == null;
        });
        try (Handshake handshake = new Handshake(plain)) {
            try {
                SSLSocket secure = handshake.secure(tls, true);
                Greeting answer = Greeting.readFrom(secure.getInputStream());
                if (answer == Greeting.WELCOME) {
                    purpose.writeTo(secure.getOutputStream());
                }
                Link link = new Link(peer.name(), secure.getInputStream(), secure.getOutputStream(), plain);
                steps.add(Check.passed(
                        TLS, Tls.CURRENT + " with " + secure.getSession().getCipherSuite() + "."));
                if (answer != Greeting.WELCOME) {
                    throw RelayFault.RELAY_IDENTITY_REFUSED.exception(
                            "The key of this agent is not admitted by " + whom() + ".");
                }
                steps.add(Check.passed(IDENTITY, "Each agent holds the key that the other expects."));
                return link;
            } catch (IOException e) {
                if (stranger.get() == null) {
                    throw RelayFault.RELAY_TLS_FAILED.exception(
                            "The handshake with " + whom() + " failed: " + handshake.reason(e) + ".");
                }
                steps.add(Check.passed(TLS, "It answers in TLS, and shows a certificate."));
                throw RelayFault.RELAY_IDENTITY_REFUSED.exception("What answers at " + peer.address() + " has the key "
                        + stranger.get() + ", and agent " + peer.name() + " has " + peer.fingerprint() + ".");
            }
        }
    }

    private String whom() {
        return "agent " + peer.name() + " at " + peer.address();
    }
}
