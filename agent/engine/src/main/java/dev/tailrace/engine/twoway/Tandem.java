package dev.tailrace.engine.twoway;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.reverse.ConflictCounts;
import dev.tailrace.api.reverse.Partner;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Crossing;
import dev.tailrace.spi.target.Crossing.Version;
import dev.tailrace.spi.target.Crossing.Write;
import dev.tailrace.spi.target.TableWriter;
import dev.tailrace.spi.target.TargetSession;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One applier's part in both directions. It stamps the source's changes, has them judged and written, and marks the target's
 * transactions for the partner. It belongs to the applier's thread, and any may ask for the counts.
 */
public final class Tandem {
    /** Takes one table's changes. The rows are the caller's to hold until they are written, under these numbers. */
    public interface Entrance {
        void insert(Row row, int held);

        /** {@code heldBefore} is asked only when the key has moved. */
        void update(@Nullable Row before, IntSupplier heldBefore, Row after, int held);

        void delete(Row before, int held);
    }

    /** As stored, with the applier's position. The other members are those of a {@link Stamp}. */
    private record Note(
            String partner, long since, @Nullable Position seen, long clock, ConflictCounts conflicts) {}

    private final Partner partner;
    private final TargetSession session;
    private final Crossing crossing;
    private final Scribe own;
    private final Oncoming oncoming;
    private final Conflicts conflicts;
    private volatile Note committed;

    /** Where the last batch ended, whether or not it was committed. */
    private @Nullable Position awaited;

    // Of the open batch.
    private final List<Change> changes = new ArrayList<>();
    private @Nullable Position seen;
    private long clock;
    private ConflictCounts counts;
    private @Nullable Position applied;
    private @Nullable Scribe theirs;

    /** Null outside a transaction of the source's own users. */
    private @Nullable Stamp stamp;

    /** The session's ledger has been claimed. */
    public Tandem(
            String pipeline,
            Partner partner,
            TargetSession session,
            Scribe own,
            Oncoming oncoming,
            Scheduler scheduler) {
        this.partner = partner;
        this.session = session;
        this.own = own;
        this.oncoming = oncoming;
        crossing = Fitness.crossingOf(session);
        conflicts = new Conflicts(pipeline, partner, crossing, scheduler);
        crossing.prepare();
        committed = Notes.read(crossing, Note.class)
                .filter(note -> note.partner.equals(partner.id()) && note.since == partner.since())
                .orElseGet(() -> new Note(
                        partner.id(),
                        partner.since(),
                        null,
                        0,
                        new ConflictCounts(0, 0, 0, 0, null, crossing.conflictsTable())));
        session.rollback();
        counts = committed.conflicts;
        forget();
    }

    public ConflictCounts conflicts() {
        return committed.conflicts;
    }

    /** How much of the target's log the source had applied at the applier's position. */
    @Nullable
    Position seen() {
        return committed.seen;
    }

    public void begin(long commitMicros) {
        stamp = new Stamp(seen, Math.max(clock, commitMicros));
    }

    /** The open transaction is the partner's, and has no changes. */
    public void mark(String text) {
        stamp = null;
        Postmark mark = Postmark.read(text);
        if (mark.kind() == Postmark.Kind.APPLIED) {
            Position said = Position.parse(mark.detail());
            seen = seen == null || seen.isBefore(said) ? said : seen;
        }
    }

    public void end(Position position) {
        if (stamp != null) {
            clock = stamp.micros();
            applied = position;
            stamp = null;
        }
    }

    /** For a table under its name on the target. */
    public Entrance entrance(TableLayout layout, TableName name, TableWriter writer) {
        Change.Table table = new Change.Table(layout, name, writer);
        return new Entrance() {
            @Override
            public void insert(Row row, int held) {
                add(table, Write.INSERT, row, held);
            }

            @Override
            public void update(@Nullable Row before, IntSupplier heldBefore, Row after, int held) {
                if (before == null || table.keys.areEqual(before, after)) {
                    add(table, Write.UPDATE, after, held);
                } else {
                    delete(before, heldBefore.getAsInt());
                    insert(after, held);
                }
            }

            @Override
            public void delete(Row before, int held) {
                add(table, Write.DELETE, before, held);
            }
        };
    }

    /** Writes those of the changes so far that stand. */
    public void write(IntFunction<Row> rows, boolean inOrder) {
        if (changes.isEmpty()) {
            return;
        }
        Scribe scribe = open();
        changes.stream()
                .map(Change::table)
                .distinct()
                .forEach(table -> requireReturned(scribe, table.layout, table.name));
        Map<ByteBuffer, Version> local = new Bout(session, oncoming, scribe, partner, changes, rows).play(inOrder);
        counts = conflicts.record(changes, rows, local, counts);
        changes.clear();
    }

    /** Empties a table, unless the target's users have written to it meanwhile. All earlier changes have been written. */
    public void truncate(Map<TableName, TableLayout> tables) {
        Scribe scribe = open();
        session.empty(List.copyOf(tables.keySet()));
        crossing.settle();
        oncoming.overtake();
        tables.forEach((name, layout) -> {
            requireReturned(scribe, layout, name);
            ByteBuffer anyRow = new Keys(layout, name).ofAnyRow();
            if (requireNonNull(stamp)
                    .missed(scribe.versions(List.of(anyRow), oncoming.patience())
                            .get(anyRow))) {
                throw Bout.truncationConflict(name);
            }
        });
    }

    /** Before the commit of a batch that ends at a position. One with no news writes no mark, so the two sides come to rest. */
    public void close(Position position) {
        own.requireAllStreaming();
        awaited = position;
        oncoming.follow(own, position, theirs != null);
        if (applied != null) {
            crossing.mark(Postmark.applied(applied).to(partner.id()));
        }
        if (!note().equals(committed)) {
            Notes.keep(crossing, note());
        }
    }

    public void committed() {
        committed = note();
        oncoming.committed(seen);
    }

    /** Says that the batch is about to be rolled back, for a {@link RetryException}. */
    public void retry() {
        oncoming.retried();
    }

    /** Begins the next batch, after a commit or a rollback. */
    public void forget() {
        Note note = committed;
        seen = note.seen;
        clock = note.clock;
        counts = note.conflicts;
        changes.clear();
        applied = null;
        stamp = null;
        theirs = null;
    }

    private void add(Change.Table table, Write write, Row row, int held) {
        changes.add(
                new Change(table, table.keys.of(Fitness.whole(row, table.layout)), write, held, requireNonNull(stamp)));
    }

    /** Before the batch's first row. A scribe that has gone since is not waited for, since rows are locked by then. */
    private Scribe open() {
        if (theirs == null) {
            // The commit waits for this too, by which time rows are locked.
            Stream.of(applied, awaited)
                    .filter(Objects::nonNull)
                    .forEach(position -> oncoming.follow(own, position, false));
            theirs = oncoming.approach();
            crossing.mark(Postmark.ECHO.to(partner.id()));
        }
        return theirs;
    }

    /** Versions under another name, or of another key, would show no conflict at all. */
    private void requireReturned(Scribe scribe, TableLayout layout, TableName name) {
        TableLayout back = scribe.layout(name);
        if (back == null) {
            throw ReverseFault.REVERSE_MISMATCH.exception(
                    "Pipeline " + partner.name() + " does not have table " + name + ".");
        }
        if (!Keys.names(back).equals(Keys.names(layout))) {
            throw ReverseFault.BOTH_WAYS_SCHEMA_DIFFERS.exception("Table " + name + " has another key on each side.");
        }
    }

    private Note note() {
        return new Note(partner.id(), partner.since(), seen, clock, counts);
    }
}
