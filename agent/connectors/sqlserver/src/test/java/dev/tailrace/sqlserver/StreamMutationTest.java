package dev.tailrace.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.sqlserver.database.CaptureMode;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.standin.SqlServerDatabase;
import dev.tailrace.sqlserver.standin.source.SourceFixture;
import dev.tailrace.sqlserver.standin.source.StandInSource;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** {@code fn_dblog} verifies nothing for its caller, so through it any damage reaches the decoder. */
class StreamMutationTest {
    private static final int ROUNDS = 250;

    @Test
    void aStreamOfDamagedRecordsGoesOnOrEndsInACodedFault() {
        try (StandInSource shop = new StandInSource(SourceFixture.folder(), true)) {
            SqlServerDatabase sql = shop.sql();
            sql.execute(
                    "CREATE TABLE item (id INT PRIMARY KEY, name VARCHAR(50), stock INT)",
                    "INSERT INTO item VALUES (1, 'bolt', 5)");
            try (Tap tap = new Tap(sql, shop.folder, CaptureMode.POLLING, "item")) {
                Position start = tap.position;
                sql.execute(
                        "UPDATE item SET name = 'longer bolt'",
                        "BEGIN TRANSACTION",
                        "DELETE FROM item",
                        "ROLLBACK",
                        "ALTER TABLE item DROP COLUMN name");
                sql.execute(
                        "INSERT INTO item VALUES (2, 1)",
                        "ALTER TABLE item ADD size INT",
                        "UPDATE item SET size = 3",
                        "TRUNCATE TABLE item");
                List<String> sound = tap.read();
                Random random = new Random(1);
                Set<String> outcomes = new TreeSet<>();

                for (int round = 0; round < ROUNDS; round++) {
                    Runnable mend = shop.damageRecord(Lsn.of(start), random);
                    tap.position = start;
                    try {
                        outcomes.add(tap.read().equals(sound) ? "same" : "other");
                    } catch (FaultException e) {
                        outcomes.add(e.fault().code());
                    }
                    mend.run();
                }

                assertThat(outcomes)
                        .contains("same", "LOG_DAMAGED", "LOG_RECORD_UNKNOWN")
                        .isSubsetOf("same", "other", "LOG_DAMAGED", "LOG_RECORD_UNKNOWN", "VALUE_UNREADABLE");
            }
        }
    }
}
