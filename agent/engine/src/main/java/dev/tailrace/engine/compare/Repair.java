package dev.tailrace.engine.compare;

import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.memory.LargeRows;
import dev.tailrace.engine.rules.Likeness;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TargetView;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Repairs keys of one table on one target, in transactions of the applier's own session. */
final class Repair {
    /** The stream to the target stands still while these are written. */
    private static final int KEYS_AT_ONCE = 10_000;

    /** Is told of each batch, once it is committed. */
    interface Listener {
        /** {@code spellings} has the keys as they were given, and as a compare lists them. */
        void repaired(int keys, Set<String> spellings);
    }

    private final Visits visits;
    private final String target;
    private final TableRecord record;
    private final List<String> keys;

    /**
     * A repair that has yet to run.
     *
     * @throws FaultException when the table does not stream or has no key, or a key is not one of its
     */
    Repair(Visits visits, String target, TableName table, List<String> keys) {
        Vantage vantage = visits.vantage(target);
        vantage.requireRepairable();
        TableRecord found = Visits.records(vantage).get(table);
        if (found == null || !found.isStreaming()) {
            throw new FaultException(Visits.notStreaming(vantage, table, found));
        }
        if (!found.layout().hasKey()) {
            throw CompareFault.REPAIR_SKIPPED.exception(
                    "Table " + table + " has no key to repair its rows by.", "Resync the table.");
        }
        for (int index = 0; index < keys.size(); index++) {
            KeyText.read(found.layout(), keys.get(index), index + 1);
        }
        this.visits = visits;
        this.target = target;
        this.keys = keys.stream().distinct().toList();
        record = found;
    }

    String target() {
        return target;
    }

    /** Returns why some keys are not repaired, if any are not. */
    @Nullable
    Fault run(Listener listener) {
        int atOnce = KEYS_AT_ONCE;
        int failures = 0;
        for (int done = 0; done < keys.size(); ) {
            List<String> batch = keys.subList(done, done + Math.min(atOnce, keys.size() - done));
            Set<String> spellings = new HashSet<>(batch);
            Vantage vantage = visits.vantage(target);
            Fault fault = visits.visit(vantage, site -> mend(vantage, site, batch, spellings));
            if (fault == null) {
                listener.repaired(batch.size(), spellings);
                done += batch.size();
                failures = 0;
            } else if (++failures == Visits.ATTEMPTS
                    || Alignment.isImpatience(fault)
                    || fault.is(CompareFault.REPAIR_SKIPPED)) {
                return failure(fault);
            } else {
                // A row of a later batch may have a unique value that one of these is to get.
                atOnce = fault.is(TableFault.ROW_REJECTED) ? keys.size() : atOnce;
                visits.rest(failures);
            }
        }
        return null;
    }

    private void mend(Vantage vantage, Vantage.Site site, List<String> batch, Set<String> spellings) {
        TableLayout layout = record.layout();
        if (!vantage.refresh(site.crew())) {
            throw new CancellationException();
        }
        requireUnchanged(vantage);
        try (LargeRows.Turn turn = site.turn("repair");
                Source source = site.source();
                TableReader reader = source.reader(vantage.maxRowBytes());
                TargetView view = site.view();
                Alignment alignment = Alignment.open(vantage, site.crew(), source, List.of(layout))) {
            reader.takeTurns(turn);
            view.takeTurns(turn);
            Snapshot snapshot = alignment.snapshot();
            SourceScan from = new SourceScan(
                    reader, snapshot, layout, snapshot.split(layout, 1).ranges());
            if (!reader.findsKeys(snapshot, layout)) {
                throw CompareFault.REPAIR_SKIPPED.exception(
                        "The source cannot look up the rows of table " + layout.name() + " by their key.",
                        "Resync the table.");
            }
            vantage.between(session -> {
                requireUnchanged(vantage);
                Position position = view.begin();
                TargetView.Scan to = vantage.rules().leavesAlone(layout.name())
                        ? view.scan(layout, record.name())
                        : new Likeness(vantage.rules().cutter(layout)).scan(view, record.name());
                Meaning meaning = visits.meaning(vantage, layout, to);
                Restoration restoration = new Restoration(
                        meaning,
                        from,
                        to,
                        batch.stream()
                                .map(key -> meaning.key(KeyText.read(layout, key, 1)))
                                .toList());
                view.end();
                Fault spoiled = alignment
                        .window(position, table -> restoration.changes(), Visits.BUDGET, turn)
                        .fault(layout);
                if (spoiled != null) {
                    throw new FaultException(spoiled);
                }
                restoration.write(session.writer(layout, record.name()));
                session.commit();
                restoration.keys().forEach(key -> KeyText.write(meaning, key).ifPresent(spellings::add));
            });
        }
    }

    private void requireUnchanged(Vantage vantage) {
        TableRecord now = vantage.state().table(record.layout().id());
        if (now == null || !now.isStreaming() || !now.layout().equals(record.layout())) {
            throw new FaultException(Window.disturbed(record.layout().name(), "was altered or copied again"));
        }
    }

    private Fault failure(Fault cause) {
        return cause.is(CompareFault.REPAIR_SKIPPED)
                ? cause
                : CompareFault.REPAIR_FAILED.fault("Table " + record.layout().name() + " was not repaired on target "
                        + target + ". " + cause.message());
    }
}
