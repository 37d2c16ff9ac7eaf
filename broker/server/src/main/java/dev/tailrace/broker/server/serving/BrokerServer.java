package dev.tailrace.broker.server.serving;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.brokers.AddressRange;
import dev.tailrace.api.brokers.BrokerAddress;
import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.broker.protocol.Rebuff;
import dev.tailrace.broker.protocol.Tls;
import dev.tailrace.broker.server.files.AllowedFolders;
import dev.tailrace.broker.server.files.AuditLog;
import dev.tailrace.client.Credentials;
import dev.tailrace.client.enrolment.Host;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes connections from admitted agents at allowed addresses, each on a thread of its own. */
public final class BrokerServer implements AutoCloseable {
    /** With a chunk and the buffers of TLS for each, they take half of the heap. */
    public static final int MAX_CONNECTIONS = 96;

    private static final Logger LOG = LoggerFactory.getLogger(BrokerServer.class);
    private static final int MAX_REBUFFED = 64;
    private static final long ACCEPT_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final long REFUSAL_LOG_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final String NOT_YET_KNOWN = "";
    private static final Executor AFTER_HANDSHAKE_LIMIT =
            CompletableFuture.delayedExecutor(10, TimeUnit.SECONDS, Runnable::run);

    private final Tls tls;
    private final AllowedFolders folders;
    private final List<AddressRange> allowFrom;
    private final AuditLog audit;

    /** Each open connection, with the fingerprint of its peer. */
    private final Map<Socket, String> connections = new ConcurrentHashMap<>();

    private final Map<String, String> tlsByAgent = new ConcurrentHashMap<>();
    private final Semaphore rebuffed = new Semaphore(MAX_REBUFFED);
    private final AtomicLong refusalLoggedAt = new AtomicLong(System.nanoTime() - REFUSAL_LOG_INTERVAL_NANOS);
    private volatile @Nullable Map<String, String> admitted;
    private @Nullable ServerSocket listener;
    private volatile boolean closed;

    /** It admits nobody until it is told whom. */
    public BrokerServer(Credentials credentials, AllowedFolders folders, List<AddressRange> allowFrom, AuditLog audit) {
        // Any certificate finishes the handshake, so that its holder can be told why it is refused. Nothing is read
        // from a peer before its fingerprint has been found among the admitted.
        this.tls = new Tls(credentials, fingerprint -> true);
        this.folders = folders;
        this.allowFrom = List.copyOf(allowFrom);
        this.audit = audit;
    }

    /** Begins to listen unless it does already, and returns the address with the port that it got. */
    public synchronized BrokerAddress listen(BrokerAddress address) {
        if (listener == null && !closed) {
            try {
                ServerSocket bound =
                        new ServerSocket(address.port(), MAX_CONNECTIONS, InetAddress.getAllByName(address.host())[0]);
                listener = bound;
                start("accept", () -> accept(bound));
                LOG.info("Listening on {}.", new BrokerAddress(address.host(), bound.getLocalPort()));
            } catch (IOException e) {
                throw BrokerFault.BROKER_CANNOT_LISTEN.exception(
                        "The broker cannot listen on " + address + ": " + e.getMessage() + ".");
            }
        }
        return listener == null ? address : new BrokerAddress(address.host(), listener.getLocalPort());
    }

    /** Takes the agents' names by their fingerprints, and cuts off every other. */
    public void admit(Map<String, String> agents) {
        admitted = Map.copyOf(agents);
        tlsByAgent.keySet().retainAll(agents.values());
        connections.forEach((socket, fingerprint) -> {
            if (!fingerprint.equals(NOT_YET_KNOWN) && !agents.containsKey(fingerprint)) {
                cut(socket);
            }
        });
    }

    /** Why it would refuse every agent. */
    public Optional<Fault> whyUnready() {
        return admitted == null ? Optional.of(unapproved()) : Optional.empty();
    }

    /** The oldest version of TLS in use. */
    public String tlsVersion() {
        return tlsByAgent.containsValue(Tls.OLD) ? Tls.OLD : tls.newest();
    }

