package dev.tailrace.appliance.http;

import dev.tailrace.api.faults.ApplianceFault;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** The API, on one TLS port or several. */
public final class HttpsServer implements AutoCloseable {
    /** Of a request's first line and its headers together. */
    static final int HEAD_BYTES = 8 << 10;

    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(1);

    private final Server server;

    public HttpsServer() {
        var threads = new QueuedThreadPool(64, 4);
        threads.setName("https");
        server = new Server(threads);
        server.setErrorHandler(Answers::refuseForJetty);
    }

    /** A port that has been taken. */
    public static final class Port {
        private final SslContextFactory.Server tls;
        private final ListenAddress address;

        private Port(SslContextFactory.Server tls, ListenAddress address) {
            this.tls = tls;
            this.address = address;
        }

        /** With the number that it got. */
        public ListenAddress address() {
            return address;
        }

        /** Presents another certificate to new connections. */
        public void present(KeyStore identity) {
            try {
                tls.reload(factory -> factory.setKeyStore(identity));
            } catch (Exception e) {
                throw new IllegalStateException("Jetty did not take the new certificate", e);
            }
        }
    }

    /**
     * Takes a port, on which nothing is answered before {@link #start}.
     *
     * @param members the CA of agents and brokers. With it, the port asks for a client certificate, and serves callers without one too
     */
    public Port open(ListenAddress address, KeyStore identity, @Nullable X509Certificate members) {
        var tls = new SslContextFactory.Server();
        tls.setKeyStore(identity);
        tls.setKeyStorePassword("");
        if (members != null) {
            tls.setTrustStore(trusting(members));
            tls.setWantClientAuth(true);
        }
        tls.setIncludeProtocols("TLSv1.3", "TLSv1.2");
        tls.setIncludeCipherSuites("TLS_(AES|CHACHA20)_.*", "TLS_ECDHE_(ECDSA|RSA)_WITH_.*(GCM|POLY1305).*");
        tls.setRenegotiationAllowed(false);

        var secure = new SecureRequestCustomizer();
        // The client checks the name, and can say better than a bare 400 what is wrong with it.
        secure.setSniHostCheck(false);
        var http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.setRequestHeaderSize(HEAD_BYTES);
        http.addCustomizer(secure);

        var connector = new ServerConnector(server, tls, new HttpConnectionFactory(http));
        connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
        // Every agent dials at once after a restart.
        connector.setAcceptQueueSize(1024);
        connector.setHost(address.host());
        connector.setPort(address.port());
        server.addConnector(connector);
        try {
            connector.open();
        } catch (IOException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            String reason = Objects.requireNonNullElse(cause.getMessage(), "the name does not resolve");
            throw ApplianceFault.APPLIANCE_CANNOT_LISTEN.exception("Cannot listen on " + address + ": " + reason + ".");
        }
        return new Port(tls, new ListenAddress(address.host(), connector.getLocalPort()));
    }

    public void start(Router router, Gate gate, List<Witness> witnesses) {
        server.setHandler(new ApiHandler(router, gate, witnesses, new RateLimit(System::nanoTime)));
        try {
            server.start();
        } catch (Exception e) {
            throw new IllegalStateException("Jetty did not start", e);
        }
    }

    @Override
    public void close() {
        try {
            server.stop();
        } catch (Exception e) {
            throw new IllegalStateException("Jetty did not stop", e);
        }
        // Jetty leaves open the ports of a server that never started.
        Stream.of(server.getConnectors()).forEach(connector -> ((ServerConnector) connector).close());
    }

    private static KeyStore trusting(X509Certificate authority) {
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            store.setCertificateEntry("authority", authority);
            return store;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
