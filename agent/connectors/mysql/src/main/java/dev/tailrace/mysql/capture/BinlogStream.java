package dev.tailrace.mysql.capture;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.mysql.positions.Bookmark;
import dev.tailrace.mysql.positions.Gtid;
import dev.tailrace.mysql.positions.Gtids;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.mysql.positions.Witness;
import dev.tailrace.mysql.transactions.LogReader;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.tables.TableLayout;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A pipeline's stream. The server keeps its log by time alone, so there is nothing to confirm to it. */
public final class BinlogStream implements ChangeStream {
    /** Every transaction is read, so the position needs no asking for: a poll only has to end soon. */
    private static final int WAIT_MILLIS = 100;

    private static final int EVENTS_PER_POLL = 4096;

    private final LogReader reader;
    private final long clockOffsetMicros;
    private final long resolutionMicros;

    private Bookmark reached;
    private @Nullable Witness witness;
    private long told;
    private volatile long delayMicros;

    /** The offset is how far the source's clock is ahead of this one. */
    public BinlogStream(
            ServerLog log, Position from, List<TableLayout> tables, int maxRowBytes, long clockOffsetMicros) {
        this.clockOffsetMicros = clockOffsetMicros;
        resolutionMicros = log.server().isMariaDb() ? TimeUnit.SECONDS.toMicros(1) : 0;
        reached = Bookmark.of(from);
        witness = Witness.of(from).orElse(null);
        told = reached.ordinal();
        reader = log.read(reached, tables, maxRowBytes);
    }

    public static long localMicros() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }

    @Override
    public boolean poll(ChangeSink sink) {
        Runnable commit = () -> tell(sink);
        LogReader.Numbering numbering = this::pass;
        boolean more = true;
        for (int count = 0; more && count < EVENTS_PER_POLL; count++) {
            LogReader.Step step = reader.step(WAIT_MILLIS, numbering, sink, commit);
            if (step == LogReader.Step.IDLE && !reader.isInGroup()) {
                delayMicros = 0;
            }
            if (step != LogReader.Step.INSIDE && !reader.isInGroup() && reached instanceof Place place) {
                Place end = reader.events().end();
                reached = place.isBefore(end) ? end : place;
            }
            more = step == LogReader.Step.INSIDE
                    || (step == LogReader.Step.BETWEEN && reader.events().isReady());
        }
        if (reached.ordinal() > told) {
            tell(sink);
        }
        return more;
    }

    @Override
    public void confirm(Position position) {}

    @Override
    public void askPosition() {}

    @Override
    public long sourceMicros() {
        return localMicros() + clockOffsetMicros;
    }

    @Override
    public long delayMicros() {
        return delayMicros;
    }

    @Override
    public void takeTurns(Allowance allowance) {
        reader.takeTurns(allowance);
    }

    @Override
    public void close() {
        reader.close();
    }

    private long pass(@Nullable Gtid gtid, Witness group, Place end) {
        witness = group;
        if (!(reached instanceof Gtids gtids)) {
            reached = end;
        } else if (gtid == null || !gtids.add(gtid)) {
            throw PipelineFault.LOG_GAP.exception("The pipeline follows GTIDs, and the transaction that ends at " + end
                    + (gtid == null ? " has none." : " has one that is out of order."));
        }
        delayMicros = Math.max(0, sourceMicros() - group.commitMicros() - resolutionMicros);
        return reached.ordinal();
    }

    private void tell(ChangeSink sink) {
        told = reached.ordinal();
        sink.commit(witness == null ? reached.position() : witness.vouchFor(reached.position()));
    }
}
