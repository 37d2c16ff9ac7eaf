package dev.tailrace.samples.benchmark.peers;

import static java.util.Objects.requireNonNull;

import dev.tailrace.samples.stage.Polling;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.sql.SqlSession;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's own logical replication, in binary. It keeps its default of asynchronous commits, which favours it. */
public final class SubscriptionPeer implements Peer<PostgresDatabase> {
    public static final String NAME = "subscription";

    private @Nullable PostgresDatabase source;
    private @Nullable PostgresDatabase target;

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void define(PostgresDatabase source, PostgresDatabase target) {
        this.source = source;
        this.target = target;
        source.execute("CREATE PUBLICATION benchmark FOR ALL TABLES");
    }

    @Override
    public void load() {
        PostgresDatabase from = requireNonNull(source);
        String login = "host=%s port=%d dbname=%s user=%s password=%s"
                .formatted(from.host(), from.port(), from.name(), from.user(), from.password());
        try (SqlSession session = requireNonNull(target).session()) {
            session.execute("CREATE SUBSCRIPTION benchmark CONNECTION " + PostgresDatabase.literal(login)
                    + " PUBLICATION benchmark WITH (binary = true)");
            // A table counts once its rows are there, without the handshake that follows.
            Polling.often(
                    "the subscription's first copy",
                    () -> session.number("SELECT count(*) FROM pg_subscription_rel WHERE srsubstate IN ('i', 'd')")
                            == 0);
        }
    }

    @Override
    public void pause() {
        awaitHandshakes();
        requireNonNull(target).execute("ALTER SUBSCRIPTION benchmark DISABLE");
    }

    @Override
    public void resume() {
        requireNonNull(target).execute("ALTER SUBSCRIPTION benchmark ENABLE");
    }

    @Override
    public void end() {
        awaitHandshakes();
        requireNonNull(target).execute("DROP SUBSCRIPTION benchmark");
        requireNonNull(source).execute("DROP PUBLICATION benchmark");
    }

    @Override
    public Map<String, ProcessHandle> processes() {
        return Map.of();
    }

    private void awaitHandshakes() {
        Polling.seldom(
                "the subscription to take up its tables",
                () -> requireNonNull(target)
                                .number("SELECT count(*) FROM pg_subscription_rel WHERE srsubstate NOT IN ('s', 'r')")
                        == 0);
    }
}
