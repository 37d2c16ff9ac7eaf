package dev.tailrace.engine.simulation.databases;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.schemas.SchemaList.Entry;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.simulation.time.CrashPoint;
import dev.tailrace.engine.simulation.time.Hazard;
import dev.tailrace.engine.simulation.time.Invariant;
import dev.tailrace.engine.simulation.time.Timeline;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.tables.Reshape;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Ledger;
import dev.tailrace.spi.target.TableWriter;
import dev.tailrace.spi.target.TargetSession;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One connection to a simulated target. Its writes wait for the commit, and then happen all at once or not at all. */
final class Session implements TargetSession, Ledger {
    private static final List<CrashPoint> COMMITS = List.of(
            CrashPoint.LEDGER_BEGUN,
            CrashPoint.COPY_MENDED,
            CrashPoint.COPY_BEGUN,
            CrashPoint.COPY_FINISHED,
            CrashPoint.RANGE_COMMITTED,
            CrashPoint.TABLE_JOINED);

    private final SimulatedTarget target;
    private final Timeline timeline;
    private final Link link;
    private final Tenure tenure;
    private final long rightfulEpoch;
    private final List<Consumer<Stock>> rowWrites = new ArrayList<>();
    private final List<Consumer<Book>> ledgerWrites = new ArrayList<>();

    /** What the open transaction does. Its commit is the first of these in the order of {@link #COMMITS}. */
    private final Set<CrashPoint> doing = EnumSet.noneOf(CrashPoint.class);

    Session(SimulatedTarget target, Link link, Tenure tenure, long rightfulEpoch) {
        this.target = target;
        this.link = link;
        this.tenure = tenure;
        this.rightfulEpoch = rightfulEpoch;
        timeline = target.timeline;
    }

    @Override
    public Ledger ledger() {
        return this;
    }

    @Override
    public Optional<Contents> claim() {
        Book[] claimed = {null};
        link.perform(CrashPoint.LEDGER_CLAIMED, () -> {
            target.finishLateCommits();
            Book book = target.stock.book(tenure.pipelineId());
            refuseIfFenced(book);
            timeline.log(target.name() + " is claimed by epoch " + rightfulEpoch);
            book.epoch = tenure.epoch();
            book.rightfulEpoch = Math.max(book.rightfulEpoch, rightfulEpoch);
            endRivals();
            claimed[0] = book.copy();
        });
        return claimed[0].load == tenure.load() ? Optional.of(claimed[0].contents()) : Optional.empty();
    }

    @Override
    public void begin(Contents contents) {
        doing.add(CrashPoint.LEDGER_BEGUN);
        ledgerWrites.add(book -> {
            book.load = tenure.load();
            book.source = contents.source();
            book.position = contents.position();
            book.tables.clear();
            book.ranges.clear();
        });
        contents.tables().forEach(this::put);
        contents.ranges().forEach((table, ranges) -> ranges.forEach((range, rows) -> addRange(table, range, rows)));
    }

    @Override
    public void advance(Position from, Position to) {
        link.perform(
                CrashPoint.BATCH_WRITTEN,
                () -> ledgerWrites.add(book -> {
                    if (!from.equals(book.position)) {
                        throw lost();
                    }
                    book.position = to;
                }));
    }

    @Override
    public void put(Entry entry) {
        doing.add(
                switch (entry.state()) {
                    case WAITING, LOADING, STALE, HELD -> CrashPoint.COPY_BEGUN;
                    case JOINING -> CrashPoint.COPY_FINISHED;
                    case IN_STEP, DOUBTED -> CrashPoint.TABLE_JOINED;
                });
        ledgerWrites.add(book -> book.tables.put(entry.table(), entry));
    }

    @Override
    public void addRange(TableName table, int range, long rows) {
        doing.add(CrashPoint.RANGE_COMMITTED);
        ledgerWrites.add(book -> {
            if (book.ranges.computeIfAbsent(table, any -> new TreeMap<>()).put(range, rows) != null) {
                throw timeline.violated(Invariant.NOTHING_DOUBLED, "range " + range + " of " + table + " came twice");
            }
        });
    }

    @Override
    public void clearRanges(TableName table) {
        ledgerWrites.add(book -> book.ranges.remove(table));
    }

    @Override
    public TableWriter writer(TableLayout layout, TableName table) {
        return new RowWriter(
                timeline,
                table,
                layout.hasKey(),
                write -> {
                    link.check();
                    rowWrites.add(stock -> {
                        if (!target.isExcused(
                                stock.book(tenure.pipelineId()).tables.get(table))) {
                            write.accept(stock.rows(table));
                        }
                    });
                },
                () -> doing.add(CrashPoint.COPY_MENDED));
    }

