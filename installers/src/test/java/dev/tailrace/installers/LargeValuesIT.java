package dev.tailrace.installers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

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
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Values of nearly a fifth of the heap, through several pipelines of one agent at once. */
class LargeValuesIT {
    private static final int VALUE_BYTES = (Scale.FULL ? 200 : 40) << 20;
    private static final String HEAP = Scale.FULL ? "-Xmx1g" : "-Xmx256m";
    private static final Duration LIMIT = Duration.ofMinutes(10);

    /** What each engine must escape, a letter of two bytes, and a length that no buffer's is a multiple of. */
    private static final String SEED = "tab\t line\n slash\\ quote' é 0123456789 abcdefghijklmnopqrs";

    @TempDir
    Path folder;

    private record Route(String name, Database source, Database target) {}

    @Test
    void pipelinesTakeTurnsAtLoadingAndStreamingThem() {
        try (PostgresServer postgres =
                        PostgresServer.builder().setting("max_wal_size", "8GB").start();
                MysqlServer mysql = MysqlServer.builder(MysqlRelease.MYSQL_8_4).start();
                MysqlServer withoutStreams = Scale.FULL
                        ? MysqlServer.builder(MysqlRelease.MYSQL_8_4)
                                .setting("local_infile", "OFF")
                                .start()
                        : null;
                Product product = Product.start(Distribution.HOME, folder)) {
            List<Database> sources = List.of(postgres.newDatabase(), mysql.newDatabase());
            List<Route> routes = new ArrayList<>(List.of(
                    new Route("pg-my", sources.get(0), mysql.newDatabase()),
                    new Route("my-pg", sources.get(1), postgres.newDatabase())));
            if (withoutStreams != null) {
                routes.add(new Route("pg-pg", sources.get(0), postgres.newDatabase()));
                routes.add(new Route("my-my", sources.get(1), withoutStreams.newDatabase()));
            }
            for (Database source : sources) {
                create(source);
                source.execute(insertText(source, 1), insertBinary(source, 2));
            }
            Daemon agent = product.startAgent("edge", HEAP, Map.of());
            for (Route route : routes) {
                product.definePipeline(
                        route.name(), "edge", route.source(), route.target(), schemaOf(route.source(), "doc") + ".*");
                product.cli("pipeline", "prepare", route.name()).succeeded();
            }
            routes.forEach(route ->
                    product.cli("pipeline", "start", route.name(), "--yes").succeeded());
            awaitEqual(product, routes);

            for (Database source : sources) {
                source.execute(
                        "BEGIN",
                        insertText(source, 3),
                        "UPDATE doc SET image = " + binary(source, 4) + " WHERE id = 2",
                        "DELETE FROM doc WHERE id = 1",
                        "COMMIT");
                if (Scale.FULL) {
                    source.execute(
                            insertBinary(source, 5),
                            "UPDATE doc SET note = 'short' WHERE id = 3",
                            "UPDATE doc SET id = 6 WHERE id = 5",
                            "INSERT INTO keyless VALUES (1, " + text(source, 7) + ")",
                            "UPDATE keyless SET body = " + text(source, 8),
                            "UPDATE keyless SET n = 2");
                }
            }
            awaitEqual(product, routes);

            Route first = routes.get(0);
            try (SqlSession inTheWay = first.target().session()) {
                inTheWay.execute("BEGIN", "SELECT id FROM doc WHERE id = 3 FOR UPDATE");
                first.source().execute("UPDATE doc SET body = " + text(first.source(), 9) + " WHERE id = 3");
                // The target is asked for the row only once all of it has come out of the spool.
                agent.await(
                        "a write that waits for its row",
                        () -> mysql.database("mysql").number("SELECT count(*) FROM performance_schema.data_lock_waits")
                                > 0);
                agent.kill();
            }
            agent.start();
            awaitEqual(product, routes);

            assertThat(agent.log()).doesNotContain("OutOfMemoryError", "is used up", " ERROR ");
        }
    }

    private static void create(Database source) {
        boolean postgres = source instanceof PostgresDatabase;
        String text = postgres ? "text" : "longtext";
        source.execute(
                "CREATE TABLE doc (id int PRIMARY KEY, body %s, image %s, note %1$s)"
                        .formatted(text, postgres ? "bytea" : "longblob"),
                "CREATE TABLE keyless (n int, body " + text + ")");
        if (postgres) {
            source.execute("ALTER TABLE keyless REPLICA IDENTITY FULL");
        }
    }

    /** What follows the large value is enough to make a buffer grow that has room only for that. */
    private static String insertText(Database source, int id) {
        return "INSERT INTO doc VALUES (" + id + ", " + text(source, id) + ", NULL, repeat('n', 20000))";
    }

    private static String insertBinary(Database source, int id) {
        return "INSERT INTO doc VALUES (" + id + ", NULL, " + binary(source, id) + ", repeat('n', 20000))";
    }

    private static String text(Database source, int variant) {
        String seed = SEED + variant;
        return "repeat("
                + (source instanceof PostgresDatabase ? PostgresDatabase.literal(seed) : MysqlDatabase.literal(seed))
                + ", " + VALUE_BYTES / seed.getBytes(UTF_8).length + ")";
    }

    private static String binary(Database source, int variant) {
        String hex = "00ff80" + HexFormat.of().formatHex((SEED + variant).getBytes(UTF_8));
        String repeated = "repeat('" + hex + "', " + VALUE_BYTES / (hex.length() / 2) + ")";
        return source instanceof PostgresDatabase ? "decode(" + repeated + ", 'hex')" : "unhex(" + repeated + ")";
    }

    private static void awaitEqual(Product product, List<Route> routes) {
        for (Route route : routes) {
            product.awaitCaughtUp(route.name(), LIMIT);
            assertThat(content(route.target())).as(route.name()).isNotEmpty().isEqualTo(content(route.source()));
        }
    }

    private static List<List<String>> content(Database side) {
        String schema = schemaOf(side, "doc");
        return side.rows("SELECT id, md5(body), md5(image), md5(note) FROM " + schema + ".doc UNION ALL "
                + "SELECT -n, md5(body), NULL, NULL FROM " + schema + ".keyless ORDER BY 1");
    }

    private static String schemaOf(Database side, String table) {
        return side.text(
                side instanceof PostgresDatabase
                        ? "SELECT schemaname FROM pg_tables WHERE tablename = '" + table + "'"
                        : "SELECT database()");
    }
}
