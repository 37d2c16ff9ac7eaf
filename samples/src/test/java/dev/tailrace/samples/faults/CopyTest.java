package dev.tailrace.samples.faults;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.samples.faults.Writers.Line;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The fault run's checks, on a target that is written by hand and then tampered with. */
class CopyTest {
    private static final Bank BANK = new Bank(1000);
    private static final Set<Line> ACKNOWLEDGED = Set.of(new Line(0, 1), new Line(Bank.CARRIER, 1));
    private static PostgresDatabase source;

    private PostgresDatabase target;
    private Copy copy;

    @BeforeAll
    static void writeTheSource() {
        source = PostgresServer.shared().newDatabase();
        BANK.open(source);
        source.execute(BANK.transfer(0, 1, new Random(1)), BANK.haul(1, Bank.SOME_VAULTS));
    }

    @BeforeEach
    void copyItAndFindNothingAmiss() {
        target = source.sibling("tampered");
        source.sibling("postgres").execute("CREATE DATABASE tampered TEMPLATE " + source.name());
        copy = new Copy("the copy", BANK, target);
        copy.check(target);
        copy.audit(source, ACKNOWLEDGED);
    }

    @AfterEach
    void drop() {
        target.drop();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            UPDATE vaults SET balance = 0 WHERE id = 0                            | Part of a transaction seen
            DELETE FROM cheques                                                   | Part of a transaction seen
            INSERT INTO journal VALUES (0, 1)                                     | Doubled
            DELETE FROM journal WHERE writer = 0                                  | Lost
            DELETE FROM journal; UPDATE counters SET commits = 0                  | Went back""")
    void aReaderFinds(String tampering, String finding) {
        target.execute(tampering);

        Client reader = new Client(target, copy::check);

        assertThatThrownBy(() -> Waiting.until("the reader's finding", () -> {
                    reader.check();
                    return false;
                }))
                .isInstanceOf(Violation.class)
                .hasMessageStartingWith(finding);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            INSERT INTO journal VALUES (0, 1)                                     | Doubled
            DELETE FROM journal WHERE writer = 0                                  | Lost
            INSERT INTO journal VALUES (1, 1)                                     | Unequal
            UPDATE vaults SET contents = left(contents, 8191) WHERE id = 7        | Unequal""")
    void theAuditFinds(String tampering, String finding) {
        target.execute(tampering);

        assertThatThrownBy(() -> copy.audit(source, ACKNOWLEDGED))
                .isInstanceOf(Violation.class)
                .hasMessageStartingWith(finding);
    }

    @Test
    void theAuditFindsAnAcknowledgedCommitThatBothSidesLack() {
        assertThatThrownBy(() -> copy.audit(source, Set.of(new Line(1, 9)))).hasMessageStartingWith("Lost");
    }
}
