package dev.tailrace.engine.twoway;

import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;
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
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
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

    private final TargetSession session;
    private final Crossing crossing;
    private final Oncoming oncoming;
    private final Scribe scribe;
    private final Partner policy;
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
            Partner policy,
            List<Change> changes,
            IntFunction<Row> rows) {
        this.session = session;
        this.oncoming = oncoming;
        this.scribe = scribe;
        this.policy = policy;
        this.changes = changes;
        this.rows = rows;
        crossing = Tandem.crossingOf(session);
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
     * @throws SetbackException when the transaction must be rolled back, and is then worth another try
     */
    Map<ByteBuffer, Version> play(boolean inOrder) {
        Set<ByteBuffer> watched = new HashSet<>(byKey.keySet());
        watched.addAll(firstByTruncation.keySet());
        Latecomers latecomers = new Latecomers(watched);
        scribe.tell(latecomers);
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
            scribe.tell(null);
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
        local.putAll(scribe.versions(firstByTruncation.values().stream()
                .flatMap(first -> Stream.of(first.table().anyRow, first.table().truncation))
                .distinct()
                .toList()));
        requireUntruncated();
        local.putAll(scribe.versions(byKey.values().stream()
                .filter(outcome -> isBusy(outcome.first))
                .map(outcome -> outcome.first.key())
                .toList()));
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
        boolean contested = first.stamp().missed(local.get(first.key()));
        return new Outcome(first, last, !contested && (first.write() == Write.INSERT || !isBusy(first)));
    }

    /** Writes outcomes of one table. Deletes come first and inserts last, so a unique value is free before it is taken. */
    private void write(List<Outcome> outcomes) {
        TableWriter writer = outcomes.get(0).last.table().writer;
        Predicate<Outcome> deletes = outcome -> outcome.last.write() == Write.DELETE;
        Predicate<Outcome> inserts = outcome -> outcome.sure && outcome.first.write() == Write.INSERT;
        // No lock can be had on a row that is not there, so it is put there first.
        write(outcomes, deletes.and(this::mayBeAbsent), writer::upsert);
        write(outcomes, deletes.and(Outcome::sure), writer::delete);
        write(outcomes, deletes.and(not(Outcome::sure)), writer::deleteIfPresent);
        write(outcomes, not(deletes).and(Outcome::sure).and(not(inserts)), writer::update);
        write(outcomes, not(deletes).and(not(Outcome::sure)), writer::upsert);
        write(outcomes, not(deletes).and(inserts), writer::insert);
    }

    private void write(List<Outcome> outcomes, Predicate<Outcome> chosen, Consumer<Rows> how) {
        int[] held = outcomes.stream()
                .filter(chosen)
                .mapToInt(outcome -> outcome.last.row())
                .toArray();
        if (held.length > 0) {
            how.accept(Rows.of(held.length, index -> rows.apply(held[index])));
        }
    }

    private boolean mayBeAbsent(Outcome outcome) {
        return outcome.first.write() == Write.INSERT || outcome.first.stamp().missed(local.get(outcome.first.key()));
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
            writer.upsert(Rows.of(Tandem.whole(row, late.layout())));
        }
    }

    /** A deadlock with the target's users is no fault, nor is a row that one of them had just inserted or deleted. */
    private RuntimeException afterRefusal(FaultException refusal, Latecomers latecomers) {
        Fault fault = refusal.fault();
        if (fault.is(ConnectionFault.SERVER_BUSY)) {
            return new SetbackException();
        }
        if (!fault.is(PipelineFault.ROW_MISSING) && !fault.is(TableFault.ROW_REJECTED)) {
            return refusal;
        }
        session.rollback();
        oncoming.overtake();
        return latecomers.take().isEmpty() ? refusal : new SetbackException();
    }

    private boolean stands(Change change) {
        return change.stamp().stands(local.get(change.key()), policy);
    }

    private boolean isBusy(Change change) {
        return change.stamp().missed(local.get(change.table().anyRow));
    }
}
