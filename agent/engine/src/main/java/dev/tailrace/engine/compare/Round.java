package dev.tailrace.engine.compare;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.memory.LargeRows;
import dev.tailrace.engine.rules.Likeness;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.twoway.OwnWrites;
import dev.tailrace.engine.values.RowMapper;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TargetView;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One state of the source and one of a target, in which some tables are compared one after another. */
final class Round {
    /** No table begins in a state that is older, so that both databases can clean up behind it. */
    private static final long SHARED_MILLIS = TimeUnit.MINUTES.toMillis(1);

    /** Under a cap, as many ranges as for this many workers, since it rests between them. */
    private static final int CAPPED_WORKERS = 4096;

    private static final int UNCAPPED_WORKERS = 16;

    /** Takes what becomes of each table. One that it hears nothing of is left for a later round. */
    interface Outcomes {
        void progress(long rows);

        void compared(Meaning meaning, Verdict verdict);

        /** It cannot be compared now, and another round would not help. */
        void unavailable(TableName table, Fault why);

        /** It may do better in other states. */
        void disturbed(TableName table, Fault why);
    }

    /** {@code verbatim} says that the target has the very rows of the source, so that the databases can digest them. */
    private record Table(TargetView.Scan target, Meaning meaning, boolean verbatim) {}

    private final Visits visits;
    private final Vantage vantage;
    private final List<TableName> names;
    private final LongSupplier rowsPerSecond;
    private final Outcomes outcomes;

    private final Map<String, Table> opened = new HashMap<>();
    /** By id: the tables that the view has touched, whose locks it may hold, and those that the pipeline is changing. */
    private final Set<String> touched = ConcurrentHashMap.newKeySet();

    private final Set<String> altered = ConcurrentHashMap.newKeySet();
    private volatile @Nullable TableName madeWayFor;
    private @Nullable TableName current;

    Round(Visits visits, Vantage vantage, List<TableName> names, LongSupplier rowsPerSecond, Outcomes outcomes) {
        this.visits = visits;
        this.vantage = vantage;
        this.names = names;
        this.rowsPerSecond = rowsPerSecond;
        this.outcomes = outcomes;
    }

    /** Returns a fault that is not any one table's. */
    @Nullable
    Fault run() {
        Fault fault = visits.visit(vantage, site -> {
            Runnable deafen = vantage.beforeAltering(id -> makeWay(site, id));
            try {
                run(site);
            } finally {
                deafen.run();
            }
        });
        TableName inTheWay = madeWayFor;
        if (fault == null || (current == null && inTheWay == null)) {
            return fault;
        }
        if (inTheWay != null) {
            outcomes.disturbed(inTheWay, Window.disturbed(inTheWay, "was altered or copied again"));
        } else {
            outcomes.disturbed(requireNonNull(current), fault);
        }
        return null;
    }

    private void run(Vantage.Site site) {
        Crew crew = site.crew();
        refresh(crew);
        List<TableRecord> records = streaming();
        if (records.isEmpty()) {
            return;
        }
        try (LargeRows.Turn sourceTurn = site.turn("compare-source");
                LargeRows.Turn targetTurn = site.turn("compare-target");
                Source source = site.source();
                TableReader reader = source.reader(vantage.maxRowBytes());
                TargetView view = site.view();
                OwnWrites ownWrites = site.ownWrites();
                Alignment alignment = Alignment.open(
                        vantage,
                        crew,
                        source,
                        records.stream().map(TableRecord::layout).toList())) {
            reader.takeTurns(sourceTurn);
            view.takeTurns(targetTurn);
            Map<String, TableRecord> byId = records.stream()
                    .collect(Collectors.toMap(record -> record.layout().id(), record -> record));
            Window<Expectation> window = alignment.window(
                    view.begin(),
                    layout -> expectation(view, requireNonNull(byId.get(layout.id()))),
                    Visits.BUDGET,
                    targetTurn);
            Pace sourcePace = new Pace(crew, rowsPerSecond);
            Pace targetPace = new Pace(crew, rowsPerSecond);
            long began = crew.scheduler().nanos();
            for (TableRecord record : records) {
                TableLayout layout = record.layout();
                Fault spoiled = hasChanged(record) ? changed(record) : window.fault(layout);
                if (spoiled != null) {
                    outcomes.disturbed(layout.name(), spoiled);
                    continue;
                }
                Expectation expectation = window.take(layout);
                current = layout.name();
                Table table = requireNonNull(opened.remove(layout.id()));
                Split split = alignment
                        .snapshot()
                        .split(layout, rowsPerSecond.getAsLong() > 0 ? CAPPED_WORKERS : UNCAPPED_WORKERS);
                judge(
                        crew,
                        record,
                        table,
                        ownWrites,
                        new TableCompare(
                                crew,
                                table.meaning(),
                                expectation,
                                new TableCompare.Side(
                                        new SourceScan(reader, alignment.snapshot(), layout, split.ranges()),
                                        sourcePace),
                                new TableCompare.Side(table.target(), targetPace),
                                outcomes::progress));
                current = null;
                if (crew.scheduler().millisSince(began) > SHARED_MILLIS) {
                    return;
                }
            }
        }
    }

