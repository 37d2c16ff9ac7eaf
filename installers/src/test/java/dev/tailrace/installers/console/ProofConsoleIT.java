package dev.tailrace.installers.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.postgres.PostgresComparison;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.product.Product;
import java.nio.file.Path;
import java.time.Duration;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Compares, reviews, added tables and the cut-over in the console, against the packaged appliance and agent. */
@Isolated("it takes over the pointer and the keyboard, and gets the processors to itself")
class ProofConsoleIT {
    private static final String PIPELINE = "shop-to-reporting";

    @TempDir
    Path folder;

    private final PostgresDatabase source = PostgresServer.shared().newDatabase();
    private final PostgresDatabase target = PostgresServer.shared().newDatabase();

    @BeforeAll
    static void needsADisplay() {
        Screen.assumeDisplay();
    }

    @AfterEach
    void drop() {
        source.drop();
        target.drop();
    }

    @Test
    void aUserRepairsDriftDecidesOnAChangeAndCutsOver() throws Exception {
        source.execute("""
                CREATE TABLE customers (id serial PRIMARY KEY, name text, city text);
                CREATE TABLE invoices (id serial PRIMARY KEY, customer int REFERENCES customers);
                CREATE VIEW cities AS SELECT DISTINCT city FROM customers;
                INSERT INTO customers (name, city) SELECT 'customer ' || n, 'Bern' FROM generate_series(1, 25000) n;
                INSERT INTO invoices (customer) VALUES (1)""");
        try (Product product = Product.start(Path.of(System.getProperty("tailrace.distribution")), folder)) {
            product.startAgent("edge-1");
            product.definePipeline(PIPELINE, "edge-1", source, target, "public.customers");
            product.prepareAndStart(PIPELINE);
            product.awaitCaughtUp(PIPELINE, Duration.ofMinutes(1));
            try (Screen screen = new Screen(product.configFolder())) {
                screen.doubleClick(PIPELINE);
                repairDrift(screen);
                decideOnAChange(screen);
                addATable(screen);
                cutOver(screen);
            }
        }
        PostgresComparison.assertEqual(source, target);
        assertThat(target.number("SELECT nextval('customers_id_seq')")).isEqualTo(25_001);
    }

    private void repairDrift(Screen screen) {
        target.execute(
                "UPDATE customers SET city = 'Bern ' WHERE id = 42; DELETE FROM customers WHERE id = 977; INSERT INTO customers VALUES (30000)");

        screen.click("Compare")
                .click("Compare now")
                .click("Show keys")
                .sees("{\"id\":977}")
                .shoot("compare");
        screen.click("Repair all…").shoot("repair").click("Repair now").sees("Repaired 3 keys.");

        PostgresComparison.assertEqual(source, target, target.tables());
    }

    private void decideOnAChange(Screen screen) {
        source.execute(
                "ALTER TABLE customers ADD vip boolean DEFAULT false; UPDATE customers SET vip = true WHERE id = 1");
        screen.click("Summary");
        Waiting.until(
                "the new column",
                () -> target.rows("SELECT * FROM customers LIMIT 1").get(0).size() == 4);
        source.execute(
                "ALTER TABLE customers ALTER name TYPE varchar(40); UPDATE customers SET name = 'renamed' WHERE id = 1");

        screen.sees("waits for a decision").sees("character varying(40)").shoot("review");
        screen.press(KeyCode.CONTROL, KeyCode.DIGIT4)
                .sees("History")
                .sees("vip")
                .shoot("schemas");
        screen.click("Run…")
                .click("Run the SQL")
                .sees("may differ from its source")
                .click("Compare table");
        screen.stopsSeeing("may differ from its source");

        assertThat(target.text("SELECT name FROM customers WHERE id = 1")).isEqualTo("renamed");
    }

    private void addATable(Screen screen) {
        screen.click("Summary")
                .click("Tables")
                .click("Add tables…")
                .sees("invoices")
                .click("Choose shown")
                .click("Next")
                .sees("CREATE TABLE")
                .shoot("add-tables");
        screen.click("Create and add").stopsSeeing("Add tables to").sees("public.invoices");
    }

    private void cutOver(Screen screen) {
        screen.click("More")
                .click("Cut over")
                .sees("Not cut over yet")
                .click("Cut over…")
                .click("First create the remaining indexes, foreign keys, checks and defaults")
                .click("Leave a reverse pipeline running")
                .type("Quiet time", "1s")
                .shoot("cutover-options");
        screen.click("Cut over now")
                .sees("No-go: keep the application on the source")
                .sees("public.cities")
                .shoot("cutover-no-go");
        screen.click("Accept shown")
                .click("Cut over…")
                .click("Cut over now")
                .sees("Go: the application can move")
                .sees(PIPELINE + "-back now carries writes back")
                .sees("Start the way back")
                .shoot("cutover-go");
        target.execute("UPDATE customers SET name = 'moved' WHERE id = 2");
        Waiting.until("the way back", () -> "moved".equals(source.text("SELECT name FROM customers WHERE id = 2")));
    }
}
