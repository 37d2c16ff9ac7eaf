package dev.tailrace.postgres.hold;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Retention;
import dev.tailrace.testkit.postgres.PostgresServer;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class RetentionTest {
    private static final String TABLE = "CREATE TABLE t (id serial PRIMARY KEY)";
    private static final String WRITE = "INSERT INTO t SELECT FROM generate_series(1, 10000)";

    /** Nobody else's transactions may keep a slot back. */
    private static PostgresServer server;

    @BeforeAll
    static void start() {
        server = PostgresServer.builder()
                .version(18)
                .setting("idle_replication_slot_timeout", "1d")
                .setting("autovacuum", "off")
                .start();
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void saysWhatIsHeldAndWhatLimitsIt() {
        try (Held held = new Held(server.newDatabase())) {
            held.database.execute(TABLE);
            Position start = held.take().start();
            long before = held.hold.retention(start).bytes();
            held.database.execute(WRITE);
            long statements = held.connections.statementsSent();

            Retention retention = held.hold.retention(start);

            assertThat(held.connections.statementsSent()).isEqualTo(statements + 1);
            assertThat(retention.bytes()).isGreaterThan(before + 1_000_000);
            assertThat(retention.end().number()).isGreaterThan(start.number() + 1_000_000);
            assertThat(retention.held()).isTrue();
            assertThat(retention.limitBytes()).isEqualTo(8L << 30);
            assertThat(retention.expiresIn()).isBetween(Duration.ofHours(23), Duration.ofHours(24));

            held.hold.release();
            assertThat(held.hold.retention(start)).isNull();
        }
    }

    @Test
    void advancingLetsGoOfTheLogAndNeverMovesBack() {
        try (Held held = new Held(server.newDatabase())) {
            held.database.execute(TABLE);
            Position start = held.take().start();
            held.database.execute(WRITE, "CHECKPOINT", WRITE, "CHECKPOINT", WRITE, "CHECKPOINT");
            Position end = held.hold.retention(start).end();

            held.hold.advance(end);
            held.hold.advance(start);

            assertThat(held.hold.retention(end).bytes()).isLessThan(500_000);
            assertThat(
                            held.database.number(
                                    "SELECT confirmed_flush_lsn - '0/0' FROM pg_replication_slots WHERE database = current_database()"))
                    .isEqualTo(end.number());
        }
    }
}
