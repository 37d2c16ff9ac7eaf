package dev.tailrace.appliance.http;

import dev.tailrace.api.faults.ApplianceFault;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Objects;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** One TLS port for people and agents. It asks for a client certificate, and serves callers without one too. */
public final class HttpsServer implements AutoCloseable {
    /** Of a request's first line and its headers together. */
    static final int HEAD_BYTES = 8 << 10;

    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(1);

    private final SslContextFactory.Server tls = new SslContextFactory.Server();
    private final Server server;
    private final ServerConnector connector;

    public HttpsServer(KeyStore identity, X509Certificate authority, Router router, Gate gate) {
        tls.setKeyStore(identity);
        tls.setKeyStorePassword("");
        tls.setTrustStore(trusting(authority));
        tls.setWantClientAuth(true);
        tls.setIncludeProtocols("TLSv1.3", "TLSv1.2");
        tls.setIncludeCipherSuites("TLS_(AES|CHACHA20)_.*", "TLS_ECDHE_ECDSA_WITH_.*(GCM|POLY1305).*");
        tls.setRenegotiationAllowed(false);

        var secure = new SecureRequestCustomizer();
        // The client checks the name, and can say better than a bare 400 what is wrong with it.
        secure.setSniHostCheck(false);
        var http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.setRequestHeaderSize(HEAD_BYTES);
        http.addCustomizer(secure);

        var threads = new QueuedThreadPool(64, 4);
        threads.setName("https");
        server = new Server(threads);
        connector = new ServerConnector(server, tls, new HttpConnectionFactory(http));
        connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
        // Every agent dials at once after a restart.
        connector.setAcceptQueueSize(1024);
        server.addConnector(connector);
        server.setHandler(new ApiHandler(router, gate, new RateLimit(System::nanoTime)));
        server.setErrorHandler(Answers::refuseForJetty);
    }

    /** Returns the address with the port that it got. */
    public ListenAddress start(ListenAddress address) {
        connector.setHost(address.host());
        connector.setPort(address.port());
        try {
            connector.open();
        } catch (IOException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            String reason = Objects.requireNonNullElse(cause.getMessage(), "the name does not resolve");
            throw ApplianceFault.APPLIANCE_CANNOT_LISTEN.exception("Cannot listen on " + address + ": " + reason + ".");
        }
        try {
            server.start();
        } catch (Exception e) {
            throw new IllegalStateException("Jetty did not start", e);
        }
        return new ListenAddress(address.host(), connector.getLocalPort());
    }

    /** Presents another certificate to new connections. */
    public void present(KeyStore identity) {
        try {
            tls.reload(factory -> factory.setKeyStore(identity));
        } catch (Exception e) {
            throw new IllegalStateException("Jetty did not take the new certificate", e);
        }
    }

    @Override
    public void close() {
        try {
            server.stop();
        } catch (Exception e) {
            throw new IllegalStateException("Jetty did not stop", e);
        }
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
