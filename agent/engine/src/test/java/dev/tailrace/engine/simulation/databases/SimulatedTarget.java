package dev.tailrace.engine.simulation.databases;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.simulation.time.Hazard;
import dev.tailrace.engine.simulation.time.Invariant;
import dev.tailrace.engine.simulation.time.SimulatedProcess;
import dev.tailrace.engine.simulation.time.Timeline;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.target.Ledger;
import dev.tailrace.spi.target.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;

/** A transactional target. Every commit is held to the history of the source that its ledger names. */
public final class SimulatedTarget extends Server {
    private record Load(String pipelineId, long load) {}

    final List<Session> sessions = new ArrayList<>();
    Stock stock = new Stock();

    /** Commits whose connection was lost on the way, and that the server has yet to get to. */
    final List<Runnable> lateCommits = new ArrayList<>();

    boolean delaysNextCommit;
    boolean locked;

    private final Function<String, SimulatedSource> sources;
    private final Map<Load, Long> furthest = new HashMap<>();

    public SimulatedTarget(Timeline timeline, String name, Function<String, SimulatedSource> sources) {
        super(
                timeline,
                name,
                new Hazards(Hazard.TARGET_AWAY, Hazard.TARGET_CUT, Hazard.TARGET_DENIED, Hazard.TARGET_HUNG));
        this.sources = sources;
    }

    public Target connect(SimulatedProcess process) {
        return new TargetClient(this, new Link(this, process));
    }

    /** The next commit loses its connection, and takes effect a while after the agent has heard of that. */
    public void delayNextCommit() {
        delaysNextCommit = true;
    }

    /** While it is so, commits wait as if for a lock, and every other call is answered. */
    public void blockCommits(boolean blocked) {
        locked = blocked;
    }

    public Stock backUp() {
        timeline.log(name() + " is backed up");
        return stock.copy();
    }

    /** Cuts every connection, and goes back to a backup. */
    public void restore(Stock backup) {
        timeline.log(name() + " is restored");
        generation++;
        lateCommits.clear();
        stock = backup.copy();
    }

    /** In order. */
    public List<Tuple> rows(TableName table) {
        return stock.rows(table).stream().sorted().toList();
    }

    /** Empty unless the ledger is of that load. */
    public OptionalLong position(String pipelineId, long load) {
        Book book = stock.book(pipelineId);
        return book.load == load ? OptionalLong.of(book.position.number()) : OptionalLong.empty();
    }

    /** The furthest position that was ever committed for a load, even if a restore has undone it. */
    public OptionalLong furthest(String pipelineId, long load) {
        Long position = furthest.get(new Load(pipelineId, load));
        return position == null ? OptionalLong.empty() : OptionalLong.of(position);
    }

    void finishLateCommits() {
        List<Runnable> due = List.copyOf(lateCommits);
        lateCommits.clear();
        due.forEach(Runnable::run);
    }

    void install(Stock next, String pipelineId) {
        Book was = stock.book(pipelineId);
        Book book = next.book(pipelineId);
        stock = next;
        if (book.load == 0) {
            return;
        }
        if (book.load == was.load && book.position.isBefore(was.position)) {
            throw timeline.violated(Invariant.NOTHING_DOUBLED, "the position of " + name() + " went back");
        }
        furthest.merge(new Load(pipelineId, book.load), book.position.number(), Math::max);
        book.tables.values().forEach(entry -> audit(book, entry));
    }

    private void audit(Book book, Ledger.Entry entry) {
        List<Tuple> expected = expected(book, entry);
        List<Tuple> found = rows(entry.table());
        if (!found.equals(expected)) {
            throw timeline.violated(
                    Invariant.SOURCE_STATE,
                    entry.table() + " on " + name() + " is " + entry.state() + " at " + book.position.number()
                            + " with " + found + ", where the source had " + expected);
        }
    }

    private List<Tuple> expected(Book book, Ledger.Entry entry) {
        History history = sources.apply(book.source).history;
        String table = entry.table().name();
        return switch (entry.state()) {
            case WAITING -> List.of();
            case LOADING -> {
                TableRecord record = TableRecord.of(entry);
                List<Split.Range> copied = book.ranges.getOrDefault(entry.table(), Map.of()).keySet().stream()
                        .map(record.split().ranges()::get)
                        .toList();
                yield history.rowsSeen(table, record.moment(), 0).stream()
                        .filter(row -> copied.stream().anyMatch(range -> SourceSnapshot.contains(range, row)))
                        .toList();
            }
            case JOINING -> history.rowsSeen(table, TableRecord.of(entry).moment(), book.position.number());
            case STALE, HELD -> rows(entry.table());
 case IN_STEP, DOUBTED -> history.rowsAt(table, book.position.number());
        };
    }
}
