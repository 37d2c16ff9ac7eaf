package dev.tailrace.postgres.hold;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.catalog.PostgresSourceCatalog;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.log.Lineage;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;

/** Some tables of a database under a hold, which is inspected as the engine does it. */
final class Held implements AutoCloseable {
    final PostgresDatabase database;
    final Tenure tenure = new Tenure(HexFormat.of().toHexDigits(new Random().nextLong()), 2, 2);
    final String name = HoldName.of(tenure);
    final Connections connections;
    final PostgresHold hold;

    List<TableLayout> layouts = List.of();
    String baseline;

    Held(PostgresDatabase database) {
        this.database = database;
        this.connections = Connections.toOneServer(database.endpoint("shop"));
        this.hold = new PostgresHold(connections, new Lineage(connections), tenure);
    }

    static Held of(int version, String setUp) {
        Held held = new Held(PostgresServer.shared(version).newDatabase());
        held.database.execute(setUp);
        return held;
    }

    /** Holds every table that the database has. */
    LogHold.Taken take() {
        List<TableName> tables = database.tables();
        layouts = new PostgresSourceCatalog(connections)
                .describe(tables).stream().map(TableDefinition::layout).toList();
        LogHold.Taken taken = hold.take(tables);
        baseline = taken.baseline();
        return taken;
    }

    LogHold.Inspection inspect() {
        LogHold.Inspection inspection = hold.inspect(layouts, baseline);
        if (inspection.faults().isEmpty()) {
            baseline = inspection.baseline();
        }
        return inspection;
    }

    /** The slots and publications of the database, by name. */
    List<String> left() {
        return database.column(
                "SELECT slot_name FROM pg_replication_slots WHERE database = current_database() UNION ALL SELECT pubname FROM pg_publication");
    }

    @Override
    public void close() {
        connections.close();
        database.drop();
    }
}
