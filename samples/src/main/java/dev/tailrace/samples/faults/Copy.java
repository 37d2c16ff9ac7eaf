package dev.tailrace.samples.faults;

import static java.util.Objects.requireNonNull;

import dev.tailrace.samples.faults.Writers.Line;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.Sql;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One source's tables on one target, and the checks on them. They use plain SQL and nothing of the product. */
final class Copy {
    private final String name;
    private final Bank bank;
    private final Database target;
    private final AtomicLong checks = new AtomicLong();
    private volatile long commitsSeen;

    Copy(String name, Bank bank, Database target) {
        this.name = name;
        this.bank = bank;
        this.target = target;
    }

    Database target() {
        return target;
    }

    long checks() {
        return checks.get();
    }

    /** How many of the source's commits the latest check found. */
    long commitsSeen() {
        return commitsSeen;
    }

    /** Checks one snapshot. It holds only once the tables are in step. */
    void check(Sql session) {
        Bank.Totals totals = Bank.totals(session);
        if (totals.money() != bank.money()) {
            throw violation("Part of a transaction seen", "the money is " + totals.money() + ", not " + bank.money());
        }
        if (totals.lines() != totals.counted()) {
            throw violation(
                    totals.lines() > totals.counted() ? "Doubled, or seen in part" : "Lost, or seen in part",
                    "the journal has " + totals.lines() + " lines, and the counters say " + totals.counted());
        }
        if (totals.counted() < commitsSeen) {
            throw violation("Went back", "it had " + commitsSeen + " commits, and now has " + totals.counted());
        }
        commitsSeen = totals.counted();
        checks.incrementAndGet();
    }

    /** Checks the end state, once the traffic has stopped and the pipeline has caught up. */
    void audit(Database source, Set<Line> acknowledged) {
        Set<Line> arrived = new HashSet<>();
        for (List<@Nullable String> row : target.rows("SELECT writer, step FROM journal")) {
            Line line = new Line(
                    Integer.parseInt(requireNonNull(row.get(0))), Integer.parseInt(requireNonNull(row.get(1))));
            if (!arrived.add(line)) {
                throw violation("Doubled", "the journal repeats " + line);
            }
        }
        List<Line> lost =
                acknowledged.stream().filter(line -> !arrived.contains(line)).toList();
        if (!lost.isEmpty()) {
            throw violation("Lost", "it lacks " + lost.size() + " of the acknowledged commits, such as " + lost.get(0));
        }
        Bank.TABLES.forEach(table -> compare(source, table));
    }

    @Override
    public String toString() {
        return name;
    }

    private void compare(Database source, String table) {
        String query = "SELECT * FROM " + table + " ORDER BY 1, 2";
        List<List<@Nullable String>> expected = source.rows(query);
        List<List<@Nullable String>> found = target.rows(query);
        if (!found.equals(expected)) {
            int common = Math.min(expected.size(), found.size());
            int first = IntStream.range(0, common)
                    .filter(row -> !expected.get(row).equals(found.get(row)))
                    .findFirst()
                    .orElse(common);
            throw violation(
                    "Unequal",
                    table + " has " + found.size() + " rows and its source " + expected.size()
                            + ", and they first differ at row " + (first + 1));
        }
    }

    private Violation violation(String kind, String detail) {
        return new Violation(kind + ": in " + name + ", " + detail + ".");
    }
}
