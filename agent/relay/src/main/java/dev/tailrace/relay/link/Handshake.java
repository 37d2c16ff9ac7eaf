package dev.tailrace.relay.link;

import dev.tailrace.broker.protocol.Tls;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLSocket;

/** TLS and the greeting, within a time that a peer cannot stretch by sending slowly. */
final class Handshake implements AutoCloseable {
    static final Duration LIMIT = Duration.ofSeconds(15);

    private final Socket plain;
    private final CompletableFuture<Boolean> done = new CompletableFuture<>();

    Handshake(Socket plain) {
        this.plain = plain;
        var unused = done.completeOnTimeout(false, LIMIT.toMillis(), TimeUnit.MILLISECONDS)
                .thenAccept(inTime -> {
                    if (!inTime) {
                        Link.closeQuietly(plain);
                    }
                });
    }

    SSLSocket secure(Tls tls, boolean dialling) throws IOException {
        plain.setSoTimeout((int) Link.SILENCE.toMillis());
        SSLSocket socket = tls.handshake(plain, dialling);
        String version = socket.getSession().getProtocol();
        if (!version.equals(Tls.CURRENT)) {
            throw new ProtocolException("it offers nothing newer than " + version);
        }
        return socket;
    }

    String reason(IOException e) {
        return done.getNow(true) ? Link.reason(e) : "the other end did not answer in time";
    }

    @Override
    public void close() {
        done.complete(true);
    }
}
