package dev.tailrace.mysql.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.values.Fields;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.source.Allowance;
import java.io.IOException;
import java.util.function.Consumer;

/** Runs queries as prepared statements, whose rows come in binary: as text, a FLOAT would lose digits. */
public final class BinaryQuery {
    private static final int PING = 0x0E;
    private static final int PREPARE = 0x16;
    private static final int EXECUTE = 0x17;
    private static final int CLOSE = 0x19;

    /** What follows the first byte of the packet that ends the columns. The one that stands in for it in newer sessions is longer. */
    private static final int CLASSIC_END_BYTES = 4;

    private static final int KEPT_BYTES = 256 * 1024;

    private final MysqlConnection connection;
    private final Packets packets;
    private final Allowance allowance;
    private final Bytes row = new Bytes(KEPT_BYTES);
    private final Fields fields = new Fields();

    /** A row is over the limit. The rest of the result is unread, so the session is of no further use. */
    public static final class TooLargeException extends RuntimeException {}

    /** The allowance is told how large each row may turn out to be, and 0 after it. */
    public BinaryQuery(MysqlConnection connection, Allowance allowance) {
        this.allowance = allowance;
        this.connection = connection;
        packets = new Packets(connection);
    }

    /** Passes on each row: a bitmap of its NULLs that begins at bit 2, then its other values. */
    public void run(String query, long maxRowBytes, Consumer<Fields> sink) throws IOException {
        long statement = prepare(query);
        Bytes execute = command(EXECUTE, statement).putByte(0);
        Fields.putLittle(execute, 1, Integer.BYTES);
        connection.countStatement();
        packets.send(execute);
        packets.next();
        boolean columnsEnded = false;
        while (true) {
            int kind = packets.next();
            if (kind == Packets.OK) {
                // The length of a row that fills its first packet is known only at its end.
                allowance.hold(packets.continues() ? maxRowBytes : packets.known());
                sink.accept(readRow(maxRowBytes));
                row.clear();
                fields.wrap(row.array(), 0, 0);
                allowance.hold(0);
            } else if (kind == Packets.END) {
                if (columnsEnded || packets.known() != CLASSIC_END_BYTES) {
                    break;
                }
                columnsEnded = true;
            }
        }
        packets.finish();
        packets.send(command(CLOSE, statement));
    }

    private long prepare(String query) throws IOException {
        byte[] text = query.getBytes(UTF_8);
        packets.send(new Bytes(0).putByte(PREPARE).put(text, 0, text.length));
        packets.next();
        long statement = readRow(Byte.MAX_VALUE).u32();
        // How the description of the columns ends depends on what the driver agreed to. The answer to a ping ends it
        // for sure.
        packets.send(new Bytes(0).putByte(PING));
        while (packets.next() != Packets.OK) {
            packets.finish();
        }
        return statement;
    }

    private Fields readRow(long maxBytes) throws IOException {
        row.clear();
        for (int length = packets.known(); length > 0; length = packets.known()) {
            if (length > maxBytes - row.size()) {
                throw new TooLargeException();
            }
            int offset = row.extend(length);
            packets.readNBytes(row.array(), offset, length);
        }
        return fields.wrap(row.array(), 0, row.size());
    }

    private static Bytes command(int code, long statement) {
        Bytes command = new Bytes(0).putByte(code);
        Fields.putLittle(command, statement, Integer.BYTES);
        return command;
    }
}
