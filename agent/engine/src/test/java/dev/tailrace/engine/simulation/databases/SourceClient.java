package dev.tailrace.engine.simulation.databases;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TableSummary;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.SourceCatalog;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;

/** A simulated source as the engine sees it. */
final class SourceClient implements Source, SourceCatalog {
    private final SimulatedSource source;
    private final Link link;

    SourceClient(SimulatedSource source, Link link) {
        this.source = source;
        this.link = link;
    }

    @Override
    public SourceCatalog catalog() {
        return this;
    }

    @Override
    public List<Check> check(String pipelineId) {
        return List.of();
    }

    @Override
    public String identity() {
        link.call();
        return source.name();
    }

    @Override
    public List<TableSummary> tables() {
        link.call();
        return SimulatedSource.TABLES.stream()
                .sorted()
                .map(table -> new TableSummary(
                        SimulatedSource.tableName(table), source.rows(table).size(), null))
                .toList();
    }

    @Override
    public List<TableDefinition> describe(List<TableName> tables) {
        link.call();
        return tables.stream()
                .map(name -> Tuple.layout(name, !name.name().equals(SimulatedSource.EVENTS)))
                .map(layout -> new TableDefinition("simulated", layout, List.of(), List.of(), List.of(), List.of()))
                .toList();
    }

    @Override
    public String describe(Position position) {
        return String.valueOf(position.number());
    }

    @Override
    public LogHold hold(Tenure tenure) {
        return new SlotHold(source, link, tenure);
    }

    @Override
    public ChangeStream stream(Tenure tenure, Position from, List<TableLayout> tables, int maxRowBytes) {
        Link connection = link.connect();
        source.admit(tenure);
        Slot slot = source.slot(tenure.pipelineId(), tenure.load())
                .filter(found -> !found.overrun && found.confirmed <= from.number())
                .orElseThrow(() -> PipelineFault.LOG_GAP.exception(
                        source.name() + " no longer has the log after " + from.number() + "."));
        source.timeline.log(source.name() + " streams from " + from.number());
        slot.evictReader();
        slot.reader = connection;
        return new SlotStream(source, connection, slot, from.number(), tables);
    }

    @Override
    public Position endOfLog() {
        link.call();
        return Position.of(source.end());
    }

    @Override
    public Snapshot snapshot(List<TableLayout> tables, int readers) {
        return new SourceSnapshot(source, link.connect());
    }

    @Override
    public TableReader reader(int maxRowBytes) {
        return new SourceSnapshot.Reader(link.connect());
    }

    @Override
    public BooleanSupplier settling(List<TableLayout> tables, boolean openToo) {
        link.call();
        LongPredicate seen = History.seenAt(source.history.moment());
        List<Integer> unseen = IntStream.range(0, source.history.count())
                .filter(id -> !seen.test(id))
                .boxed()
                .toList();
        return () -> {
            link.call();
            if (source.timeline.oneIn(8)) {
                source.reveal();
            }
            return unseen.stream().allMatch(History.seenAt(source.history.moment())::test);
        };
    }

    @Override
    public LongPredicate seenAt(Moment moment) {
        return History.seenAt(moment);
    }

    @Override
    public long statementsSent() {
        return link.calls();
    }

    @Override
    public void close() {
        link.close();
    }
}
