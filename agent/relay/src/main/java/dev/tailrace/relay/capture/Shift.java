package dev.tailrace.relay.capture;

import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultCatalogue;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.api.relay.RelayDuty;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.client.daemon.Backoff;
import dev.tailrace.engine.capture.Capture;
import dev.tailrace.engine.memory.LargeRows;
import dev.tailrace.engine.pipelines.Surroundings;
import dev.tailrace.engine.spool.Spool;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One opening of a capture spool, and the thread that fills it while the pipeline runs. It waits out a source that is away. */
final class Shift implements AutoCloseable {
    private static final long RESPITE_MILLIS = 10_000;

    /**
     * A fault of capture.
     *
     * @param after where the spool ended then
     * @param count how many there have been in this shift, with this one
     */
    record Stumble(Fault fault, Position after, long count) {}

    private final long opening = ThreadLocalRandom.current().nextLong();
    private final RelayDuty duty;
    private final Surroundings surroundings;
    private final Supplier<Note> note;
    private final Spool spool;
    private final Capture capture;
    private final Crew crew;
    private final AtomicLong retiredStatements = new AtomicLong();
    private volatile @Nullable Source source;

    /** Whether the source has been verified, and told of what was expected. */
    private volatile boolean listening;

    /** Those that the latest stream was opened with. */
    private volatile List<TableLayout> reading = List.of();

    private volatile List<TableLayout> wanted;
    private volatile @Nullable Stumble stumble;
    private volatile @Nullable Fault trouble;
    private volatile long stumbledAt;
    private volatile boolean ended;
    private volatile @Nullable Feed feed;

    Shift(RelayDuty duty, Surroundings surroundings, Supplier<Note> note, Spool spool) {
        this.duty = duty;
        this.surroundings = surroundings;
        this.note = note;
        this.spool = spool;
        wanted = note.get().tables();
        capture = new Capture(
                spool, surroundings.scheduler(), surroundings.memory().buffers(), 0, () -> {});
        crew = new Crew(duty.pipeline().spec().name(), surroundings.scheduler());
    }

    void start() {
        if (duty.goal() == Assignment.Goal.RUN) {
            crew.start("capture", this::run);
        }
    }

    long opening() {
        return opening;
    }

    RelayDuty duty() {
        return duty;
    }

    Spool spool() {
        return spool;
    }

    Capture capture() {
        return capture;
    }

    /** Why nothing is being captured. */
    @Nullable
    Fault trouble() {
        return trouble;
    }

    @Nullable
    Stumble lastStumble() {
        return stumble;
    }

    /** Whether only another opening of the spool can go on. */
    boolean isSpent() {
        return ended || spool.isDamaged();
    }

    /** Whether that is worth trying without being asked. */
    boolean isDueForRelief() {
        Fault why = trouble;
        return spool.isDamaged()
                || (ended
                        && why != null
                        && why.recovery() == Recovery.TRANSIENT
                        && surroundings.scheduler().millisSince(stumbledAt) >= RESPITE_MILLIS);
    }

    boolean isClosed() {
        return crew.isStopping();
    }

    long statementsSent() {
        Source current = source;
        return retiredStatements.get() + (current == null ? 0 : current.statementsSent());
    }

    /** The one that reads it now, or did last. */
    @Nullable
    Feed feed() {
        return feed;
    }

    /** Ends any earlier feed, and has a source that was away tried at once. */
    void attach(Feed next) {
        feed = next;
        spool.wake();
        crew.nudge();
    }

    /** Has the stream give way to another if the note's tables have changed. */
    void follow() {
        wanted = note.get().tables();
    }

    /** Waits until all that is captured from now on has the changes of the note's tables. An outdated stream that opens reads nothing. */
    void awaitCurrent() {
        while (isOutdated() && capture.isReading() && !isClosed()) {
            capture.askPosition();
            crew.rest(20);
        }
    }

    void expect(Position held) {
        Source current = source;
        if (current != null && listening) {
            current.expect(held);
        }
    }

    @Override
    public void close() {
        crew.stop();
        spool.wake();
        cut();
        crew.join();
        spool.close();
    }

    private void cut() {
        Source current = source;
        if (current != null) {
            current.close();
        }
    }

    private boolean isOutdated() {
        return !reading.equals(wanted);
    }

    private void run() {
        Backoff backoff = new Backoff();
        do {
            long startedAt = surroundings.scheduler().nanos();
            try {
                read();
            } catch (RuntimeException | Error e) {
                if (!isClosed()) {
                    stumble(Crew.faultOf(e));
                }
            }
            if (surroundings.scheduler().millisSince(startedAt) > RESPITE_MILLIS) {
                backoff = new Backoff();
            }
        } while (!ended && crew.doze(backoff.next().toMillis()));
    }

    private void read() {
        ResolvedPipeline pipeline = duty.pipeline();
        Source opened = surroundings.databases().source(pipeline);
        source = opened;
        try (opened;
                LargeRows.Turn turn = surroundings
                        .memory()
                        .largeRows()
                        .turn(
                                pipeline.id() + "/capture",
                                this::isClosed,
                                fault -> surroundings.scheduler().start(crew.name("cut"), this::cut))) {
            if (isClosed()) {
                return;
            }
            verify(opened, pipeline, note.get());
            listening = true;
            note.get().expected().forEach(opened::expect);
            Tenure tenure = new Tenure(pipeline.id(), duty.load(), duty.epoch());
            capture.run(
                    from -> {
                        reading = wanted;
                        return opened.stream(
                                tenure,
                                from,
                                reading,
                                Math.min(
                                        note.get().maxRowBytes(),
                                        surroundings.limits().maxRowBytes()));
                    },
                    turn,
                    crew,
                    () -> trouble = null,
                    this::isOutdated);
        } finally {
            listening = false;
            source = null;
            retiredStatements.addAndGet(opened.statementsSent());
        }
    }

    /** Throws unless a source is the database of a note, or one that took over from it. */
    static void verify(Source source, ResolvedPipeline pipeline, Note note) {
        if (!note.source().isEmpty() && !source.catalog().succeeds(note.source())) {
            throw PipelineFault.SOURCE_REPLACED.exception(
                    "Connection " + pipeline.source().name()
                            + " leads to another database than the one that the pipeline was loaded from.");
        }
    }

    /** Only opening the spool again takes back half a transaction, or a write that failed. */
    private void stumble(Fault fault) {
        boolean away = fault.recovery() == Recovery.TRANSIENT
                && FaultCatalogue.find(fault.code())
                        .filter(code -> code instanceof ConnectionFault || code instanceof BrokerFault)
                        .isPresent();
        Stumble last = stumble;
        trouble = fault;
        stumbledAt = surroundings.scheduler().nanos();
        ended = !away || spool.unfinishedBytes() > 0;
        stumble = new Stumble(fault, spool.end(), last == null ? 1 : last.count + 1);
        spool.wake();
    }
}
