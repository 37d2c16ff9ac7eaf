package dev.tailrace.connectors.jdbc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import javax.net.ssl.SSLSocketFactory;

/**
 * Hands a driver the sockets of a {@link Line}, plain and secured. Drivers make their socket factories by class name, on the
 * thread that connects.
 */
public final class LineSockets extends SSLSocketFactory {
    private static final ThreadLocal<Line> CONNECTING = new ThreadLocal<>();

    private final Line line = connecting();

    /** The line whose login this thread is running. */
    public static Line connecting() {
        return requireNonNull(CONNECTING.get());
    }

    /** Runs a driver's login, during which every instance that it makes stands for this line. */
    public static Connection connect(Line line, SqlFunction<String, Connection> withFactoryName) throws SQLException {
        CONNECTING.set(line);
        try {
            return withFactoryName.apply(LineSockets.class.getName());
        } finally {
            CONNECTING.remove();
        }
    }

    @Override
    public Socket createSocket() throws IOException {
        return line.dial();
    }

    @Override
    public Socket createSocket(Socket plain, String host, int port, boolean autoClose) throws IOException {
        return line.secure(plain);
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return line.dial();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) throws IOException {
        return line.dial();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return line.dial();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) throws IOException {
        return line.dial();
    }

    @Override
    public String[] getDefaultCipherSuites() {
        return new String[0];
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return new String[0];
    }
}
