package dev.tailrace.engine.apply;

import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TableWriter;
import org.jspecify.annotations.Nullable;

/** Writes each change from where it lies, in the form that folding would have given it. It is for rows too large to hold. */
record DirectFold(TableLayout layout, TableWriter writer) implements Fold {
    @Override
    public void insert(Row row) {
        writer.insert(Rows.of(row));
    }

    @Override
    public void update(@Nullable Row before, Row after) {
        if (before == null
                || (layout.hasKey() && layout.key().stream().allMatch(column -> before.hasSameValue(column, after)))) {
            writer.update(Rows.of(after));
        } else if (after.isComplete() && !writer.hasOwnColumns()) {
            delete(before);
            insert(after);
        } else {
            writer.move(before, after);
        }
    }

    @Override
    public void delete(Row before) {
        writer.delete(Rows.of(before));
    }

    @Override
    public void write() {}
}
