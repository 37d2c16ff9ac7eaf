package dev.tailrace.samples.benchmark.workloads;

import dev.tailrace.testkit.sql.Sql;

/** One-row updates, each in any of a thousand tables. It is for PostgreSQL. */
public record ManyTables(Size size) implements Workload {
    private static final int ROWS = 1000;

    @Override
    public String name() {
        return "tables";
    }

    @Override
    public String describe() {
        return Size.text(transactions()) + " one-row updates in " + Size.text(tables()) + " tables of "
                + Size.text(ROWS) + " rows";
    }

    @Override
    public void createTables(Sql database) {
        forEachTable(database, "CREATE TABLE t%s (id int PRIMARY KEY, quantity bigint, code varchar(32))");
    }

    @Override
    public void fill(Sql source) {
        forEachTable(source, "INSERT INTO t%s SELECT i, 0, md5(i::text) FROM " + Dialect.POSTGRES.series(ROWS));
    }

    @Override
    public long writeBacklog(Sql source, int backlog) {
        Dialect.POSTGRES.repeat(
                source,
                transactions(),
                backlog,
                "EXECUTE format('UPDATE t%s SET quantity = quantity + 1 WHERE id = %s', r1 % " + tables()
                        + " + 1, r2 % " + ROWS + " + 1);");
        return transactions();
    }

    private void forEachTable(Sql database, String statement) {
        Dialect.POSTGRES.repeat(database, tables(), 0, "EXECUTE format('" + statement + "', n);");
    }

    private long tables() {
        return size.of(1000);
    }

    private long transactions() {
        return size.of(200_000);
    }
}
