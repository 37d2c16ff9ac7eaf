package dev.tailrace.relay.apply;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.relay.calls.Call;
import dev.tailrace.relay.calls.ReadCall;
import dev.tailrace.relay.calls.SourceCall;
import dev.tailrace.relay.link.Listener;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.cutover.SourceCutover;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.SourceCatalog;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A source that another agent reads. What takes no server is answered by a local one, which never connects. */
final class RelayedSource implements Source {
    private final Listener listener;
    private final ResolvedPipeline pipeline;
    private final Source local;
    private final Buffers buffers;
    private final Session session;
    private final AtomicLong statements = new AtomicLong();

    /** Of its latest stream, which may have begun a session of its own. */
    private volatile @Nullable RelayedStream stream;

    RelayedSource(Listener listener, ResolvedPipeline pipeline, Source local, Buffers buffers) {
        this.listener = listener;
        this.pipeline = pipeline;
        this.local = local;
        this.buffers = buffers;
        session = newSession();
    }

    @Override
    public SourceCatalog catalog() {
        return new RelayedCatalog(session, local.catalog());
    }

    @Override
    public LogHold hold(Tenure tenure) {
        return new RelayedHold(session, tenure);
    }

    @Override
    public ChangeStream stream(Tenure tenure, Position from, List<TableLayout> tables, int maxRowBytes) {
        RelayedStream opened = new RelayedStream(
                session, this::newSession, buffers, new SourceCall.Follow(tenure, from, tables, maxRowBytes));
        stream = opened;
        opened.open();
        return opened;
    }

    @Override
    public void expect(Position held) {
        tell(new SourceCall.Expect(held));
    }

    @Override
    public Position endOfLog() {
        return session.call(new SourceCall.EndOfLog()).position();
    }

    @Override
    public Snapshot snapshot(List<TableLayout> tables, int readers) {
        int handle = session.newHandle();
        return new RelayedSnapshot(session, handle, session.call(new ReadCall.OpenSnapshot(handle, tables, readers)));
    }

    @Override
    public TableReader reader(int maxRowBytes) {
        return new RelayedReader(session, new ReadCall.Reader(session.newHandle(), maxRowBytes), buffers);
    }

    /** The writers are noted at the first asking, which can only make it wait for more of them. */
    @Override
    public BooleanSupplier settling(List<TableLayout> tables, boolean openToo) {
        SourceCall.IsSettled call = new SourceCall.IsSettled(session.newHandle(), tables, openToo);
        AtomicBoolean settled = new AtomicBoolean();
        return () -> {
            settled.set(settled.get() || session.call(call).holds());
            return settled.get();
        };
    }

    @Override
    public LongPredicate seenAt(Moment moment) {
        if (session.hasBegun()) {
            tell(new SourceCall.SeenAt(moment));
        }
        return local.seenAt(moment);
    }

    @Override
    public Optional<SourceCutover> cutover() {
        return local.cutover().map(own -> new RelayedCutover(session, own.surveyType()));
    }

    @Override
    public String describe(Position position) {
        return local.describe(position);
    }

    @Override
    public long statementsSent() {
        return statements.get();
    }

    @Override
    public void close() {
        session.close();
        RelayedStream open = stream;
        if (open != null) {
            open.close();
        }
        local.close();
    }

    /** A session that has died opens no stream, and the engine tells its successor. So targets go on draining the spool meanwhile. */
    private void tell(Call<Call.Done> call) {
        try {
            session.call(call);
        } catch (FaultException e) {
            if (!session.hasBegun() || !e.fault().is(RelayFault.RELAY_LINK_DOWN)) {
                throw e;
            }
        }
    }

    private Session newSession() {
        return new Session(listener, pipeline, statements::addAndGet);
    }
}
