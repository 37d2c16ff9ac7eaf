package dev.tailrace.engine.apply;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.engine.apply.Lineup.Table;
import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.frames.FrameReader;
import dev.tailrace.engine.frames.FrameRing;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.engine.schemas.Blame;
import dev.tailrace.engine.schemas.Carrier;
import dev.tailrace.engine.schemas.Sign;
import dev.tailrace.engine.streams.StreamSession;
import dev.tailrace.engine.twoway.Tandem;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TargetSession;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Writes frames to one target. A target transaction holds whole source transactions and the position after the last. It ends
 * when the input runs dry, so an idle pipeline adds no delay, and a busy one folds more.
 *
 * <p>A change of schema is met inside a transaction and belongs before it. So the batch is taken back and written again, with an
 * interlude at that position.
 */
public final class Applier implements FrameRing.Stage, ChangeSink, AutoCloseable {
    /** A batch is committed at the first chance past this size. Within a longer transaction it is written, and stays open. */
    private static final int BATCH_BYTES = 8 << 20;

    /** Or past this one, when it would have to wait for more. The target then works beside the source instead of after it. */
    private static final int EAGER_BYTES = 2 << 20;

    /** The batch was rolled back, and the frames after the committed position must come again. */
    public static final class ReplayException extends RuntimeException {
        ReplayException() {
            super(null, null, false, false);
        }
    }

    /** What an applier works with, whatever its track. The tandem is present while both directions run. */
    public record Means(
            Function<Moment, LongPredicate> seenAt,
            Carrier carrier,
            ApplyMeter meter,
            Buffers buffers,
            Allowance allowance,
            @Nullable Tandem tandem) {}

    private record Interlude(Position at, String table, Sign sign, boolean midway) {}

    private final TargetSession session;

    private final Track track;
    private final Errands errands;
    private final Carrier carrier;
    private final ApplyMeter meter;
    private final FrameReader reader;
    private final Batch batch;
    private final Lineup lineup;
    private final Caution caution = new Caution();

    private @Nullable Interlude interlude;
    private @Nullable Position limit;
    private Position position;
    private boolean inTransaction;
    private long transactionNumber;
    private long transactionId;
    private long commitMicros;
    private int transactions;

    private long changes;
    private long batchBytes;

    /** Every table of the track has been copied. */
    public Applier(TargetSession session, Track track, Errands errands, Means means) {
        this.session = session;

        this.track = track;
        this.errands = errands;
        carrier = means.carrier;
        meter = means.meter;
        reader = new FrameReader(means.allowance);
        batch = batchFor(session, means, caution);
        lineup = new Lineup(track, means.seenAt);
        position = track.position();
    }

    private static Batch batchFor(TargetSession session, Means means, Caution caution) {
        if (session instanceof StreamSession stream) {
            return new Narration(stream);
        }
        RowStore store = new RowStore(means.buffers, BATCH_BYTES);
        return means.tandem == null
                ? new Folding(session, store, caution)
                : new Crosscurrent(session, means.tandem, store, caution);
    }

    /**
     * Takes the next frame. One that opens a transaction says that there is more only if its end is at hand.
     *
     * @throws ReplayException when the batch is worth writing again with more care
     */
    @Override
    public void accept(Frame frame, boolean last) {
        try {
            if (frame.end() == null && !inTransaction && !frame.more()) {
                // A long transaction begins, and those before it need not wait for it.
                commitBatch();
            }
            batchBytes += frame.body().size();
            reader.replay(frame, this);
            boolean dry = (last && !frame.more()) || isAtLimit();
            boolean full = batchBytes >= (last ? EAGER_BYTES : BATCH_BYTES);
            if (inTransaction || !(dry || full || errands.isPending())) {
                return;
            }
            commitBatch();
            meter.pendingSince(dry ? 0 : commitMicros);
            if (dry) {
                batch.shrink();
            }
        } catch (FaultException e) {
            throw afterRefusal(e);
        } catch (ReplayException e) {
            rollBack();
            throw e;
        }
        runErrands();
    }

    /** For when no frame is under way. Brings into step the tables whose copy the position has passed, and does the errands. */
    public void settle() {
        commitBatch();
        runErrands();
    }

    /** Has it pass over every transaction that begins at or after a position. */
    void stopAt(Position position) {
        limit = position;
    }

    boolean isAtLimit() {
        return limit != null && !position.isBefore(limit);
    }

    @Override
    public void begin(long transactionId, long commitMicros) {
        if (isAtLimit()) {
            return;
        }
        if (interlude != null && !position.isBefore(interlude.at)) {
            play(interlude);
        }
        this.transactionId = transactionId;
        this.commitMicros = commitMicros;
        inTransaction = true;
        transactionNumber++;
        batch.begin(transactionId, commitMicros, position);
        if (transactions++ == 0) {
            meter.pendingSince(commitMicros);
        }
    }

    @Override
    public void origin(String name) {}

    @Override
    public void mark(String text) {
        batch.mark(text);
    }

