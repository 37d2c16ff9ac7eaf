package dev.tailrace.postgres;

import dev.tailrace.postgres.capture.SlotStream;
import dev.tailrace.postgres.catalog.PostgresSourceCatalog;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.cutover.PostgresSourceCutover;
import dev.tailrace.postgres.hold.HoldName;
import dev.tailrace.postgres.hold.PostgresHold;
import dev.tailrace.postgres.load.ExportedSnapshot;
import dev.tailrace.postgres.load.PageReader;
import dev.tailrace.postgres.load.Visibility;
import dev.tailrace.postgres.log.Lineage;
import dev.tailrace.postgres.log.Lsn;
import dev.tailrace.postgres.log.Witness;
import dev.tailrace.postgres.log.Writers;
import dev.tailrace.spi.Endpoint;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.cutover.SourceCutover;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.SourceCatalog;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;

/** A PostgreSQL database that changes come from, on the one running server that it first reaches. */
record PostgresSource(Connections connections, Lineage lineage, Writers writers) implements Source {
    static PostgresSource at(Endpoint endpoint) {
        Connections connections = Connections.toOneServer(endpoint);
        return new PostgresSource(connections, new Lineage(connections), new Writers(connections));
    }

    @Override
    public SourceCatalog catalog() {
        return new PostgresSourceCatalog(connections, lineage);
    }

    @Override
    public LogHold hold(Tenure tenure) {
        return new PostgresHold(connections, lineage, tenure);
    }

    @Override
    public ChangeStream stream(Tenure tenure, Position from, List<TableLayout> tables, int maxRowBytes) {
        lineage.require(from);
        return SlotStream.open(connections, HoldName.of(tenure), tenure.epoch(), from, tables, maxRowBytes);
    }

    /** A target or a snapshot may have seen more than the spool has, and more than a standby had when it was promoted. */
    @Override
    public void expect(Position held) {
        lineage.require(held);
    }

    @Override
    public Position endOfLog() {
        return connections.with("finding the end of the log", connection -> {
            connections.requirePrimary(connection.server());
            long end = Lsn.endOfLog(connection);
            return Witness.at(connection.server(), end).position(end);
        });
    }

    @Override
    public Snapshot snapshot(List<TableLayout> tables, int readers) {
        return ExportedSnapshot.open(connections, this::endOfLog);
    }

    @Override
    public TableReader reader(int maxRowBytes) {
        return new PageReader(connections, maxRowBytes);
    }

    @Override
    public BooleanSupplier settling(List<TableLayout> tables, boolean openToo) {
        return writers.settling(tables, openToo);
    }

    @Override
    public LongPredicate seenAt(Moment moment) {
        return new Visibility(moment.token());
    }

    @Override
    public String describe(Position position) {
        return Lsn.format(position);
    }

    @Override
    public long statementsSent() {
        return connections.statementsSent();
    }

    @Override
    public Optional<SourceCutover> cutover() {
        return Optional.of(new PostgresSourceCutover(connections));
    }

    @Override
    public void close() {
        connections.close();
    }
}
