package dev.tailrace.engine.apply;

import static java.util.Objects.requireNonNull;

import dev.tailrace.engine.twoway.Tandem;
import dev.tailrace.spi.changes.Row;
import org.jspecify.annotations.Nullable;

/** Keeps a change whole, since each is judged against the target's own writes. Its batch writes it. */
record JudgedFold(Tandem.Entrance entrance, RowStore store, Runnable then) implements Fold {
    @Override
    public void insert(Row row) {
        entrance.insert(row, store.add(row));
        then.run();
    }

    @Override
    public void update(@Nullable Row before, Row after) {
        entrance.update(before, () -> store.add(requireNonNull(before)), after, store.add(after));
        then.run();
    }

    @Override
    public void delete(Row before) {
        entrance.delete(before, store.add(before));
        then.run();
    }

    @Override
    public void write() {}
}
