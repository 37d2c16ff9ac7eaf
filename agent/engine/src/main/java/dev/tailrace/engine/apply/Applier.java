package dev.tailrace.engine.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.frames.FrameReader;
import dev.tailrace.engine.frames.FrameRing;
import dev.tailrace.engine.ledger.LayoutChange;
import dev.tailrace.engine.ledger.Seen;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.ledger.TargetState;
import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TableWriter;
import dev.tailrace.spi.target.TargetSession;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Writes frames to one target. A target transaction holds whole source transactions and the position after the last. It ends
 * when the input runs dry, so an idle pipeline adds no delay, and a busy one folds more.
 */
public final class Applier implements FrameRing.Stage, ChangeSink, AutoCloseable {
    /** A batch is committed at the first chance past this size. Within a longer transaction it is written, and stays open. */
    private static final int BATCH_BYTES = 8 << 20;

    /** What a change takes beside its rows. Equal rows of a table with no key take only this. */
    private static final int CHANGE_BYTES = 20;

    /** A batch is also committed at the first chance past this many tables, since a target has only so many locks. */
    private static final int BATCH_TABLES = 250;

    /** The batch was rolled back, and the frames after the committed position must come again. */
    public static final class ReplayException extends RuntimeException {
        ReplayException() {
            super(null, null, false, false);
        }
    }

    private static final class Table {
        final TableRecord record;
        final @Nullable Seen copied;

        /** What the log last said, which is judged only when a change arrives that must be written. */
        TableLayout layout;

        @Nullable
        TableWriter writer;

        @Nullable
        Fold fold;

        Table(TableRecord record, @Nullable Seen copied) {
            this.record = record;
            this.copied = copied;
            layout = record.layout();
        }
    }

    private final TargetSession session;
    private final TargetState state;
    private final ApplyMeter meter;
    private final FrameReader reader;
    private final RowStore store;
    private final Caution caution = new Caution();
    private final Map<String, Table> byId = new HashMap<>();
    private final List<@Nullable Table> byNumber = new ArrayList<>();
    private final List<Table> touched = new ArrayList<>();
    private final Set<Table> inBatch = new HashSet<>();
    private final List<TableRecord> joining = new ArrayList<>();

    private Position position;
    private boolean inTransaction;
    private long transactionId;
    private long commitMicros;
    private int transactions;
    private int held;
    private long changes;
    private long batchBytes;

    /** Every table of the state has been copied. */
    public Applier(
            TargetSession session,
            TargetState state,
            Function<Moment, LongPredicate> seenAt,
            ApplyMeter meter,
            Buffers buffers,
            Allowance allowance) {
        reader = new FrameReader(allowance);
        store = new RowStore(buffers, BATCH_BYTES);
        this.session = session;
        this.state = state;
        this.meter = meter;
        position = state.position();
        Map<Moment, Seen> seen = new HashMap<>();
        for (TableRecord record : state.tables()) {
            Moment moment = record.moment();
            byId.put(
                    record.layout().id(),
                    new Table(record, moment == null ? null : seen.computeIfAbsent(moment, at -> Seen.at(at, seenAt))));
            if (moment != null) {
                joining.add(record);
            }
        }
    }

    /**
     * Takes the next frame.
     *
     * @throws ReplayException when the batch is worth writing again with more care
     */
    @Override
    public void accept(Frame frame, boolean last) {
        try {
            if (frame.end() == null && !inTransaction) {
                // A long transaction begins, and those before it need not wait for it.
                commitBatch();
            }
            batchBytes += frame.body().size();
            reader.replay(frame, this);
            boolean dry = last && !frame.more();
            if (!inTransaction && (dry || batchBytes >= BATCH_BYTES)) {
                commitBatch();
                meter.pendingSince(dry ? 0 : commitMicros);
                if (dry) {
                    store.shrink();
                }
            }
        } catch (FaultException e) {
            Fault fault = e.fault();
            if (fault.recovery() == Recovery.TRANSIENT
                    || fault.is(PipelineFault.FENCED)
                    || fault.is(PipelineFault.LEDGER_LOST)
                    || !caution.refused(transactions)) {
                throw e;
            }
            reader.reset();
            session.rollback();
            forgetBatch();
            throw new ReplayException();
        }
    }

    /** Commits the whole transactions that are held, and brings into step the tables whose copy they have reached. */
    public void commitBatch() {
        List<TableRecord> joined = joining.isEmpty()
                ? List.of()
                : joining.stream()
                        .filter(table -> !position.isBefore(
                                requireNonNull(table.moment()).end()))
                        .toList();
        if (position.equals(state.position()) && joined.isEmpty()) {
            return;
        }
        writeFolds();
        joined.forEach(table -> session.ledger().put(table.inStep().entry()));
        session.ledger().advance(state.position(), position);
        session.commit();
        joining.removeAll(new HashSet<>(joined));
        joined.forEach(table -> state.put(table.inStep()));
        meter.committed(changes);
        caution.committed(transactions);
        state.advance(position);
        forgetBatch();
    }

