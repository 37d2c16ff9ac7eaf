package dev.tailrace.postgres.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.connectors.jdbc.JdbcSession;
import dev.tailrace.mutation.Mutations;
import dev.tailrace.mutation.Playback;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.testkit.postgres.PostgresServer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The server's answers to a load's query: rows, tags and errors. */
class ConversationMutationTest {
    private static final int MAX_MESSAGE_BYTES = 1 << 20;

    @Test
    void anAnswerEndsInWholeRowsOrAFault() {
        Bytes rows = new Bytes(0);
        put(rows, '1', new Bytes(0));
        put(rows, '2', new Bytes(0));
        put(
                rows,
                'D',
                new Bytes(0).putShort(3).putInt(4).putInt(7).putInt(Row.NULL).putText("x".repeat(70)));
        put(rows, 'N', fields("SNOTICE", "C00000", "Mnote"));
        put(rows, 'C', Outbox.putString(new Bytes(0), "SELECT 1"));
        put(rows, 'Z', new Bytes(0).putByte('T'));
        Bytes error = new Bytes(0);
        put(
                error,
                'E',
                fields("SERROR", "C23505", "Mduplicate key", "DKey (id)=(1) exists.", "P12", "tt", "nt_pkey", "L666"));
        put(error, 'Z', new Bytes(0).putByte('E'));
        byte[] refusal = Arrays.copyOf(error.array(), error.size());

        try (Connections connections =
                        new Connections(PostgresServer.shared().newDatabase().endpoint("shop"));
                PostgresConnection connection = connections.open()) {
            Mutations.of(Arrays.copyOf(rows.array(), rows.size()))
                    .feed(answer -> query(connections, connection, answer));
            Mutations.of(refusal).feed(answer -> {
                try {
                    query(connections, connection, answer);
                } catch (FaultException e) {
                    assertThat(e.fault()).hasNoNullFieldsOrProperties();
                }
            });
        }
    }

    private static void query(Connections connections, PostgresConnection connection, byte[] answer)
            throws ReflectiveOperationException {
        new Playback(answer).plugInto(JdbcSession.class, connection);
        new Conversation(connection, connections.faults(), MAX_MESSAGE_BYTES)
                .query(new Command("SELECT", "reading"), Parameters.NONE, "t", row -> {
                    Bytes copy = new Bytes(0).putShort(row.columns());
                    IntStream.range(0, row.columns()).forEach(column -> row.copyColumn(column, copy));
                    assertThat(copy.size()).isEqualTo(row.length());
                });
    }

    private static Bytes fields(String... fields) {
        return Outbox.putString(new Bytes(0), String.join("\0", fields)).putByte(0);
    }

    private static void put(Bytes answer, char kind, Bytes body) {
        answer.putByte(kind).putInt(Integer.BYTES + body.size()).put(body.array(), 0, body.size());
    }
}
