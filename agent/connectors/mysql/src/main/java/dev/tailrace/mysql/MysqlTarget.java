package dev.tailrace.mysql;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.apply.MysqlSession;
import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.mysql.cutover.MysqlTargetCutover;
import dev.tailrace.mysql.load.MysqlView;
import dev.tailrace.mysql.prepare.MysqlTargetCatalog;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.cutover.TargetCutover;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetCatalog;
import dev.tailrace.spi.target.TargetSession;
import dev.tailrace.spi.target.TargetView;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A MySQL or MariaDB database that changes go to. */
public final class MysqlTarget implements Target {
    private final Connections connections;
    private final Set<TableName> withDeletedRows = ConcurrentHashMap.newKeySet();

    public MysqlTarget(Connections connections) {
        this.connections = connections;
    }

    @Override
    public TargetCatalog catalog() {
        return new MysqlTargetCatalog(connections);
    }

    @Override
    public TargetSession open(Tenure tenure) {
        return new MysqlSession(connections, tenure, withDeletedRows);
    }

    @Override
    public Optional<TargetCutover> cutover() {
        return Optional.of(new MysqlTargetCutover(connections));
    }

    @Override
    public void close() {
        connections.close();
    }

    @Override
    public TargetView view(Tenure tenure, int maxRowBytes) {
        return new MysqlView(connections, tenure, maxRowBytes);
    }
}
