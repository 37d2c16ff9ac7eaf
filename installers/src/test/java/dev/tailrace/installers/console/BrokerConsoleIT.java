package dev.tailrace.installers.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.api.Json;
import dev.tailrace.api.brokers.BrokerAddress;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.product.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** The console against the packaged appliance, agent and broker, from a real MariaDB to a real PostgreSQL. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It pastes the console's command into a POSIX shell.")
@Isolated("it takes over the pointer and the keyboard, and gets the processors to itself")
class BrokerConsoleIT {
    private static final Path DISTRIBUTION = Path.of(System.getProperty("tailrace.distribution"));
    private static final String PIPELINE = "shop-to-reporting";

    @TempDir
    Path folder;

    private final List<Process> started = new ArrayList<>();
    private MysqlDatabase source;
    private PostgresDatabase target;
    private String binlogs;

    @BeforeAll
    static void needsADisplay() {
        Screen.assumeDisplay();
    }

    @BeforeEach
    void createShop() {
        MysqlServer server = MysqlServer.shared(MysqlRelease.MARIADB);
        binlogs = server.binlogFolder().toString();
        source = server.newDatabase();
        target = PostgresServer.shared().newDatabase();
        source.execute(
                "CREATE TABLE orders (id int PRIMARY KEY, note varchar(20), shipped date)",
                "INSERT INTO orders VALUES (1, 'loaded', '2026-03-01')");
    }

    @AfterEach
    void endBroker() {
        started.forEach(process -> process.destroyForcibly().onExit().join());
    }

    @Test
    void aUserWithNoBrokerGetsToAPipelineThatStreamsThroughOne() throws Exception {
        try (Product product = Product.start(DISTRIBUTION, folder)) {
            product.startAgent("edge-1");
            try (Screen screen = new Screen(product.configFolder())) {
                screen.click("Agents")
                        .click("Brokers")
                        .sees("No log brokers yet")
                        .shoot("brokers-empty");
                describeTheSource(screen);
                int port = addAndApproveABroker(screen, product);
                bindItAndTest(screen, port);
                finishTheWizard(screen);

                source.execute("INSERT INTO orders VALUES (2, concat('stre', char(0), 'amed'), '2026-03-02')");
                awaitRow(2, "streamed 2026-03-02");
                awaitRow(1, "loaded 2026-03-01");
                assertThat(Files.readString(folder.resolve("broker-data/audit.log")))
                        .contains("binlog.0");

                mapAValueThatStopsIt(screen, product);
                revokeTheBroker(screen);
                seeAColumnThatNoTypeHolds(screen, product);
            }
        }
    }

    private void describeTheSource(Screen screen) {
        screen.press(KeyCode.CONTROL, KeyCode.N)
                .choose("Source engine", "MariaDB")
                .sees("edge-1")
                .click("Next");
        screen.sees("Evidence: live")
                .shoot("wizard-modes")
                .click("directlog")
                .sees("Needs a host")
                .shoot("broker-no-host");
        screen.describe(source.connectionSpec("shop"))
                .choose("Encryption", "prefer")
                .sees("No broker is registered for 127.0.0.1")
                .shoot("broker-none");
    }

    /** Returns the port on which it listens. */
    private int addAndApproveABroker(Screen screen, Product product) throws IOException {
        screen.click("Add a broker…").sees("--allow-paths " + binlogs).sees("--allow-from 127.0.0.1 ");
        screen.sees("tailrace-broker install")
                .click("As a service, which takes root or an administrator")
                .sees("tailrace-broker run");
        paste(product, screen.valueOf("the command") + " --name db-1 --listen 127.0.0.1:0");
        screen.sees("db-1 has joined").shoot("broker-add").click("Close");
        screen.sees("Awaiting approval")
                .sees("audit.log")
                .shoot("broker-awaiting")
                .click("Approve…");
        screen.sees("Approve db-1?")
                .sees(binlogs)
                .shoot("broker-approve")
                .click("Approve broker")
                .sees("Listening");

        JsonNode broker = product.broker("db-1");
        int port = BrokerAddress.parse(broker.path("listen").asText())
                .orElseThrow()
                .port();
        screen.sees(broker.path("fingerprint").asText().substring(48)).sees("127.0.0.1:" + port);
        assertThat(screen.valueOf("User")).as("the draft").isEqualTo(source.user());
        return port;
    }

