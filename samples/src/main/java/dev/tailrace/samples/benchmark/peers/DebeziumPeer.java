package dev.tailrace.samples.benchmark.peers;

import static java.util.Objects.requireNonNull;

import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's embedded engine, feeding its JDBC sink with no Kafka between them, which favours it. One JVM serves every pair of
 * databases, and so stays warm.
 */
public final class DebeziumPeer implements Peer<PostgresDatabase> {
    public static final String NAME = "debezium";

    private static final String SLOT = " FROM pg_replication_slots WHERE slot_name = '" + NAME + "'";
    private static final String CONNECTIONS =
            "SELECT count(*) FROM pg_stat_replication WHERE application_name = 'Debezium Streaming'";

    private @Nullable DebeziumProcess process;
    private @Nullable PostgresDatabase source;

    @Override
    public String name() {
        return NAME;
    }

    /** The target has every table of the source's schema {@code public}, with its key. */
    @Override
    public void define(PostgresDatabase source, PostgresDatabase target) {
        List<String> command = new ArrayList<>(
                List.of("define", NAME, process().newOffsetsFile().toString()));
        for (PostgresDatabase database : List.of(source, target)) {
            command.addAll(List.of(
                    database.host(),
                    Integer.toString(database.port()),
                    database.name(),
                    database.user(),
                    database.password()));
        }
        process().ask(command);
        source.execute("CREATE PUBLICATION " + NAME + " FOR ALL TABLES");
        this.source = source;
    }

    /** Returns once the snapshot is committed on the target, and goes on to stream. */
    @Override
    public void load() {
        process().ask(List.of("load"));
    }

    /** Returns once all that it had read is committed, and its replication connection is gone. */
    @Override
    public void pause() {
        process().ask(List.of("pause"));
        Waiting.until("Debezium to disconnect", () -> source().number(CONNECTIONS) == 0);
    }

    /** Debezium connects twice: once to look for its place in the log, and again to stream. */
    @Override
    public void resume() {
        process().ask(List.of("resume"));
    }

    /** Stops, and leaves nothing on the source. Another pair may then be defined. */
    @Override
    public void end() {
        pause();
        process().ask(List.of("end"));
        source().execute("SELECT pg_drop_replication_slot(slot_name)" + SLOT, "DROP PUBLICATION " + NAME);
        source = null;
    }

    @Override
    public Map<String, ProcessHandle> processes() {
        return Map.of(NAME, process().handle());
    }

    private PostgresDatabase source() {
        return requireNonNull(source, "No pair of databases is defined.");
    }

    private synchronized DebeziumProcess process() {
        if (process == null) {
            process = DebeziumProcess.start();
        }
        return process;
    }
}
