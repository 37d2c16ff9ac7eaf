package dev.tailrace.installers.console;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.product.Product;
import dev.tailrace.testkit.sql.SqlSession;
import dev.tailrace.testkit.sql.Traffic;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

class PipelinesConsoleIT extends ShopConsole {
    @Test
    void aFailingConnectionAndAFailedPipelineSayWhatToDo() throws Exception {
        try (Product product = Product.start(DISTRIBUTION, folder)) {
            product.startAgent("edge-1");
            product.definePipeline("customers", "edge-1", source, target, "public.customers");
            product.definePipeline("orders", "edge-1", source, target, "public.order_lines");
            List.of("customers", "orders").forEach(product::prepareAndStart);
            source.execute("CREATE ROLE weak LOGIN PASSWORD 'weak'");
            try (Screen screen = new Screen(product.configFolder())) {
                screen.sees("2 streaming");
                source.execute("ALTER TABLE order_lines ADD note regclass", "UPDATE order_lines SET amount = 0");
                screen.sees("1 needs attention");
                try (Traffic traffic = new Traffic(source, (sql, step) -> {
                    sql.execute("UPDATE customers SET name = md5(name) WHERE id <= "
                            + (250 + Math.round(200 * Math.sin(step / 150.0))));
                    Waiting.sleep(Duration.ofMillis(100));
                })) {
                    screen.gatherHistory().shoot("overview");
                    screen.doubleClick("customers")
                            .sees("Log held on source")
                            .sees("Streaming")
                            .shoot("pipeline")
                            .click("Back to all pipelines");
                }

                screen.doubleClick("orders")
                        .sees("column note")
                        .sees("[COLUMN_TYPE_UNSUPPORTED]")
                        .shoot("pipeline-failed");
                screen.click("More").click("Delete…").sees("Delete orders?").shoot("confirm-delete");
                assertThat(screen.canClick("Delete pipeline")).isFalse();
                screen.type("Type orders to confirm", "orders")
                        .click("Delete pipeline")
                        .sees("1 pipeline · 1 streaming");

                source.execute("ALTER TABLE order_lines DROP note");
                try (SqlSession blocker = target.session()) {
                    blocker.execute(
                            "TRUNCATE order_lines",
                            // Taking the table over from the deleted pipeline would wait for the lock before the load
                            // began.
                            "DELETE FROM tailrace.tables WHERE table_name = 'order_lines'",
                            "BEGIN",
                            "LOCK order_lines IN SHARE MODE");
                    product.definePipeline("orders", "edge-1", source, target, "public.order_lines");
                    screen.doubleClick("orders")
                            .click("Start")
                            .sees("0 of 1 table")
                            .shoot("pipeline-loading");
                }
                screen.sees("Streaming")
                        .click("Connections")
                        .sees("Used by")
                        .shoot("connections")
                        .click("Add connection")
                        .choose("Engine", "PostgreSQL");
                describe(screen, "weak", source)
                        .type("Password", "wrong")
                        .type("User", "weak")
                        .click("Save and test")
                        .sees("[LOGIN_REJECTED]");
                screen.type("Password", "weak")
                        .click("Save and test")
                        .sees("ALTER ROLE \"weak\" REPLICATION;")
                        .shoot("connection-failing")
                        .press(KeyCode.ESCAPE);
                screen.doubleClick("orders-target")
                        .type("Password", "mistyped")
                        .press(KeyCode.ENTER)
                        .sees("Change orders-target now?")
                        .click("Cancel");
                screen.press(KeyCode.ESCAPE).click("Close without saving");
                product.awaitCaughtUp("orders", Duration.ofMinutes(1));
                screen.press(KeyCode.CONTROL, KeyCode.DIGIT3).sees("Online").shoot("agents");

                product.apply(IntStream.range(0, 498)
                                .mapToObj(
                                        number -> "  - {name: spare-" + number
                                                + ", agent: edge-1, source: {connection: orders-source}, tables: [\"*\"], targets: [{connection: orders-target}]}")
                                .collect(joining("\n", "pipelines:\n", "\n")))
                        .succeeded();
                screen.press(KeyCode.CONTROL, KeyCode.DIGIT1)
                        .sees("500 pipelines")
                        .click("Sort")
                        .click("Rate")
                        .click("Sort")
                        .click("Rate")
                        .sees("customers")
                        .type("Search pipelines", "spare-497")
                        .sees("spare-497")
                        .stopsSeeing("spare-0");
            }
        }
    }

    @Test
    void aPipelineAndItsAgentAreWoundDownFromTheConsole() throws Exception {
        try (Product product = Product.start(DISTRIBUTION, folder)) {
            product.startAgent("edge-1");
            product.definePipeline("shop", "edge-1", source, target, "public.*");
            try (Screen screen = new Screen(product.configFolder())) {
                screen.doubleClick("shop")
                        .click("Start")
                        .sees("shop was not started")
                        .click("Create tables")
                        .sees("The target is ready.")
                        .click("Close");
                screen.click("Start").sees("Streaming");

                target.execute("DELETE FROM customers WHERE id = 1");
                screen.click("More")
                        .click("Reload…")
                        .click("Reload pipeline")
                        .sees("The load empties 2 tables")
                        .type("Type shop to confirm", "shop")
                        .click("Empty and load");
                Waiting.until("the reload", () -> target.number("SELECT count(*) FROM customers") == 500);

                product.enrolAgent("edge-2");
                screen.sees("Streaming")
                        .click("Agents")
                        .sees("edge-2")
                        .click("Connections")
                        .doubleClick("shop-source")
                        .type("Database", "another")
                        .click("Save")
                        .sees("means a new load")
                        .sees("[SOURCE_HOLD_LEFT]")
                        .shoot("connection-changed")
                        .click("Change connection");
                screen.stopsSeeing("Save and test")
                        .press(KeyCode.CONTROL, KeyCode.DIGIT1)
                        .doubleClick("shop")
                        .sees("[SOURCE_CHANGED]")
                        .shoot("pipeline-repointed");

                screen.click("Connections")
                        .doubleClick("shop-source")
                        .type("Database", source.name())
                        .click("Save")
                        .click("Change connection");
                screen.stopsSeeing("Save and test")
                        .press(KeyCode.CONTROL, KeyCode.DIGIT1)
                        .doubleClick("shop")
                        .click("Resume");

                screen.sees("Streaming").click("Stop").click("Stop pipeline").sees("Stopped");
                assertThat(source.number("SELECT count(*) FROM pg_publication")).isZero();
                screen.click("More")
                        .click("Move…")
                        .sees("The pipeline does not run until you start it.")
                        .shoot("move")
                        .click("Move pipeline")
                        .stopsSeeing("Move shop?");
                assertThat(product.status("shop").path("spec").path("agent").asText())
                        .isEqualTo("edge-2");
                screen.click("More")
                        .click("Archive…")
                        .type("Type shop to confirm", "shop")
                        .click("Archive pipeline")
                        .sees("Archived");
                screen.click("More")
                        .click("Delete…")
                        .type("Type shop to confirm", "shop")
                        .click("Delete pipeline")
                        .sees("No pipelines yet");

                screen.click("Agents")
                        .click("edge-1")
                        .click("Revoke")
                        .click("Revoke agent")
                        .sees("Revoked");
                screen.click("Remove").click("Remove agent").stopsSeeing("edge-1");
                screen.click("edge-2").click("Remove").click("Remove agent").sees("No agents yet");
            }
        }
    }
}
