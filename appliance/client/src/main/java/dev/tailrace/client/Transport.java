package dev.tailrace.client;

import dev.tailrace.api.InputLimits;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Exchanges bytes with one address, and turns each way of failing into a fault. It stands on HttpsURLConnection because
 * java.net.http takes several times as long to start, which every run of the command line would pay.
 */
final class Transport implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    static {
        // The JDK would send a POST again when its answer is lost. Streaming mode stops that too, but drops a 401's
        // body.
        System.setProperty("sun.net.http.retryPost", "false");
        // A password in https_proxy is meant for Basic authentication, which the JDK withholds from tunnels.
        System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
    }

    record Request(String method, String path, @Nullable Secret token, Optional<byte[]> body, Duration timeout) {}

    @SuppressWarnings("ArrayRecordComponent") // Read once, and never compared.
    record Answer(int status, byte[] body) {}

    private final ApplianceAddress address;
    private final Proxies.@Nullable Tunnel tunnel;
    private final SSLSocketFactory sockets;
    private final Set<HttpsURLConnection> inFlight = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    Transport(ApplianceAddress address, Proxies proxies, ServerCheck check, KeyManager @Nullable [] keys) {
        this.address = address;
        this.tunnel = proxies.tunnelTo(address).orElse(null);
        try {
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(keys, new TrustManager[] {check}, null);
            this.sockets = tls.getSocketFactory();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime has TLS", e);
        }
    }

    void handshake() {
        try {
            HttpsURLConnection connection = open("/", CONNECT_TIMEOUT);
            connection.connect();
            connection.disconnect();
        } catch (IOException e) {
            throw new FaultException(whileConnecting(e));
        }
    }

    Answer exchange(Request request) {
        return exchange(request, null);
    }

    /** With {@code into}, the body of an answer with status 200 goes there, whatever its size. */
    Answer exchange(Request request, @Nullable OutputStream into) {
        HttpsURLConnection connection;
        try {
            connection = open(request.path(), request.timeout());
            connection.setRequestMethod(request.method());
            connection.setRequestProperty("Accept", "application/json");
            if (request.token() != null) {
                connection.setRequestProperty(
                        "Authorization", "Bearer " + request.token().reveal());
            }
            if (request.body().isPresent()) {
                connection.setRequestProperty("Content-Type", "application/json");
                connection.setDoOutput(true);
            }
            connection.connect();
        } catch (IOException e) {
            throw new FaultException(whileConnecting(e));
        }
        inFlight.add(connection);
        try {
            if (closed) {
                throw new IOException("the client is closed");
            }
            if (request.body().isPresent()) {
                try (OutputStream out = connection.getOutputStream()) {
                    out.write(request.body().get());
                }
            }
            return into != null && connection.getResponseCode() == 200 ? pass(connection, into) : read(connection);
        } catch (SocketTimeoutException e) {
            connection.disconnect();
            throw ClientFault.APPLIANCE_TIMED_OUT.exception("The appliance at " + address + " did not answer within "
                    + request.timeout().toSeconds() + " s, and may still do what was asked.");
        } catch (IOException e) {
            connection.disconnect();
            throw ClientFault.APPLIANCE_UNREACHABLE.exception("The connection to the appliance at " + address
                    + " was cut before it answered (" + reason(e) + ").");
        } finally {
            inFlight.remove(connection);
        }
    }

    private HttpsURLConnection open(String path, Duration timeout) throws IOException {
        HttpsURLConnection connection = (HttpsURLConnection)
                URI.create(address + path).toURL().openConnection(tunnel == null ? Proxy.NO_PROXY : tunnel.proxy());
        if (tunnel != null && tunnel.login() != null) {
            connection.setAuthenticator(tunnel.login());
        }
        connection.setSSLSocketFactory(sockets);
        connection.setInstanceFollowRedirects(false);
        connection.setUseCaches(false);
        connection.setConnectTimeout((int) Math.min(CONNECT_TIMEOUT.toMillis(), timeout.toMillis()));
        connection.setReadTimeout((int) timeout.toMillis());
        return connection;
    }

    private static Answer pass(HttpsURLConnection connection, OutputStream into) throws IOException {
        long passed = 0;
        try (InputStream in = connection.getInputStream()) {
            byte[] buffer = new byte[1 << 16];
            for (int count; (count = in.read(buffer)) >= 0; passed += count) {
                try {
                    into.write(buffer, 0, count);
                } catch (IOException notTheNetwork) {
                    throw new UncheckedIOException(notTheNetwork);
                }
            }
        }
        if (passed < connection.getContentLengthLong()) {
            throw new EOFException("the answer ends early");
        }
        return new Answer(200, new byte[0]);
    }

    private static Answer read(HttpsURLConnection connection) throws IOException {
        int status = connection.getResponseCode();
        try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
            byte[] body = in == null ? new byte[0] : in.readNBytes(InputLimits.ANSWER_BYTES + 1);
            if (body.length > InputLimits.ANSWER_BYTES) {
                connection.disconnect();
                throw ClientFault.ANSWER_TOO_LARGE.exception(
                        "The appliance's answer is larger than " + (InputLimits.ANSWER_BYTES >> 20) + " MiB.");
            }
            if (body.length < connection.getContentLengthLong()) {
                throw new EOFException("the answer ends early");
            }
            return new Answer(status, body);
        }
    }

    private Fault whileConnecting(IOException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ServerCheck.Refusal refusal) {
                return refusal.fault;
            }
        }
        String reason = reason(failure);
        if (failure instanceof SSLException) {
            // The JDK has no type for this: "Unsupported or unrecognized SSL message".
            return reason.contains("recognized")
                    ? ClientFault.APPLIANCE_NOT_HTTPS.fault("The server at " + address + " does not speak HTTPS.")
                    : ClientFault.APPLIANCE_HANDSHAKE_FAILED.fault(
                            "The TLS handshake with " + address + " failed (" + reason + ").");
        }
        if (tunnel != null) {
            return ClientFault.PROXY_FAILED.fault(
                    "The proxy at " + tunnel + " gave no tunnel to " + address + " (" + reason + ").");
        }
        return ClientFault.APPLIANCE_UNREACHABLE.fault(
                "The appliance at " + address + " cannot be reached (" + reason + ").");
    }

    private static String reason(IOException failure) {
        if (failure instanceof UnknownHostException) {
            return "the name does not resolve";
        }
        return Objects.requireNonNullElse(
                failure.getMessage(), failure.getClass().getSimpleName());
    }

    @Override
    public void close() {
        closed = true;
        inFlight.forEach(HttpsURLConnection::disconnect);
    }
}
