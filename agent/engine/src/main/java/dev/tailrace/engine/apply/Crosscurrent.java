package dev.tailrace.engine.apply;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.apply.Lineup.Table;
import dev.tailrace.engine.twoway.RetryException;
import dev.tailrace.engine.twoway.Tandem;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TableWriter;
import dev.tailrace.spi.target.TargetSession;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Holds changes back for a database that the other direction reads, and has a {@link Tandem} judge and write them. */
final class Crosscurrent implements Batch {
    /** What a change takes beside its rows, while it is judged. */
    private static final int CHANGE_BYTES = 400;

    private final TargetSession session;
    private final Tandem tandem;
    private final RowStore store;
    private final Caution caution;
    private final Row view = new Row();
    private final Map<Table, Tandem.Entrance> entrances = new HashMap<>();
    private final Map<Table, Double> burdens = new LinkedHashMap<>();
    private int held;

    Crosscurrent(TargetSession session, Tandem tandem, RowStore store, Caution caution) {
        this.session = session;
        this.tandem = tandem;
        this.store = store;
        this.caution = caution;
    }

    @Override
    public void begin(long transactionId, long commitMicros, Position follows) {
        tandem.begin(commitMicros);
    }

    @Override
    public void mark(String text) {
        tandem.mark(text);
    }

    @Override
    public Fold next(Table table, long rowBytes) {
        boolean fits = store.makeRoom(rowBytes + (held + 1L) * CHANGE_BYTES);
        if (!fits) {
            write();
            fits = store.makeRoom(rowBytes + CHANGE_BYTES);
        }
        held++;
        // A row that is too large for the store is written while its reader still has the allowance for it.
        return new JudgedFold(entrances.computeIfAbsent(table, this::entrance), store, fits ? () -> {} : this::write);
    }

    @Override
    public void truncate(List<Table> tables) {
        write();
        Map<TableName, TableLayout> layouts = new LinkedHashMap<>();
        tables.forEach(table -> layouts.put(requireNonNull(table.record).name(), table.layout()));
        retrying(() -> tandem.truncate(layouts));
    }

    @Override
    public void end(Position position) {
        tandem.end(position);
    }

    @Override
    public void write() {
        retrying(() -> tandem.write(stored -> store.get(stored, view), caution.inOrder()));
        dropRows();
    }

    @Override
    public void commit(Position position, Runnable commit) {
        retrying(() -> tandem.close(position));
        commit.run();
        tandem.committed();
    }

    /** A table that is too much by itself would otherwise end a batch at each transaction, which spares nothing. */
    @Override
    public boolean isDue() {
        DoubleSummaryStatistics all =
                burdens.values().stream().mapToDouble(Double::doubleValue).summaryStatistics();
        return all.getCount() > 1 && all.getSum() - all.getMax() >= 1;
    }

    @Override
    public boolean sparesEarlier() {
        return false;
    }

    /** No table can be held, or copied again, by itself. */
    @Override
    public List<String> suspects() {
        return List.of();
    }

    @Override
    public void forget() {
        dropRows();
        burdens.clear();
        tandem.forget();
    }

    @Override
    public void shrink() {
        store.shrink();
    }

    private Tandem.Entrance entrance(Table table) {
        TableName name = requireNonNull(table.record).name();
        TableWriter writer = session.writer(table.layout(), name);
        burdens.put(table, writer.burden());
        return tandem.entrance(table.layout(), name, writer);
    }

    private void dropRows() {
        entrances.clear();
        view.release();
        store.clear();
        held = 0;
    }

    private void retrying(Runnable work) {
        try {
            work.run();
        } catch (RetryException e) {
            tandem.retry();
            throw new Applier.ReplayException();
        }
    }
}
