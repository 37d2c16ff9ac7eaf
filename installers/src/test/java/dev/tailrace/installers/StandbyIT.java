package dev.tailrace.installers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.testkit.machine.Freeze;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.product.Daemon;
import dev.tailrace.testkit.product.Product;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.SqlSession;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A pair of agents under traffic, through the launchers. It prints how long the targets stood still, and judges no time. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it freezes a process with a signal")
class StandbyIT {
    /** The journal has no key, so a transaction that came twice would show. */
    private static final String TRANSFER = """
            WITH paid AS (UPDATE account SET balance = balance + 1 WHERE id = 1 RETURNING balance)
            INSERT INTO journal SELECT balance FROM paid
            """;

    private static final String BALANCE = "SELECT balance FROM account WHERE id = 1";

    @TempDir
    Path folder;

    private final PostgresDatabase source = PostgresServer.shared().newDatabase();
    private final PostgresDatabase postgres = PostgresServer.shared().newDatabase();
    private final MysqlDatabase mysql =
            MysqlServer.shared(MysqlRelease.MYSQL_8_4).newDatabase();
    private final List<Database> targets = List.of(postgres, mysql);

    @AfterEach
    void drop() {
        source.drop();
        targets.forEach(Database::drop);
    }

    @Test
    void targetsEndEqualWithNoReloadWhateverBecomesOfThePrimary() {
        source.execute(
                "CREATE TABLE account (id int PRIMARY KEY, balance int)",
                "INSERT INTO account SELECT n, 0 FROM generate_series(1, 100) n",
                "CREATE TABLE journal (balance int); ALTER TABLE journal REPLICA IDENTITY FULL");
        try (Product product = Product.start(Distribution.HOME, folder)) {
            Daemon first = product.startAgent("first");
            Daemon second = product.startAgent("second");
            startPipeline(product);
            // A reload would take these away.
            targets.forEach(target -> target.execute("INSERT INTO account VALUES (-1, 0)"));
            product.cli("agent", "pair", "first", "second", "--takeover-after", "5s")
                    .succeeded();

            try (Repeating traffic = new Repeating(source, Duration.ofMillis(20), sql -> sql.execute(TRANSFER))) {
                awaitReady(product, "first");
                try (Freeze frozen = freezeInsideTransactions(first)) {
                    awaitNextCommit("a freeze");
                }
                first.await(
                        "the end of its files",
                        () -> first.folder().resolve("pipelines").toFile().list().length == 0);

                awaitReady(product, "second");
                second.kill();
                awaitNextCommit("a kill");
                second.start();

                JsonNode takeover = awaitReady(product, "first").path("lastTakeover");
                restartApplianceAfterTheLease(product, first);
                assertThat(awaitReady(product, "first").path("lastTakeover")).isEqualTo(takeover);

                product.cli("agent", "pair", "first", "second", "--takeover-after", "3600s")
                        .succeeded();
                product.cli("agent", "revoke", "first", "--yes").succeeded();
                assertThat(first.awaitExit()).isEqualTo(1);
                awaitNextCommit("a revoked agent's exit");
            }

            product.awaitCaughtUp("bank", Waiting.PATIENCE);
            assertThat(product.status("bank").at("/spec/agent").asText()).isEqualTo("second");
            for (Database target : targets) {
                assertThat(target.column("SELECT id FROM account WHERE id < 0")).containsExactly("-1");
                for (String rows : List.of(
                        "SELECT id, balance FROM account WHERE id > 0 ORDER BY id",
                        "SELECT balance FROM journal ORDER BY balance")) {
                    assertThat(target.rows(rows)).isEqualTo(source.rows(rows));
                }
            }
        }
    }

    private void startPipeline(Product product) {
        product.definePipeline(
                Map.of(
                        "name", "bank",
                        "agent", "first",
                        "source", Map.of("connection", "source"),
                        "tables", List.of("public.*"),
                        "targets", List.of(Map.of("connection", "postgres"), Map.of("connection", "mysql"))),
                List.of(
                        source.connectionSpec("source"),
                        postgres.connectionSpec("postgres"),
                        mysql.connectionSpec("mysql")));
        product.prepareAndStart("bank");
        product.awaitCaughtUp("bank", Waiting.PATIENCE);
    }

    /** Returns the pair, once it is ready with this primary. */
    private static JsonNode awaitReady(Product product, String primary) {
        JsonNode[] pair = {null};
        Waiting.until(() -> "a ready pair, which is " + pair[0], () -> {
            pair[0] = product.cli("agent", "pairs", "-o", "json").json().findParent("standby");
            return pair[0].path("primary").asText().equals(primary)
                    && pair[0].path("obstacles").isEmpty();
        });
        return pair[0];
    }

    /** Holds up its writes until it is frozen. It then has the row locks that its standby needs, in both targets. */
    private Freeze freezeInsideTransactions(Daemon agent) {
        Freeze frozen;
        try (SqlSession inPostgres = postgres.session();
                SqlSession inMysql = mysql.session()) {
            List.of(inPostgres, inMysql).forEach(sql -> sql.execute("BEGIN", BALANCE + " FOR UPDATE"));
            Waiting.until("both writes to wait", () -> inTransactions("wait_event_type = 'Lock'", "LOCK WAIT"));
            frozen = Freeze.of(agent.process());
            List.of(inPostgres, inMysql).forEach(sql -> sql.execute("ROLLBACK"));
        }
        Waiting.until("both to be left open", () -> inTransactions("wait_event = 'ClientRead'", "RUNNING"));
        return frozen;
    }

    private boolean inTransactions(String postgresCondition, String mysqlState) {
        // MySQL renews its list only when nobody has read that for a tenth of a second.
        Waiting.sleep(Duration.ofMillis(120));
        return postgres.number("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
                                + " AND application_name LIKE 'tailrace apply%' AND xact_start IS NOT NULL AND "
                                + postgresCondition)
                        > 0
                && mysql.number("SELECT count(*) FROM information_schema.innodb_trx JOIN information_schema.processlist"
                                + " ON id = trx_mysql_thread_id WHERE db = DATABASE() AND trx_rows_locked > 0 AND trx_state = '"
                                + mysqlState + "'")
                        > 0;
    }

    private void restartApplianceAfterTheLease(Product product, Daemon primary) {
        int logged = primary.log().length();
        product.appliance().stop();
        primary.await(
                "its halt",
                () -> primary.log().substring(logged).matches("(?s).*bank: Now restarting[^\n]*LEASE_ENDED.*"));
        Waiting.until(
                "its sessions to end",
                () -> List.of(source, postgres).stream()
                        .allMatch(database -> database.number(
                                        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'tailrace%' AND pid <> pg_backend_pid()")
                                == 0));
        product.appliance().start();
        product.awaitAppliance();
        awaitNextCommit("the appliance's return");
    }

    /** Waits until both targets have a commit that the source has yet to make. */
    private void awaitNextCommit(String after) {
        long start = System.nanoTime();
        long balance = source.number(BALANCE);
        for (Database target : targets) {
            try (SqlSession sql = target.session()) {
                Waiting.until("a commit after " + after, () -> sql.number(BALANCE) > balance);
            }
        }
        System.out.println("Both targets went on "
                + Duration.ofNanos(System.nanoTime() - start).toMillis() + " ms after " + after + ".");
    }
}
