package dev.tailrace.postgres.hold;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.log.Lineage;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.SqlSession;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

@Timeout(120)
class TakeTest {
    private static final List<TableName> T = List.of(new TableName("public", "t"));
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @ParameterizedTest
    @ValueSource(ints = {14, 15, 18})
    void aHoldPublishesJustItsTablesAndIsReleasedWhole(int version) {
        PostgresDatabase admin = PostgresServer.shared(version).newDatabase();
        PostgresDatabase login = admin.newLogin("REPLICATION");
        admin.execute(
                "GRANT CREATE ON DATABASE " + admin.name() + " TO " + login.user(),
                "GRANT CREATE ON SCHEMA public TO PUBLIC");
        login.execute("CREATE TABLE \"t?\" (id int PRIMARY KEY); CREATE TABLE keyless_child () INHERITS (\"t?\")");
        Held held = new Held(login);

        LogHold.Taken taken = held.hold.take(List.of(new TableName("public", "t?")));

        assertThat(taken.start().number())
                .isEqualTo(
                        admin.number("SELECT confirmed_flush_lsn - '0/0' FROM pg_replication_slots WHERE slot_name = '"
                                + held.name + "'"));
        assertThat(admin.column("SELECT tablename FROM pg_publication_tables")).containsExactly("t?");
        admin.execute("UPDATE \"t?\" SET id = 1");
        held.hold.release();
        held.hold.release();
        assertThat(held.left()).isEmpty();
    }

    @Test
    void aHoldReplacesEarlierLoadsEvenWhileTheyAreReadAndLeavesLaterOnes() throws SQLException {
        try (Held held = Held.of(18, "CREATE TABLE t (id int PRIMARY KEY)")) {
            Tenure earlier = new Tenure(held.tenure.pipelineId(), 1, 1);
            Tenure later = new Tenure(held.tenure.pipelineId(), 10, 10);
            new PostgresHold(held.connections, new Lineage(held.connections), later).take(T);
            new PostgresHold(held.connections, new Lineage(held.connections), earlier).take(T);
            held.connections
                    .openReplication("test")
                    .jdbc()
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyDual("START_REPLICATION SLOT %1$s LOGICAL 0/0 (proto_version '1', publication_names '%1$s')"
                            .formatted(HoldName.of(earlier)));

            held.take();
            held.take();

            assertThat(held.left())
                    .containsExactlyInAnyOrder(held.name, held.name, HoldName.of(later), HoldName.of(later));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            14 | CREATE TABLE t (id int)
            14 | CREATE TABLE t (id int PRIMARY KEY DEFERRABLE)
            18 | CREATE TABLE t (id int PRIMARY KEY DEFERRABLE)
            18 | CREATE TABLE t (id int, g int GENERATED ALWAYS AS (id) VIRTUAL); ALTER TABLE t REPLICA IDENTITY FULL
            18 | CREATE TABLE t (id int) PARTITION BY LIST (id); CREATE TABLE p PARTITION OF t DEFAULT; ALTER TABLE t REPLICA IDENTITY FULL
            """)
    void aTableThatPublishingWouldBreakIsNeverPublished(int version, String table) {
        try (Held held = Held.of(version, table + "; INSERT INTO t VALUES (1)")) {
            assertThatThrownBy(() -> held.hold.take(T)).hasMessageContainingAll("TABLE_WITHOUT_IDENTITY", "public.t");

            assertThat(held.left()).isEmpty();
            held.database.execute("UPDATE t SET id = 2");
            held.database.execute("CREATE PUBLICATION careless FOR TABLE t"
                    + (version >= 18 ? " WITH (publish_generated_columns = stored)" : ""));
            assertThatThrownBy(() -> held.database.execute("UPDATE t SET id = 3"))
                    .hasMessageContaining("cannot update table");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {14, 18})
    void aStoredGeneratedColumnUnderFullIdentityLeavesUpdatesWorking(int version) {
        try (Held held = Held.of(
                version,
                "CREATE TABLE t (id int, g int GENERATED ALWAYS AS (id) STORED); ALTER TABLE t REPLICA IDENTITY FULL; INSERT INTO t VALUES (1)")) {
            held.take();
            assertThat(held.database.text("UPDATE t SET id = 2 RETURNING g")).isEqualTo("2");
        }
    }

    @Test
    void aLockedTableIsATransientFaultThatLeavesNothing() {
        try (Held held = Held.of(18, "CREATE TABLE t (id int PRIMARY KEY)");
                SqlSession migration = held.database.session()) {
            migration.execute("BEGIN", "LOCK t IN SHARE MODE");

            assertThatThrownBy(() -> held.hold.take(T)).hasMessageContaining("SERVER_BUSY");

            assertThat(held.left()).isEmpty();
        }
    }

    @Test
    void closingEndsAWaitForAnOpenTransaction() {
        try (Held held = Held.of(18, "CREATE TABLE t (id int PRIMARY KEY)");
                SqlSession open = held.database.session()) {
            open.execute("BEGIN", "INSERT INTO t VALUES (1)");
            Future<LogHold.Taken> taking = CompletableFuture.supplyAsync(held::take);
            await().atMost(PATIENCE).until(() -> held.left().size() == 2);

            held.connections.close();

            assertThatThrownBy(taking::get).hasMessageContaining("CONNECTION_CUT");
            await().atMost(PATIENCE).until(() -> held.left().size() == 1);
        }
    }

    @Test
    void aCommitThatWaitsForAStandbyIsWaitedFor() throws Exception {
        try (PostgresServer server = PostgresServer.builder()
                        .setting("synchronous_standby_names", "absent")
                        .setting("synchronous_commit", "local")
                        .start();
                Connections connections =
                        new Connections(server.database("postgres").endpoint("shop"))) {
            PostgresDatabase database = server.database("postgres");
            database.execute("CREATE TABLE t (id int PRIMARY KEY)");
            String waiting = " FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
            Future<?> commit = CompletableFuture.runAsync(
                    () -> database.execute("SET synchronous_commit = on", "INSERT INTO t VALUES (1)"));
            await().atMost(PATIENCE).until(() -> database.number("SELECT count(*)" + waiting) == 1);

            PostgresConnection connection = connections.open("waiter");
            Callable<Long> wait = () -> {
                Slot.awaitRunningTransactions(connection);
                return database.number("SELECT count(*) FROM t");
            };
            FutureTask<Long> seen = new FutureTask<>(wait);
            new Thread(seen).start();
            await().atMost(PATIENCE)
                    .until(() -> database.text("SELECT query FROM pg_stat_activity WHERE application_name = 'waiter'")
                            .contains("pg_snapshot_xmin"));
            assertThat(seen).isNotDone();
            database.execute("SELECT pg_cancel_backend(pid)" + waiting);

            assertThat(seen.get()).isEqualTo(1);
            commit.get();
        }
    }

    @Test
    void moreTablesThanOneStatementTakesArePublishedAndReleased() {
        try (Held held = Held.of(
                18,
                "DO $$ BEGIN FOR i IN 1..520 LOOP EXECUTE format('CREATE TABLE t%s (id int PRIMARY KEY)', i); END LOOP; END $$")) {
            held.take();
            assertThat(held.database.number("SELECT count(*) FROM pg_publication_rel"))
                    .isEqualTo(520);
            assertThat(held.inspect().faults()).isEmpty();
            held.hold.release();
            assertThat(held.left()).isEmpty();
        }
    }
}
