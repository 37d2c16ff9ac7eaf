package dev.tailrace.engine.twoway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.naturalOrder;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.reverse.Partner;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.frames.FrameReader;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.ledger.TargetState;
import dev.tailrace.engine.spool.Spool;
import dev.tailrace.engine.spool.SpoolCursor;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.engine.threads.Turnstile;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Crossing;
import dev.tailrace.spi.target.Crossing.Version;
import dev.tailrace.spi.target.Ledger;
import dev.tailrace.spi.target.TargetSession;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a pipeline's spool, and keeps a version or a tombstone in the source for each key that the source's own users write. The
 * partner's applier asks it. The pipeline's own applier never passes it, so the spool and the source's log are kept for it too.
 */
public final class Scribe {
    private static final int VERSIONS_AT_ONCE = 20_000;
    private static final int FRAMES_AT_ONCE = 16;
    private static final long MAKE_WAY_MILLIS = 100;
    private static final long FORGET_EVERY_MILLIS = 3000;

    /** As stored. {@code latest} is where the last write lies. */
    private record Note(long clock, Position latest) {}

    /**
     * What it works with.
     *
     * @param session on the source, under a {@link #tenure}
     * @param tables the pipeline's
     * @param onFailure ends the crew, and whatever waits on the session
     */
    public record Means(
            String pipelineId,
            TargetSession session,
            Spool spool,
            TargetState tables,
            Crew crew,
            Consumer<RuntimeException> onFailure) {}

    private final Means means;
    private final Scheduler scheduler;
    private final Crossing crossing;
    private final Turnstile turnstile;

    // Used behind the turnstile, as the session is.
    private final Jottings jottings;
    private Position stored;
    private final Beacons beacons;
    private Note note;
    private @Nullable Position forgotten;
    private long forgotAt;

    // Guarded by this, which is notified whenever they change.
    private Position position;
    private long beaconPassed;
    private boolean ended;

    private volatile Position latest;
    private volatile long movedAt;
    private volatile @Nullable Position needless;
    private volatile @Nullable Latecomers latecomers;
    private final AtomicInteger keepers = new AtomicInteger();

    /** Claims its place in the source. The pipeline's target stands at {@code applied}, and the spool has reached that. */
    public Scribe(Means means, String source, Position applied) {
        this.means = means;
        scheduler = means.crew.scheduler();
        turnstile = new Turnstile(scheduler);
        beacons = new Beacons(scheduler);
        TargetSession session = means.session;
        crossing = Fitness.crossingOf(session);
        Optional<Ledger.Contents> ledger = session.ledger().claim();
        crossing.prepare();
        if (ledger.isEmpty()) {
            session.ledger().begin(new Ledger.Contents(source, applied, List.of(), Map.of()));
            crossing.forget(null);
            Notes.keep(crossing, new Note(0, applied));
        }
        note = Notes.read(crossing, Note.class)
                .orElseThrow(() -> PipelineFault.LEDGER_LOST.exception(
                        "The source no longer has the versions that both directions rely on."));
        session.commit();
        stored = ledger.map(Ledger.Contents::position).orElse(applied);
        // A position is stored only with versions, and the applier has passed none that is not.
        position = Collections.max(List.of(stored, applied));
        latest = note.latest;
        forgotAt = scheduler.nanos();
        movedAt = forgotAt;
        jottings = new Jottings(position, note.clock, this::keyed, () -> latecomers, beacons::hear);
    }

    /** Under which it writes to the source, beside the partner's ledger. */
    public static Tenure tenure(Tenure pipeline, Partner partner) {
        UUID both = UUID.nameUUIDFromBytes((pipeline.pipelineId() + partner.id()).getBytes(UTF_8));
        return new Tenure(
                HexFormat.of().toHexDigits(both.getLeastSignificantBits()), partner.since(), pipeline.epoch());
    }

    /** Runs until the crew stops. */
    public void run(Allowance allowance) {
        FrameReader reader = new FrameReader(allowance);
        Frame frame = new Frame();
        Crew crew = means.crew;
        try (SpoolCursor cursor = awaitSpool()) {
            while (!crew.isStopping()) {
                means.spool.await(() -> cursor.hasNext() || crew.isStopping(), FORGET_EVERY_MILLIS);
                turnstile.makeWay(MAKE_WAY_MILLIS);
                turnstile.run(() -> {
                    for (int frames = 0;
                            frames < FRAMES_AT_ONCE && jottings.size() < VERSIONS_AT_ONCE && cursor.hasNext();
                            frames++) {
                        cursor.next(frame);
                        reader.replay(frame, jottings);
                    }
                    store();
                    forget();
                });
            }
        } catch (RuntimeException e) {
            means.onFailure.accept(e);
        } finally {
            reader.reset();
            end();
        }
    }

    /** From any thread. */
    public synchronized void end() {
        ended = true;
        notifyAll();
    }

    synchronized boolean hasEnded() {
        return ended;
    }

    /** No write that it has stored lies after this. */
    Position latest() {
        return latest;
    }

