package dev.tailrace.installers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.testkit.machine.Exit;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.product.Product;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PostgreSQL and MySQL, both written, through the launchers. */
class BothDirectionsIT {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final List<String> PIPELINES = List.of("shop", "shop-back");

    @TempDir
    Path folder;

    private final PostgresDatabase east = PostgresServer.shared().newDatabase();
    private final MysqlDatabase west =
            MysqlServer.shared(MysqlRelease.MYSQL_8_4).newDatabase();
    private Product product;

    @AfterEach
    void drop() {
        product.close();
        east.drop();
        west.drop();
    }

    @Test
    void bothSidesEndWithTheLatestCommitsAndRecordTheirConflicts() {
        east.execute(
                "CREATE TABLE item (id int PRIMARY KEY, name varchar(20))",
                "INSERT INTO item SELECT n, 'loaded' FROM generate_series(1, 3) n");
        product = Product.start(Distribution.HOME, folder);
        product.startAgent("edge");
        product.definePipeline("shop", "edge", east, west, "public.item");
        product.prepareAndStart("shop");
        product.awaitCaughtUp("shop", PATIENCE);

        startsTheWayBack();
        carriesWritesBothWays();
        settlesWhatWasWrittenApart();
        countsAndRecordsTheConflicts();
    }

    private void startsTheWayBack() {
        String[] reverse = {"pipeline", "reverse", "shop", "--conflicts", "latest-commit"};
        Exit refused = product.cli(reverse);
        List<String> statements = refused.err()
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith("ALTER TABLE"))
                .toList();
        assertThat(refused.code()).as("%s", refused).isOne();
        assertThat(statements).as("%s", refused).singleElement().asString().endsWith("REPLICA IDENTITY FULL;");

        east.execute(statements.get(0));
        product.cli(reverse).succeeded();
        product.awaitCaughtUp("shop-back", PATIENCE);
    }

    private void carriesWritesBothWays() {
        east.execute("INSERT INTO item VALUES (4, 'east')");
        west.execute("INSERT INTO item VALUES (5, 'west')");

        assertBothHold("1 loaded", "2 loaded", "3 loaded", "4 east", "5 west");
    }

    private void settlesWhatWasWrittenApart() {
        PIPELINES.forEach(pipeline -> product.cli("pipeline", "pause", pipeline).succeeded());
        east.execute("UPDATE item SET name = 'earlier' WHERE id IN (1, 3)");
        west.execute(
                "UPDATE item SET name = 'later' WHERE id = 1",
                "UPDATE item SET name = 'earlier' WHERE id = 2",
                "DELETE FROM item WHERE id = 3",
                "INSERT INTO item VALUES (6, 'earlier')");
        east.execute("UPDATE item SET name = 'later' WHERE id = 2", "INSERT INTO item VALUES (6, 'later')");
        PIPELINES.forEach(
                pipeline -> product.cli("pipeline", "resume", pipeline).succeeded());

        assertBothHold("1 later", "2 later", "4 east", "5 west", "6 later");
    }

    private void countsAndRecordsTheConflicts() {
        Waiting.until("the conflicts to be reported", () -> {
            JsonNode status = product.status("shop");
            return Stream.of("/progress/conflicts", "/counterpart/conflicts")
                    .allMatch(side -> status.at(side).path("bothInserted").asInt() > 0);
        });
        assertThat(product.cli("pipeline", "status", "shop").succeeded().out())
                .contains("Way back     shop-back", "the latest commit wins")
                .containsPattern("shop-target +1 +2 +1 +2 .*tailrace_conflicts")
                .containsPattern("shop-source +1 +2 +1 +2 .*tailrace.conflicts");
        assertThat(east.number("SELECT count(*) FROM tailrace.conflicts")).isEqualTo(4);
        assertThat(west.number("SELECT count(*) FROM tailrace_conflicts")).isEqualTo(4);
    }

    private void assertBothHold(String... rows) {
        PIPELINES.forEach(pipeline -> product.awaitCaughtUp(pipeline, PATIENCE));
        String query = "SELECT concat(id, ' ', name) FROM item ORDER BY id";
        assertThat(east.column(query)).as("east").containsExactly(rows);
        assertThat(west.column(query)).as("west").containsExactly(rows);
    }
}
