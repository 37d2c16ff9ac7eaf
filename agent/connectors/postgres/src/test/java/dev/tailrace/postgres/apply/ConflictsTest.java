package dev.tailrace.postgres.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.PostgresConnector;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.target.Crossing;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetSession;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConflictsTest {
    @Test
    void aDatabaseThatLacksACharacterRecordsItsEscape() {
        PostgresDatabase database =
                PostgresServer.shared().database("postgres").newSibling("conflicts_in_latin1", "ENCODING LATIN1");
        try (Target target = new PostgresConnector().target(database.endpoint("target"));
                TargetSession session = target.open(new Tenure("0123456789abcdef", 1, 1))) {
            assertThat(session.ledger().claim()).isEmpty();
            Crossing crossing = session.crossing().orElseThrow();
            crossing.prepare();

            crossing.record(List.of(new Crossing.Conflict(
                    "back",
                    new TableName("public", "t"),
                    "{\"id\":\"€\"}",
                    Crossing.Write.INSERT,
                    Instant.EPOCH,
                    Crossing.Write.INSERT,
                    Instant.EPOCH,
                    false,
                    "{\"name\":\"🚣\"}")));
            session.commit();

            assertThat(database.text("SELECT row_key || incoming_row FROM tailrace.conflicts"))
                    .isEqualTo("{\"id\":\"\\u20ac\"}{\"name\":\"\\ud83d\\udea3\"}");
        } finally {
            database.drop();
        }
    }
}
