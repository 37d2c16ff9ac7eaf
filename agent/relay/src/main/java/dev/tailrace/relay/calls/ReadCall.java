package dev.tailrace.relay.calls;

import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.Digest;
import dev.tailrace.spi.source.Digester;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calls of {@link Snapshot}, {@link TableReader} and {@link Digester}. */
public sealed interface ReadCall<R extends Record> extends Call<R> {
    /** All that it takes to make a reader, so that no call is spent on that. */
    record Reader(int handle, int maxRowBytes) {}

    record OpenSnapshot(int handle, List<TableLayout> tables, int readers) implements ReadCall<Moment> {
        @Override
        public Moment answer(Desk desk, Exchange exchange) {
            Snapshot snapshot = desk.source().snapshot(tables, readers);
            desk.keep(handle, snapshot);
            return snapshot.moment();
        }
    }

    record SplitTable(int snapshot, TableLayout table, int workers) implements ReadCall<Split> {
        @Override
        public Split answer(Desk desk, Exchange exchange) {
            return desk.snapshot(snapshot).split(table, workers);
        }
    }

    record Weights(List<Long> weights) {}

    record Weigh(int snapshot, List<TableLayout> tables) implements ReadCall<Weights> {
        @Override
        public Weights answer(Desk desk, Exchange exchange) {
            return new Weights(desk.snapshot(snapshot).weigh(tables));
        }
    }

    record ReadRange(Reader reader, int snapshot, TableLayout table, Split.Range range) implements ReadCall<Done> {
        @Override
        public Done answer(Desk desk, Exchange exchange) {
            return desk.reading(
                    reader,
                    its -> Done.after(
                            () -> its.reader().read(desk.snapshot(snapshot), table, range, exchange::sendRow)));
        }
    }

    /** The keys follow it. */
    record ReadKeys(Reader reader, int snapshot, TableLayout table, List<Split.Range> ranges)
            implements ReadCall<Done> {
        @Override
        public Done answer(Desk desk, Exchange exchange) {
            Rows keys = exchange.keys(reader.maxRowBytes);
            return desk.reading(
                    reader,
                    its -> Done.after(() ->
                            its.reader().readKeys(desk.snapshot(snapshot), table, ranges, keys, exchange::sendRow)));
        }
    }

    record FindsKeys(Reader reader, int snapshot, TableLayout table) implements ReadCall<Truth> {
        @Override
        public Truth answer(Desk desk, Exchange exchange) {
            return desk.reading(reader, its -> new Truth(its.reader().findsKeys(desk.snapshot(snapshot), table)));
        }
    }

    /** With no method, there is no digester. */
    record Digesting(@Nullable String method) {}

    record OpenDigester(Reader reader, int handle, int snapshot, TableLayout table, List<Split.Range> ranges)
            implements ReadCall<Digesting> {
        @Override
        public Digesting answer(Desk desk, Exchange exchange) {
            return desk.reading(reader, its -> {
                Digester digester = its.reader().digester(desk.snapshot(snapshot), table, ranges);
                if (digester == null) {
                    return new Digesting(null);
                }
                its.digesters().put(handle, digester);
                return new Digesting(digester.method());
            });
        }
    }

    record DigestRange(Reader reader, int digester, Split.Range range) implements ReadCall<Digest> {
        @Override
        public Digest answer(Desk desk, Exchange exchange) {
            return desk.reading(reader, its -> its.digester(digester).of(range));
        }
    }

    /** The keys follow it. */
    record DigestKeys(Reader reader, int digester) implements ReadCall<Digest> {
        @Override
        public Digest answer(Desk desk, Exchange exchange) {
            Rows keys = exchange.keys(reader.maxRowBytes);
            return desk.reading(reader, its -> its.digester(digester).ofKeys(keys));
        }
    }

    record ListUnsure(Reader reader, int digester) implements ReadCall<Done> {
        @Override
        public Done answer(Desk desk, Exchange exchange) {
            return desk.reading(
                    reader,
                    its -> Done.after(() -> its.digester(digester).unsure().forEach(exchange::sendRow)));
        }
    }

    /** Nobody waits for its answer. */
    record Drop(int handle) implements ReadCall<Done> {
        @Override
        public Done answer(Desk desk, Exchange exchange) {
            return Done.after(() -> desk.drop(handle));
        }
    }
}
