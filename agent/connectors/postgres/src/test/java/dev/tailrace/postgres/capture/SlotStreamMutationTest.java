package dev.tailrace.postgres.capture;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.engine.frames.FrameWriter;
import dev.tailrace.mutation.Mutations;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.wire.Inbox;
import dev.tailrace.postgres.wire.Outbox;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The walsender's messages around those that the decoder reads: data, keepalives, notices and errors. */
class SlotStreamMutationTest {
    private static final int MAX_ROW_BYTES = 1 << 20;

    @Test
    void aStreamEndsInAFault() {
        Bytes said = new Bytes(0);
        put(said, 'd', new Bytes(0).putByte('k').putLong(8).putLong(0).putByte(1));
        put(said, 'd', data().putByte('B').putLong(8).putLong(0).putInt(700));
        put(said, 'N', new Bytes(0).putByte(0));
        put(said, 'd', data().putByte('C').putByte(0).putLong(8).putLong(16).putLong(0));
        put(said, 'E', Outbox.putString(new Bytes(0), "C58P01").putByte(0));
        byte[] sound = Arrays.copyOf(said.array(), said.size());

        PostgresDatabase database = PostgresServer.shared().newDatabase();
        database.execute("CREATE PUBLICATION mutated");
        Position from = Position.of(
                database.number("SELECT lsn - '0/0' FROM pg_create_logical_replication_slot('mutated', 'pgoutput')"));
        try (Connections connections = new Connections(database.endpoint("shop"));
                SlotStream stream = SlotStream.open(connections, "mutated", 1, from, List.of(), MAX_ROW_BYTES)) {
            assertThatThrownBy(() -> play(stream, sound)).hasMessageContaining("a file of the log has been removed");
            Mutations.of(sound)
                    .feed(bytes -> assertThatThrownBy(() -> play(stream, bytes)).isInstanceOf(FaultException.class));
        } finally {
            database.drop();
        }
    }

    private static void play(SlotStream stream, byte[] bytes) throws ReflectiveOperationException {
        set(stream, "inbox", new Inbox(new ByteArrayInputStream(bytes), MAX_ROW_BYTES));
        set(stream, "decoder", new Decoder(List.of(), (table, columns) -> columns, MAX_ROW_BYTES));
        set(stream, "outbox", new Outbox(OutputStream.nullOutputStream()));
        set(stream, "delayMicros", 0L);
        FrameWriter sink = new FrameWriter(Position.of(0), 1, frame -> {});
        while (true) {
            stream.poll(sink);
        }
    }

    private static void set(SlotStream stream, String name, Object value) throws ReflectiveOperationException {
        Field field = SlotStream.class.getDeclaredField(name);
        field.setAccessible(true);
        field.set(stream, value);
    }

    private static Bytes data() {
        return new Bytes(0).putByte('w').putLong(8).putLong(8).putLong(0);
    }

    private static void put(Bytes said, char kind, Bytes body) {
        said.putByte(kind).putInt(Integer.BYTES + body.size()).put(body.array(), 0, body.size());
    }
}
