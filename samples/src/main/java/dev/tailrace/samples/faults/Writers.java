package dev.tailrace.samples.faults;

import static java.util.stream.Collectors.joining;

import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/** The traffic on one source, and the record of what the source acknowledged. A step's number is never used again. */
final class Writers implements AutoCloseable {
    private static final Duration BETWEEN_TRANSFERS = Duration.ofMillis(25);
    private static final Duration BETWEEN_HAULS = Duration.ofSeconds(1);
    private static final int ONE_ROLLBACK_IN = 25;

    /** Past this many commits that a target lacks, the writers slow down, so that a busy machine can still catch up. */
    private static final int LONG_BACKLOG = 1000;

    private static final int SLOWDOWN = 10;

    /** A line of the journal. */
    record Line(int writer, int step) {}

    private final Bank bank;
    private final LongSupplier arrived;
    private final Set<Line> acknowledged = ConcurrentHashMap.newKeySet();
    private final Semaphore largeAsked = new Semaphore(0);
    private final AtomicInteger large = new AtomicInteger();
    private final List<Client> clients = new ArrayList<>();

    /** @param arrived how many of the commits every target is known to have */
    Writers(Bank bank, Database source, long seed, LongSupplier arrived) {
        this.bank = bank;
        this.arrived = arrived;
        for (int number = 0; number < Bank.TELLERS; number++) {
            int teller = number;
            Random random = new Random(seed + teller);
            AtomicInteger steps = new AtomicInteger();
            clients.add(new Client(source, session -> transfer(session, teller, steps.incrementAndGet(), random)));
        }
        AtomicInteger hauls = new AtomicInteger();
        clients.add(new Client(source, session -> haul(session, hauls.incrementAndGet())));
    }

    void askForLargeTransaction() {
        largeAsked.release();
    }

    /** A commit that failed may have happened or not, and is not among these. */
    Set<Line> acknowledged() {
        return Collections.unmodifiableSet(acknowledged);
    }

    /** How many of those were larger than a batch. */
    int large() {
        return large.get();
    }

    String trouble() {
        return clients.stream()
                .map(Client::trouble)
                .filter(text -> !text.isEmpty())
                .collect(joining("\n"));
    }

    @Override
    public void close() {
        clients.forEach(Client::close);
    }

    private void transfer(Sql session, int teller, int step, Random random) {
        begin(session, bank.transfer(teller, step, random));
        if (random.nextInt(ONE_ROLLBACK_IN) == 0) {
            session.execute("ROLLBACK");
        } else {
            commit(session, new Line(teller, step));
        }
        Waiting.sleep(paced(BETWEEN_TRANSFERS));
    }

    private void haul(Sql session, int step) {
        boolean all;
        try {
            all = largeAsked.tryAcquire(paced(BETWEEN_HAULS).toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
        begin(session, bank.haul(step, all ? Bank.VAULTS : Bank.SOME_VAULTS));
        commit(session, new Line(Bank.CARRIER, step));
        if (all) {
            large.incrementAndGet();
        }
    }

    private Duration paced(Duration pause) {
        return acknowledged.size() - arrived.getAsLong() > LONG_BACKLOG ? pause.multipliedBy(SLOWDOWN) : pause;
    }

    /** At MySQL's default level, the writers would wait for each other's gap locks. */
    private static void begin(Sql session, String statements) {
        session.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED; BEGIN; " + statements);
    }

    private void commit(Sql session, Line line) {
        session.execute("COMMIT");
        acknowledged.add(line);
    }
}
