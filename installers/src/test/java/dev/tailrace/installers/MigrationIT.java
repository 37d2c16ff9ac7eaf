package dev.tailrace.installers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.testkit.machine.Exit;
import dev.tailrace.testkit.postgres.PostgresComparison;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.product.Daemon;
import dev.tailrace.testkit.product.Product;
import dev.tailrace.testkit.sql.SqlSession;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A migration from its first compare to its cut-over and the way back, through the launchers. */
class MigrationIT {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    Path folder;

    private final PostgresDatabase source = PostgresServer.shared().newDatabase();
    private final PostgresDatabase target = PostgresServer.shared().newDatabase();
    private Product product;

    @AfterEach
    void drop() {
        product.close();
        source.drop();
        target.drop();
    }

    @Test
    void aCopyIsProvenMendedReshapedAndCutOver() {
        source.execute("""
                CREATE TABLE customer (id serial PRIMARY KEY, email text UNIQUE, name text);
                CREATE TABLE invoice (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, customer int REFERENCES customer, total numeric CHECK (total > 0));
                CREATE TABLE audit (id int PRIMARY KEY);
                CREATE VIEW totals AS SELECT sum(total) FROM invoice;
                INSERT INTO customer (email, name) SELECT 'marker-' || n, 'c' FROM generate_series(1, 100) n;
                INSERT INTO invoice (customer, total) SELECT n, n FROM generate_series(1, 50) n""");
        product = Product.start(Distribution.HOME, folder);
        Daemon agent = product.startAgent("edge");
        product.definePipeline("shop", "edge", source, target, "public.customer");
        product.prepareAndStart("shop");
        product.awaitCaughtUp("shop", PATIENCE);

        findsAndRepairsDrift();
        addsATable();
        picksUpResyncsAndRemovesATable();
        followsColumnsThroughACrash(agent);
        refusesToCutOverTooSoon();
        cutsOver();
        carriesWritesBack();
    }

    private void findsAndRepairsDrift() {
        target.execute("UPDATE customer SET name = 'c ' WHERE id = 7; DELETE FROM customer WHERE id = 8");

        Exit compare = pipeline("compare");

        assertThat(compare.code()).as("%s", compare).isEqualTo(3);
        assertThat(compare.out())
                .containsPattern("differing +\\{\"id\":7} +name")
                .containsPattern("missing +\\{\"id\":8}");
        assertThat(pipeline("repair").succeeded().out()).contains("Repaired 2 keys.");
        PostgresComparison.assertEqual(source, target, target.tables());
    }

    private void addsATable() {
        assertThat(pipeline("add-tables", "public.invoice").err()).contains("CREATE TABLE", "[TABLE_NOT_PREPARED]");
        assertThat(pipeline("add-tables", "public.invoice", "--create")
                        .succeeded()
                        .out())
                .contains("Added 1 table");
        product.awaitCaughtUp("shop", PATIENCE);
        assertThat(target.number("SELECT count(*) FROM invoice")).isEqualTo(50);
    }

    private void picksUpResyncsAndRemovesATable() {
        String file = pipeline("export").succeeded().out();
        product.apply(file.replaceFirst("(?m)^( +)agent:", "$1add-new-tables: true\n$0"))
                .succeeded();
        pipeline("add-tables", "public.scratch_*").succeeded();
        source.execute("CREATE TABLE scratch_1 (id int PRIMARY KEY); INSERT INTO scratch_1 VALUES (1)");
        product.awaitCaughtUp("shop", PATIENCE);
        assertThat(target.column("DELETE FROM scratch_1 RETURNING id")).containsExactly("1");

        pipeline("resync", "--table", "scratch_1").succeeded();
        product.awaitCaughtUp("shop", PATIENCE);
        assertThat(pipeline("schemas").out())
                .containsPattern("scratch_1 +\\S+ +in step")
                .contains("resynced");
        pipeline("remove-tables", "public.scratch_*", "--yes").succeeded();

        source.execute("DROP TABLE scratch_1");
        assertThat(target.column("SELECT id FROM scratch_1")).containsExactly("1");
        target.execute("DROP TABLE scratch_1");
    }

    private void followsColumnsThroughACrash(Daemon agent) {
        agent.kill();
        source.execute(
                "ALTER TABLE invoice ADD paid boolean DEFAULT false; UPDATE invoice SET paid = true WHERE id = 1",
                "ALTER TABLE customer ALTER name TYPE varchar(5); UPDATE customer SET name = 'five' WHERE id = 1");
        agent.start();

        assertThat(pipeline("wait", "--caught-up", "--timeout", "60s").err()).contains("[DECISION_NEEDED]");
        assertThat(target.number("SELECT count(*) FROM invoice WHERE NOT paid")).isEqualTo(49);
        assertThat(pipeline("schemas").out()).contains("TYPE character varying(5)");
        pipeline("decide", "--table", "customer", "--run", "--yes").succeeded();
    }

    private void refusesToCutOverTooSoon() {
        try (SqlSession straggler = source.session()) {
            straggler.execute("BEGIN", "INSERT INTO customer (name) VALUES ('late')");

            Exit dry = pipeline("cutover", "--dry-run", "--quiet-for", "1s");

            assertThat(dry.code()).as("%s", dry).isEqualTo(1);
            assertThat(dry.out())
                    .contains(
                            "table:public.audit",
                            "view:public.totals",
                            "foreign_key:public.invoice",
                            "ok    Compare",
                            "Dry run: no-go.");
            assertThat(dry.err()).contains("[CUTOVER_TARGET_LACKS]", "open transaction", "[CUTOVER_SOURCE_BUSY]");
            straggler.execute("COMMIT");
        }
        assertThat(pipeline("cutover", "--script").succeeded().out()).contains("FOREIGN KEY", "CHECK");
        assertThat(target.number("SELECT count(*) FROM pg_constraint WHERE contype = 'f'"))
                .isZero();
    }

    private void cutsOver() {
        Exit go = pipeline(
                "cutover",
                "--create-remaining",
                "--accept",
                "view",
                "--accept",
                "table:public.audit",
                "--quiet-for",
                "1s",
                "--reverse",
                "--yes");

        assertThat(go.succeeded().out()).contains("GO: pipeline shop is stopped", "shop-back carries its writes back");
        PostgresComparison.assertEqual(source, target, target.tables());
        assertThat(source.number("SELECT count(*) FROM pg_replication_slots WHERE database = current_database()"))
                .isZero();
        assertThat(target.number("INSERT INTO customer (name) VALUES ('new') RETURNING id"))
                .isEqualTo(102);
        assertThat(target.text("INSERT INTO invoice (customer, total) VALUES (102, 1) RETURNING id || ' ' || paid"))
                .isEqualTo("51 false");
        assertThatThrownBy(() -> target.execute("INSERT INTO invoice (customer, total) VALUES (999, 1)"))
                .hasMessageContaining("foreign key");
    }

    private void carriesWritesBack() {
        product.awaitCaughtUp("shop-back", PATIENCE);

        assertThat(source.text("SELECT name FROM customer c JOIN invoice i ON i.customer = c.id WHERE i.id = 51"))
                .isEqualTo("new");
        PostgresComparison.assertEqual(source, target, target.tables());
    }

    private Exit pipeline(String command, String... more) {
        return product.cli(Stream.concat(Stream.of("pipeline", command, "shop"), Stream.of(more))
                .toArray(String[]::new));
    }
}
