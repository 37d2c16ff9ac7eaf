package dev.tailrace.broker.protocol;

import dev.tailrace.client.Certificates;
import dev.tailrace.client.Credentials;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import jdk.net.ExtendedSocketOptions;

/** TLS between an agent and a broker. Each knows the other by the fingerprint of its key, and by no name, issuer or date. */
public final class Tls {
    public static final String CURRENT = "TLSv1.3";
    public static final String OLD = "TLSv1.2";

    private static final List<String> SUITES = List.of(
            "TLS_AES_128_GCM_SHA256",
            "TLS_AES_256_GCM_SHA384",
            "TLS_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256");
    private static final int CACHED_SESSIONS = 256;
    private static final int KEEPALIVE_SECONDS = 15;

    private final SSLContext context;

    /** A handshake ends only with a peer that holds a key whose fingerprint is accepted. */
    public Tls(Credentials own, Predicate<String> accepted) {
        try {
            context = SSLContext.getInstance("TLS");
            context.init(own.keys(), new TrustManager[] {new Pin(accepted)}, null);
            context.getServerSessionContext().setSessionCacheSize(CACHED_SESSIONS);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime has TLS", e);
        }
    }

    /** To cut the connection, close the plain socket: closing this one waits for a thread that is blocked in a write. */
    public SSLSocket handshake(Socket plain, boolean asAgent) throws IOException {
        plain.setTcpNoDelay(true);
        // A connection may rest for hours. Probes hold a firewall open for it, and find a peer that has vanished.
        plain.setKeepAlive(true);
        if (plain.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
            plain.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, KEEPALIVE_SECONDS);
            plain.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, KEEPALIVE_SECONDS);
        }
        SSLSocket socket = (SSLSocket) context.getSocketFactory()
                .createSocket(plain, plain.getInetAddress().getHostAddress(), plain.getPort(), true);
        socket.setUseClientMode(asAgent);
        socket.setNeedClientAuth(true);
        // Of what the runtime's own policy leaves enabled.
        socket.setEnabledProtocols(among(List.of(CURRENT, OLD), socket.getEnabledProtocols()));
        socket.setEnabledCipherSuites(among(SUITES, socket.getEnabledCipherSuites()));
        socket.startHandshake();
        return socket;
    }

    /** The newest version that this runtime offers. */
    public String newest() {
        return List.of(context.getDefaultSSLParameters().getProtocols()).contains(CURRENT) ? CURRENT : OLD;
    }

    public static String peerFingerprint(SSLSocket socket) throws IOException {
        return Certificates.keyFingerprint((X509Certificate) socket.getSession().getPeerCertificates()[0]);
    }

    private static String[] among(List<String> wanted, String[] enabled) {
        return wanted.stream().filter(List.of(enabled)::contains).toArray(String[]::new);
    }

    private record Pin(Predicate<String> accepted) implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            checkServerTrusted(chain, authType);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            String fingerprint = Certificates.keyFingerprint(chain[0]);
            if (!accepted.test(fingerprint)) {
                throw new CertificateException(fingerprint);
            }
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
