package dev.tailrace.installers.console;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.api.Routes;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.client.ApplianceAddress;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.Certificates;
import dev.tailrace.client.Proxies;
import dev.tailrace.client.session.SavedSession;
import dev.tailrace.client.session.SessionFile;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.postgres.PostgresComparison;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.product.Product;
import dev.tailrace.testkit.sql.SqlSession;
import dev.tailrace.testkit.sql.Traffic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** The console against the packaged appliance and agent, and a real PostgreSQL. */
@Isolated("it takes over the pointer and the keyboard, and gets the processors to itself")
class ConsoleIT {
    private static final Path DISTRIBUTION = Path.of(System.getProperty("tailrace.distribution"));

    @TempDir
    Path folder;

    private PostgresDatabase source;
    private PostgresDatabase target;

    @BeforeAll
    static void needsADisplay() {
        Screen.assumeDisplay();
    }

    @BeforeEach
    void createShop() {
        source = PostgresServer.shared().newDatabase();
        target = PostgresServer.shared().newDatabase();
        source.execute(
                "CREATE TABLE customers (id int PRIMARY KEY, name text)",
                "CREATE TABLE order_lines (id int PRIMARY KEY, amount numeric(10, 2))",
                "INSERT INTO customers SELECT g, 'customer ' || g FROM generate_series(1, 500) g",
                "INSERT INTO order_lines SELECT g, g FROM generate_series(1, 2000) g",
                "ANALYZE");
    }

