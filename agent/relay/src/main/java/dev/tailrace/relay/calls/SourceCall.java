package dev.tailrace.relay.calls;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.cutover.Counter;
import dev.tailrace.spi.cutover.SourceCutover;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calls of {@link Source} and of {@link SourceCutover}. */
public sealed interface SourceCall<R extends Record> extends Call<R> {
    /** Is answered once the capture spool can be read from there. {@link Shipment}s follow, and {@link Receipt}s come back. */
    record Follow(Tenure tenure, Position from, List<TableLayout> tables, int maxRowBytes) implements SourceCall<Done> {
        @Override
        public Done answer(Desk desk, Exchange exchange) {
            return Done.after(() -> desk.stream(this, exchange));
        }
    }

    /**
     * Goes on within a transaction, on another link.
     *
     * @param opening of the capture spool; in another, the same transaction may be cut into other frames
     * @param reached where the last whole transaction ended
     * @param place of the last frame that came
     */
    record Resume(Tenure tenure, long opening, Position reached, long place) implements SourceCall<Done> {
        @Override
        public Done answer(Desk desk, Exchange exchange) {
            return Done.after(() -> desk.resume(this, exchange));
        }
    }

    /** Comes before the frames of a {@link Follow} or a {@link Resume}. */
    record Following(long opening) {}

    /**
     * What the apply agent no longer needs.
     *
     * @param spooled is on its disk
     * @param confirmed may be dropped by the source; absent while the apply agent cannot say
     */
    record Receipt(Position spooled, @Nullable Position confirmed) {}

    record Expect(Position held) implements SourceCall<Done> {
        @Override
        public Done answer(Desk desk, Exchange exchange) {
            return Done.after(() -> desk.expect(held));
        }
    }

    /** The apply agent works the answer out itself. This is for what a source notes on the way. */
    record SeenAt(Moment moment) implements SourceCall<Done> {
        @Override
        public Done answer(Desk desk, Exchange exchange) {
            return Done.after(() -> desk.source().seenAt(moment));
        }
    }

    record End(Position position) {}

    record EndOfLog() implements SourceCall<End> {
        @Override
        public End answer(Desk desk, Exchange exchange) {
            return new End(desk.source().endOfLog());
        }
    }

    record IsSettled(int handle, List<TableLayout> tables, boolean openToo) implements SourceCall<Truth> {
        @Override
        public Truth answer(Desk desk, Exchange exchange) {
            return new Truth(desk.isSettled(handle, tables, openToo));
        }
    }

    /** Is answered as {@link Surveys} writes it. */
    record TakeSurvey(List<TableName> tables) implements SourceCall<Text> {
        @Override
        public Text answer(Desk desk, Exchange exchange) {
            return new Text(Surveys.write(desk.source().cutover().orElseThrow().survey(tables)));
        }
    }

    record Counters(List<Counter> counters) {}

    record FindCounters(List<TableName> tables) implements SourceCall<Counters> {
        @Override
        public Counters answer(Desk desk, Exchange exchange) {
            return new Counters(desk.source().cutover().orElseThrow().counters(tables));
        }
    }

    record FindWriters(List<TableName> tables) implements SourceCall<SourceCutover.Writers> {
        @Override
        public SourceCutover.Writers answer(Desk desk, Exchange exchange) {
            return desk.source().cutover().orElseThrow().writers(tables);
        }
    }
}
