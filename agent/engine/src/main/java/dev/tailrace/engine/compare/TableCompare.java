package dev.tailrace.engine.compare;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Latch;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.source.Digest;
import dev.tailrace.spi.source.Digester;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TargetView;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Compares one table, in states of both sides that stand still. Each pass reads the two at once. */
final class TableCompare {
    /** Each finer sieve costs a pass over the table. */
    private static final int MOST_SIEVES = 8;

    /** One side's rows, and the pace at which they are read. */
    record Side(TargetView.Scan scan, Pace pace) {
        void read(Consumer<Row> sink) {
            for (Split.Range range : scan.ranges()) {
                scan.read(range, paced(sink));
                pace.rest();
            }
        }

        void readKeys(TableLayout layout, Set<Key> keys, Consumer<Row> sink) {
            Key.inBatches(layout, keys, (batch, rows) -> {
                scan.readKeys(rows, paced(sink));
                pace.rest();
            });
        }

        private Consumer<Row> paced(Consumer<Row> sink) {
            return row -> {
                sink.accept(row);
                pace.count(1);
            };
        }
    }

    private final Crew crew;
    private final Meaning meaning;
    private final Expectation expectation;
    private final Side source;
    private final Side target;
    private final LongConsumer progress;

    /** {@code progress} is told how many of the source's rows the present pass has read. */
    TableCompare(Crew crew, Meaning meaning, Expectation expectation, Side source, Side target, LongConsumer progress) {
        this.crew = crew;
        this.meaning = meaning;
        this.expectation = expectation;
        this.source = source;
        this.target = target;
        this.progress = progress;
    }

    /**
     * Has the databases digest all rows but the touched ones, and judges those here.
     *
     * @return empty unless that shows the table to be equal
     */
    Optional<Verdict> byDigests() {
        Set<Key> touched = expectation.touched();
        Digester ofSource = touched == null ? null : source.scan().digester();
        Digester ofTarget = ofSource == null ? null : target.scan().digester();
        if (touched == null
                || ofSource == null
                || ofTarget == null
                || !ofSource.method().equals(ofTarget.method())) {
            return Optional.empty();
        }
        Set<Key> apart = new LinkedHashSet<>(touched);
        ofSource.unsure().forEach(row -> apart.add(meaning.key(row)));
        Sieve busy = new Sieve(meaning);
        Digest[] quiet = {Digest.EMPTY, Digest.EMPTY};
        both(
                () -> {
                    quiet[0] = digest(source, ofSource, apart, progress);
                    expectation.roll(sink -> source.readKeys(meaning.layout(), apart, sink), busy.source());
                },
                () -> {
                    quiet[1] = digest(target, ofTarget, apart, rows -> {});
                    target.readKeys(meaning.layout(), apart, printing(busy.target()));
                });
        return quiet[0].equals(quiet[1]) && busy.isClear()
                ? Optional.of(Verdict.equal(quiet[0].rows() + busy.source().rows()))
                : Optional.empty();
    }

    /** Reads every row: once when the table is equal, and otherwise until the suspects fit into {@code budget} bytes. */
    Verdict byRows(long budget) {
        Sieve sieve = new Sieve(meaning);
        pass(sieve.source(), sieve.target());
        if (sieve.isClear()) {
            return Verdict.equal(sieve.source().rows());
        }
        for (int sieves = 1; sieves < MOST_SIEVES && sieve.suspectBytes() > budget && !sieve.isSwamped(); sieves++) {
            long before = sieve.suspectBytes();
            sieve = sieve.finer();
            pass(sieve.source(), sieve.target());
            // When it hardly narrows, what is left differs.
            if (sieve.suspectBytes() > before - before / 8) {
                break;
            }
        }
        Listing listing = new Listing(sieve.suspects(budget));
        pass(listing.source(), listing.target());
        List<Listing.Mismatch> mismatches = listing.mismatches();
        if (mismatches.isEmpty()) {
            throw new FaultException(Window.disturbed(meaning.layout().name(), "changed"));
        }
        return new Verdict(sieve.source().rows(), sieve.target().rows(), mismatches, sieve.exceeds(budget));
    }

    private Digest digest(Side side, Digester digester, Set<Key> leftOut, LongConsumer progress) {
        Digest all = Digest.EMPTY;
        for (Split.Range range : side.scan().ranges()) {
            Digest part = digester.of(range);
            all = all.plus(part);
            progress.accept(all.rows());
            side.pace().count(part.rows());
            side.pace().rest();
        }
        List<Digest> parts = new ArrayList<>();
        Key.inBatches(meaning.layout(), leftOut, (batch, keys) -> {
            parts.add(digester.ofKeys(keys));
            side.pace().count(batch.size());
            side.pace().rest();
        });
        return parts.stream().reduce(all, Digest::minus);
    }

    private void pass(Prints ofSource, Prints ofTarget) {
        long[] read = {0};
        both(
                () -> expectation.roll(
                        sink -> source.read(row -> {
                            sink.accept(row);
                            if (++read[0] % 1024 == 0) {
                                progress.accept(read[0]);
                            }
                        }),
                        ofSource),
                () -> target.read(printing(ofTarget)));
    }

    private Consumer<Row> printing(Prints sink) {
        return row -> {
            long[] print = meaning.print(row);
            sink.accept(meaning.identity(row, print), print, 1);
        };
    }

    /** The first failure is the crew's, and stops the other side. */
    private void both(Runnable onSource, Runnable onTarget) {
        Latch done = new Latch(crew.scheduler());
        crew.start("compare-source", () -> {
            crew.run(onSource);
            done.open();
        });
        crew.run(onTarget);
        done.await();
        if (crew.isStopping()) {
            throw new CancellationException();
        }
    }
}
