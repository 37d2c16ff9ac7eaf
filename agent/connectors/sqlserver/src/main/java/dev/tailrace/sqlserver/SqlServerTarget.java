package dev.tailrace.sqlserver;

import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetCatalog;
import dev.tailrace.spi.target.TargetSession;
import dev.tailrace.spi.target.TargetView;
import dev.tailrace.sqlserver.apply.SqlServerSession;
import dev.tailrace.sqlserver.apply.SqlServerView;
import dev.tailrace.sqlserver.connection.Connections;
import dev.tailrace.sqlserver.prepare.Service;
import dev.tailrace.sqlserver.prepare.SqlServerTargetCatalog;
import java.time.Duration;

/** A database of SQL Server, Azure SQL or Fabric that changes go to. */
public final class SqlServerTarget implements Target {
    /** Well within the time for which a statement waits for a lock. */
    private static final Duration LOOK_EVERY = Duration.ofSeconds(10);

    private final Connections connections;
    private final Service service;
    private final Duration lookEvery;

    public SqlServerTarget(Connections connections, Service service) {
        this(connections, service, LOOK_EVERY);
    }

    /** A statement that takes longer than {@code lookEvery} has its blocker looked for. */
    public SqlServerTarget(Connections connections, Service service, Duration lookEvery) {
        this.connections = connections;
        this.service = service;
        this.lookEvery = lookEvery;
    }

    @Override
    public TargetCatalog catalog() {
        return new SqlServerTargetCatalog(connections, service);
    }

    @Override
    public TargetSession open(Tenure tenure) {
        return new SqlServerSession(connections, service, tenure, lookEvery);
    }

    @Override
    public TargetView view(Tenure tenure, int maxRowBytes) {
        return new SqlServerView(connections, tenure, maxRowBytes);
    }

    @Override
    public void close() {
        connections.close();
    }
}
