package dev.tailrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Json;
import dev.tailrace.api.Routes;
import dev.tailrace.api.connections.TestReport;
import dev.tailrace.api.connections.TestRequest;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.tables.TableList;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TableSummary;
import dev.tailrace.cli.User.Outcome;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConnectionCommandsTest extends ScriptedCommands {
    @Test
    void aConnectionTestIsAChecklistThatFailsTheCommand() {
        List<Check> checks = List.of(
                Check.passed("login", "as replicator"),
                Check.failed("wal_level", BROKEN, "ALTER SYSTEM SET wal_level = logical"));
        appliance.on(Routes.TEST_CONNECTION, new TestReport("shop", "edge-2", List.of(Role.TARGET), false, checks));

        Outcome outcome = user.run("connection", "test", "shop", "--as", "target", "--agent", "edge-2");

        assertThat(outcome.out()).isEqualTo("""
                Connection shop as target, from agent edge-2:
                ok    login: as replicator
                FAIL  wal_level: It broke.
                      Mend it. [LATER_CODE]
                          ALTER SYSTEM SET wal_level = logical;
                """);
        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(appliance.requests(Routes.TEST_CONNECTION)).containsExactly(new TestRequest("edge-2", Role.TARGET));
    }

    @Test
    void tablesLineUpWithWideAndControlCharacters() throws IOException {
        List<TableSummary> tables = Stream.of("注文", "e\u0301", "a\u009b\u202e")
                .map(name -> new TableSummary(new TableName("s", name), 1200, null))
                .toList();
        appliance.on(Routes.LIST_TABLES, new TableList(tables));

        assertThat(user.run("connection", "tables", "shop").out().lines())
                .containsExactly(
                        "TABLE            ESTIMATED ROWS  REPLICABLE",
                        "s.注文                    1,200  yes",
                        "s.e\u0301                       1,200  yes",
                        "s.a\\u009b\\u202e           1,200  yes");
        String json = user.run("connection", "tables", "shop", "-o", "json").out();
        assertThat(json).doesNotContain("\u009b");
        assertThat(Json.MAPPER.readValue(json, TableSummary[].class)).containsExactlyElementsOf(tables);
    }
}