    @Test
    void aNewUserGetsFromSignInToAStreamingPipeline() throws Exception {
        source.execute("CREATE TABLE clicks (at timestamptz)");
        target.execute(
                "CREATE TABLE customers (id int PRIMARY KEY, name text)",
                "INSERT INTO customers VALUES (0, 'left over')");
        try (Product product = Product.start(DISTRIBUTION, folder);
                Screen screen = new Screen(folder.resolve("console"))) {
            screen.sees("Sign in to your appliance.")
                    .type("Appliance", product.url())
                    .type("Email", Product.ADMIN)
                    .type("Password", product.password())
                    .shoot("sign-in")
                    .press(KeyCode.ENTER);
            String fingerprint =
                    Certificates.fingerprint(Certificates.fromPem(Files.readString(product.caFile()), "ca.pem"));
            screen.sees(fingerprint.substring(0, 47)).shoot("first-contact").click("It matches, sign in");
            screen.sees("No pipelines yet").shoot("overview-empty").press(KeyCode.CONTROL, KeyCode.N);

            screen.sees("No agent can run this pipeline yet.")
                    .shoot("wizard-no-agent")
                    .click("Add an agent…")
                    .sees("--join-code tr1.");
            product.joinAgent("edge-1", "", Map.of());
            screen.sees("edge-1 has joined")
                    .shoot("add-agent")
                    .click("Review")
                    .sees("Approve edge-1?")
                    .shoot("approve")
                    .click("Approve agent");
            screen.stopsSeeing("Approve edge-1?")
                    .sees("An agent moves the rows")
                    .stopsSeeing("No agent can run")
                    .choose("Source engine", "PostgreSQL")
                    .shoot("wizard-agent")
                    .click("Next");

            describe(screen, "shop", source)
                    .click("Test connection")
                    .sees("Every requirement is met.")
                    .shoot("wizard-source")
                    .click("Next");
            describe(screen.sees("Connection to the target"), "reporting", target);
            screen.click("Back").sees("Connection to the source").click("Next").sees("Connection to the target");
            assertThat(screen.valueOf("Name")).isEqualTo("reporting");

            // The sign-in ends in the middle of the draft.
            product.appliance().stop();
            screen.sees("The appliance does not answer.").shoot("appliance-lost");
            product.appliance().start();
            screen.stopsSeeing("The appliance does not answer.");
            try (ApplianceClient same = new SessionFile(folder.resolve("console/sign-in.json"))
                    .read()
                    .client(Proxies.NONE)) {
                same.call(Routes.SIGN_OUT);
                screen.sees("Sign in again")
                        .shoot("sign-in-again")
                        .type("Password", product.password())
                        .press(KeyCode.ENTER)
                        .stopsSeeing("Sign in again");
            }
            assertThat(screen.valueOf("Database"))
                    .isEqualTo(target.connectionSpec("reporting").fields().get("database"));
            screen.click("Next");

            screen.sees("It has no primary key.")
                    .click("Choose shown")
                    .sees("2 of 3 chosen")
                    .shoot("wizard-tables")
                    .click("Next");
            screen.sees("CREATE TABLE \"public\".\"order_lines\"").shoot("wizard-prepare");
            assertThat(target.tables()).hasSize(1);
            screen.click("Create tables").sees("The target is ready.").click("Next");
            screen.sees("The load empties 1 table on reporting.")
                    .sees("public.customers")
                    .click("Export the pipeline file…")
                    .sees("name: shop-to-reporting")
                    .shoot("export")
                    .press(KeyCode.ESCAPE);
            screen.click("Start pipeline")
                    .sees("The load would empty tables that hold rows.")
                    .click("Empty these tables")
                    .shoot("wizard-review");

            // Leave was given for one table, and does not cover another that has gained rows since.
            target.execute("INSERT INTO order_lines VALUES (0, 0)");
            screen.click("Start pipeline").sees("The load empties 2 tables on reporting.");
            assertThat(target.number("SELECT count(*) FROM order_lines")).isEqualTo(1);
            screen.click("Empty these tables").click("Start pipeline");

            screen.sees("Streaming");
            source.execute("UPDATE customers SET name = upper(name)");
            product.awaitCaughtUp("shop-to-reporting", Duration.ofMinutes(1));
            PostgresComparison.assertEqual(
                    source,
                    target,
                    List.of(new TableName("public", "customers"), new TableName("public", "order_lines")));
            screen.click("Tables")
                    .sees("In step")
                    .shoot("pipeline-tables")
                    .sortByKeyboard("Rows copied")
                    .sortByKeyboard("Rows copied")
                    .seesAbove("public.order_lines", "public.customers")
                    .click("Log")
                    .sees("Now streaming.")
                    .shoot("pipeline-log");
            screen.click("Settings")
                    .type("Lag goal, in seconds", "45")
                    .shoot("pipeline-settings")
                    .click("Save")
                    .click("Summary")
                    .sees("Lag, goal 45s");
            screen.click("Pause")
                    .click("Pause pipeline")
                    .sees("Paused")
                    .click("Resume")
                    .sees("Streaming");
        }
    }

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

    @Test
    void anotherCaAtARememberedAddressIsRefusedUntilItsFileIsChosen() throws Exception {
        try (Product product = Product.start(DISTRIBUTION, folder);
                Product other = Product.start(DISTRIBUTION, Files.createDirectory(folder.resolve("other")))) {
            SessionFile file = new SessionFile(product.configFolder().resolve("sign-in.json"));
            SavedSession saved = file.read();
            file.write(saved.signedIn(
                            ApplianceAddress.parse(product.url()),
                            Certificates.fromPem(Files.readString(other.caFile()), "ca.pem"),
                            saved.session())
                    .signedOut());
            try (Screen screen = new Screen(product.configFolder())) {
                screen.type("Email", Product.ADMIN)
                        .type("Password", product.password())
                        .press(KeyCode.ENTER)
                        .sees("[APPLIANCE_CA_CHANGED]")
                        .shoot("ca-changed");
                assertThat(file.read().session()).isNull();

                screen.pick("Use a CA file…", other.caFile())
                        .sees("CA file chosen")
                        .click("Sign in")
                        .sees("[APPLIANCE_CERTIFICATE_UNTRUSTED]");
                screen.pick("CA file chosen", product.caFile())
                        .stopsSeeing("[APPLIANCE_CERTIFICATE_UNTRUSTED]")
                        .awaitIdle()
                        .click("Sign in")
                        .sees("No pipelines yet");
                assertThat(screen.survivesClosing()).isFalse();
            }
        }
    }

