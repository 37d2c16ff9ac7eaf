package dev.tailrace.installers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import dev.tailrace.testkit.network.TcpProxy;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.product.Daemon;
import dev.tailrace.testkit.product.Product;
import dev.tailrace.testkit.sql.Database;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plants markers in rows and passwords, has real servers quote them in errors, and looks for them wherever they must not be. */
class DiagnosticsIT {
    private static final String MARKER = "planted";
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    @TempDir
    Path folder;

    @Test
    void noRowPasswordOrKeyIsInDiagnosticsTheStoreOrAnyLog() throws IOException {
        PostgresDatabase source = PostgresServer.shared().newDatabase();
        PostgresDatabase postgres = PostgresServer.shared().newDatabase();
        source.execute(
                "CREATE TABLE customer (id int PRIMARY KEY, name varchar(50)); INSERT INTO customer VALUES (1, 'planted-loaded')");
        try (MysqlServer server = MysqlServer.builder(MysqlRelease.MARIADB).start();
                Product product = Product.start(Distribution.HOME, folder)) {
            Daemon agent = product.startAgent(
                    "edge",
                    "-Dtailrace.logLevel=DEBUG -Dunrelated=planted-in-an-option",
                    Map.of("TAILRACE_SECRET_ANY", "planted-in-a-variable"));
            MysqlDatabase mariadb = server.newDatabase("copy");
            Map<String, Database> targets = Map.of("to-postgres", postgres, "to-mariadb", mariadb);
            targets.forEach((name, target) -> {
                product.definePipeline(name, "edge", source, target, "public.*");
                product.prepareAndStart(name);
                product.awaitCaughtUp(name, PATIENCE);
            });
            postgres.execute("CREATE UNIQUE INDEX ON customer (name)");
            mariadb.execute("CREATE UNIQUE INDEX one_each ON customer (name)");
            for (Database target : targets.values()) {
                assertThatThrownBy(() -> target.execute("INSERT INTO customer VALUES (2, 'planted-loaded')"))
                        .hasStackTraceContaining("planted-loaded");
            }

            source.execute("INSERT INTO customer VALUES (2, 'planted-loaded')");
            product.apply(
                            "connections: [{name: wrong, engine: postgres, host: %s, port: %d, database: d, user: u, password: planted-password, encryption: prefer}]"
                                    .formatted(source.host(), source.port()))
                    .succeeded();
            assertThat(product.cli("connection", "test", "wrong").code()).isEqualTo(1);

            List<String> forbidden = new ArrayList<>(List.of(
                    MARKER,
                    product.password(),
                    source.connectionSpec("s").password().reveal(),
                    "PRIVATE KEY"));
            forbidden.add(Files.readAllLines(product.appliance().folder().resolve("passwords.key"))
                    .get(1));
            for (String pipeline : targets.keySet()) {
                assertThat(product.cli("pipeline", "wait", pipeline, "--caught-up", "--timeout", "90s")
                                .code())
                        .isEqualTo(1);
                Map<String, String> parts = diagnose(product, pipeline);
                assertThat(parts.get("agent/agent.log"))
                        .contains(product.status(pipeline).at("/fault/code").asText("no fault"));
                assertThat(parts)
                        .containsKeys(
                                "appliance/appliance.log",
                                "pipeline/status.json",
                                "pipeline/configuration.json",
                                "agent/threads.txt");
                assertThat(parts)
                        .allSatisfy((name, text) -> assertThat(text).as(name).doesNotContain(forbidden));
            }
            agent.await("an alert", () -> product.cli("alert", "list").out().contains("pipeline to-mariadb"));

            agent.stop();
            product.appliance().stop();
            List<Path> files = new ArrayList<>(List.of(
                    product.appliance().folder().resolve("store.mv.db"),
                    agent.logFile(),
                    product.appliance().logFile()));
            files.addAll(List.of(
                    agent.folder().resolve("logs/agent.log"),
                    product.appliance().folder().resolve("logs/appliance.log")));
            for (Path file : files) {
                assertThat(Files.readString(file, ISO_8859_1))
                        .as(file.toString())
                        .contains("to-mariadb")
                        .doesNotContain(forbidden);
            }
        } finally {
            postgres.drop();
        }
    }

