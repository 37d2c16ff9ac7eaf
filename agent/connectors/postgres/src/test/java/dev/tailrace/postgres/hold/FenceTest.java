package dev.tailrace.postgres.hold;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.capture.SlotStream;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.postgres.log.Holder;
import dev.tailrace.postgres.log.Lineage;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.LogHold;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class FenceTest {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY)";
    private static final List<TableName> T = List.of(new TableName("public", "t"));

    private static PostgresHold successorOf(Held held) {
        Tenure later = new Tenure(held.tenure.pipelineId(), held.tenure.load(), held.tenure.epoch() + 1);
        return new PostgresHold(held.connections, new Lineage(held.connections), later);
    }

    @ParameterizedTest
    @ValueSource(ints = {14, 18})
    void onceASuccessorHasLookedAnEarlierEpochChangesNothing(int version) {
        try (Held held = Held.of(version, TABLE)) {
            Position start = held.take().start();
            held.database.execute("INSERT INTO t VALUES (1)");
            Position end = Position.of(held.database.number("SELECT pg_current_wal_lsn() - '0/0'"));
            PostgresHold successor = successorOf(held);

            LogHold.Inspection first = successor.inspect(held.layouts, held.baseline);

            assertThat(first.doubts()).as("the claim is no alteration").isEmpty();
            assertThatThrownBy(() -> held.hold.take(T)).hasMessageContaining("FENCED");
            assertThatThrownBy(() -> held.hold.cover(List.of(), List.of(), held.baseline))
                    .hasMessageContaining("FENCED");
            assertThatThrownBy(() -> held.hold.advance(end)).hasMessageContaining("FENCED");
            assertThatThrownBy(() -> SlotStream.open(
                            held.connections, held.name, held.tenure.epoch(), start, held.layouts, 1 << 20))
                    .hasMessageContaining("FENCED");
            assertThat(held.database.column("SELECT tablename FROM pg_publication_tables"))
                    .containsExactly("t");
            assertThat(held.database.number(
                            "SELECT confirmed_flush_lsn - '0/0' FROM pg_replication_slots WHERE slot_name = '"
                                    + held.name + "'"))
                    .isEqualTo(start.number());
            successor.release();
            assertThat(held.left()).isEmpty();
        }
    }

    @Test
    void anEpochThatFrozeWhileItTookTheHoldKeepsNoLockAndCommitsNothing() throws SQLException {
        try (Held held = Held.of(18, TABLE);
                PostgresConnection frozen =
                        held.connections.open(Holder.applicationName(held.name, held.tenure.epoch()))) {
            Sql.execute(frozen, "CREATE PUBLICATION " + held.name);
            Sql.execute(frozen, "BEGIN");
            Sql.execute(frozen, "ALTER PUBLICATION " + held.name + " ADD TABLE public.t");

            successorOf(held).take(T);

            assertThatThrownBy(() -> Sql.execute(frozen, "COMMIT")).isInstanceOf(SQLException.class);
            assertThat(held.left()).containsExactly(held.name, held.name);
        }
    }
}
