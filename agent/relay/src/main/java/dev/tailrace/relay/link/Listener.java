package dev.tailrace.relay.link;

import dev.tailrace.api.brokers.BrokerAddress;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.api.relay.RelayAddress;
import dev.tailrace.broker.protocol.Tls;
import dev.tailrace.client.Credentials;
import dev.tailrace.engine.threads.Scheduler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An apply agent's port, which all of its pipelines share, and the one link that each capture agent has to it. */
public final class Listener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
    private static final Pattern ENDS_IN_PORT = Pattern.compile(".*:[0-9]+");

    /** One more ends the oldest, so that connections which say nothing cannot keep an agent out. */
    private static final int MOST_HANDSHAKES = 64;

    private static final long RETRY_MILLIS = 1000;

    private final BrokerAddress address;

    /** A resumed TLS session shows its key to no trust manager, so the key is judged after each handshake instead. */
    private final Tls tls;

    // Guarded by this, which is notified whenever they change.
    private final Map<String, Link> links = new HashMap<>();
    private final Deque<Socket> handshakes = new ArrayDeque<>();
    private @Nullable Map<String, String> admitted;
    private @Nullable ServerSocket server;
    private @Nullable Fault fault;
    private boolean retrying;

    /** It opens no port until it is told whom to admit. */
    public Listener(Credentials credentials, BrokerAddress address) {
        this.address = address;
        tls = new Tls(credentials, any -> true);
    }

    /** Reads a host with a port, or with none for the relay's usual one. */
    public static Optional<BrokerAddress> address(String text) {
        String given = text.strip();
        return BrokerAddress.parse(
                ENDS_IN_PORT.matcher(given).matches() ? given : given + ":" + RelayAddress.DEFAULT_PORT);
    }

    /** Takes the names of the agents that may dial, by their fingerprints, and cuts any other. Null closes the port. */
    public synchronized void admit(@Nullable Map<String, String> agents) {
        admitted = agents;
        links.forEach((fingerprint, link) -> {
            if (nameOf(fingerprint) == null) {
                link.cut("it is admitted no more");
            }
        });
        if (agents != null) {
            listen();
        } else {
            fault = null;
            handshakes.forEach(Link::closeQuietly);
            if (server != null) {
                Link.closeQuietly(server);
                server = null;
            }
        }
        notifyAll();
    }

    /** Why it does not listen, though it should. */
    public synchronized @Nullable Fault fault() {
        return fault;
    }

    /** Empty while it does not listen. */
    public synchronized OptionalInt port() {
        return server == null ? OptionalInt.empty() : OptionalInt.of(server.getLocalPort());
    }

    /** The link of the agent that has a key, as soon as there is one. Whoever makes {@code givesUp} true calls {@link #wake}. */
    public synchronized Optional<Link> await(String fingerprint, long millis, BooleanSupplier givesUp) {
        Supplier<Optional<Link>> link =
                () -> Optional.ofNullable(links.get(fingerprint)).filter(Link::isUp);
        Scheduler.SYSTEM.waitUntil(this, () -> link.get().isPresent() || givesUp.getAsBoolean(), millis);
        return link.get();
    }

    public synchronized void wake() {
        notifyAll();
    }

    @Override
    public void close() {
        admit(null);
    }

    private synchronized void listen() {
        if (server != null || admitted == null) {
            return;
        }
        try {
            ServerSocket bound = bind();
            server = bound;
            fault = null;
            LOG.info("Listening for capture agents on {}", new BrokerAddress(address.host(), bound.getLocalPort()));
            Scheduler.SYSTEM.start("relay-accept", () -> accept(bound));
        } catch (IOException e) {
            Fault why =
                    RelayFault.RELAY_CANNOT_LISTEN.fault("Cannot listen on " + address + ": " + Link.reason(e) + ".");
            if (!why.equals(fault)) {
                LOG.warn("{}", why);
            }
            fault = why;
            if (!retrying) {
                retrying = true;
                Scheduler.SYSTEM.start("relay-listen", this::retry);
            }
        }
    }

    private ServerSocket bind() throws IOException {
        ServerSocket socket = new ServerSocket();
        try {
            socket.bind(new InetSocketAddress(address.host(), address.port()));
            return socket;
        } catch (IOException e) {
            Link.closeQuietly(socket);
            throw e;
        }
    }

    private synchronized void retry() {
        while (!Scheduler.SYSTEM.waitUntil(this, () -> fault == null, RETRY_MILLIS)) {
            listen();
        }
        retrying = false;
    }

    private void accept(ServerSocket bound) {
        while (!bound.isClosed()) {
            try {
                begin(bound.accept());
            } catch (IOException | OutOfMemoryError e) {
                // Descriptors or threads have run out, unless the port was closed.
                synchronized (this) {
                    Scheduler.SYSTEM.waitUntil(this, bound::isClosed, RETRY_MILLIS);
                }
            }
        }
    }

    private synchronized void begin(Socket plain) {
        if (handshakes.size() == MOST_HANDSHAKES) {
            Link.closeQuietly(handshakes.removeFirst());
        }
        handshakes.add(plain);
        Scheduler.SYSTEM.start("relay-read", () -> {
            try (plain) {
                Link link = greet(plain);
                if (link != null) {
                    LOG.info("{}", link.run(null).message());
                }
            } catch (IOException | FaultException e) {
                // Whoever dialled is told, and a port scan is not worth a line.
            }
        });
    }

    /** Null when no work comes of it. */
    private @Nullable Link greet(Socket plain) throws IOException {
        try (Handshake handshake = new Handshake(plain)) {
            SSLSocket secure = handshake.secure(tls, false);
            String fingerprint = Tls.peerFingerprint(secure);
            String name = nameOf(fingerprint);
            (name == null ? Greeting.REFUSED : Greeting.WELCOME).writeTo(secure.getOutputStream());
            // Even one that is refused gets to hang up first, since a reset could overtake the answer.
            return Greeting.readFrom(secure.getInputStream()) == Greeting.WORK && name != null
                    ? adopt(fingerprint, new Link(name, secure.getInputStream(), secure.getOutputStream(), plain))
                    : null;
        } finally {
            synchronized (this) {
                handshakes.remove(plain);
            }
        }
    }

    /** An agent that dials again has lost its older link, whether or not this end has noticed. */
    private synchronized @Nullable Link adopt(String fingerprint, Link link) {
        if (nameOf(fingerprint) == null) {
            return null;
        }
        links.values().removeIf(other -> !other.isUp());
        Link older = links.put(fingerprint, link);
        if (older != null) {
            older.cut("it has dialled again");
        }
        notifyAll();
        return link;
    }

    private synchronized @Nullable String nameOf(String fingerprint) {
        return admitted == null ? null : admitted.get(fingerprint);
    }
}