    @Override
    public void empty(List<TableName> tables) {
        link.perform(
                CrashPoint.TARGET_EMPTIED,
                () -> rowWrites.add(
                        stock -> tables.forEach(table -> stock.rows(table).clear())));
    }

    @Override
    public void commit() {
        CrashPoint point = COMMITS.stream().filter(doing::contains).findFirst().orElse(CrashPoint.BATCH_COMMITTED);
        Runnable transaction = transaction(point, List.copyOf(ledgerWrites), List.copyOf(rowWrites));
        forget();
        timeline.await(() -> !target.locked || !link.isOpen(), Timeline.FOREVER);
        link.check();
        Hazard[] outcome = {Hazard.UNKNOWN_COMMIT_DROPPED};
        try {
            link.perform(point, () -> outcome[0] = send(transaction));
        } catch (FaultException e) {
            if (e.fault().is(ConnectionFault.CONNECTION_CUT) && !link.isClosed()) {
                timeline.met(outcome[0]);
            }
            throw e;
        }
    }

    @Override
    public void rollback() {
        forget();
        link.check();
    }

    @Override
    public void close() {
        link.close();
        target.sessions.remove(this);
    }

    /** Returns what will have become of the commit, should its answer be lost. */
    private Hazard send(Runnable transaction) {
        if (!target.delaysNextCommit) {
            transaction.run();
            return Hazard.UNKNOWN_COMMIT_APPLIED;
        }
        target.delaysNextCommit = false;
        target.cut();
        target.lateCommits.add(() -> {
            try {
                transaction.run();
            } catch (FaultException refused) {
                timeline.log(target.name() + " refuses a late commit");
            }
        });
        timeline.start("late commit", () -> {
            timeline.sleep(timeline.random().nextLong(TimeUnit.SECONDS.toNanos(2)));
            target.finishLateCommits();
        });
        return Hazard.UNKNOWN_COMMIT_LATE;
    }

    private Runnable transaction(CrashPoint point, List<Consumer<Book>> ledger, List<Consumer<Stock>> rows) {
        return () -> {
            Stock next = target.stock.copy();
            Book book = next.book(tenure.pipelineId());
            refuseIfFenced(book);
            if (book.epoch != tenure.epoch()) {
                throw lost();
            }
            ledger.forEach(write -> write.accept(book));
            timeline.log(target.name() + " commits " + point + " at " + (book.load == 0 ? 0 : book.position.number()));
            if (rightfulEpoch < book.rightfulEpoch) {
                throw timeline.violated(
                        Invariant.FENCING,
                        "epoch " + rightfulEpoch + " committed on " + target.name() + " after the claim of epoch "
                                + book.rightfulEpoch);
            }
            rows.forEach(write -> write.accept(next));
            target.install(next, tenure.pipelineId());
        };
    }

    /** A claim ends the pipeline's other connections, as the real targets do. */
    private void endRivals() {
        for (Session other : List.copyOf(target.sessions)) {
            if (!other.equals(this) && other.tenure.pipelineId().equals(tenure.pipelineId())) {
                other.close();
            }
        }
    }

    private void refuseIfFenced(Book book) {
        if (book.epoch > tenure.epoch()) {
            timeline.log(target.name() + " fences epoch " + tenure.epoch());
            timeline.met(Hazard.ZOMBIE_FENCED);
            throw PipelineFault.FENCED.exception(target.name() + " is held by epoch " + book.epoch + ".");
        }
    }

    private FaultException lost() {
        return PipelineFault.LEDGER_LOST.exception(target.name() + " does not hold what this pipeline last wrote.");
    }

    private void forget() {
        rowWrites.clear();
        ledgerWrites.clear();
        doing.clear();
    }

    @Override
    public void add(Entry entry) {
        put(entry);
    }

    @Override
    public void remove(TableName table) {
        ledgerWrites.add(book -> book.tables.remove(table));
        clearRanges(table);
    }

    @Override
    public void clear(TableName table) {
        empty(List.of(table));
    }

    @Override
    public boolean altersInTransaction() {
        return true;
    }

    @Override
    public List<String> alteration(Reshape reshape, TableName table) {
        throw new AssertionError("no table here changes its layout");
    }

    @Override
    public List<String> alter(Reshape reshape, TableName table) {
        throw new AssertionError("no table here changes its layout");
    }
}
