package dev.tailrace.testkit.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tailrace.testkit.machine.Machine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Stands on loopback between clients and a server, and cuts, refuses, slows, damages or loses their traffic. */
public final class TcpProxy implements AutoCloseable {
    private static final long NEVER = Long.MAX_VALUE;

    private final ServerSocket listener;
    private final InetAddress host;
    private volatile InetSocketAddress serverAddress;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final Link.Conditions conditions = new Settings();
    private final AtomicLong bytesUntilCut = new AtomicLong(NEVER);
    private final AtomicLong carried = new AtomicLong();
    private final AtomicInteger cuts = new AtomicInteger();
    private volatile long delayNanos;
    private volatile long bytesPerSecond = Long.MAX_VALUE;
    private volatile String damaged = "";
    private boolean losing;
    private volatile boolean refusing;
    private volatile boolean refuseOnCut;

    private TcpProxy(ServerSocket listener, InetSocketAddress serverAddress) {
        this.listener = listener;
        this.serverAddress = serverAddress;
        host = serverAddress.getAddress();
    }

    public static TcpProxy to(int loopbackPort) {
        return to(Machine.LOOPBACK, loopbackPort);
    }

    public static TcpProxy to(String host, int port) {
        try {
            TcpProxy proxy =
                    new TcpProxy(Machine.listen(), new InetSocketAddress(InetAddress.getAllByName(host)[0], port));
            Link.background(proxy::accept);
            return proxy;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Closes every open connection, losing what is on its way. */
    public void cut() {
        cuts.incrementAndGet();
        // A client may be back before the last socket is closed, and its new connection is no part of this cut.
        List.copyOf(links).forEach(Link::close);
    }

    /** Cuts once, as soon as this many more bytes have passed in either direction, be that in the middle of a message. */
    public void cutAfter(long bytes) {
        refuseOnCut = false;
        bytesUntilCut.set(bytes);
    }

    /** As {@link #cutAfter}, and from then on {@linkplain #refuse refuses}: an outage that begins at a chosen point. */
    public void failAfter(long bytes) {
        refuseOnCut = true;
        bytesUntilCut.set(bytes);
    }

    /** Whether a {@link #cutAfter} or a {@link #failAfter} still waits for its bytes. */
    public boolean isAboutToCut() {
        return bytesUntilCut.get() != NEVER;
    }

    /** How often it has cut. */
    public int cuts() {
        return cuts.get();
    }

    /** In both directions, over all its connections. */
    public long bytesCarried() {
        return carried.get();
    }

    /** While set, a new connection is closed at once. */
    public void refuse(boolean refuse) {
        refusing = refuse;
    }

    /** Sends new connections to another server on the same host, as a balancer does. */
    public void redirect(int port) {
        serverAddress = new InetSocketAddress(host, port);
    }

    /** Holds each byte back for this long in each direction, as a long link does. */
    public void delay(Duration oneWay) {
        delayNanos = oneWay.toNanos();
    }

    /** Lets each connection carry only so much in each direction. {@link Long#MAX_VALUE} lifts the limit. */
    public void throttle(long bytesPerSecond) {
        this.bytesPerSecond = bytesPerSecond;
    }

    /** Turns the first of these bytes into {@code !} in each read that holds them whole. */
    public void damage(String latin1) {
        damaged = latin1;
    }

    /**
     * Loses every open connection, and each new one until {@link #mend}: nothing passes on it ever again, and neither end is told
     * of that or of the other's close. Unlike on a real network, TCP's keep-alive probes are still answered.
     */
    public synchronized void blackHole() {
        losing = true;
        links.forEach(Link::lose);
    }

    /** Carries new connections again. Those that are lost stay so, as behind a firewall that has forgotten them. */
    public synchronized void mend() {
        losing = false;
    }

    /** Closes the clients' ends of the lost connections. The servers' ends stay open until the next {@link #cut}. */
    public void resetLostClients() {
        links.forEach(Link::closeClientIfLost);
    }

    @Override
    public void close() {
        refusing = true;
        Link.closeQuietly(listener);
        cut();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                link(listener.accept());
            } catch (IOException e) {
                // The listener was closed.
            }
        }
    }

    private synchronized void link(Socket client) {
        Link link = new Link(client, conditions, links::remove);
        links.add(link);
        if (refusing) {
            link.close();
        } else if (losing) {
            link.lose();
        } else {
            // A frozen server's backlog may be full, and must not hold up the proxy.
            InetSocketAddress address = serverAddress;
            Link.background(() -> link.open(address));
        }
    }

    private final class Settings implements Link.Conditions {
        @Override
        public long delayNanos() {
            return delayNanos;
        }

        @Override
        public long nanosFor(int bytes) {
            return TimeUnit.SECONDS.toNanos(bytes) / bytesPerSecond;
        }

        @Override
        public void damage(byte[] bytes, int length) {
            String sought = damaged;
            int at = sought.isEmpty() ? -1 : new String(bytes, 0, length, ISO_8859_1).indexOf(sought);
            if (at >= 0) {
                bytes[at] = '!';
            }
        }

        @Override
        public int admit(int bytes) {
            long allowed = bytesUntilCut.getAndUpdate(left -> left == NEVER || left < bytes ? NEVER : left - bytes);
            int admitted = (int) Math.min(allowed, bytes);
            carried.addAndGet(admitted);
            return admitted;
        }

        @Override
        public void exhausted() {
            if (refuseOnCut) {
                refuse(true);
            }
            cut();
        }
    }
}
