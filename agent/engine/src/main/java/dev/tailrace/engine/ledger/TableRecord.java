package dev.tailrace.engine.ledger;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.stored.Stored;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Ledger;
import org.jspecify.annotations.Nullable;

/**
 * One table on one target.
 *
 * @param name its name on the target
 * @param layout the layout that it was loaded with, and that every change must have
 * @param moment while it is loading or joining, the state of the source that its rows show
 * @param split while it is loading, its ranges
 * @param rows how many the finished load copied
 */
public record TableRecord(
        TableName name,
        TableProgress.State state,
        TableLayout layout,
        @Nullable Moment moment,
        @Nullable Split split,
        long rows) {

    private record Detail(
            TableLayout layout,
            @Nullable Moment moment,
            @Nullable Split split,
            long rows) {}

    public static TableRecord waiting(TableName name, TableLayout layout) {
        return new TableRecord(name, TableProgress.State.WAITING, layout, null, null, 0);
    }

    public static TableRecord of(Ledger.Entry entry) {
        try {
            Detail detail = Stored.read(entry.detail(), Detail.class);
            return new TableRecord(
                    entry.table(), entry.state(), detail.layout, detail.moment, detail.split, detail.rows);
        } catch (IllegalArgumentException e) {
            throw PipelineFault.LEDGER_LOST.exception("The ledger's record of " + entry.table() + " is damaged.");
        }
    }

    public TableRecord loading(Moment moment, Split split) {
        return new TableRecord(name, TableProgress.State.LOADING, layout, moment, split, 0);
    }

    public TableRecord joining(long rows) {
        return new TableRecord(name, TableProgress.State.JOINING, layout, moment, null, rows);
    }

    public TableRecord inStep() {
        return new TableRecord(name, TableProgress.State.IN_STEP, layout, null, null, rows);
    }

    public boolean isCopied() {
        return state == TableProgress.State.JOINING || state == TableProgress.State.IN_STEP;
    }

    public Ledger.Entry entry() {
        return new Ledger.Entry(name, state, Stored.write(new Detail(layout, moment, split, rows)));
    }

    /** Whether its rows are those of the ledger's position, as far as the stream can make them so. */
    public boolean isStreaming() {
        return state == TableProgress.State.IN_STEP || state == TableProgress.State.DOUBTED;
    }
}
