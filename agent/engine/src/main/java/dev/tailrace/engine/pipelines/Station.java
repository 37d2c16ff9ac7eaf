package dev.tailrace.engine.pipelines;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.reverse.Partner;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.apply.Applier;
import dev.tailrace.engine.apply.ApplyMeter;
import dev.tailrace.engine.apply.Errands;
import dev.tailrace.engine.compare.Vantage;
import dev.tailrace.engine.ledger.Standing;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.ledger.TargetState;
import dev.tailrace.engine.load.Load;
import dev.tailrace.engine.load.LoadMeter;
import dev.tailrace.engine.load.Mend;
import dev.tailrace.engine.plan.Placements;
import dev.tailrace.engine.rules.Rulebook;
import dev.tailrace.engine.schemas.Carrier;
import dev.tailrace.engine.schemas.Chronicle;
import dev.tailrace.engine.schemas.Follower;
import dev.tailrace.engine.schemas.Historian;
import dev.tailrace.engine.schemas.Reshaper;
import dev.tailrace.engine.schemas.Sign;
import dev.tailrace.engine.streams.StreamTarget;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.target.Ledger;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetCatalog;
import dev.tailrace.spi.target.TargetSession;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One target for as long as it stays connected: what its applier, and all that works beside that, have in common. */
final class Station implements Historian {
    private static final int DEFAULT_WORKERS =
            Math.max(2, Math.min(8, Runtime.getRuntime().availableProcessors()));

    private final int index;
    private final Lane.Shared shared;
    private final Attempt attempt;
    private final Source source;
    private final Target target;
    private final TargetState state;
    private final Map<TableName, Map<Integer, Long>> rangesAtClaim;
    private final LoadMeter meter;
    private final Errands errands;
    private final Chronicle chronicle;
    private final Reshaper reshaper;
    private final Carrier carrier;
    private volatile @Nullable BothWays bothWays;
    private final List<Consumer<String>> readers = new CopyOnWriteArrayList<>();

    Station(
            int index,
            Lane.Shared shared,
            Attempt attempt,
            Target target,
            Ledger.Contents ledger,
            Chronicle chronicle) {
        this.target = target;
        this.index = index;
        this.shared = shared;
        this.attempt = attempt;
        this.chronicle = chronicle;
        Scheduler scheduler = attempt.crew().scheduler();
        source = attempt.ends().source();
        state = new TargetState(
                ledger.position(), ledger.tables().stream().map(TableRecord::of).toList());
        rangesAtClaim = ledger.ranges();
        meter = new LoadMeter(state, scheduler);
        errands = new Errands(scheduler, shared.spool()::wake);
        attempt.ends().onClose(errands::close);
        reshaper = new Reshaper(this, chronicle, rules(), this::makeWay);
        carrier = attempt.assignment().pipeline().partner() == null
                ? reshaper
                : new Follower(reshaper, this, chronicle, this::misfit);
    }

    int index() {
        return index;
    }

    String name() {
        return chronicle.target();
    }

    Rulebook rules() {
        return holding().destinations().rules(index);
    }

    Tenure tenure() {
        return holding().destinations().tenure(index);
    }

    /** One that ends with a part of the attempt. */
    Target targetFor(Attempt part) {
        if (target instanceof StreamTarget stream) {
            Target shared = stream.share();
            part.ends().onClose(shared::close);
            return shared;
        }
        return holding().destinations().open(index, part);
    }

    Lane.Shared shared() {
        return shared;
    }

    Holding holding() {
        return shared.holding();
    }

    Attempt attempt() {
        return attempt;
    }

    TargetState state() {
        return state;
    }

    LoadMeter meter() {
        return meter;
    }

    Errands errands() {
        return errands;
    }

    Chronicle chronicle() {
        return chronicle;
    }

    Reshaper reshaper() {
        return reshaper;
    }

    Carrier carrier() {
        return carrier;
    }

    /** Present once {@link #meetPartner} has found that there is one. */
    @Nullable
    BothWays bothWays() {
        return bothWays;
    }

