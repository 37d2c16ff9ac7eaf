package dev.tailrace.samples.benchmark.workloads;

import dev.tailrace.testkit.sql.Sql;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Workloads on one table of ten columns, whose rows take about 200 bytes.
 *
 * @param rows how many it starts with
 * @param statements of each transaction, by the backlog's number, as {@link Dialect#repeat} takes them
 */
public record Orders(
        Dialect dialect,
        String name,
        String describe,
        List<String> indexed,
        long rows,
        long transactions,
        int changesEach,
        IntFunction<String> statements)
        implements Workload {
    private static final int BULK_ROWS = 1000;
    /** A prime, so that its multiples visit each key once. */
    private static final long STRIDE = 1_000_003;

    public static Orders bulk(Dialect dialect, Size size) {
        long transactions = size.of(1000);
        return new Orders(
                dialect,
                "bulk",
                Size.text(transactions * BULK_ROWS) + " inserts, " + Size.text(BULK_ROWS) + " a transaction",
                List.of(),
                1,
                transactions,
                BULK_ROWS,
                backlog -> insert("(" + backlog * transactions + " + n) * " + BULK_ROWS + " + i") + " FROM "
                        + dialect.series(BULK_ROWS) + ";");
    }

    public static Orders spread(Dialect dialect, Size size) {
        long rows = size.of(1_000_000);
        long transactions = size.of(200_000);
        return new Orders(
                dialect,
                "spread",
                Size.text(transactions) + " one-row updates on random keys of " + Size.text(rows),
                List.of(),
                rows,
                transactions,
                1,
                backlog -> "UPDATE orders SET quantity = quantity + 1 WHERE id = r1 % " + rows + " + 1;");
    }

    /** It has rows, and no backlog. */
    public static Orders load(Dialect dialect, Size size) {
        long rows = size.of(1_000_000);
        return new Orders(
                dialect, "load", "the first copy of " + Size.text(rows) + " rows", List.of(), rows, 0, 0, any -> "");
    }

    /** The table outlasts this many backlogs. */
    public static Orders deletes(Dialect dialect, Size size, int backlogs) {
        long transactions = size.of(200_000);
        long rows = (backlogs + 1) * transactions;
        return new Orders(
                dialect,
                "deletes",
                Size.text(transactions) + " one-row deletes on scattered keys of " + Size.text(rows),
                List.of(),
                rows,
                transactions,
                1,
                backlog -> "DELETE FROM orders WHERE id = (CAST(" + backlog * transactions + " AS bigint) + n) * "
                        + STRIDE + " % " + rows + " + 1;");
    }

    public static Orders indexes(Dialect dialect, Size size) {
        long rows = size.of(500_000);
        long transactions = size.of(50_000);
        return new Orders(
                dialect,
                "indexes",
                Size.text(transactions) + " transactions of an insert and an update, on " + Size.text(rows)
                        + " rows with three more indexes",
                List.of("account", "created", "code"),
                rows,
                transactions,
                2,
                backlog -> insert(rows + backlog * transactions + " + n")
                        + "; UPDATE orders SET account = r2 % 100000, created = now() WHERE id = r1 % " + rows
                        + " + 1;");
    }

    @Override
    public void createTables(Sql database) {
        database.execute("""
                CREATE TABLE IF NOT EXISTS orders (
                  id bigint PRIMARY KEY, account int, kind int, quantity bigint, price numeric(12, 2), ratio double precision,
                  active boolean, created timestamp, code varchar(32), note varchar(200))
                """);
        indexed.forEach(column -> database.execute("CREATE INDEX orders_" + column + " ON orders (" + column + ")"));
    }

    @Override
    public void fill(Sql source) {
        dialect.insert(source, insert("i") + " FROM " + dialect.series(rows));
    }

    @Override
    public long writeBacklog(Sql source, int backlog) {
        dialect.repeat(source, transactions, backlog, statements.apply(backlog));
        return transactions * changesEach;
    }

    private static String insert(String id) {
        return """
                INSERT INTO orders SELECT @, @ * 37 % 100000, @ % 7, @ % 1000, @ % 99991 / 100.0, @ / 8.0, @ % 2 = 0, now(),
                  md5(concat(@)), repeat(md5(concat(@, 'n')), 4)
                """.replace("@", "(" + id + ")");
    }
}
