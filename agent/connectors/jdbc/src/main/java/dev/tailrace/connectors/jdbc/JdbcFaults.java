package dev.tailrace.connectors.jdbc;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultException;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.sql.SQLException;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Turns what a driver or a server says into faults that hold no row value. Each {@code doing} reads like "reading table shop.t". */
public abstract class JdbcFaults {
    private static final int MAX_CAUSES = 16;

    private final String connection;

    protected JdbcFaults(String connection) {
        this.connection = connection;
    }

    public abstract FaultException of(SQLException failure, String doing);

    /** For a statement that touches no row, such as CREATE TABLE, so that the server's own words are safe. */
    public abstract FaultException ofDefinition(SQLException failure, String doing);

    public final FaultException of(IOException failure, String doing) {
        return failure instanceof SocketTimeoutException || causedBy(failure, WatchedSocket.SilenceException.class)
                ? ConnectionFault.CONNECTION_TIMED_OUT.exception(message(doing, "the server did not answer in time"))
                : ConnectionFault.CONNECTION_CUT.exception(message(doing, "the connection was cut"));
    }

    /** A sentence that names this connection, what was being done, and what came of it. */
    public final String message(String doing, String what) {
        return "Connection " + connection + ", while " + doing + ": " + what + ".";
    }

    /** The same for a login. */
    public final String message(Line line, String what) {
        return message("connecting to " + line.settings().address(), what);
    }

    /** Why a login failed, where the network or TLS is the cause. Drivers translate their messages, so none is matched. */
    public final Optional<FaultException> ofNetwork(Exception failure, Line line) {
        if (causedBy(failure, UnknownHostException.class)) {
            return fault(ConnectionFault.HOST_NOT_FOUND, line, "the name does not resolve");
        }
        if (line.isCut() || causedBy(failure, SocketTimeoutException.class)) {
            return fault(ConnectionFault.CONNECTION_TIMED_OUT, line, "the server did not answer in time");
        }
        if (causedBy(failure, ConnectException.class)) {
            return fault(ConnectionFault.CONNECTION_REFUSED, line, "the connection was refused");
        }
        if (!line.hasConnected() && causedBy(failure, IOException.class)) {
            return fault(ConnectionFault.CONNECTION_TIMED_OUT, line, "there is no route to the server");
        }
        if (causedBy(failure, CertificateExpiredException.class)
                || causedBy(failure, CertificateNotYetValidException.class)) {
            return Optional.of(ConnectionFault.TLS_FAILED.exception(
                    message(line, "the server's certificate has expired, or is not valid yet"),
                    "Renew the certificate, or correct the clock of the agent's machine."));
        }
        if (causedBy(failure, CertificateException.class)) {
            String signer = line.settings().ca() == null ? "a CA that Java trusts" : "the connection's ca";
            return fault(ConnectionFault.TLS_FAILED, line, "the server's certificate is not signed by " + signer);
        }
        boolean dropped = causedBy(failure, EOFException.class) || causedBy(failure, SocketException.class);
        if (!dropped && causedBy(failure, SSLException.class)) {
            return Optional.of(ConnectionFault.TLS_FAILED.exception(
                    message(line, "the TLS handshake failed"),
                    "Check in the server's log that it allows TLS 1.2 or later, and asks for no client certificate."));
        }
        return causedBy(failure, IOException.class)
                ? fault(ConnectionFault.CONNECTION_CUT, line, "the connection was closed before the login ended")
                : Optional.empty();
    }

    public final FaultException tlsNotOffered(Line line) {
        return ConnectionFault.TLS_NOT_OFFERED.exception(message(line, "the server does not offer TLS"));
    }

    public final FaultException wrongName(Line line) {
        return ConnectionFault.TLS_FAILED.exception(message(
                line,
                "the server's certificate is not for the name "
                        + line.settings().host()));
    }

    /** The first of a kind among a failure and its causes. */
    public static <T extends Throwable> @Nullable T cause(Throwable failure, Class<T> kind) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
            if (kind.isInstance(cause)) {
                return kind.cast(cause);
            }
            cause = cause.getCause();
        }
        return null;
    }

    private Optional<FaultException> fault(ConnectionFault code, Line line, String what) {
        return Optional.of(code.exception(message(line, what)));
    }

    private static boolean causedBy(Throwable failure, Class<? extends Throwable> kind) {
        return cause(failure, kind) != null;
    }
}