    private void bindItAndTest(Screen screen, int port) {
        screen.click("Dial address…").type("Dial address", "not one").press(KeyCode.ENTER);
        screen.sees("is not an address that an agent can dial").shoot("broker-dial");
        screen.type("Dial address", "localhost:" + port).press(KeyCode.ENTER).stopsSeeing("Where agents dial");
        screen.sees("localhost:" + port).choose("Broker", "db-1");
        screen.type("Log path", folder.toString())
                .sees("is not among the folders of broker db-1")
                .shoot("broker-warning");
        screen.type("Log path", binlogs)
                .stopsSeeing("is not among the folders")
                .sees("Listening")
                .awaitIdle();
        screen.click("Test connection")
                .sees("Every requirement is met.")
                .shoot("wizard-broker")
                .click("Next");
    }

    private void finishTheWizard(Screen screen) {
        screen.sees("Connection to the target")
                .choose("Engine", "PostgreSQL")
                .describe(target.connectionSpec("reporting"))
                .choose("Encryption", "prefer")
                .click("Next");
        screen.sees(source.table("orders").toString())
                .click("Choose shown")
                .sees("1 of 1 chosen")
                .type("Target schema", "public")
                .choose("NUL in text", "Leave it out")
                .shoot("wizard-mappings")
                .click("Next");
        screen.click("Create tables").sees("The target is ready.").click("Next");
        screen.sees("NUL in text → Leave it out")
                .shoot("wizard-review-broker")
                .click("Start pipeline")
                .sees("Streaming");
    }

    private void mapAValueThatStopsIt(Screen screen, Product product) {
        source.execute("SET sql_mode = ''", "INSERT INTO orders VALUES (3, 'unshipped', '0000-00-00')");
        screen.sees("Column shipped of table public.orders cannot hold a zero date")
                .shoot("pipeline-value")
                .click("Choose a mapping");
        screen.choose("Zero date", "NULL")
                .click("Save")
                .sees("Saved.")
                .shoot("pipeline-mappings")
                .sees("Streaming");
        awaitRow(3, "unshipped");

        PipelineSpec spec = Json.MAPPER.convertValue(product.status(PIPELINE).path("spec"), PipelineSpec.class);
        assertThat(spec.source()).isEqualTo(new PipelineSpec.SourceSpec("shop", "directlog", "db-1", binlogs));
        assertThat(spec.targets().get(0).mappings().settings())
                .isEqualTo(Map.of("zero-date", "null", "nul-in-text", "remove"));
    }

    private void revokeTheBroker(Screen screen) {
        screen.click("Agents").click("db-1").sees("audit.log").shoot("brokers");
        assertThat(screen.canClick("Remove")).isFalse();

        screen.click("Revoke")
                .type("Type db-1 to confirm", "db-1")
                .click("Revoke broker")
                .sees("Revoked");
    }

    private void seeAColumnThatNoTypeHolds(Screen screen, Product product) {
        target.execute("CREATE TABLE prices (id int PRIMARY KEY, amount numeric(200, 100))");
        product.definePipeline("prices", "edge-1", target, source, "public.prices");
        screen.press(KeyCode.CONTROL, KeyCode.DIGIT1)
                .doubleClick("prices")
                .click("More")
                .click("Prepare…");
        screen.sees("The target has no type for some columns.")
                .sees("column amount")
                .sees("[COLUMN_DOES_NOT_FIT]")
                .shoot("prepare-no-type");
    }

    private void awaitRow(int id, String values) {
        Waiting.until(
                "order " + id + " on the target",
                () -> target.rows("SELECT concat_ws(' ', note, shipped) FROM orders WHERE id = " + id)
                        .equals(List.of(List.of(values))));
    }

    /** As a user does, on a host that has the distribution on its path. */
    private void paste(Product product, String command) throws IOException {
        ProcessBuilder shell = new ProcessBuilder("/bin/sh", "-c", "exec " + command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("logs/broker.log").toFile());
        shell.environment().clear();
        shell.environment().put("JAVA_HOME", System.getProperty("java.home"));
        shell.environment().put("PATH", product.launcher("tailrace-broker").getParent() + ":" + System.getenv("PATH"));
        started.add(shell.start());
    }
}