    @Override
    public void layout(int number, TableLayout layout) {
        lineup.layout(number, layout);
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
        List<Table> tables = numbers.stream()
                .map(lineup::get)
                .filter(table -> concerned(table) != null
                        && !requireNonNull(table.record).isFollowing())
                .toList();
        if (tables.isEmpty()) {
            return;
        }
        // A stream may stop at it.
        if (commitEarlier()) {
            throw new ReplayException();
        }
        batch.truncate(tables);
        changes += tables.size();
    }

    @Override
    public void alter(int number, String account) {
        Table table = lineup.get(number);
        TableRecord record = concerned(table);
        if (record != null && !position.equals(record.standing().alteredAt())) {
            throw interrupt(table, new Sign.Account(account), false);
        }
    }

    @Override
    public void commit(Position position) {
        if (isAtLimit()) {
            return;
        }
        this.position = position;
        inTransaction = false;
        batch.end(position);
        if (transactions >= caution.batchLimit() || batch.isDue()) {
            commitBatch();
        }
    }

    /** Gives back the memory that it has borrowed. The session is its owner's to close. */
    @Override
    public void close() {
        batch.forget();
        batch.shrink();
        reader.reset();
    }

    private void commitBatch() {
        Map<String, TableRecord> staged = lineup.stagedAt(position);
        if (position.equals(track.position()) && staged.isEmpty()) {
            return;
        }
        batch.write();
        batch.commit(position, () -> track.commit(session, position, staged));
        meter.committed(changes);
        caution.committed(transactions);
        forgetBatch();
    }

    private void runErrands() {
        if (errands.isPending()) {
            errands.serve(session);
            lineup.reset();
        }
    }

    /** Its record, unless the open transaction is nothing to it. */
    private @Nullable TableRecord concerned(Table table) {
        boolean passed = !inTransaction || (table.copied != null && table.copied.includes(position, transactionId));
        return passed ? null : table.record;
    }

    /** Before something that may end the batch. Returns whether it committed, and then the open transaction must be read again. */
    private boolean commitEarlier() {
        boolean possible = batch.sparesEarlier() && !position.equals(track.position());
        if (possible) {
            commitBatch();
        }
        return possible;
    }

    private ReplayException interrupt(Table table, Sign sign, boolean midway) {
        commitEarlier();
        interlude = new Interlude(position, table.id, sign, midway);
        return new ReplayException();
    }

    /** An errand may have dealt with the table since. If the sign still stands, it is met again. */
    private void play(Interlude due) {
        commitBatch();
        interlude = null;
        TableRecord record = track.table(due.table);
        if (record != null && position.equals(due.at)) {
            lineup.stage(carrier.before(session, record, due.sign, position, due.midway));
            commitBatch();
        }
    }

    /** Returns what to throw. */
    private RuntimeException afterRefusal(FaultException refusal) {
        Fault fault = refusal.fault();
        if (fault.recovery() == Recovery.TRANSIENT
                || fault.is(PipelineFault.FENCED)
                || fault.is(PipelineFault.LEDGER_LOST)) {
            return refusal;
        }
        boolean careful = caution.refused(transactions);
        List<String> suspects = batch.suspects();
        rollBack();
        if (careful) {
            return new ReplayException();
        }
        List<TableRecord> records =
                suspects.stream().map(track::table).filter(Objects::nonNull).toList();
        Optional<TableRecord> excused =
                !records.isEmpty() && Blame.isOnTable(fault) && !fault.is(ConnectionFault.PRIVILEGE_MISSING)
                        ? carrier.excuse(session, records, fault, position)
                        : Optional.empty();
        if (excused.isEmpty()) {
            return refusal;
        }
        lineup.stage(excused.get());
        commitBatch();
        return new ReplayException();
    }

    private @Nullable Fold foldFor(int number, long rowBytes) {
        Table table = lineup.get(number);
        TableRecord record = concerned(table);
        if (record == null || (!table.fits && !refit(number, record)) || record.isFollowing()) {
            return null;
        }
        table.changedIn = transactionNumber;
        changes++;
        return batch.next(table, rowBytes);
    }

    /** Deals with a row in another layout than its table's record has, and returns whether it can now be written. */
    private boolean refit(int number, TableRecord record) {
        Table table = lineup.get(number);
        if (record.isFollowing() && position.equals(record.standing().alteredAt())) {
            // Whatever else this transaction did to the table shows at its next row, or before its copy.
            return false;
        }
        Sign sign = new Sign.Layout(table.logged, "");
        if (table.changedIn != transactionNumber) {
            throw interrupt(table, sign, false);
        }
        batch.write();
        TableRecord altered = carrier.within(session, record, sign, position);
        if (altered == null) {
            throw interrupt(table, sign, true);
        }
        lineup.stage(altered);
        return lineup.get(number).fits;
    }

    private void rollBack() {
        reader.reset();
        session.rollback();
        forgetBatch();
    }

    private void forgetBatch() {
        batch.forget();
        lineup.reset();
        position = track.position();
        inTransaction = false;
        transactions = 0;
        changes = 0;
        batchBytes = 0;
    }
}
