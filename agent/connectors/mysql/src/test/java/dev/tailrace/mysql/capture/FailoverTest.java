package dev.tailrace.mysql.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlFixture;
import dev.tailrace.testkit.mysql.MysqlPair;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import dev.tailrace.testkit.pipelines.TestAgent;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.sql.Traffic;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A pipeline whose source's address moves between a primary and its replica. */
@Execution(ExecutionMode.CONCURRENT)
class FailoverTest {
    private static final int ACCOUNTS = 20_000;

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_8_4", "MARIADB"})
    void goesOnExactlyOnceThroughAFailoverInTheLoadASwitchBackAndACrash(MysqlRelease release) {
        MysqlDatabase target = MysqlServer.shared(release).newDatabase();
        try (MysqlPair pair = new MysqlPair(release);
                TestAgent agent = new TestAgent()) {
            MysqlDatabase source = pair.primary().newDatabase("bank");
            source.execute(
                    "CREATE TABLE account (id INT PRIMARY KEY, owner VARCHAR(300), balance INT)",
                    // With no key, a change that is applied twice shows as a second row.
                    "CREATE TABLE journal (account INT, amount INT)",
                    "INSERT INTO account SELECT n, REPEAT('x', 260), 0 FROM "
                            + MysqlFixture.of(release).series(ACCOUNTS));
            pair.awaitReplica();
            pair.replica().database("mysql").execute(HandoverTest.errant(release, "CREATE DATABASE monitoring"));
            TestPipeline pipeline =
                    agent.pipeline(pair.behindAddress(source), target).loadWorkers(2);
            pipeline.prepare();
            PipelinePlan plan = pipeline.plan();

            try (Traffic payments = payments(pair)) {
                pair.address().failAfter(ACCOUNTS * 150L);
                pipeline.start(plan);
                Waiting.until("the load to be cut", () -> pair.address().cuts() > 0);
                payments.awaitSteps(30);
            }
            assertThat(target.number("SELECT COUNT(*) FROM account")).isLessThan(ACCOUNTS);
            switchOver(pair);
            pair.address().refuse(false);
            payAndCompare(pair, pipeline, target);

            try (Traffic payments = payments(pair)) {
                payments.awaitSteps(30);
                pair.address().refuse(true);
                pair.address().cut();
                payments.awaitSteps(30);
            }
            switchOver(pair);
            pair.address().refuse(false);
            payAndCompare(pair, pipeline, target);

            pair.awaitReplica();
            pair.primary().crash();
            pair.promote();
            payAndCompare(pair, pipeline, target);
            assertThat(pipeline.log()).containsOnlyOnce("capturing from");
        } finally {
            target.drop();
        }
    }

    private static void switchOver(MysqlPair pair) {
        pair.awaitReplica();
        pair.promote();
        pair.replicate();
    }

    private static void payAndCompare(MysqlPair pair, TestPipeline pipeline, MysqlDatabase target) {
        try (Traffic payments = payments(pair)) {
            payments.awaitSteps(30);
            pipeline.awaitCaughtUp();
        }
        pipeline.awaitCaughtUp();
        for (String query : List.of(
                "SELECT COUNT(*), SUM(CRC32(CONCAT_WS(' ', id, owner, balance))) FROM account",
                "SELECT COUNT(*), SUM(CRC32(CONCAT_WS(' ', account, amount))) FROM journal")) {
            assertThat(target.rows(query))
                    .isEqualTo(pair.primary().database("bank").rows(query));
        }
    }

    private static Traffic payments(MysqlPair pair) {
        return new Traffic(pair.primary().database("bank"), (session, step) -> {
            long account = 1 + step * 7919 % ACCOUNTS;
            session.execute(
                    "START TRANSACTION",
                    "UPDATE account SET balance = balance + " + (step + 1) + " WHERE id = " + account,
                    "INSERT INTO journal VALUES (" + account + ", " + (step + 1) + ")",
                    "COMMIT");
            Waiting.sleep(Duration.ofMillis(5));
        });
    }
}
