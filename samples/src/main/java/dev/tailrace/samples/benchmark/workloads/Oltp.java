package dev.tailrace.samples.benchmark.workloads;

import dev.tailrace.testkit.sql.Sql;

/** pgbench's tables and its default transaction, with a key on the history so that any peer can carry it. */
public record Oltp(Dialect dialect, long scale, long transactions) implements Workload {
    private static final int TELLERS = 10;
    private static final int ACCOUNTS = 100_000;
    private static final int CHANGES_PER_TRANSACTION = 4;

    public static Oltp of(Dialect dialect, Size size) {
        return new Oltp(dialect, size.of(10), size.of(50_000));
    }

    public Oltp atScale(long other) {
        return new Oltp(dialect, other, transactions);
    }

    public Oltp times(int factor) {
        return new Oltp(dialect, scale, factor * transactions);
    }

    @Override
    public String name() {
        return "oltp";
    }

    @Override
    public String describe() {
        return "pgbench at scale " + scale + ", " + Size.text(transactions) + " transactions of "
                + CHANGES_PER_TRANSACTION + " changes";
    }

    @Override
    public void createTables(Sql database) {
        database.execute(
                "CREATE TABLE IF NOT EXISTS pgbench_branches (bid int PRIMARY KEY, bbalance int, filler char(88))",
                "CREATE TABLE IF NOT EXISTS pgbench_tellers (tid int PRIMARY KEY, bid int, tbalance int, filler char(84))",
                "CREATE TABLE IF NOT EXISTS pgbench_accounts (aid int PRIMARY KEY, bid int, abalance int, filler char(84))",
                """
                CREATE TABLE IF NOT EXISTS pgbench_history (
                  hid bigint PRIMARY KEY, tid int, bid int, aid int, delta int, mtime timestamp, filler char(22))
                """);
    }

    @Override
    public void fill(Sql source) {
        dialect.insert(source, "INSERT INTO pgbench_branches SELECT i, 0, NULL FROM " + dialect.series(scale));
        dialect.insert(
                source,
                "INSERT INTO pgbench_tellers SELECT i, i % " + scale + " + 1, 0, NULL FROM "
                        + dialect.series(scale * TELLERS));
        dialect.insert(
                source,
                "INSERT INTO pgbench_accounts SELECT i, i % " + scale + " + 1, 0, '' FROM "
                        + dialect.series(scale * ACCOUNTS));
    }

    @Override
    public long writeBacklog(Sql source, int backlog) {
        dialect.repeat(source, transactions, backlog, """
                UPDATE pgbench_accounts SET abalance = abalance + %4$s WHERE aid = %1$s;
                UPDATE pgbench_tellers SET tbalance = tbalance + %4$s WHERE tid = %2$s;
                UPDATE pgbench_branches SET bbalance = bbalance + %4$s WHERE bid = %3$s;
                INSERT INTO pgbench_history VALUES (%5$d + n, %2$s, %3$s, %1$s, %4$s, now(), NULL);
                """.formatted(
                        "r1 % " + scale * ACCOUNTS + " + 1",
                        "r2 % " + scale * TELLERS + " + 1",
                        "r3 % " + scale + " + 1",
                        "(r3 % 9973 * 2 - 9973)",
                        backlog * transactions));
        return transactions * CHANGES_PER_TRANSACTION;
    }
}
