package dev.tailrace.engine.twoway;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.reverse.Partner;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.target.Crossing;
import dev.tailrace.spi.target.Crossing.Version;
import dev.tailrace.spi.target.Crossing.Write;
import dev.tailrace.spi.target.TableWriter;
import dev.tailrace.spi.target.TargetSession;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes some changes to a target whose own users write too, and leaves each key with the write that stands.
 *
 * <p>A scribe is always a moment behind, so the changes are first written by what it knows. That locks their rows. Once it has read
 * the log up to then, it knows every write that came before the locks, and no other can come before the commit. What those change
 * is mended before anybody sees it.
 */
final class Bout {
    /**
     * What some changes of one key come to.
     *
     * @param sure whether the row is known to be as the source had it before the first
     */
    private record Outcome(Change first, Change last, boolean sure) {}

    /** In the order in which they are taken. Deletes come before updates and inserts, so a unique value is free before it is wanted. */
    private enum Step {
        /** No lock can be had on a row that is not there, so one that is to be deleted is put there first. */
        STAND_IN,
        STAND_IN_UNLESS_PRESENT,
        DELETE,
        DELETE_IF_PRESENT,
        UPDATE,
        UPSERT,
        INSERT;

        void take(TableWriter writer, Rows rows) {
            switch (this) {
                case STAND_IN, INSERT -> writer.insert(rows);
                case STAND_IN_UNLESS_PRESENT, UPSERT -> writer.upsert(rows);
                case DELETE -> writer.delete(rows);
                case DELETE_IF_PRESENT -> writer.deleteIfPresent(rows);
                case UPDATE -> writer.update(rows);
            }
        }
    }

    private final TargetSession session;
    private final Crossing crossing;
    private final Oncoming oncoming;
    private final Scribe scribe;
    private final Partner partner;
    private final List<Change> changes;
    private final IntFunction<Row> rows;

    private final Map<ByteBuffer, Outcome> byKey = new LinkedHashMap<>();
    private final Map<ByteBuffer, Change> firstByTruncation = new HashMap<>();
    private final Map<ByteBuffer, Version> local = new HashMap<>();

    /** {@code rows} gives a view of a change's row that lasts until the next call. */
    Bout(
            TargetSession session,
            Oncoming oncoming,
            Scribe scribe,
            Partner partner,
            List<Change> changes,
            IntFunction<Row> rows) {
        this.session = session;
        this.oncoming = oncoming;
        this.scribe = scribe;
        this.partner = partner;
        this.changes = changes;
        this.rows = rows;
        crossing = Fitness.crossingOf(session);
        for (Change change : changes) {
            byKey.merge(
                    change.key(),
                    new Outcome(change, change, true),
                    (earlier, later) -> new Outcome(earlier.first, change, true));
            firstByTruncation.putIfAbsent(change.table().truncation, change);
        }
    }

    /**
     * Returns the last write of the target's own to each key that had one.
     *
     * @param inOrder whether to write each change by itself, and not only the last of a key
     * @throws RetryException when the transaction must be rolled back, and is then worth another try
     */
    Map<ByteBuffer, Version> play(boolean inOrder) {
        Set<ByteBuffer> watched = new HashSet<>(byKey.keySet());
        watched.addAll(firstByTruncation.keySet());
        Latecomers latecomers = new Latecomers(watched);
        scribe.tell(latecomers, oncoming.patience());
        try {
            lookUp();
            Set<ByteBuffer> written = new HashSet<>(byKey.keySet());
            written.removeIf(key -> !stands(requireNonNull(byKey.get(key)).last));
            try {
                writeAll(inOrder);
                do {
                    crossing.settle();
                    oncoming.overtake();
                } while (mend(latecomers.take(), written));
            } catch (FaultException e) {
                throw afterRefusal(e, latecomers);
            }
            return local;
        } finally {
            scribe.tellNobody();
        }
    }

    static FaultException truncationConflict(TableName table) {
        return ReverseFault.TRUNCATE_CONFLICTS.exception(
                "Table " + table + " was truncated on one side while it was written on the other.");
    }

    /** A side that is not being written costs no look-up, and a table that is not costs one. */
    private void lookUp() {
        if (!changes.get(0).stamp().missed(scribe.latest())) {
            return;
        }
        lookUp(firstByTruncation.values().stream()
                .map(Change::table)
                .flatMap(table -> Stream.of(table.anyRow, table.anyRowSoShaped, table.truncation))
                .distinct());
        requireUntruncated();
        lookUp(byKey.values().stream().map(Outcome::first).filter(this::isBusy).map(Change::key));
    }

    private void lookUp(Stream<ByteBuffer> keys) {
        local.putAll(scribe.versions(keys.toList(), oncoming.patience()));
    }

    private void requireUntruncated() {
        firstByTruncation.forEach((truncation, first) -> {
            if (first.stamp().missed(local.get(truncation))) {
                throw truncationConflict(first.table().name);
            }
        });
    }

