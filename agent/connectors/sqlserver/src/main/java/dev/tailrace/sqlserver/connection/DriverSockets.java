package dev.tailrace.sqlserver.connection;

import dev.tailrace.connectors.jdbc.Line;
import dev.tailrace.connectors.jdbc.LineSockets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import javax.net.SocketFactory;

/** Hands the driver the sockets of the line that is connecting. Azure's gateway sends a login on to another address, which the driver dials. */
public final class DriverSockets extends SocketFactory {
    private final Line line = LineSockets.connecting();

    @Override
    public Socket createSocket() throws IOException {
        return line.dialOrLeaveToDriver();
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return createSocket(InetAddress.getByName(host), port);
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) throws IOException {
        return createSocket(host, port);
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        Socket socket = createSocket();
        socket.connect(new InetSocketAddress(host, port));
        return socket;
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) throws IOException {
        return createSocket(host, port);
    }
}