    /** Before the stream begins. */
    void meetPartner(TargetSession session) {
        Partner partner = attempt.assignment().pipeline().partner();
        bothWays = partner == null ? null : new BothWays(this, partner, session);
    }

    /** A new one that ends with a part of the attempt, and is known to be the database that was loaded. */
    Source sourceFor(Attempt part) {
        return part.ends().verified(part.ends().source(), shared.identity());
    }

    Applier.Means means(ApplyMeter applyMeter, Allowance allowance) {
        BothWays both = bothWays;
        return new Applier.Means(
                source::seenAt,
                carrier,
                applyMeter,
                holding().surroundings().memory().buffers(),
                allowance,
                both == null ? null : both.tandem());
    }

    @Override
    public Evolution explain(Shape was, Sign sign) {
        return holding().watch().explain(was, sign);
    }

    @Override
    public Map<TableName, TableDefinition> describe(List<TableName> tables, BiConsumer<TableName, Fault> onRefusal) {
        return Historian.describe(source.catalog(), tables, onRefusal);
    }

    /** As {@link Vantage#beforeAltering}. */
    Runnable addReader(Consumer<String> reader) {
        readers.add(reader);
        return () -> readers.remove(reader);
    }

    void makeWay(String tableId) {
        readers.forEach(reader -> reader.accept(tableId));
    }

    /** As {@link Vantage#reach}. */
    boolean reach(Position position, long millis) {
        if (state.position().isBefore(position)) {
            shared.capture().want(position);
        }
        return state.await(attempt.crew().scheduler(), position, millis);
    }

    /** Tells the intake of every position that the target relies on. */
    void expect(Stream<Position> more) {
        shared.intake()
                .expect(
                        index,
                        Stream.of(Stream.of(state.position()), moments(), more)
                                .flatMap(each -> each)
                                .toList());
    }

    /** Where the copies that are not yet in step end. */
    Stream<Position> moments() {
        return state.outOfStep().stream()
                .map(TableRecord::moment)
                .filter(Objects::nonNull)
                .map(Moment::end)
                .distinct();
    }

    /**
     * Copies those of some tables that await it, and returns false if the crew stops first. One that is no longer as its record has
     * it becomes stale instead, since its target must be made to fit.
     *
     * @param onFailure is told of the table that a worker had when it failed
     */
    boolean load(
            Attempt part,
            Source from,
            TargetSession session,
            Predicate<TableRecord> covers,
            Consumer<TableRecord> onFailure) {
        List<TableRecord> tables = state.outOfStep().stream()
                .filter(covers.and(TableRecord::awaitsCopy))
                .toList();
        Map<TableName, TableDefinition> today = Historian.describe(
                from.catalog(), tables.stream().map(TableRecord::source).toList(), (name, fault) -> {
                    if (!state.isLoaded()) {
                        throw new FaultException(fault);
                    }
                });
        for (TableRecord table : tables) {
            TableDefinition now = today.get(table.source());
            if (now == null || !table.shape().takes(now)) {
                state.commit(session, table.stale(Standing.Recopy.AT_ONCE));
            }
        }
        Target to = targetFor(part);
        Load.Scope scope = new Load.Scope(
                from,
                () -> to.open(tenure()),
                state,
                covers,
                rangesAtClaim,
                new Mend(from, position -> shared.capture().awaitSpooled(position, part.crew()), shared.spool()),
                meter,
                workers(),
                holding().surroundings().limits().maxRowBytes(),
                () -> part.turn("load-" + index),
                moment -> expect(Stream.of(moment.end())),
                holding().journal()::info,
                onFailure);
        return new Load(scope, part.crew()).run();
    }

    private Optional<Fault> misfit(TableDefinition table) {
        TargetCatalog catalog = target.catalog();
        return catalog
                .review(tenure().pipelineId(), Placements.of(List.of(table), rules(), catalog.naming()))
                .problems()
                .stream()
                .filter(Check::blocks)
                .map(Check::fault)
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** A stream takes one range at a time. */
    private int workers() {
        return target instanceof StreamTarget
                ? 1
                : Objects.requireNonNullElse(
                        attempt.assignment().pipeline().spec().loadWorkers(), DEFAULT_WORKERS);
    }
}
