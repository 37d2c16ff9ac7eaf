package dev.tailrace.samples.benchmark.races;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.samples.stage.Polling;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.network.TcpProxy;
import dev.tailrace.testkit.postgres.PostgresBinaries;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.Sql;
import dev.tailrace.testkit.sql.SqlSession;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Two durable PostgreSQL servers. */
public final class PostgresCourse implements Course<PostgresDatabase> {
    /** How the peers reach the source. */
    public enum Link {
        PLAIN,
        TLS,
        /** Through a proxy that makes a round trip take 40 ms. */
        DISTANT
    }

    private static final Duration ONE_WAY = Duration.ofMillis(20);

    private final Link link;
    private final PostgresServer source;
    private final PostgresServer target;
    private final @Nullable TcpProxy proxy;

    public PostgresCourse(PostgresBinaries binaries, Link link) {
        this.link = link;
        source = start(binaries, link);
        target = start(binaries, link);
        proxy = link == Link.DISTANT ? TcpProxy.to(source.port()) : null;
        if (proxy != null) {
            proxy.delay(ONE_WAY);
        }
    }

    @Override
    public String describe() {
        return "PostgreSQL " + source.version()
                + switch (link) {
                    case PLAIN -> "";
                    case TLS -> " with TLS";
                    case DISTANT -> ", " + 2 * ONE_WAY.toMillis() + " ms away";
                };
    }

    @Override
    public PostgresDatabase newSource(String name) {
        return source.newDatabase(name);
    }

    @Override
    public PostgresDatabase asReached(PostgresDatabase database) {
        return proxy == null ? database : database.at(Machine.LOOPBACK, proxy.port());
    }

    @Override
    public PostgresDatabase newTarget(String name) {
        return target.newDatabase(name);
    }

    @Override
    public SqlSession writer(PostgresDatabase database) {
        SqlSession session = database.session();
        session.execute("SET synchronous_commit = off");
        return session;
    }

    @Override
    public void rest(PostgresDatabase database) {
        database.execute("VACUUM ANALYZE", "CHECKPOINT");
    }

    /** A slot is decoded from its restart point, which moves on at a checkpoint that its reader has confirmed. */
    @Override
    public void moveOn(PostgresDatabase database, Runnable commitSomething) {
        try (SqlSession session = database.session()) {
            String now = session.text("SELECT pg_current_wal_lsn()");
            Polling.seldom("a slot to move on", () -> {
                session.execute("CHECKPOINT");
                commitSomething.run();
                return session.number("SELECT count(*) FROM pg_replication_slots WHERE active AND restart_lsn >= '"
                                + now + "'")
                        > 0;
            });
        }
    }

    @Override
    public void awaitNoReader(PostgresDatabase database) {
        Polling.seldom(
                "the source's reader to leave", () -> readingFor(database).isEmpty());
    }

    @Override
    public OptionalDouble readingFor(Sql database) {
        return database
                .column("SELECT extract(epoch FROM clock_timestamp() - backend_start) FROM pg_stat_replication")
                .stream()
                .mapToDouble(Double::parseDouble)
                .max();
    }

    @Override
    public List<String> differences(PostgresDatabase from, PostgresDatabase to, String leftOut) {
        List<TableName> tables = from.tables().stream()
                .filter(table -> !table.name().equals(leftOut))
                .toList();
        if (tables.isEmpty()) {
            throw new IllegalStateException("There is no table to compare in " + from + ".");
        }
        CompletableFuture<List<String>> expected = CompletableFuture.supplyAsync(() -> checksums(from, tables));
        List<String> found = checksums(to, tables);
        return IntStream.range(0, tables.size())
                .filter(index -> !found.get(index).equals(expected.join().get(index)))
                .mapToObj(index -> tables.get(index) + " has another checksum on the target.")
                .toList();
    }

    @Override
    public Map<String, ProcessHandle> servers() {
        return Map.of(
                "source",
                source.process().orElseThrow(),
                "target",
                target.process().orElseThrow());
    }

    @Override
    public void close() {
        if (proxy != null) {
            proxy.close();
        }
        source.close();
        target.close();
    }

    /** Of the rows' binary form, which is exact, and several times quicker to make than their text. */
    private static List<String> checksums(PostgresDatabase database, List<TableName> tables) {
        try (SqlSession session = database.session()) {
            return tables.stream()
                    .map(table -> session.text(
                            "SELECT concat(count(*), ' ', sum(hash_record_extended(ROW(record_send(t)), 0))) FROM "
                                    + PostgresDatabase.quote(table) + " t"))
                    .toList();
        }
    }

    private static PostgresServer start(PostgresBinaries binaries, Link link) {
        PostgresServer.Builder server = PostgresServer.builder()
                .binaries(binaries)
                .durable()
                .setting("shared_buffers", "512MB")
                .setting("autovacuum", "off")
                .setting("max_wal_size", "8GB")
                .setting("checkpoint_timeout", "1h")
                // These two only shorten the waits between drains.
                .setting("wal_retrieve_retry_interval", "50ms")
                .setting("wal_receiver_status_interval", "1s");
        return (link == Link.TLS ? server.tls() : server).start();
    }
}
