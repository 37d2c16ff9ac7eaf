package dev.tailrace.relay.link;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.engine.threads.Scheduler;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A connection between two agents that have greeted each other. One thread reads it and another writes it, and neither ever waits
 * for a channel. It is safe for use by many threads.
 */
public final class Link {
    /** An end that hears nothing for so long cuts the link. */
    static final Duration SILENCE = Duration.ofSeconds(15);

    private static final long HEARTBEAT_MILLIS = 1000;
    private static final int MOST_CHANNELS = 4096;
    private static final int BUFFER_BYTES = 16 * 1024;

    private final String peer;
    private final DataInputStream in;
    private final DataOutputStream out;
    private final Closeable socket;
    private final Map<Integer, Channel> channels = new ConcurrentHashMap<>();
    private final BlockingQueue<Packet> outgoing = new LinkedBlockingQueue<>();
    private final AtomicInteger lastId = new AtomicInteger();
    private final AtomicReference<@Nullable String> ended = new AtomicReference<>();

    /**
     * A link that carries nothing until it is run.
     *
     * @param peer the other agent's name
     * @param socket closing it ends a read or a write at once
     */
    public Link(String peer, InputStream in, OutputStream out, Closeable socket) {
        this.peer = peer;
        this.in = new DataInputStream(new BufferedInputStream(in, BUFFER_BYTES));
        this.out = new DataOutputStream(new BufferedOutputStream(out, BUFFER_BYTES));
        this.socket = socket;
    }

    /**
     * Carries the channels until the link ends, and returns why it did.
     *
     * @param onOpen takes each channel that the other end opens, and returns at once; null where it may open none
     */
    public Fault run(@Nullable Consumer<Channel> onOpen) {
        try {
            Scheduler.SYSTEM.start("relay-write", this::write);
            while (isUp()) {
                take(Packet.readFrom(in), onOpen);
            }
        } catch (IOException e) {
            cut(reason(e));
        } finally {
            cut("this agent failed to read it");
        }
        return RelayFault.RELAY_LINK_DOWN.fault(requireNonNull(ended.get()));
    }

    /** It costs no round trip. */
    public Channel open() {
        Channel channel = add(lastId.incrementAndGet());
        send(Packet.signal(Packet.OPEN, channel.id(), 0));
        return channel;
    }

    public boolean isUp() {
        return ended.get() == null;
    }

    /** Ends the link and its channels, and returns the sentence that gives the first reason for that. */
    String cut(String reason) {
        ended.compareAndSet(null, "The link with agent " + peer + " ended: " + reason + ".");
        String why = requireNonNull(ended.get());
        closeQuietly(socket);
        // It wakes the writer.
        outgoing.add(Packet.signal(Packet.HEARTBEAT, 0, 0));
        channels.values().forEach(channel -> channel.end(why));
        return why;
    }

    void send(Packet packet) {
        if (isUp()) {
            outgoing.add(packet);
        }
    }

    void forget(Channel channel) {
        if (channels.remove(channel.id(), channel)) {
            send(Packet.signal(Packet.CLOSE, channel.id(), 0));
        }
    }

    static String reason(IOException e) {
        if (e instanceof SocketTimeoutException) {
            return "the other end did not answer in time";
        }
        return e instanceof EOFException || e.getMessage() == null ? "the other end hung up" : e.getMessage();
    }

    static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            // Nothing more was wanted of it.
        }
    }

    private Channel add(int id) {
        Channel channel = new Channel(this, id);
        channels.put(id, channel);
        String why = ended.get();
        if (why != null) {
            channel.end(why);
        }
        return channel;
    }

    /** A packet for no channel crossed its CLOSE on the way. */
    private void take(Packet packet, @Nullable Consumer<Channel> onOpen) throws ProtocolException {
        Channel channel = channels.get(packet.channel);
        switch (packet.kind) {
            case Packet.OPEN -> {
                if (onOpen == null || channel != null || channels.size() >= MOST_CHANNELS) {
                    throw new ProtocolException("it opened a channel that it may not");
                }
                onOpen.accept(add(packet.channel));
            }
            case Packet.DATA -> {
                if (channel != null) {
                    channel.arrive(packet);
                }
            }
            case Packet.CREDIT -> {
                if (channel != null) {
                    channel.credit(packet.number);
                }
            }
            case Packet.CLOSE -> {
                if (channel != null) {
                    channels.remove(packet.channel);
                    channel.end("Agent " + peer + " ended a call over the relay.");
                }
            }
            case Packet.HEARTBEAT -> {}
            default -> throw new ProtocolException("it sent a packet of an unknown kind");
        }
    }

    private void write() {
        try {
            while (isUp()) {
                Packet packet = Objects.requireNonNullElseGet(
                        outgoing.poll(HEARTBEAT_MILLIS, TimeUnit.MILLISECONDS),
                        () -> Packet.signal(Packet.HEARTBEAT, 0, 0));
                packet.writeTo(out);
                Channel channel = packet.kind == Packet.DATA ? channels.get(packet.channel) : null;
                if (channel != null) {
                    channel.written();
                }
                if (outgoing.isEmpty()) {
                    out.flush();
                }
            }
        } catch (IOException e) {
            cut(reason(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            cut("this agent failed to write it");
        }
    }
}