    private List<TableRecord> streaming() {
        Map<TableName, TableRecord> records = Visits.records(vantage);
        List<TableRecord> streaming = new ArrayList<>();
        for (TableName name : names) {
            TableRecord record = records.get(name);
            if (record != null && record.isStreaming()) {
                streaming.add(record);
            } else {
                outcomes.unavailable(name, Visits.notStreaming(vantage, name, record));
            }
        }
        return streaming;
    }

    private Expectation expectation(TargetView view, TableRecord record) {
        TableLayout layout = record.layout();
        current = layout.name();
        // In this order, either this thread sees that the table is being altered or the listener sees that it was
        // touched.
        touched.add(layout.id());
        if (altered.contains(layout.id())) {
            throw new FaultException(changed(record));
        }
        Likeness likeness = vantage.rules().leavesAlone(layout.name())
                ? null
                : new Likeness(vantage.rules().cutter(layout));
        TargetView.Scan scan = likeness == null ? view.scan(layout, record.name()) : likeness.scan(view, record.name());
        Meaning meaning = visits.meaning(vantage, likeness == null ? layout : likeness.layout(), scan);
        RowMapper mapper = new RowMapper(vantage.rules().target().mappings(), meaning.layout());
        opened.put(layout.id(), new Table(scan, meaning, likeness == null && mapper.isIdle()));
        current = null;
        Expectation expectation = Expectation.of(meaning, mapper::map);
        return likeness == null ? expectation : new Expectation.Ruled(expectation, likeness);
    }

    private void judge(
            Crew crew, TableRecord record, Table table, @Nullable OwnWrites ownWrites, TableCompare compare) {
        Optional<Verdict> digested = table.verbatim() ? compare.byDigests() : Optional.empty();
        Verdict verdict = digested.orElseGet(() -> compare.byRows(Visits.BUDGET));
        if (ownWrites != null && !verdict.isEqual()) {
            verdict = besides(ownWrites, record, verdict);
        }
        if (!verdict.isEqual()) {
            // Columns are read by name, so DDL on the source since the snapshot may be all there is to it.
            refresh(crew);
        }
        if (hasChanged(record)) {
            outcomes.disturbed(record.layout().name(), changed(record));
            return;
        }
        if (verdict.isEqual() && record.state() == TableProgress.State.DOUBTED) {
            vantage.vouch(record);
        }
        outcomes.compared(table.meaning(), verdict);
    }

    /** Leaves unjudged the rows that the target's own users have written meanwhile. */
    private static Verdict besides(OwnWrites ownWrites, TableRecord record, Verdict verdict) {
        List<Listing.Mismatch> found = verdict.mismatches();
        BitSet written = ownWrites.among(
                record.layout(),
                record.name(),
                found.stream()
                        .map(mismatch -> mismatch.key().widen(record.layout()))
                        .toList());
        List<Listing.Mismatch> left = IntStream.range(0, found.size())
                .filter(index -> !written.get(index))
                .mapToObj(found::get)
                .toList();
        if (left.isEmpty() && verdict.more()) {
            throw new FaultException(Window.disturbed(record.layout().name(), "was written too much on the target"));
        }
        return new Verdict(
                verdict.sourceRows(),
                left.isEmpty() ? verdict.sourceRows() : verdict.targetRows(),
                left,
                verdict.more());
    }

    private void makeWay(Vantage.Site site, String id) {
        altered.add(id);
        TableRecord record = vantage.state().table(id);
        if (touched.contains(id)) {
            madeWayFor = record == null ? null : record.layout().name();
            site.halt();
        }
    }

    private boolean hasChanged(TableRecord record) {
        String id = record.layout().id();
        return altered.contains(id) || !record.equals(vantage.state().table(id));
    }

    private void refresh(Crew crew) {
        if (!vantage.refresh(crew)) {
            throw new CancellationException();
        }
    }

    private static Fault changed(TableRecord record) {
        return Window.disturbed(record.layout().name(), "was altered or copied again");
    }
}
