package dev.tailrace.engine.values;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.target.Crossing;
import dev.tailrace.spi.target.Ledger;
import dev.tailrace.spi.target.TargetSession;
import java.util.List;
import java.util.Optional;

/** A session that changes what is written or altered, and passes all else on. */
public abstract class ForwardingSession implements TargetSession {
    private final TargetSession inner;

    protected ForwardingSession(TargetSession inner) {
        this.inner = inner;
    }

    public final TargetSession inner() {
        return inner;
    }

    @Override
    public final Ledger ledger() {
        return inner.ledger();
    }

    @Override
    public final Optional<Crossing> crossing() {
        return inner.crossing();
    }

    @Override
    public final void empty(List<TableName> tables) {
        inner.empty(tables);
    }

    @Override
    public final void clear(TableName table) {
        inner.clear(table);
    }

    @Override
    public final boolean altersInTransaction() {
        return inner.altersInTransaction();
    }

    @Override
    public final void commit() {
        inner.commit();
    }

    @Override
    public final void rollback() {
        inner.rollback();
    }

    @Override
    public final void close() {
        inner.close();
    }
}