    @Test
    void anAdminSavesTheRecordThatCouldNotBeReadAndItStaysOnTheAgent() throws IOException {
        PostgresDatabase target = PostgresServer.shared().newDatabase();
        try (MysqlServer server = MysqlServer.builder(MysqlRelease.MARIADB).start();
                Product product = Product.start(Distribution.HOME, folder)) {
            MysqlDatabase source = server.newDatabase("shop");
            source.execute("CREATE TABLE customer (id int PRIMARY KEY, name varchar(50))");
            Daemon agent = product.startAgent("edge");
            product.definePipeline("shop", "edge", source, target, "shop.*");
            product.prepareAndStart("shop");
            product.awaitCaughtUp("shop", PATIENCE);
            assertThat(product.cli("pipeline", "save-raw-log", "shop").err()).contains("[NO_RAW_LOG]");
            product.cli("pipeline", "pause", "shop").succeeded();
            source.execute("INSERT INTO customer VALUES (1, 'planted-in-the-log')");
            Path binlog = server.binlogFolder().resolve(source.text("SHOW MASTER STATUS"));
            try (FileChannel file = FileChannel.open(binlog, StandardOpenOption.WRITE)) {
                file.write(
                        ByteBuffer.wrap(new byte[] {'!'}),
                        Files.readString(binlog, ISO_8859_1).lastIndexOf("in-the-log"));
            }

            product.cli("pipeline", "start", "shop");

            assertThat(savedRecord(product, agent)).contains("planted-!n-the-log");
            assertThat(product.status("shop").at("/fault/code").asText()).isEqualTo("LOG_DAMAGED");
        } finally {
            target.drop();
        }
    }

    @Test
    void soItIsWithAMessageFromPostgres() throws IOException {
        PostgresDatabase source = PostgresServer.shared().newDatabase();
        PostgresDatabase target = PostgresServer.shared().newDatabase();
        source.execute("CREATE TABLE customer (id int PRIMARY KEY, name text)");
        try (TcpProxy proxy = TcpProxy.to(source.port());
                Product product = Product.start(Distribution.HOME, folder)) {
            Daemon agent = product.startAgent("edge");
            product.definePipeline("shop", "edge", source.at(source.host(), proxy.port()), target, "public.*");
            product.prepareAndStart("shop");
            product.awaitCaughtUp("shop", PATIENCE);

            // pgoutput's mark of a binary value, and then the value with its length.
            proxy.damage("b\0\0\0\7planted");
            source.execute("INSERT INTO customer VALUES (1, 'planted')");

            assertThat(savedRecord(product, agent)).contains("!\0\0\0\7planted");
        } finally {
            target.drop();
        }
    }

    /** Waits for the pipeline to fail, and checks that what it could not read stays on the agent. */
    private String savedRecord(Product product, Daemon agent) throws IOException {
        assertThat(product.cli("pipeline", "wait", "shop", "--caught-up", "--timeout", "90s")
                        .code())
                .isEqualTo(1);
        Path saved = Path.of(product.cli("pipeline", "save-raw-log", "shop", "-o", "json")
                .succeeded()
                .json()
                .path("file")
                .asText());
        assertThat(saved).startsWith(agent.folder());
        assertThat(diagnose(product, "shop").values()).noneMatch(text -> text.contains(MARKER));
        return Files.readString(saved, ISO_8859_1);
    }

    private Map<String, String> diagnose(Product product, String pipeline) throws IOException {
        Path file = folder.resolve(pipeline + ".zip");
        assertThat(product.cli("pipeline", "diagnostics", pipeline, "--out", file.toString())
                        .succeeded()
                        .err())
                .isEmpty();
        Map<String, String> parts = new TreeMap<>();
        try (var zip = new ZipInputStream(Files.newInputStream(file))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                parts.put(entry.getName(), new String(zip.readAllBytes(), UTF_8));
            }
        }
        return parts;
    }
}