    private void writeAll(boolean inOrder) {
        if (inOrder) {
            changes.stream().filter(this::stands).forEach(change -> write(List.of(judged(change, change))));
            return;
        }
        byKey.values().stream()
                .filter(outcome -> stands(outcome.last))
                .map(outcome -> judged(outcome.first, outcome.last))
                .collect(groupingBy(outcome -> outcome.last.table(), LinkedHashMap::new, toList()))
                .values()
                .forEach(this::write);
    }

    /** While the target's users write a table, a row may have gone a moment ago. That one has come is rare, and is worth noticing. */
    private Outcome judged(Change first, Change last) {
        return new Outcome(first, last, !isContested(first) && (first.write() == Write.INSERT || !isBusy(first)));
    }

    /** Writes outcomes of one table. */
    private void write(List<Outcome> outcomes) {
        Map<Step, IntStream.Builder> byStep = new EnumMap<>(Step.class);
        for (Outcome outcome : outcomes) {
            steps(outcome)
                    .forEach(step -> byStep.computeIfAbsent(step, any -> IntStream.builder())
                            .add(outcome.last.row()));
        }
        byStep.forEach((step, chosen) -> {
            int[] held = chosen.build().toArray();
            step.take(outcomes.get(0).last.table().writer, Rows.of(held.length, index -> rows.apply(held[index])));
        });
    }

    private List<Step> steps(Outcome outcome) {
        boolean isNew = outcome.first.write() == Write.INSERT;
        boolean deletes = outcome.last.write() == Write.DELETE;
        if (outcome.sure) {
            if (deletes) {
                return isNew ? List.of(Step.STAND_IN, Step.DELETE) : List.of(Step.DELETE);
            }
            return List.of(isNew ? Step.INSERT : Step.UPDATE);
        }
        boolean contested = isContested(outcome.first);
        if (deletes) {
            return isNew || contested
                    ? List.of(Step.STAND_IN_UNLESS_PRESENT, Step.DELETE_IF_PRESENT)
                    : List.of(Step.DELETE_IF_PRESENT);
        }
        // The write that it beats may have set a column that this side had first, which must be as the other will fill
        // it.
        return contested && wasReshaped(outcome.first.table())
                ? List.of(Step.DELETE_IF_PRESENT, Step.INSERT)
                : List.of(Step.UPSERT);
    }

    /** Whether the table's last write on the target had other columns. */
    private boolean wasReshaped(Change.Table table) {
        Version any = local.get(table.anyRow);
        Version alike = local.get(table.anyRowSoShaped);
        return any != null && (alike == null || alike.position().isBefore(any.position()));
    }

    /** Takes up writes that were not known in time, and returns whether it has written anything. */
    private boolean mend(List<Latecomers.Late> latecomers, Set<ByteBuffer> written) {
        latecomers.forEach(late -> local.put(late.version().key(), late.version()));
        requireUntruncated();
        boolean mended = false;
        for (Latecomers.Late late : latecomers) {
            Outcome outcome = byKey.get(late.version().key());
            if (outcome == null || !written.contains(late.version().key())) {
                continue;
            }
            if (!new Keys(late.layout(), late.layout().name())
                    .ofAnyRowSoShaped()
                    .equals(outcome.last.table().anyRowSoShaped)) {
                // A row in other columns can be neither put back nor written over.
                throw new RetryException();
            }
            mended = true;
            if (stands(outcome.last)) {
                // That write may have come between two of our statements, and left them with no row to lock.
                write(List.of(new Outcome(outcome.first, outcome.last, false)));
            } else {
                restore(late);
            }
        }
        return mended;
    }

    private void restore(Latecomers.Late late) {
        TableWriter writer = session.writer(late.layout(), late.layout().name());
        Row row = requireNonNull(late.row());
        if (late.version().write() == Write.DELETE) {
            writer.deleteIfPresent(Rows.of(row));
        } else {
            writer.upsert(Rows.of(Fitness.whole(row, late.layout())));
        }
    }

    /** A deadlock with the target's users is no fault, nor is a row that one of them had just inserted or deleted. */
    private RuntimeException afterRefusal(FaultException refusal, Latecomers latecomers) {
        Fault fault = refusal.fault();
        if (fault.is(ConnectionFault.SERVER_BUSY)) {
            return new RetryException();
        }
        if (!fault.is(PipelineFault.ROW_MISSING) && !fault.is(TableFault.ROW_REJECTED)) {
            return refusal;
        }
        session.rollback();
        oncoming.overtake();
        return latecomers.take().isEmpty() ? refusal : new RetryException();
    }

    private boolean stands(Change change) {
        return change.stamp().stands(local.get(change.key()), partner);
    }

    private boolean isContested(Change change) {
        return change.stamp().missed(local.get(change.key()));
    }

    private boolean isBusy(Change change) {
        return change.stamp().missed(local.get(change.table().anyRow));
    }
}
