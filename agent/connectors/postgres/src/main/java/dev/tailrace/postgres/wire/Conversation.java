package dev.tailrace.postgres.wire;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.connectors.jdbc.SqlFunction;
import dev.tailrace.postgres.connection.Faults;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.source.Allowance;
import java.io.EOFException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Statements sent ahead of their answers, in the extended protocol. A fault comes from {@link #settle}, which is also called
 * when enough answers are owed. It belongs to one thread.
 */
public final class Conversation {
    /** For a statement that may touch any number of rows. */
    public static final long ANY = -1;

    /** Few enough that their answers fit a socket's buffer, so the server never waits to write while we do. */
    private static final int MAX_OWED = 256;

    private static final int MAX_PREPARED = 2000;
    private static final int BINARY = 1;
    private static final byte[] COPY_HEADER = {
        'P', 'G', 'C', 'O', 'P', 'Y', '\n', (byte) 0xff, '\r', '\n', 0, 0, 0, 0, 0, 0, 0, 0, 0
    };

    private record Owed(Command command, long rows) {}

    private final PostgresConnection connection;
    private final Faults faults;
    private final Inbox inbox;
    private final Outbox outbox;
    private final Deque<Owed> owed = new ArrayDeque<>();
    private final Map<String, String> prepared = new LinkedHashMap<>(16, 0.75f, true);
    private final Row row = new Row();
    private long names;

    public Conversation(PostgresConnection connection, Faults faults, int maxMessageBytes) {
        this.connection = connection;
        this.faults = faults;
        try {
            inbox = new Inbox(connection.socket().getInputStream(), maxMessageBytes);
            outbox = new Outbox(connection.socket().getOutputStream());
        } catch (IOException e) {
            throw faults.of(e, "connecting");
        }
    }

    /** A row is passed on where it arrived, and a target may make one copy of it. */
    public void takeTurns(Allowance allowance) {
        inbox.takeTurns(bytes -> allowance.hold(2 * bytes));
    }

    /** Sends a statement that the server keeps prepared, and that should touch this many rows. It returns none. */
    public void send(Command command, Parameters parameters, long rows) {
        makeRoom();
        try {
            execute(prepare(command.sql()), command, parameters, rows);
        } catch (IOException e) {
            throw faults.of(e, command.doing());
        }
    }

    /** Sends a statement that is not worth keeping. */
    public void sendOnce(Command command, Parameters parameters, long rows) {
        makeRoom();
        try {
            parse("", command.sql());
            execute("", command, parameters, rows);
        } catch (IOException e) {
            throw faults.of(e, command.doing());
        }
    }

    public void sendOnce(String sql, String doing) {
        sendOnce(new Command(sql, doing), Parameters.NONE, ANY);
    }

    /**
     * Sends a binary {@code COPY ... FROM STDIN} with the rows that the producer hands over.
     *
     * @return how many there were
     */
    public long copy(Command command, BiConsumer<Row, Outbox> encoder, Consumer<Consumer<Row>> producer) {
        sendOnce(command, Parameters.NONE, ANY);
        long[] count = {0};
        Bytes data = outbox.begin('d').put(COPY_HEADER, 0, COPY_HEADER.length);
        try {
            producer.accept(next -> {
                encoder.accept(next, outbox);
                count[0]++;
                if (outbox.isFull()) {
                    endMessage(command);
                    outbox.begin('d');
                }
            });
        } catch (RuntimeException e) {
            // Half a COPY cannot be taken back by a rollback.
            connection.close();
            throw e;
        }
        data.putShort(-1);
        endMessage(command);
        outbox.begin('c');
        endMessage(command);
        owed.removeLast();
        owed.add(new Owed(command, count[0]));
        return count[0];
    }

    /** Runs a query, and passes on its rows as they come, every value in binary. */
    public void query(Command command, Parameters parameters, String table, Consumer<Row> sink) {
        // What was sent before may be a guard, which must hold before a row is passed on.
        settle();
        sendOnce(command, parameters, ANY);
        try {
            read(sink);
        } catch (Inbox.OversizedException e) {
            throw e.fault(table);
        } catch (IOException e) {
            throw faults.of(e, command.doing());
        }
    }

    /** Waits for every answer, and throws the first fault among them. */
    public void settle() {
        if (!owed.isEmpty()) {
            String doing = owed.getFirst().command().doing();
            try {
                read(ignored -> {});
            } catch (IOException e) {
                throw faults.of(e, doing);
            }
        }
    }

    /** Settles, and then does some work through the driver, in whatever transaction is open. */
    public <T> T jdbc(String doing, SqlFunction<PostgresConnection, T> work) {
        settle();
        try {
            return work.apply(connection);
        } catch (SQLException e) {
            throw faults.of(e, doing);
        }
    }

    /** Ends the open transaction, whatever became of the statements that were sent. */
    public void rollback() {
        try {
            settle();
        } catch (FaultException e) {
            // It is being undone. A cut connection fails again below.
        }
        // After an error the server skips what follows, so there is no telling which statements it has prepared.
        sendOnce("ROLLBACK", "rolling back");
        try {
            for (String name : prepared.values()) {
                close(name);
            }
        } catch (IOException e) {
            throw faults.of(e, "rolling back");
        }
        prepared.clear();
        settle();
    }

    private void makeRoom() {
        if (owed.size() >= MAX_OWED) {
            settle();
        }
    }

    private String prepare(String sql) throws IOException {
        String name = prepared.get(sql);
        if (name == null) {
            if (prepared.size() == MAX_PREPARED) {
                Iterator<String> oldest = prepared.values().iterator();
                close(oldest.next());
                oldest.remove();
            }
            name = "tailrace_" + ++names;
            parse(name, sql);
            prepared.put(sql, name);
        }
        return name;
    }

    private void parse(String name, String sql) throws IOException {
        Outbox.putString(Outbox.putString(outbox.begin('P'), name), sql).putShort(0);
        outbox.end();
    }

    private void close(String name) throws IOException {
        Outbox.putString(outbox.begin('C').putByte('S'), name);
        outbox.end();
    }

    private void execute(String name, Command command, Parameters parameters, long rows) throws IOException {
        Bytes bind =
                Outbox.putString(outbox.begin('B').putByte(0), name).putShort(1).putShort(BINARY);
        parameters.writeTo(outbox);
        bind.putShort(1).putShort(BINARY);
        outbox.end();
        outbox.begin('E').putByte(0).putInt(0);
        outbox.end();
        connection.countStatement();
        owed.add(new Owed(command, rows));
    }

    private void endMessage(Command command) {
        try {
            outbox.end();
        } catch (IOException e) {
            throw faults.of(e, command.doing());
        }
    }

    private void read(Consumer<Row> sink) throws IOException {
        Supplier<FaultException> first = null;
        try {
            outbox.begin('S');
            outbox.end();
            outbox.flush();
            for (byte kind = inbox.take(); kind != 'Z'; kind = inbox.take()) {
                if (kind == 'D') {
                    requireRow(inbox.bytes(), inbox.body(), inbox.end());
                    sink.accept(row.wrap(inbox.bytes(), inbox.body(), inbox.end() - inbox.body()));
                    row.release();
                } else if (kind == 'C') {
                    if (owed.isEmpty()) {
                        throw new IOException("A statement ended that was never sent");
                    }
                    Owed done = owed.removeFirst();
                    if (first == null && done.rows() != ANY && done.rows() != taggedRows()) {
                        first = done.command().miscounted();
                    }
                } else if (kind == 'E' && first == null) {
                    FaultException refused = faults.of(
                            inbox.error(),
                            owed.isEmpty()
                                    ? "waiting"
                                    : owed.getFirst().command().doing());
                    first = () -> refused;
                }
            }
        } catch (EOFException e) {
            // A server that ends a session says why first.
            if (first == null) {
                throw e;
            }
        } finally {
            owed.clear();
        }
        if (first != null) {
            throw first.get();
        }
    }

    private static void requireRow(byte[] bytes, int from, int end) throws IOException {
        long at = from + (long) Short.BYTES;
        int left = at <= end ? Bytes.getShort(bytes, from) : 0;
        for (; left > 0 && at + Integer.BYTES <= end && Bytes.getInt(bytes, (int) at) >= Row.NULL; left--) {
            at += Integer.BYTES + (long) Math.max(0, Bytes.getInt(bytes, (int) at));
        }
        if (left > 0 || at != end) {
            throw new IOException("A row's values do not fill its message");
        }
    }

    /** The number that ends a tag such as {@code UPDATE 3}. */
    private long taggedRows() {
        byte[] tag = inbox.bytes();
        long rows = 0;
        long scale = 1;
        for (int at = inbox.end() - 2; at >= inbox.body() && tag[at] >= '0' && tag[at] <= '9'; at--) {
            rows += (tag[at] - '0') * scale;
            scale *= 10;
        }
        return rows;
    }
}