    /** The changes of a table that is held are passed over, and the other side must not be told that they have been applied. */
    void requireAllStreaming() {
        for (TableRecord table : means.tables.outOfStep()) {
            if (!table.isStreaming()) {
                Fault why = table.fault();
                throw ReverseFault.BOTH_WAYS_FIXED.exception("Table " + table.source()
                        + " is out of step, and cannot be copied again while both directions run."
                        + (why == null ? "" : " " + why.message()));
            }
        }
    }

    /** Null unless the pipeline has the table. */
    @Nullable
    TableLayout layout(TableName table) {
        TableRecord record = means.tables.table(table);
        return record == null ? null : record.layout();
    }

    /** Waits a while, and returns whether it has stored every write up to a position. */
    synchronized boolean await(Position wanted, long millis) {
        return scheduler.waitUntil(this, () -> !position.isBefore(wanted), millis);
    }

    /** How long it is since it last stored anything. */
    long stillMillis() {
        return scheduler.millisSince(movedAt);
    }

    /** Commits a mark to the source's log, and returns its number. It waits so long for its turn, as the next methods do. */
    long lightBeacon(long millis) {
        return use(millis, () -> {
            crossing.mark(beacons.next().to(means.pipelineId));
            means.session.commit();
            return beacons.lit();
        });
    }

    /** Waits a while, and returns whether it has stored every write that was committed before a beacon. */
    synchronized boolean awaitBeacon(long beacon, long millis) {
        scheduler.waitUntil(this, () -> ended || beaconPassed >= beacon, millis);
        if (ended) {
            throw new RetryException();
        }
        return beaconPassed >= beacon;
    }

    /** Every write that later look-ups lack is told to these. It takes a turn, by which all that was read before is stored. */
    void tell(Latecomers listeners, long millis) {
        use(millis, () -> {
            latecomers = listeners;
            return listeners;
        });
    }

    void tellNobody() {
        latecomers = null;
    }

    Map<ByteBuffer, Version> versions(List<ByteBuffer> keys, long millis) {
        return keys.isEmpty()
                ? Map.of()
                : use(millis, () -> {
                    List<Version> found = crossing.versions(keys);
                    means.session.rollback();
                    return found.stream().collect(toMap(Version::key, version -> version));
                });
    }

    /** Says that the other side has had the writes up to a position, so that none of its later ones can conflict with them. */
    void seenThrough(Position seen) {
        needless = seen;
    }

    /** Has it forget nothing until the answer is run. */
    Runnable keepAll(long millis) {
        use(millis, keepers::incrementAndGet);
        return keepers::decrementAndGet;
    }

    /** Another agent's scribe may have come further than this spool has as yet. */
    private SpoolCursor awaitSpool() {
        Position from = jottings.position();
        means.spool.await(() -> !means.spool.end().isBefore(from) || means.crew.isStopping(), Long.MAX_VALUE);
        if (means.crew.isStopping()) {
            throw new CancellationException();
        }
        return means.spool.after(from);
    }

    private void store() {
        List<Version> versions = jottings.take();
        Position reached = jottings.position();
        Note next = new Note(
                jottings.clock(),
                versions.stream().map(Version::position).max(naturalOrder()).orElse(note.latest));
        if (!versions.isEmpty() || !next.equals(note)) {
            crossing.put(versions);
            Notes.keep(crossing, next);
            means.session.ledger().advance(stored, reached);
            means.session.commit();
            stored = reached;
            note = next;
            latest = next.latest;
            movedAt = scheduler.nanos();
        }
        synchronized (this) {
            position = reached;
            beaconPassed = beacons.read();
            notifyAll();
        }
    }

    private void forget() {
        Position through = needless;
        if (through == null
                || keepers.get() > 0
                || scheduler.millisSince(forgotAt) < FORGET_EVERY_MILLIS
                || through.equals(forgotten)) {
            return;
        }
        crossing.forget(through);
        means.session.commit();
        forgotten = through;
        forgotAt = scheduler.nanos();
    }

    /** A log that has whole old rows need not know the key. */
    private TableLayout keyed(TableLayout logged) {
        TableRecord record = means.tables.table(logged.id());
        if (record == null || (logged.hasKey() && !record.layout().reads(logged))) {
            return logged;
        }
        TableLayout known = record.layout();
        if (known.reads(logged)) {
            return known;
        }
        Set<String> names = known.key().stream()
                .map(column -> known.columns().get(column).name())
                .collect(toSet());
        List<Integer> key = IntStream.range(0, logged.columns().size())
                .filter(column -> names.contains(logged.columns().get(column).name()))
                .boxed()
                .toList();
        return new TableLayout(
                logged.name(),
                logged.id(),
                logged.columns(),
                key.size() == names.size() ? key : List.of(),
                known.generated());
    }

    /** A failure leaves the session in doubt. It is this pipeline's to deal with, and not the caller's. */
    private <T> T use(long millis, Supplier<T> work) {
        return turnstile
                .within(millis, () -> {
                    if (hasEnded() || means.crew.isStopping()) {
                        throw new RetryException();
                    }
                    try {
                        return work.get();
                    } catch (RuntimeException e) {
                        means.onFailure.accept(e);
                        end();
                        throw new RetryException();
                    }
                })
                .orElseThrow(RetryException::new);
    }
}
