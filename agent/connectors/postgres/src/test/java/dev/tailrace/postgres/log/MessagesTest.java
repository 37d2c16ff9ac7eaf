package dev.tailrace.postgres.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.target.Crossing;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stream asks for logical messages to get marks, and so gets everyone's. */
class MessagesTest {
    @ParameterizedTest
    @ValueSource(ints = {14, 18})
    void passesOverOthersMessagesOfAnySizeAndStillProvesItsLog(int version) {
        PostgresDatabase database = PostgresServer.shared(version).newDatabase();
        try (Follower follower = new Follower(database)) {
            // The first is beyond a follower's limit on rows.
            Map.of("audit", 2_200_000, "", 0, Marks.PREFIX + "s", 9, Marks.PREFIX, Crossing.MAX_MARK_CHARACTERS + 1)
                    .forEach((prefix, size) -> {
                        String emit = "SELECT pg_logical_emit_message(%s, '" + prefix + "', repeat('x', " + size + "))";
                        database.execute(
                                emit.formatted(false), "BEGIN", emit.formatted(true), Follower.WRITE, "COMMIT");
                    });
            database.execute("SELECT pg_logical_emit_message(true, 'audit', 'alone')");
            assertThat(follower.read()).isEqualTo(4);
            assertThat(follower.watch()).isEmpty();

            database.execute("SELECT pg_logical_emit_message(false, '" + Marks.PREFIX + "', 'outside')");
            assertThat(follower.read()).isZero();
            assertThat(follower.marks).isEmpty();
        } finally {
            database.drop();
        }
    }

    /** That wakes a server which has slept through the commit of the next mark. */
    @Test
    void speaksUpUnaskedWhenTheLogFallsSilentAfterAMark() {
        PostgresDatabase database = PostgresServer.shared(18).newDatabase();
        try (Follower follower = new Follower(database);
                ChangeStream stream = follower.stream(follower.tenure.epoch())) {
            ChangeSink sink = follower.sink();
            database.execute("SELECT pg_logical_emit_message(true, '" + Marks.PREFIX + "', 'beacon')");
            for (int silent = 0; silent < 4; ) {
                Position before = follower.position;
                stream.poll(sink);
                silent = follower.marks.isEmpty() || !follower.position.equals(before) ? 0 : silent + 1;
            }

            Waiting.until(
                    "word from the stream",
                    () -> database.number(
                                    "SELECT count(write_lsn) FROM pg_stat_replication JOIN pg_replication_slots ON pid = active_pid"
                                            + " WHERE slot_name = '" + follower.slot + "'")
                            == 1);
        } finally {
            database.drop();
        }
    }
}