    @Test
    void aDraftOutlivesItsDiscardingAsAFileAndAnOutageShowsItsFirstFault() throws Exception {
        try (PostgresServer secure = PostgresServer.builder().tls().start();
                Product product = Product.start(DISTRIBUTION, folder)) {
            PostgresDatabase shop = secure.newDatabase();
            shop.execute(
                    "CREATE TABLE a (id int PRIMARY KEY)",
                    "CREATE TABLE b (id int PRIMARY KEY)",
                    "INSERT INTO b VALUES (1)",
                    "ANALYZE");
            Path ca = Files.writeString(
                    folder.resolve("shop-ca.pem"),
                    shop.connectionSpec("shop").fields().get("ca"));
            Path exported = folder.resolve("exported.yaml");
            product.startAgent("edge-1");
            try (Screen screen = new Screen(product.configFolder())) {
                screen.click("Create the first")
                        .sees("edge-1")
                        .choose("Source engine", "PostgreSQL")
                        .click("Next");
                screen.describe(shop.connectionSpec("shop"))
                        .sees("Password: The appliance stores it encrypted")
                        .shoot("field-help");
                screen.pick("Choose a file…", ca).sees("Remove the certificate").click("Next");
                describe(screen.sees("Connection to the target"), "reporting", target)
                        .click("Next");
                screen.seesAbove("public.a", "public.b")
                        .sortByKeyboard("Table")
                        .sortByKeyboard("Table")
                        .seesAbove("public.b", "public.a");
                screen.click("Choose shown")
                        .click("Next")
                        .click("Create tables")
                        .sees("The target is ready.")
                        .click("Next");
                screen.click("Export the pipeline file…")
                        .pick("Save…", folder.resolve("absent/exported.yaml"))
                        .sees("[FILE_UNUSABLE]")
                        .pick("Save…", exported)
                        .stopsSeeing("Save…");

                assertThat(screen.survivesClosing()).isTrue();
                screen.sees("The draft of your new pipeline is lost.")
                        .shoot("confirm-close")
                        .click("Cancel");
                screen.click("Discard").click("Discard draft").sees("No pipelines yet");
                screen.pick("Import…", exported)
                        .sees("Pipeline shop-to-reporting")
                        .shoot("import")
                        .click("Apply");
                screen.doubleClick("shop-to-reporting").click("Start").sees("Streaming");
                Waiting.until("the load", () -> target.number("SELECT count(*) FROM b") == 1);

                shop.execute("ALTER ROLE CURRENT_USER PASSWORD 'changed'");
                secure.stop();
                screen.sees("Restarting");
                secure.start();
                screen.sees("[LOGIN_REJECTED]");
                JsonNode first = product.status("shop-to-reporting").path("firstFault");
                screen.sees("First: " + first.path("message").asText())
                        .sees(first.path("remedy").asText() + " ["
                                + first.path("code").asText() + "]")
                        .shoot("pipeline-first-fault");

                // The agent can no longer log in to release the source.
                screen.click("Stop")
                        .click("Stop pipeline")
                        .stopsSeeing("Stop shop-to-reporting?")
                        .awaitIdle();
                screen.click("Stop")
                        .sees("The last attempt failed.")
                        .click("Do not wait for the agent")
                        .shoot("confirm-force")
                        .click("Stop pipeline")
                        .sees("Stopped");

                screen.click("Connections")
                        .seesAbove("reporting", "shop")
                        .sortByKeyboard("Name")
                        .sortByKeyboard("Name")
                        .seesAbove("shop", "reporting");
            }
        }
    }

    private static Screen describe(Screen screen, String name, PostgresDatabase database) {
        // From the password, by keyboard: past where it is kept, to the encryption, whose next choice is "prefer".
        return screen.describe(database.connectionSpec(name))
                .press(KeyCode.TAB)
                .press(KeyCode.TAB)
                .press(KeyCode.DOWN);
    }
}
