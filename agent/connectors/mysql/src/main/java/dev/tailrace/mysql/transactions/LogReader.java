package dev.tailrace.mysql.transactions;

import dev.tailrace.mysql.charsets.Charsets;
import dev.tailrace.mysql.events.Binlog;
import dev.tailrace.mysql.events.Event;
import dev.tailrace.mysql.events.EventTypes;
import dev.tailrace.mysql.events.Events;
import dev.tailrace.mysql.positions.Gtid;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.mysql.positions.Witness;
import dev.tailrace.mysql.rows.Marks;
import dev.tailrace.mysql.rows.RowDecoder;
import dev.tailrace.mysql.rows.TableMap;
import dev.tailrace.mysql.statements.LoggedStatement;
import dev.tailrace.mysql.values.MalformedException;
import dev.tailrace.mysql.values.UnreadableException;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.source.Allowance;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads events, and passes what was committed to a sink: whole transactions, in the order of their commits. It is for one thread. */
public final class LogReader implements AutoCloseable {
    private static final int REREAD_WAIT_MILLIS = 200;

    /** What a step came to. */
    public enum Step {
        /** Nothing arrived. */
        IDLE,
        /** An event that is part of a group. */
        INSIDE,
        /** The log has been read to a point between two transactions. */
        BETWEEN
    }

    /** Is told of each group when it has ended, and says the id that its transaction is to have. */
    public interface Numbering {
        long next(@Nullable Gtid gtid, Witness group, Place end);

        /** Is asked first. A group that is not admitted is passed over as if the log did not have it. */
        default boolean admits(@Nullable Gtid gtid, Witness group) {
            return true;
        }
    }

    private final Binlog binlog;
    private final Events events;
    private final Scope scope;
    private final Charsets charsets;
    private final int maxEventBytes;
    private final Grouper grouper;
    private final Prepared prepared;
    private final RowDecoder decoder;

    /** The ids under which the open transaction has mapped a table of marks. */
    private final Set<Long> marking = new HashSet<>();

    private @Nullable Event decoding;
    private Allowance allowance = Allowance.UNSHARED;

    /** Takes over {@code events}, which come from {@code binlog}. */
    public LogReader(Binlog binlog, Events events, Scope scope, Charsets charsets, int maxRowBytes) {
        this.binlog = binlog;
        this.events = events;
        this.scope = scope;
        this.charsets = charsets;
        maxEventBytes = RowDecoder.maxEventBytes(maxRowBytes);
        grouper = new Grouper(scope::wants, charsets, Group::add);
        prepared = new Prepared(binlog, scope::wants, charsets);
        decoder = new RowDecoder(scope::bind, charsets, maxRowBytes);
    }

    public void takeTurns(Allowance allowance) {
        this.allowance = allowance;
        events.takeTurns(allowance);
    }

    public Events events() {
        return events;
    }

    /**
     * Reads one event. When that commits changes of interest, the sink gets a begin and those changes.
     *
     * @param commit is run after them, to close the transaction
     */
    public Step step(int waitMillis, Numbering numbering, ChangeSink sink, Runnable commit) {
        Event event = events.next(waitMillis);
        if (event == null) {
            return Step.IDLE;
        }
        Group group = grouper.accept(event, events);
        if (group != null) {
            Gtid gtid = group.opening().gtid();
            Witness witness = group.witness();
            if (numbering.admits(gtid, witness)) {
                Group changes = committedBy(group);
                long id = numbering.next(gtid, witness, events.end());
                if (changes != null && changes.count() > 0) {
                    sink.begin(id, witness.commitMicros());
                    replay(changes, sink);
                    commit.run();
                }
            }
        }
        return grouper.isInGroup() ? Step.INSIDE : Step.BETWEEN;
    }

    /** After a step has failed, the event that it failed at. */
    public @Nullable Event stumbledOn() {
        return decoding != null ? decoding : events.latest();
    }

    public boolean isInGroup() {
        return grouper.isInGroup();
    }

    @Override
    public void close() {
        events.close();
    }

    private @Nullable Group committedBy(Group group) {
        switch (group.outcome()) {
            case COMMITTED -> {
                return group;
            }
            case XA_COMMITTED -> {
                Group first = prepared.commit(group);
                if (first == null) {
                    scope.lacksRows(group.xid(), group.start());
                }
                return first;
            }
            case PREPARED -> prepared.add(group);
            case XA_ROLLED_BACK -> prepared.forget(group.xid());
            case ROLLED_BACK -> {}
        }
        return null;
    }

    private void replay(Group group, ChangeSink sink) {
        decoder.beginTransaction();
        marking.clear();
        Consumer<Event> surviving = group.surviving(event -> decode(event, group.start(), sink));
        List<Event> held = group.held();
        if (held != null) {
            held.forEach(surviving);
            return;
        }
        Grouper again = new Grouper(scope::wants, charsets, (same, event) -> surviving.accept(event));
        try (Events reread = binlog.open(group.start(), maxEventBytes)) {
            reread.takeTurns(allowance);
            Group ended = null;
            while (ended == null && !reread.hasEnded()) {
                Event event = reread.next(REREAD_WAIT_MILLIS);
                ended = event == null ? null : again.accept(event, reread);
            }
            if (ended == null || !ended.opening().equals(group.opening())) {
                throw Binlog.damaged(group.start(), "holds another transaction than it did a moment ago");
            }
        }
    }

    private void decode(Event event, Place start, ChangeSink sink) {
        decoding = event;
        try {
            switch (event.type()) {
                case EventTypes.TABLE_MAP -> map(event);
                case EventTypes.QUERY, EventTypes.COMPRESSED_QUERY, EventTypes.EXECUTE_LOAD_QUERY ->
                    scope.apply(LoggedStatement.of(event, charsets), decoder, sink);
                default -> rows(event, sink);
            }
            decoding = null;
        } catch (MalformedException | UnreadableException e) {
            throw Binlog.damaged(start, "has a transaction with a malformed event of type " + event.type());
        }
    }

    /** A scope that wants a table of marks gets its rows as those of any other. */
    private void map(Event event) {
        if (Marks.isMap(event) && !scope.wants(TableMap.name(event))) {
            marking.add(TableMap.id(event));
        } else {
            decoder.map(event);
        }
    }

    private void rows(Event event, ChangeSink sink) {
        if (!marking.isEmpty() && marking.contains(TableMap.id(event))) {
            Marks.read(event, sink);
        } else {
            decoder.rows(event, sink);
        }
    }
}
