package dev.tailrace.samples.jmh;

import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes on the rows that inserts and updates leave. The benchmarks make no other change. */
public record NewRows(Consumer<Row> consumer) implements ChangeSink {
    @Override
    public void insert(int table, Row row) {
        consumer.accept(row);
    }

    @Override
    public void update(int table, @Nullable Row before, Row after) {
        consumer.accept(after);
    }

    @Override
    public void delete(int table, Row before) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void truncate(List<Integer> tables) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void alter(int table, String account) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void begin(long transactionId, long commitMicros) {}

    @Override
    public void origin(String name) {}

    @Override
    public void layout(int table, TableLayout layout) {}

    @Override
    public void commit(Position position) {}
}