    @Override
    public void begin(long transactionId, long commitMicros) {
        this.transactionId = transactionId;
        this.commitMicros = commitMicros;
        inTransaction = true;
        if (transactions++ == 0) {
            meter.pendingSince(commitMicros);
        }
    }

    @Override
    public void origin(String name) {}

    @Override
    public void layout(int number, TableLayout layout) {
        Table table = requireNonNull(byId.get(layout.id()), "the source sent a table that it was not asked for");
        table.layout = layout.equals(table.record.layout()) ? table.record.layout() : layout;
        while (byNumber.size() <= number) {
            byNumber.add(null);
        }
        byNumber.set(number, table);
    }

    @Override
    public void insert(int table, Row row) {
        Fold fold = foldFor(table, row.length());
        if (fold != null) {
            fold.insert(row);
        }
    }

    @Override
    public void update(int table, @Nullable Row before, Row after) {
        Fold fold = foldFor(table, (long) after.length() + (before == null ? 0 : before.length()));
        if (fold != null) {
            fold.update(before, after);
        }
    }

    @Override
    public void delete(int table, Row before) {
        Fold fold = foldFor(table, before.length());
        if (fold != null) {
            fold.delete(before);
        }
    }

    @Override
    public void truncate(List<Integer> numbers) {
        List<Table> tables =
                numbers.stream().map(this::toChange).filter(Objects::nonNull).toList();
        if (!tables.isEmpty()) {
            // What is held back is written all the same, so that a row that the target lacks is noticed.
            writeFolds();
            session.empty(tables.stream().map(table -> table.record.name()).toList());
            changes += tables.size();
            inBatch.addAll(tables);
        }
    }

    @Override
    public void alter(int number, String how) {
        Table table = toChange(number);
        if (table != null) {
            throw LayoutChange.fault(table.record.layout(), how);
        }
    }

    @Override
    public void commit(Position position) {
        this.position = position;
        inTransaction = false;
        if (transactions >= caution.batchLimit() || inBatch.size() >= BATCH_TABLES) {
            commitBatch();
        }
    }

    /** Gives back the memory that it has borrowed. The session is its owner's to close. */
    @Override
    public void close() {
        dropFolds();
        store.shrink();
        reader.reset();
    }

    /** The table, or null when its copy already holds the open transaction. */
    @SuppressWarnings("ReferenceEquality") // An equal layout is replaced by the record's own, once, when it arrives.
    private @Nullable Table toChange(int number) {
        Table table = requireNonNull(byNumber.get(number));
        if (table.copied != null && table.copied.includes(position, transactionId)) {
            return null;
        }
        if (table.layout != table.record.layout()) {
            throw LayoutChange.fault(table.record.layout(), table.layout);
        }
        return table;
    }

    private @Nullable Fold foldFor(int number, long rowBytes) {
        Table table = toChange(number);
        if (table == null) {
            return null;
        }
        changes++;
        if (!store.makeRoom(rowBytes + (held + 1L) * CHANGE_BYTES)) {
            writeFolds();
            if (!store.makeRoom(rowBytes + CHANGE_BYTES) && !caution.inOrder()) {
                return new DirectFold(table.layout, writerOf(table));
            }
        }
        held++;
        if (table.fold == null) {
            table.fold = newFold(table);
            touched.add(table);
        }
        return table.fold;
    }

    private TableWriter writerOf(Table table) {
        inBatch.add(table);
        if (table.writer == null) {
            table.writer = session.writer(table.layout, table.record.name());
        }
        return table.writer;
    }

    private Fold newFold(Table table) {
        TableLayout layout = table.layout;
        TableWriter writer = writerOf(table);
        if (caution.inOrder()) {
            return new NoFold(writer);
        }
        return layout.hasKey()
                ? new KeyedFold(
                        layout.key().stream().mapToInt(Integer::intValue).toArray(), writer, store)
                : new KeylessFold(layout.columns().size(), writer, store);
    }

    /** Tables are written in any order, since the target's foreign keys do not act. */
    private void writeFolds() {
        touched.forEach(table -> requireNonNull(table.fold).write());
        dropFolds();
    }

    private void dropFolds() {
        touched.forEach(table -> table.fold = null);
        touched.clear();
        store.clear();
        held = 0;
    }

    private void forgetBatch() {
        dropFolds();
        position = state.position();
        inTransaction = false;
        inBatch.clear();
        transactions = 0;
        changes = 0;
        batchBytes = 0;
    }
}
