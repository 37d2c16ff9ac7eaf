package dev.tailrace.relay.capture;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.api.relay.RelayDuty;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.engine.pipelines.Surroundings;
import dev.tailrace.engine.spool.Spool;
import dev.tailrace.engine.spool.SpoolSettings;
import dev.tailrace.engine.spool.Volume;
import dev.tailrace.relay.calls.Exchange;
import dev.tailrace.relay.calls.SourceCall;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An outpost's spool, with its note and marks, kept in line with its duty. Each method may wait for the disk, or for a stream to
 * close, and none for a database. The views wait for nothing.
 */
final class Store {
    private static final int MOST_EXPECTED = 1024;

    private final Surroundings surroundings;
    private final OutpostFolder folder;

    /** Null while the agent may not act on it. */
    private final Supplier<@Nullable RelayDuty> duty;

    private volatile @Nullable Shift shift;

    /** How much of a transaction the last shift had spooled when the volume ran out. */
    private long abandonedBytes;

    Store(Surroundings surroundings, OutpostFolder folder, Supplier<@Nullable RelayDuty> duty) {
        this.surroundings = surroundings;
        this.folder = folder;
        this.duty = duty;
    }

    @Nullable
    Shift shift() {
        return shift;
    }

    @Nullable
    Note note() {
        return folder.note();
    }

    @Nullable
    Marks marks() {
        return folder.marks();
    }

    /** Until then it has no marks, whatever its files say. */
    boolean isRead() {
        return folder.isRead();
    }

    SpoolSettings settings() {
        return folder.spool();
    }

    /** Frees the spool, and then the source, of what the apply agent has. The source takes it as a sign of life too. */
    synchronized void tick() {
        RelayDuty now = settle();
        Marks marks = now == null ? null : marksOf(now);
        if (now != null && marks != null && marks.areKnownIn(now.epoch())) {
            // A pause has no epoch of its own, so another agent may have captured in the one that it names.
            if (now.goal() == Assignment.Goal.RUN) {
                folder.save(marks.in(now.epoch()));
            }
            letGo(shift == null ? begin(open(now)) : requireNonNull(shift));
        }
    }

    /** Has capture cover all after a position, from the spool if that can and else from the source. */
    synchronized Feed follow(SourceCall.Follow call, String identity, List<Position> expected, Exchange exchange) {
        RelayDuty now = running(call.tenure());
        Position from = call.from();
        Marks marks = marksOf(now);
        // Where the source has let go of it, no other agent can have gone on from there.
        boolean usable = marks != null && (marks.areKnownIn(now.epoch()) || marks.areReleasedPast(from));
        Shift current = shift;
        if (current != null && current.isSpent()) {
            endShift();
        }
        folder.save(noteOf(now).streaming(identity, call, expected));
        boolean fresh = shift == null;
        if (usable && fresh) {
            open(now);
        }
        current = shift;
        if (!usable
                || current == null
                || from.isBefore(current.spool().start())
                || current.spool().end().isBefore(from)) {
            Marks released = marks != null && marks.isReleased() ? marks : null;
            if (released != null && released.areReleasedPast(from)) {
                // The spool is all that is left of its part, and the agent that has the rest may come back.
                endShift();
                throw PipelineFault.LOG_GAP.exception(
                        "The source's log was released to the relay's spools, and the part that comes next is in neither of them.",
                        "Bring back the agents' data folders as they were, or reload the pipeline.");
            }
            endShift();
            folder.deleteSpool();
            // What was released is then in the apply agent's spool alone, which must still be said.
            folder.save(released == null ? Marks.at(call.tenure(), from) : released.shippedTo(from));
            current = open(now);
            fresh = true;
        }
        Feed feed;
        try {
            folder.save(requireNonNull(folder.marks()).in(now.epoch()).shippedTo(from));
            current.follow();
            feed = new Feed(current, exchange, from, 0);
            current.attach(feed);
        } finally {
            if (fresh) {
                begin(current);
            }
        }
        return feed;
    }

    synchronized Feed resume(SourceCall.Resume call, Exchange exchange) {
        running(call.tenure());
        Shift current = shift;
        if (current == null || current.opening() != call.opening()) {
            throw RelayFault.RELAY_LINK_DOWN.exception(
                    "The capture agent has opened its spool again, so a transaction must be sent from its start.");
        }
        Feed feed = new Feed(current, exchange, call.reached(), call.place());
        current.attach(feed);
        return feed;
    }

    /** Changes the note, if that load is the one that is kept here. */
    synchronized void amend(long load, UnaryOperator<Note> change) {
        RelayDuty now = settle();
        if (now == null) {
            throw ServedSession.ended();
        }
        if (now.load() == load && now.goal() != Assignment.Goal.STOP) {
            folder.save(change.apply(noteOf(now)));
            Shift current = shift;
            if (current != null) {
                current.follow();
            }
        }
    }

    /** With what is known already, less the oldest once there are very many. */
    static List<Position> with(List<Position> known, Position more) {
        return known.contains(more)
                ? known
                : Stream.concat(known.stream().skip(known.size() < MOST_EXPECTED ? 0 : 1), Stream.of(more))
                        .toList();
    }

