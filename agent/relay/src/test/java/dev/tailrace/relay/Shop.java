package dev.tailrace.relay;

import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.Traffic;
import java.time.Duration;

/** Tables and traffic in SQL that both engines take. The journal has no key, so a change that is applied twice shows. */
final class Shop {
    static final String ACCOUNT = "CREATE TABLE account (id INT PRIMARY KEY, owner TEXT, balance INT NOT NULL)";
    static final String JOURNAL = "CREATE TABLE journal (account INT, amount INT)";

    private Shop() {}

    static PostgresDatabase open(TwoAgents agents, int accounts) {
        return agents.postgres(
                ACCOUNT, JOURNAL, "ALTER TABLE journal REPLICA IDENTITY FULL", accounts(1, accounts), "ANALYZE");
    }

    /** Each has some 50 bytes that no compression takes away. */
    static String accounts(int first, int last) {
        return "INSERT INTO account SELECT n, md5(n::text) || md5((-n)::text) || md5((n + 0.5)::text) || repeat('x', 100), 0 FROM generate_series("
                + first + ", " + last + ") n";
    }

    static Traffic payments(Database source, int accounts) {
        return new Traffic(source, (session, step) -> {
            long account = 1 + step * 7919 % accounts;
            session.execute(
                    "START TRANSACTION",
                    "UPDATE account SET balance = balance + 1 WHERE id = " + account,
                    "INSERT INTO journal VALUES (" + account + ", 1)",
                    "COMMIT");
            Waiting.sleep(Duration.ofMillis(10));
        });
    }

    static long slots(PostgresDatabase source, String condition) {
        return source.number(
                "SELECT count(*) FROM pg_replication_slots WHERE database = current_database() AND " + condition);
    }
}
