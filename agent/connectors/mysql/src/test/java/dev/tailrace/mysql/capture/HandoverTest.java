package dev.tailrace.mysql.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.testkit.brokers.TestBroker;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlPair;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Positions that were read on a primary, taken to its replica. The tests share one pair, so those that spoil the replica's log
 * come last.
 */
@ParameterizedClass
@EnumSource(names = {"MYSQL_8_4", "MARIADB"})
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HandoverTest {
    private static final int LAST = Order.DEFAULT + 1;
    private static final AtomicInteger DOMAINS = new AtomicInteger();
    private static MysqlPair pair;

    private final MysqlRelease release;
    private MysqlDatabase primary;
    private MysqlDatabase replica;
    private Tap old;

    HandoverTest(MysqlRelease release) {
        this.release = release;
    }

    /** A statement for a replica. MariaDB's strict mode allows it only in a domain of its own. */
    static String[] errant(MysqlRelease release, String statement) {
        return release.isMariaDb() ? new String[] {"SET gtid_domain_id = 9", statement} : new String[] {statement};
    }

    @BeforeParameterizedClassInvocation
    static void startPair(MysqlRelease release) {
        pair = new MysqlPair(release);
    }

    @AfterParameterizedClassInvocation
    static void closePair() {
        pair.close();
    }

    @BeforeEach
    void createTables() {
        pair.replica().database("mysql").execute("START REPLICA");
        primary = pair.primary().newDatabase();
        replica = pair.replica().database(primary.name());
        primary.execute("CREATE TABLE t (id INT PRIMARY KEY)", "CREATE TABLE other (id INT PRIMARY KEY)");
        pair.awaitReplica();
        old = new Tap(primary, "t");
    }

    @AfterEach
    void closeTap() {
        old.close();
    }

    @Test
    void aReplicaSucceedsItsPrimaryAndGoesOnPastAnErrantTransactionElsewhere() {
        replica.execute(errant(release, "INSERT INTO other VALUES (1)"));
        Position read = write(1);
        write(2);
        pair.awaitReplica();
        replica.execute(errant(release, "INSERT INTO t VALUES (3)"));

        try (Tap next = new Tap(replica, "t")) {
            String identity = old.source().catalog().identity();
            assertThat(next.source().catalog().identity()).isNotEqualTo(identity);
            assertThat(next.source().catalog().succeeds(identity)).isTrue();
            assertThat(next.source().catalog().succeeds(identity + "2")).isFalse();
            assertThat(next.read(read)).containsExactly("insert t [2]", "insert t [3]");
            assertThat(next.read(old.start())).containsExactly("insert t [1]", "insert t [2]", "insert t [3]");

            Tenure tenure = new Tenure("0123456789abcdef", 1, 1);
            replica.execute("FLUSH LOCAL BINARY LOGS");
            String baseline = next.source().hold(tenure).take(List.of()).baseline();
            assertThat(old.source().hold(tenure).inspect(old.tables(), baseline).faults())
                    .as("fewer files than the other server had")
                    .isEmpty();
            assertThat(next.source().hold(tenure).retention(read).bytes()).isPositive();
        }
    }

    @Test
    void anErrantChangeToATableBeforeWhatWasReadIsAGap() {
        replica.execute(errant(release, "INSERT INTO t VALUES (7)"));
        replica.execute("FLUSH LOCAL BINARY LOGS");
        Position read = write(1);
        pair.awaitReplica();

        assertRefused(read, "LOG_GAP", "errant", primary.name() + ".t");
    }

    @Test
    void passesThroughAPositionAheadThatTheReplicaLoggedInAnotherOrder() {
        Position read = write(1);
        pair.awaitReplica();
        pair.stopReplicating();
        String[] second = underOneGtid("INSERT INTO t VALUES (2)");
        String[] third = underOneGtid("INSERT INTO t VALUES (3)");
        primary.execute(second);
        Position ahead = old.changes(read).get(0).position();
        primary.execute(third);
        replica.execute(errant(release, "INSERT INTO other VALUES (1)"));
        replica.execute(third);
        replica.execute(second);

        try (Tap told = new Tap(replica, "t");
                Tap untold = new Tap(replica, "t");
                Tap restarted = new Tap(replica, "t")) {
            told.source().expect(ahead);
            List<Tap.Change> changes = told.changes(read);
            assertThat(changes).map(Object::toString).containsExactly("insert t [2]", "insert t [3]");
            assertThat(changes.get(0).position()).isEqualTo(ahead);
            restarted.source().expect(ahead);
            assertThat(restarted.read(changes.get(1).position())).isEmpty();

            Position astray = untold.changes(read).get(1).position();
            assertThatThrownBy(() -> untold.source().expect(ahead))
                    .hasMessageContainingAll("LOG_GAP", "changed servers");
            assertThatThrownBy(() -> restarted.read(astray)).hasMessageContainingAll("LOG_GAP", "changed servers");
        }
        skipWhatWasCopiedByHand();
    }

    @Test
    void aReplicaThatLacksWhatWasReadIsWaitedForUntilItIsPromoted() {
        Position read = write(1);
        pair.awaitReplica();
        replica.execute("STOP REPLICA IO_THREAD", "SET GLOBAL read_only = ON");
        Position lost = write(2);
        assertRefused(lost, "SERVER_UNAVAILABLE", "still a replica");

        replica.execute("STOP REPLICA", "SET GLOBAL read_only = OFF");
        assertRefused(lost, "LOG_GAP", "fail-over lost");
        try (Tap next = new Tap(replica, "t")) {
            next.source().expect(lost);
            assertThatThrownBy(() -> next.read(read)).hasMessageContainingAll("LOG_GAP", "fail-over lost");
        }
    }

    @Test
    void anUnrelatedServerWithTheSameDatabaseIsRefused() {
        Position read = write(1);
        MysqlDatabase namesake = MysqlServer.shared(release).newDatabase(primary.name());
        namesake.execute("CREATE TABLE t (id INT PRIMARY KEY)");

        try (Tap stranger = new Tap(namesake, "t")) {
            assertThat(stranger.source()
                            .catalog()
                            .succeeds(old.source().catalog().identity()))
                    .isFalse();
            assertThatThrownBy(() -> stranger.read(read)).hasMessageContainingAll("SOURCE_REPLACED", "history");
        } finally {
            namesake.drop();
        }
    }

    /** As after a restore of the primary, or on two MariaDB servers that were given the same server_id. */
    @Test
    void anotherTransactionUnderTheSameGtidIsRefused() {
        pair.stopReplicating();
        String[] insert = underOneGtid("INSERT INTO t VALUES (1)");
        primary.execute(insert);
        Position read = old.changes(old.start()).get(0).position();
        replica.execute(insert[0], release.isMariaDb() ? "SET timestamp = 1" : "DO 0", "INSERT INTO t VALUES (2)");

        assertRefused(read, "SOURCE_REPLACED", "history");
        skipWhatWasCopiedByHand();
    }

    @Test
    void filesAndOffsetsDoNotFollow() {
        try (TestBroker broker = TestBroker.serving(pair.primary().binlogFolder());
                Tap before = new Tap(primary, directlog(broker), "t");
                Tap after = new Tap(replica, directlog(broker), "t")) {
            assertThat(after.source()
                            .catalog()
                            .succeeds(before.source().catalog().identity()))
                    .isFalse();
            assertThatThrownBy(() -> after.read(before.start()))
                    .hasMessageContainingAll("SOURCE_REPLACED", "directlog");
            assertRefused(before.start(), "SOURCE_REPLACED", "a file and an offset");

            String current = replica.text(release.isMariaDb() ? "SHOW MASTER STATUS" : "SHOW BINARY LOG STATUS");
            while (!primary.column("SHOW BINARY LOGS").contains(current)) {
                assertThat(after.fault().toString()).contains("SOURCE_REPLACED", "no such file");
                primary.execute("FLUSH LOCAL BINARY LOGS");
            }
            assertThat(after.fault().toString())
                    .contains("SOURCE_REPLACED", "server_id " + pair.primary().port());
        }
    }

    @Test
    @Order(LAST)
    void aReplicaThatHasPurgedWhatComesNextIsAGap() {
        Position read = write(1);
        write(2);
        pair.awaitReplica();
        replica.execute("FLUSH LOCAL BINARY LOGS");
        List<String> files = replica.column("SHOW BINARY LOGS");
        Waiting.until("the purge", () -> {
            replica.execute("PURGE BINARY LOGS TO '" + files.get(files.size() - 1) + "'");
            return replica.column("SHOW BINARY LOGS").size() == 1;
        });

        assertRefused(read, "LOG_GAP", "has purged");
    }

    @Test
    @Order(LAST + 1)
    void aReplicaThatDoesNotLogWhatItReplicatesIsAGap() {
        String setting = release.isMariaDb() ? "log_slave_updates" : "log_replica_updates";
        pair.replica().setting(setting, "OFF");
        pair.replica().restart();
        replica.execute("START REPLICA");
        Position read = write(1);
        write(2);
        pair.awaitReplica();

        assertRefused(read, "LOG_GAP", setting);
    }

    private Position write(int id) {
        Position before = old.source().endOfLog();
        // Its commit is later than its statement, and neither is when the replica applies it.
        primary.execute(
                "SET timestamp = 1000", "BEGIN", "INSERT INTO t VALUES (" + id + ")", "SET timestamp = 2000", "COMMIT");
        return old.changes(before).get(0).position();
    }

    /** Whichever server runs it logs it as the same transaction, which is independent of all others. */
    private String[] underOneGtid(String statement) {
        return new String[] {
            release.isMariaDb()
                    ? "SET server_id = " + pair.primary().port() + ", gtid_domain_id = "
                            + (100 + DOMAINS.incrementAndGet())
                    : "SET gtid_next = '" + UUID.randomUUID() + ":1'",
            statement
        };
    }

    /** MySQL does so by itself. */
    private void skipWhatWasCopiedByHand() {
        if (release.isMariaDb()) {
            replica.execute("SET GLOBAL gtid_slave_pos = @@gtid_binlog_pos");
        }
    }

    private void assertRefused(Position position, String... words) {
        try (Tap next = new Tap(replica, "t")) {
            assertThatThrownBy(() -> next.open(position)).hasMessageContainingAll(words);
        }
    }

    private static SourceSettings directlog(TestBroker broker) {
        return new SourceSettings(
                "directlog",
                TestBroker.dial(broker.link()),
                pair.primary().binlogFolder().toString());
    }
}
