package dev.tailrace.samples.benchmark.races;

import dev.tailrace.samples.benchmark.results.Lap;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.sql.SqlSession;
import java.util.Map;

/** The source decodes a backlog for pgoutput and sends it nowhere. That is the limit for every peer. */
final class Decoding implements Entrant {
    private static final String NAME = "decoding";
    private static final String DECODE = """
            SELECT count(*) FILTER (WHERE get_byte(data, 0) IN (ascii('I'), ascii('U'), ascii('D'))) FROM pg_logical_slot_get_binary_changes(
              'decoding', NULL, NULL, 'proto_version', '1', 'binary', 'true', 'publication_names', 'decoding')
            """;

    private final Field<PostgresDatabase> field;

    Decoding(Field<PostgresDatabase> field) {
        this.field = field;
        field.source.execute(
                "CREATE PUBLICATION decoding FOR ALL TABLES",
                "SELECT pg_create_logical_replication_slot('decoding', 'pgoutput')");
    }

    @Override
    public Lap run(long changes) {
        try (SqlSession session = field.source.session()) {
            // The messages are gathered in memory before they are counted.
            session.execute("SET work_mem = '2GB'");
            Meter meter = new Meter(field.course.servers());
            long start = System.nanoTime();
            long decoded = session.number(DECODE);
            Lap lap = new Lap(NAME, changes, (System.nanoTime() - start) / 1e9, meter.cpuSeconds(), Map.of());
            if (decoded < changes) {
                throw new IllegalStateException("The source decoded " + decoded + " of " + changes + " changes.");
            }
            // Its restart point moves on as the others' do.
            session.execute("CHECKPOINT", DECODE, "SELECT pg_current_xact_id()", "CHECKPOINT", DECODE);
            return lap;
        }
    }

    @Override
    public void close() {
        field.source.execute("SELECT pg_drop_replication_slot('decoding')");
    }
}
