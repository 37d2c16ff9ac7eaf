package dev.tailrace.postgres;

import dev.tailrace.postgres.apply.PostgresSession;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.cutover.PostgresTargetCutover;
import dev.tailrace.postgres.load.PostgresView;
import dev.tailrace.postgres.prepare.PostgresTargetCatalog;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.cutover.TargetCutover;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetCatalog;
import dev.tailrace.spi.target.TargetSession;
import dev.tailrace.spi.target.TargetView;
import java.util.Optional;

/** A PostgreSQL database that changes go to. */
record PostgresTarget(Connections connections) implements Target {
    @Override
    public TargetCatalog catalog() {
        return new PostgresTargetCatalog(connections);
    }

    @Override
    public TargetSession open(Tenure tenure) {
        return new PostgresSession(connections, tenure);
    }

    @Override
    public Optional<TargetCutover> cutover() {
        return Optional.of(new PostgresTargetCutover(connections));
    }

    @Override
    public void close() {
        connections.close();
    }

    @Override
    public TargetView view(Tenure tenure, int maxRowBytes) {
        return new PostgresView(connections, tenure, maxRowBytes);
    }
}
