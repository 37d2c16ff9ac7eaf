package dev.tailrace.samples.faults;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.Sql;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * The tables and their transactions, in SQL that both engines take. Money only moves, so its total never changes. Each transaction
 * also adds a line to the journal, which has no key, and one to its writer's counter. No two writers share a row.
 *
 * @param accounts how many: a multiple of {@link #TELLERS}, up to 100,000
 */
record Bank(int accounts) {
    static final int TELLERS = 2;

    /** The writer of the large transactions. The tellers are those before it. */
    static final int CARRIER = TELLERS;

    /** With these many vaults, a transaction is larger than a frame of 256 KiB. */
    static final int SOME_VAULTS = 50;

    /** With all of them, it is larger than a batch of 8 MiB. */
    static final int VAULTS = 1200;

    static final List<String> TABLES = List.of("accounts", "cheques", "counters", "journal", "vaults");

    private static final int OPENING_BALANCE = 1000;
    private static final int VAULT_BYTES = 8192;
    private static final int STEPS_UNTIL_CASHED = 20;

    /** What one snapshot holds. */
    record Totals(long money, long lines, long counted) {}

    void open(Database database) {
        String digit =
                IntStream.range(0, 10).mapToObj(n -> "SELECT " + n + " AS n").collect(joining(" UNION ALL "));
        String numbers = "(WITH d AS (" + digit + ") SELECT a.n + 10 * b.n + 100 * c.n + 1000 * e.n + 10000 * f.n AS n"
                + " FROM d a, d b, d c, d e, d f) numbers";
        database.execute(
                "CREATE TABLE accounts (id int PRIMARY KEY, balance bigint NOT NULL, holder varchar(200) NOT NULL)",
                "CREATE TABLE vaults (id int PRIMARY KEY, balance bigint NOT NULL, contents text NOT NULL)",
                "CREATE TABLE cheques (writer int, step int, amount bigint NOT NULL, PRIMARY KEY (writer, step))",
                "CREATE TABLE counters (writer int PRIMARY KEY, commits bigint NOT NULL)",
                "CREATE TABLE journal (writer int NOT NULL, step int NOT NULL)",
                "INSERT INTO accounts SELECT n, %d, lpad(concat(n), 200, 'holder ') FROM %s WHERE n < %d ORDER BY n"
                        .formatted(OPENING_BALANCE, numbers, accounts),
                "INSERT INTO vaults SELECT n, 0, '' FROM %s WHERE n < %d ORDER BY n".formatted(numbers, VAULTS),
                "INSERT INTO counters SELECT n, 0 FROM %s WHERE n <= %d".formatted(numbers, CARRIER));
        if (database instanceof PostgresDatabase) {
            database.execute("ALTER TABLE journal REPLICA IDENTITY FULL", "ANALYZE");
        } else {
            database.execute("ANALYZE TABLE accounts");
        }
    }

    long money() {
        return (long) accounts * OPENING_BALANCE;
    }

    /** Writes a cheque on one account, and pays an earlier one into another. */
    String transfer(int teller, int step, Random random) {
        int amount = random.nextInt(1, 500);
        String earlier = " FROM cheques WHERE writer = " + teller + " AND step = " + (step - STEPS_UNTIL_CASHED);
        return String.join(
                "; ",
                "UPDATE accounts SET balance = balance - " + amount + " WHERE id = " + account(teller, random),
                "INSERT INTO cheques VALUES (" + teller + ", " + step + ", " + amount + ")",
                "UPDATE accounts SET balance = balance + (SELECT coalesce(sum(amount), 0)" + earlier + ") WHERE id = "
                        + account(teller, random),
                "DELETE" + earlier,
                entry(teller, step));
    }

    /** Rewrites so many vaults, and moves one from each to the first. No part of that adds up. */
    String haul(int step, int vaults) {
        return String.join(
                "; ",
                "UPDATE vaults SET balance = balance - 1, contents = repeat(lpad(concat(id, ':', %d), 16, '.'), %d)"
                                .formatted(step, VAULT_BYTES / 16)
                        + " WHERE id BETWEEN 1 AND " + (vaults - 1),
                "UPDATE vaults SET balance = balance + " + (vaults - 1) + " WHERE id = 0",
                entry(CARRIER, step));
    }

    /** One statement, and so one snapshot. */
    static Totals totals(Sql database) {
        List<Long> sums = database.rows("""
                SELECT (SELECT coalesce(sum(balance), 0) FROM accounts) + (SELECT coalesce(sum(balance), 0) FROM vaults)
                         + (SELECT coalesce(sum(amount), 0) FROM cheques),
                       (SELECT count(*) FROM journal), (SELECT coalesce(sum(commits), 0) FROM counters)""").get(0).stream()
                .map(sum -> Long.valueOf(requireNonNull(sum)))
                .toList();
        return new Totals(sums.get(0), sums.get(1), sums.get(2));
    }

    private int account(int teller, Random random) {
        return random.nextInt(accounts / TELLERS) * TELLERS + teller;
    }

    private static String entry(int writer, int step) {
        return "INSERT INTO journal VALUES (" + writer + ", " + step + "); "
                + "UPDATE counters SET commits = commits + 1 WHERE writer = " + writer;
    }
}
