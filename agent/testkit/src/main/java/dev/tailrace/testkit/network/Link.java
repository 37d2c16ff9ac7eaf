package dev.tailrace.testkit.network;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One connection through a proxy: the client's socket, the server's, and the bytes on their way between them. */
final class Link {
    private static final int CHUNK_BYTES = 32 * 1024;
    private static final int CHUNKS_IN_FLIGHT = 256;

    /** What the proxy does to the traffic of all its links. */
    interface Conditions {
        long delayNanos();

        /** How long that many bytes occupy a link. */
        long nanosFor(int bytes);

        /** May change the bytes of one read, in place. */
        void damage(byte[] bytes, int length);

        /** How many of these bytes may pass. If it is not all of them, {@link #exhausted} follows them. */
        int admit(int bytes);

        void exhausted();
    }

    private final Socket client;
    private final Socket server = new Socket();
    private final Conditions conditions;
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private volatile boolean lost;

    Link(Socket client, Conditions conditions, Consumer<Link> onClose) {
        this.client = client;
        this.conditions = conditions;
        var unused = closed.thenRun(() -> onClose.accept(this));
    }

    void open(InetSocketAddress address) {
        try {
            server.connect(address);
            carry(client, server);
            carry(server, client);
        } catch (IOException e) {
            if (!lost) {
                close();
            }
        }
    }

    /** From now on nothing passes, not even the news that one end has closed. */
    void lose() {
        lost = true;
    }

    void closeClientIfLost() {
        if (lost) {
            closeQuietly(client);
        }
    }

    void close() {
        closeQuietly(client);
        closeQuietly(server);
        closed.complete(null);
    }

    static void closeQuietly(Closeable closeable) {
        try {
            closeable.close();
        } catch (IOException e) {
            // It is closed either way.
        }
    }

    static void background(Loop loop) {
        Thread thread = new Thread(
                () -> {
                    try {
                        loop.run();
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                    }
                },
                "tcp-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private void carry(Socket from, Socket to) throws IOException {
        to.setTcpNoDelay(true);
        InputStream in = from.getInputStream();
        OutputStream out = to.getOutputStream();
        BlockingQueue<Chunk> onTheWay = new LinkedBlockingQueue<>(CHUNKS_IN_FLIGHT);
        background(() -> {
            Chunk chunk;
            do {
                chunk = receive(in);
                onTheWay.put(chunk);
            } while (chunk.bytes().hasRemaining());
        });
        background(() -> {
            Chunk chunk;
            do {
                chunk = onTheWay.take();
                deliver(chunk, out, from);
            } while (chunk.bytes().hasRemaining());
            close();
        });
    }

    /** An empty chunk marks the end. */
    private Chunk receive(InputStream in) {
        byte[] bytes = new byte[CHUNK_BYTES];
        int length;
        try {
            length = Math.max(in.read(bytes), 0);
        } catch (IOException e) {
            length = 0;
        }
        conditions.damage(bytes, length);
        return new Chunk(ByteBuffer.wrap(bytes, 0, length), System.nanoTime() + conditions.delayNanos());
    }

    private void deliver(Chunk chunk, OutputStream out, Socket from) throws InterruptedException {
        int length = chunk.bytes().remaining();
        if (length > 0 && !closed.isDone()) {
            TimeUnit.NANOSECONDS.sleep(Math.max(chunk.dueNanos() - System.nanoTime(), conditions.nanosFor(length)));
        }
        if (lost) {
            // The queue then fills, and a sender comes to block as it does when nothing is acknowledged.
            closed.join();
        }
        if (length == 0 || closed.isDone()) {
            return;
        }
        int admitted = conditions.admit(length);
        try {
            out.write(chunk.bytes().array(), chunk.bytes().arrayOffset(), admitted);
        } catch (IOException e) {
            if (!lost) {
                closeQuietly(from);
            }
        }
        if (admitted < length) {
            conditions.exhausted();
        }
    }

    interface Loop {
        void run() throws InterruptedException;
    }

    private record Chunk(ByteBuffer bytes, long dueNanos) {}
}
