package dev.tailrace.samples.benchmark.workloads;

import dev.tailrace.testkit.sql.Sql;

/** Inserts of 100 kB values that do not compress. It is for PostgreSQL. */
public record LargeValues(Size size) implements Workload {
    private static final int VALUE_BYTES = 100_000;
    private static final int NOISE_BYTES = 1 << 20;

    @Override
    public String name() {
        return "large";
    }

    @Override
    public String describe() {
        return Size.text(transactions()) + " one-row inserts of a 100 kB value";
    }

    @Override
    public void createTables(Sql database) {
        database.execute("CREATE TABLE documents (id bigint PRIMARY KEY, body bytea)");
    }

    /** Every later value is cut from the first. */
    @Override
    public void fill(Sql source) {
        source.execute("INSERT INTO documents SELECT 0, string_agg(decode(md5(i::text), 'hex'), '') FROM "
                + Dialect.POSTGRES.series(NOISE_BYTES / 16));
    }

    @Override
    public long writeBacklog(Sql source, int backlog) {
        Dialect.POSTGRES.repeat(
                source,
                transactions(),
                backlog,
                "INSERT INTO documents SELECT %d + n, substr(body, (1 + r1 %% %d)::int, %d) FROM documents WHERE id = 0;"
                        .formatted(backlog * transactions(), NOISE_BYTES - VALUE_BYTES, VALUE_BYTES));
        return transactions();
    }

    private long transactions() {
        return size.of(3000);
    }
}
