package dev.tailrace.relay.apply;

import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.relay.calls.Call;
import dev.tailrace.relay.calls.ReadCall;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.Digest;
import dev.tailrace.spi.source.Digester;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.spi.tables.TableLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads rows through the capture agent. A range takes one round trip, however many rows it has. */
final class RelayedReader implements TableReader {
    private final Session session;
    private final ReadCall.Reader reader;
    private final Buffers buffers;
    private Allowance allowance = Allowance.UNSHARED;

    RelayedReader(Session session, ReadCall.Reader reader, Buffers buffers) {
        this.session = session;
        this.reader = reader;
        this.buffers = buffers;
    }

    @Override
    public void read(Snapshot snapshot, TableLayout table, Split.Range range, Consumer<Row> sink) {
        rows(new ReadCall.ReadRange(reader, handleOf(snapshot), table, range), null, sink);
    }

    @Override
    public void readKeys(
            Snapshot snapshot, TableLayout table, List<Split.Range> ranges, Rows keys, Consumer<Row> sink) {
        rows(new ReadCall.ReadKeys(reader, handleOf(snapshot), table, ranges), keys, sink);
    }

    @Override
    public boolean findsKeys(Snapshot snapshot, TableLayout table) {
        return session.call(new ReadCall.FindsKeys(reader, handleOf(snapshot), table))
                .holds();
    }

    @Override
    public @Nullable Digester digester(Snapshot snapshot, TableLayout table, List<Split.Range> ranges) {
        int handle = session.newHandle();
        String method = session.call(new ReadCall.OpenDigester(reader, handle, handleOf(snapshot), table, ranges))
                .method();
        return method == null ? null : new RelayedDigester(handle, method);
    }

    @Override
    public void takeTurns(Allowance given) {
        allowance = given;
    }

    @Override
    public void close() {
        session.drop(reader.handle());
    }

    private void rows(Call<Call.Done> call, @Nullable Rows keys, Consumer<Row> sink) {
        session.call(call, keys, exchange -> {
            exchange.channel().widen(buffers);
            exchange.rows(reader.maxRowBytes(), allowance, sink);
            return new Call.Done();
        });
    }

    private int handleOf(Snapshot snapshot) {
        if (snapshot instanceof RelayedSnapshot relayed && relayed.session().equals(session)) {
            return relayed.handle();
        }
        throw new IllegalArgumentException("The snapshot is of another source");
    }

    private final class RelayedDigester implements Digester {
        private final int handle;
        private final String method;

        RelayedDigester(int handle, String method) {
            this.handle = handle;
            this.method = method;
        }

        @Override
        public String method() {
            return method;
        }

        @Override
        public Digest of(Split.Range range) {
            return session.call(new ReadCall.DigestRange(reader, handle, range));
        }

        @Override
        public Digest ofKeys(Rows keys) {
            return session.call(
                    new ReadCall.DigestKeys(reader, handle), keys, exchange -> exchange.answer(Digest.class));
        }

        @Override
        public List<Row> unsure() {
            List<Row> keys = new ArrayList<>();
            rows(
                    new ReadCall.ListUnsure(reader, handle),
                    null,
                    key -> keys.add(new Row()
                            .wrap(
                                    Arrays.copyOfRange(key.bytes(), key.offset(), key.offset() + key.length()),
                                    0,
                                    key.length())));
            return keys;
        }
    }
}
