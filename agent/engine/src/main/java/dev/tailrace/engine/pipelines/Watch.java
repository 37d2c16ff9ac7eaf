package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Turnstile;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Inspects a pipeline's hold on its source, for what the log does not tell, and keeps the note of that hold. A hold can come to
 * harm the source's application whatever the pipeline is doing, so the watch has its own thread and connection, and goes on
 * while the pipeline is paused, failed, waiting for a target or beginning a new load.
 */
final class Watch implements AutoCloseable {
    private static final long INTERVAL_MILLIS = 2000;

    private final Assignment assignment;
    private final Surroundings surroundings;
    private final PipelineFolder folder;
    private final Journal journal;
    private final SourceMeter meter;
    private final LogGuard guard;
    private final Crew crew;
    private final Turnstile turnstile;

    // Written behind the turnstile.
    private volatile @Nullable Ends ends;
    private @Nullable LogHold hold;
    private volatile PipelineFolder.@Nullable Note note;
    private volatile @Nullable Fault finding;
    private volatile @Nullable Fault doubt;

    Watch(
            Assignment assignment,
            Surroundings surroundings,
            PipelineFolder folder,
            Journal journal,
            SourceMeter meter,
            LogGuard guard) {
        this.assignment = assignment;
        this.surroundings = surroundings;
        this.folder = folder;
        this.journal = journal;
        this.meter = meter;
        this.guard = guard;
        crew = new Crew(assignment.pipeline().spec().name(), surroundings.scheduler());
        turnstile = new Turnstile(surroundings.scheduler());
    }

    void start() {
        crew.start("watch", () -> {
            while (crew.rest(INTERVAL_MILLIS)) {
                try {
                    inspect();
                } catch (RuntimeException | OutOfMemoryError e) {
                    // A finding is on show by now, and whether the source is away is for the stream to say.
                    Fault unused = Crew.faultOf(e);
                }
            }
        });
    }

    /** The note of the assignment's load, once that has begun on every target. */
    PipelineFolder.@Nullable Note begun() {
        if (note == null) {
            turnstile.run(this::readNote);
        }
        PipelineFolder.Note current = note;
        return current != null && isBegun(current) ? current : null;
    }

    /** Watches the assignment's own hold from now on. */
    void keep(PipelineFolder.Stage stage, String source, List<TableLayout> tables, @Nullable String baseline) {
        turnstile.run(() -> {
            disconnect();
            save(new PipelineFolder.Note(assignment.load(), stage, source, tables, baseline, null));
        });
    }

    /**
     * Looks once. The baseline stays as it was after a finding, so that is found again until the pipeline is reloaded.
     *
     * @throws FaultException with the first finding, or when the source cannot be asked
     */
    void inspect() {
        turnstile.run(() -> {
            readNote();
            PipelineFolder.Note current = note;
            if (current != null && current.stage() != PipelineFolder.Stage.RELEASED) {
                inspect(current);
            }
        });
    }

    /** Ends an inspection that may be waiting on a server that has gone, so that the next connects afresh. */
    void cut() {
        Ends open = ends;
        if (open != null) {
            open.close();
        }
    }

    /** What makes the copy wrong. */
    @Nullable
    Fault finding() {
        return finding;
    }

    /** The finding, or else what may make the copy wrong. */
    @Nullable
    Fault concern() {
        return finding == null ? doubt : finding;
    }

    /** From any thread. */
    void halt() {
        crew.stop();
        cut();
    }

    @Override
    public void close() {
        halt();
        crew.join();
        turnstile.run(this::disconnect);
    }

    private void inspect(PipelineFolder.Note current) {
        LogHold.Inspection found;
        try {
            LogHold held = hold(current);
            found = held.inspect(current.tables(), current.baseline());
            // Any other hold is inspected only to keep it harmless: no target relies on it.
            if (!isBegun(current)) {
                return;
            }
            found.faults().stream().findFirst().ifPresent(this::found);
            guard.look(held);
        } catch (FaultException e) {
            if (e.fault().is(PipelineFault.SOURCE_REPLACED)) {
                found(e.fault());
            }
            // The next look resolves the secret again.
            disconnect();
            throw e;
        }
        if (!found.faults().isEmpty()) {
            throw new FaultException(found.faults().get(0));
        }
        found.doubts().forEach(each -> journal.warning(each.toString()));
        doubt = current.doubt() == null && !found.doubts().isEmpty()
                ? found.doubts().get(0)
                : current.doubt();
        PipelineFolder.Note now = new PipelineFolder.Note(
                current.load(), current.stage(), current.source(), current.tables(), found.baseline(), doubt);
        if (!now.equals(current)) {
            save(now);
        }
    }

    private void found(Fault fault) {
        if (finding == null) {
            finding = fault;
            journal.warning("Found on the source: " + fault);
        }
    }

    private boolean isBegun(PipelineFolder.Note current) {
        return current.load() == assignment.load() && current.stage() == PipelineFolder.Stage.BEGUN;
    }

    private void readNote() {
        if (note == null) {
            note = folder.note();
        }
    }

    private void save(PipelineFolder.Note now) {
        folder.save(now);
        note = now;
    }

    private LogHold hold(PipelineFolder.Note current) {
        Ends open = ends;
        if (hold == null || open == null || open.isClosed()) {
            Ends opened = new Ends(surroundings.databases(), assignment.pipeline(), meter);
            ends = opened;
            if (crew.isStopping()) {
                opened.close();
            }
            Source source = opened.source();
            hold = (isBegun(current) ? opened.verified(source, current.source()) : source)
                    .hold(new Tenure(assignment.pipeline().id(), current.load(), assignment.epoch()));
        }
        return hold;
    }

    private void disconnect() {
        cut();
        hold = null;
    }
}
