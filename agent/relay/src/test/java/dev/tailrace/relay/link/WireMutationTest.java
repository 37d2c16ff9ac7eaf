package dev.tailrace.relay.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.mutation.Mutations;
import dev.tailrace.relay.calls.Call;
import dev.tailrace.relay.calls.Exchange;
import dev.tailrace.relay.calls.HoldCall;
import dev.tailrace.relay.calls.Introduction;
import dev.tailrace.relay.calls.ReadCall;
import dev.tailrace.relay.calls.Shipment;
import dev.tailrace.relay.calls.SourceCall;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.testkit.machine.Machine;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Damaged bytes, from the packets up to the records in them, end in a fault. */
class WireMutationTest {
    private static final Tenure TENURE = new Tenure("0123456789abcdef", 3, 4);
    private static final Position POSITION = Position.of(255).withWitness(new byte[] {1, 2});
    private static final TableLayout TABLE = new TableLayout(
            new TableName("public", "account"),
            "1",
            List.of(new Column("id", LogicalType.INT32, "int", "23")),
            List.of(0),
            List.of());
    private static final Row ROW = new Row().wrap(new byte[] {0, 1, 0, 0, 0, 4, 0, 0, 0, 7}, 0, 10);
    private static final ReadCall.Reader READER = new ReadCall.Reader(1, 1000);

    @Test
    void whatAnApplyAgentSays() throws IOException {
        feed(
                exchange -> {
                    exchange.introduce(
                            new Introduction(TENURE.pipelineId(), "postgres", Map.of("host", "db"), "logical", null));
                    exchange.call(1, new SourceCall.Follow(TENURE, POSITION, List.of(TABLE), 1000), null);
                    exchange.sendReceipt(new SourceCall.Receipt(POSITION, POSITION));
                    exchange.call(1, new ReadCall.DigestKeys(READER, 2), Rows.of(ROW));
                },
                exchange -> {
                    exchange.opener();
                    exchange.opener();
                    exchange.receipt();
                    exchange.opener();
                    return exchange.keys(1000).size() == 1;
                });
    }

    @Test
    void whatACaptureAgentSays() throws IOException {
        Frame frame = new Frame();
        frame.body().putText("not read here");
        frame.mark(POSITION, false, false);
        Fault fault = PipelineFault.LOG_GAP.fault("Gone.");
        feed(
                exchange -> {
                    exchange.sendRow(ROW);
                    exchange.sendAnswer(new Call.Done(), 1);
                    exchange.sendAnswer(new HoldCall.Explained(new Evolution.Unlogged(fault)), 1);
                    exchange.sendUnread(new byte[] {1});
                    exchange.sendShipment(new Shipment(9, 8, 7, 6), frame);
                },
                exchange -> {
                    exchange.rows(1000, Allowance.UNSHARED, row -> {});
                    exchange.answer(HoldCall.Explained.class);
                    return exchange.shipment(new Frame()).equals(new Shipment(9, 8, 7, 6));
                });
    }

    @Test
    void aGreeting() throws IOException {
        ByteArrayOutputStream said = new ByteArrayOutputStream();
        Greeting.WORK.writeTo(said);
        Mutations.of(said.toByteArray())
                .declaring(IOException.class)
                .times(200)
                .feed(bytes -> Greeting.readFrom(new ByteArrayInputStream(bytes)));
    }

    /** Damage to a compressed block rarely gets past the decompressor, so the messages are damaged before they are packed too. */
    private static void feed(Consumer<Exchange> saying, Predicate<Exchange> hearing) throws IOException {
        byte[] messages = messages(saying);
        assertThat(hear(packets(messages, Packet.BLOCK_BYTES), hearing)).isTrue();
        Mutations.of(packets(messages, Packet.BLOCK_BYTES), packets(messages, 100))
                .times(500)
                .feed(bytes -> hear(bytes, hearing));
        Mutations.of(messages).times(1000).feed(bytes -> hear(packets(bytes, Packet.BLOCK_BYTES), hearing));
    }

    private static boolean hear(byte[] packets, Predicate<Exchange> hearing) {
        List<Channel> channels = new ArrayList<>();
        new Link("peer", new ByteArrayInputStream(packets), OutputStream.nullOutputStream(), () -> {})
                .run(channels::add);
        return !channels.isEmpty() && hearing.test(new Exchange(channels.get(0), statements -> {}));
    }

    private static byte[] packets(byte[] messages, int blockBytes) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        Packet.signal(Packet.OPEN, 1, 0).writeTo(out);
        Packet.signal(Packet.CREDIT, 1, 1000).writeTo(out);
        for (int at = 0; at < messages.length; at += blockBytes) {
            Packet.data(1, new Bytes(0).put(messages, at, Math.min(blockBytes, messages.length - at)))
                    .writeTo(out);
        }
        Packet.signal(Packet.HEARTBEAT, 0, 0).writeTo(out);
        Packet.signal(Packet.CLOSE, 1, 0).writeTo(out);
        return bytes.toByteArray();
    }

    /** The bytes of a channel on which this was said. */
    private static byte[] messages(Consumer<Exchange> saying) throws IOException {
        try (ServerSocket server = Machine.listen();
                Socket near = new Socket(server.getInetAddress(), server.getLocalPort());
                Socket far = server.accept()) {
            Link link = new Link("peer", near.getInputStream(), near.getOutputStream(), near);
            Scheduler.SYSTEM.start("link", () -> link.run(null));
            try (Exchange exchange = new Exchange(link.open(), statements -> {})) {
                saying.accept(exchange);
            }
            DataInputStream in = new DataInputStream(far.getInputStream());
            ByteArrayOutputStream said = new ByteArrayOutputStream();
            for (Packet packet = Packet.readFrom(in); packet.kind != Packet.CLOSE; packet = Packet.readFrom(in)) {
                said.write(packet.block());
            }
            return said.toByteArray();
        }
    }
}