    public Optional<Fault> tlsWarning() {
        String agents = tlsByAgent.entrySet().stream()
                .filter(each -> each.getValue().equals(Tls.OLD))
                .map(Map.Entry::getKey)
                .sorted()
                .collect(joining(", "));
        return Optional.of(BrokerFault.BROKER_TLS_OLD.fault(
                        "The broker speaks TLS 1.2 with " + (agents.isEmpty() ? "every agent" : agents) + "."))
                .filter(warning -> tlsVersion().equals(Tls.OLD));
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (listener != null) {
            cut(listener);
        }
        connections.keySet().forEach(BrokerServer::cut);
    }

    private void accept(ServerSocket bound) {
        while (!closed) {
            try {
                Socket socket = bound.accept();
                if (allowFrom.stream().noneMatch(range -> range.contains(socket.getInetAddress()))) {
                    rebuff(socket, Rebuff.ADDRESS_NOT_ALLOWED, "its address is not in --allow-from");
                } else if (connections.size() >= MAX_CONNECTIONS) {
                    rebuff(socket, Rebuff.BUSY, "there are " + MAX_CONNECTIONS + " connections already");
                } else {
                    connections.put(socket, NOT_YET_KNOWN);
                    AFTER_HANDSHAKE_LIMIT.execute(() -> {
                        if (connections.remove(socket, NOT_YET_KNOWN)) {
                            cut(socket);
                        }
                    });
                    start("agent", () -> converse(socket));
                }
            } catch (IOException e) {
                LOG.debug("No connection was accepted: {}", e.getMessage());
                LockSupport.parkNanos(ACCEPT_RETRY_NANOS);
            }
        }
    }

    private void converse(Socket plain) {
        try (plain) {
            SSLSocket socket = tls.handshake(plain, false);
            String fingerprint = Tls.peerFingerprint(socket);
            // Noted before the look at the list, so that neither a revocation nor a close falls between the two.
            connections.put(plain, fingerprint);
            Map<String, String> agents = closed ? null : admitted;
            String agent = agents == null ? null : agents.get(fingerprint);
            try (Session session = new Session(socket, folders, audit)) {
                if (agent != null) {
                    noteTls(agent, socket.getSession().getProtocol());
                    session.serve(agent);
                } else if (!closed) {
                    logRefusal(plain, "no approved agent has the certificate " + fingerprint);
                    session.refuse(
                            agents == null
                                    ? unapproved()
                                    : BrokerFault.BROKER_REFUSED_AGENT.fault(
                                            "No agent that it knows to be approved has this certificate."));
                }
            }
        } catch (IOException e) {
            if (NOT_YET_KNOWN.equals(connections.get(plain))) {
                logRefusal(plain, "the TLS handshake failed (" + e.getMessage() + ")");
            }
        } finally {
            connections.remove(plain);
        }
    }

    private void noteTls(String agent, String version) {
        if (!version.equals(tlsByAgent.put(agent, version)) && version.equals(Tls.OLD)) {
            tlsWarning().ifPresent(warning -> LOG.warn("{}", warning));
        }
    }

    /** The socket stays open for a while: closing it on the peer's unread hello would reset it, and lose the alert. */
    private void rebuff(Socket socket, Rebuff rebuff, String why) {
        logRefusal(socket, why);
        if (!rebuffed.tryAcquire()) {
            cut(socket);
            return;
        }
        AFTER_HANDSHAKE_LIMIT.execute(() -> {
            cut(socket);
            rebuffed.release();
        });
        try {
            socket.getOutputStream().write(rebuff.bytes());
            socket.shutdownOutput();
        } catch (IOException e) {
            cut(socket);
        }
    }

    /** Not in the audit log, and not each one, so that a stranger can neither fill the disk nor push records out. */
    private void logRefusal(Socket socket, String why) {
        long last = refusalLoggedAt.get();
        long now = System.nanoTime();
        if (now - last >= REFUSAL_LOG_INTERVAL_NANOS && refusalLoggedAt.compareAndSet(last, now)) {
            LOG.warn("Refused {}: {}.", Host.spell(socket.getInetAddress()), why);
        }
    }

    private static Fault unapproved() {
        return BrokerFault.BROKER_NOT_APPROVED.fault(
                "The broker has not yet heard from the appliance that it is approved.");
    }

    private static void start(String name, Runnable work) {
        Thread thread = new Thread(work, "broker-" + name);
        thread.setDaemon(true);
        thread.start();
    }

    private static void cut(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            LOG.debug("A socket did not close: {}", e.getMessage());
        }
    }
}
