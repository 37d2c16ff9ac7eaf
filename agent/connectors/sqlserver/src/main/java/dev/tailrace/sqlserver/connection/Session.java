package dev.tailrace.sqlserver.connection;

import dev.tailrace.connectors.jdbc.JdbcSession;
import dev.tailrace.connectors.jdbc.Line;
import java.net.SocketException;
import java.sql.Connection;

/** One session on a SQL Server database. */
public final class Session extends JdbcSession {
    private final Server server;
    private final boolean encrypted;

    Session(Connections owner, Connection jdbc, Line line, Server server, boolean encrypted) throws SocketException {
        super(owner, jdbc, line);
        this.server = server;
        this.encrypted = encrypted;
    }

    public Server server() {
        return server;
    }

    public boolean isEncrypted() {
        return encrypted;
    }
}
