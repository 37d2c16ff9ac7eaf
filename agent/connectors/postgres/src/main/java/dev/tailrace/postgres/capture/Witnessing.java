package dev.tailrace.postgres.capture;

import static java.util.Objects.requireNonNull;

import dev.tailrace.postgres.log.Proof;
import dev.tailrace.postgres.log.Witness;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the decoder and the engine. It gives every position its witness, and holds back what is read again for the
 * proof that the log is still the pipeline's.
 */
final class Witnessing implements ChangeSink {
    private final Proof proof;

    /** The server describes a table once, and may have done so in the transaction that was held back. */
    private final Map<Integer, TableLayout> untold = new LinkedHashMap<>();

    private Witness witness;
    private @Nullable ChangeSink sink;
    private long commitStart;

    Witnessing(Proof proof, Witness witness) {
        this.proof = proof;
        this.witness = witness;
    }

    void passTo(ChangeSink sink) {
        this.sink = sink;
    }

    /** Says where the commit record of the next transaction starts. */
    void announce(long commitStart) {
        this.commitStart = commitStart;
    }

    @Override
    public void begin(long transactionId, long commitMicros) {
        if (!proof.isDone()) {
            proof.meet(commitStart, commitMicros);
        }
        if (proof.isDone()) {
            witness = witness.after(commitStart, commitMicros);
            sink().begin(transactionId, commitMicros);
            if (!untold.isEmpty()) {
                untold.forEach(sink()::layout);
                untold.clear();
            }
        }
    }

    @Override
    public void origin(String name) {
        if (proof.isDone()) {
            sink().origin(name);
        }
    }

    @Override
    public void mark(String text) {
        if (proof.isDone()) {
            sink().mark(text);
        }
    }

    @Override
    public void layout(int table, TableLayout layout) {
        if (proof.isDone()) {
            sink().layout(table, layout);
        } else {
            untold.put(table, layout);
        }
    }

    @Override
    public void insert(int table, Row row) {
        if (proof.isDone()) {
            sink().insert(table, row);
        }
    }

    @Override
    public void update(int table, @Nullable Row before, Row after) {
        if (proof.isDone()) {
            sink().update(table, before, after);
        }
    }

    @Override
    public void delete(int table, Row before) {
        if (proof.isDone()) {
            sink().delete(table, before);
        }
    }

    @Override
    public void truncate(List<Integer> tables) {
        if (proof.isDone()) {
            sink().truncate(tables);
        }
    }

    @Override
    public void alter(int table, String how) {
        if (proof.isDone()) {
            sink().alter(table, how);
        }
    }

    @Override
    public void commit(Position position) {
        if (!proof.isDone()) {
            proof.reach(position.number());
        }
        if (proof.isNew(position)) {
            sink().commit(witness.position(position.number()));
        }
    }

    private ChangeSink sink() {
        return requireNonNull(sink);
    }
}