    /** Where a stream on the source would go on, given where the apply agent's would. */
    synchronized Position needed(Tenure tenure, Position byApply) {
        settle();
        Marks marks = folder.marks();
        Shift current = shift;
        if (marks == null || marks.load() != tenure.load()) {
            return byApply;
        }
        return Marks.later(
                byApply, current == null ? marks.released() : current.spool().end());
    }

    /** Notes that the apply agent lets the source off, and returns how far it can be. */
    synchronized Position confirm(Tenure tenure, Position position) {
        settle();
        Shift current = shift;
        if (current == null || current.duty().load() != tenure.load()) {
            return position;
        }
        folder.save(requireNonNull(folder.marks()).confirmedTo(position));
        return requireNonNull(folder.marks()).confirmable(current.spool().end()).orElseThrow();
    }

    /** Notes that the source is let off what a shift has, unless that has ended. */
    synchronized void release(Shift of, Position position) {
        if (of.equals(shift)) {
            folder.save(requireNonNull(folder.marks()).releasedTo(position));
        }
    }

    /** Ends capture, and deletes the spool, unless it is of a later load. The note stays for as long as the hold may. */
    synchronized void dropSpool(long load) {
        folder.open();
        Marks marks = folder.marks();
        if (marks == null || marks.load() <= load) {
            endShift();
            folder.deleteSpool();
        }
    }

    /** Deletes all, unless it is of a later load. */
    synchronized void forget(long load) {
        folder.open();
        Note note = folder.note();
        if (note == null || note.load() <= load) {
            endShift();
            folder.deleteAll();
        }
    }

    synchronized void endShift() {
        Shift over = shift;
        if (over != null) {
            shift = null;
            over.close();
            Fault why = over.trouble();
            abandonedBytes = why != null && why.is(PipelineFault.SPOOL_FULL)
                    ? over.spool().unfinishedBytes()
                    : 0;
            surroundings.memory().release(over.duty().pipeline());
        }
    }

    /** Ends what the duty no longer asks for, and returns that. */
    private @Nullable RelayDuty settle() {
        RelayDuty now = duty.get();
        Shift current = shift;
        if (current != null && (now == null || !isSameOrder(current.duty(), now) || current.isDueForRelief())) {
            endShift();
        }
        if (now != null) {
            folder.open();
            Marks marks = folder.marks();
            Note note = folder.note();
            if (marks != null && (note == null || note.load() != marks.load() || now.ends(marks.load()))) {
                endShift();
                folder.deleteSpool();
            }
        }
        return now;
    }

    private RelayDuty running(Tenure tenure) {
        RelayDuty now = settle();
        if (now == null
                || now.goal() != Assignment.Goal.RUN
                || now.epoch() != tenure.epoch()
                || now.load() != tenure.load()) {
            throw RelayFault.RELAY_EPOCH_REFUSED.exception(
                    "The capture agent has not been told to run the pipeline.",
                    "Check that both agents reach the appliance.");
        }
        return now;
    }

    private @Nullable Marks marksOf(RelayDuty now) {
        Marks marks = folder.marks();
        return marks != null && marks.load() == now.load() ? marks : null;
    }

    private Note noteOf(RelayDuty now) {
        Note note = folder.note();
        return note != null && note.load() == now.load() ? note : Note.of(now.load());
    }

    private Shift open(RelayDuty now) {
        new Volume(surroundings.disk(), folder.spool().folder()).refusal().ifPresent(refusal -> {
            throw new FaultException(refusal);
        });
        surroundings.memory().reserve(now.pipeline(), noteOf(now).tables().size());
        Spool spool = Spool.open(
                folder.spool(),
                surroundings.scheduler(),
                requireNonNull(folder.marks()).shipped());
        spool.expect(abandonedBytes);
        Shift opened = new Shift(now, surroundings, () -> requireNonNull(folder.note()), spool);
        shift = opened;
        return opened;
    }

    private static Shift begin(Shift opened) {
        opened.start();
        return opened;
    }

    private void letGo(Shift current) {
        Spool spool = current.spool();
        Marks marks = requireNonNull(folder.marks());
        Feed feed = current.feed();
        SourceCall.Receipt receipt = feed == null ? null : feed.receipt();
        if (receipt != null) {
            Position confirmed = receipt.confirmed();
            marks = marks.shippedTo(Marks.earlier(receipt.spooled(), spool.end()));
            marks = confirmed == null ? marks : marks.confirmedTo(confirmed);
            folder.save(marks);
        }
        spool.release(marks.shipped());
        spool.lookAtVolume();
        marks.confirmable(spool.end()).ifPresent(current.capture()::confirm);
    }

    /** Only another start, goal or way to the source interrupts capture. */
    private static boolean isSameOrder(RelayDuty one, RelayDuty other) {
        return one.epoch() == other.epoch()
                && one.load() == other.load()
                && one.goal() == other.goal()
                && one.pipeline().source().equals(other.pipeline().source())
                && one.pipeline().spec().source().equals(other.pipeline().spec().source())
                && Objects.equals(one.pipeline().broker(), other.pipeline().broker());
    }
}
