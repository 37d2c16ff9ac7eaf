package dev.tailrace.mysql.twoway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.RuleFault;
import dev.tailrace.api.reverse.ConflictCounts;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import dev.tailrace.testkit.pipelines.TestAgent;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Two databases with a table of items, and an agent with a pipeline each way. Closing it drops the databases. */
final class Sides implements AutoCloseable {
    final Database east;
    final Database west;
    final TestAgent agent = new TestAgent();
    final TestPipeline forth;
    final TestPipeline back;

    /** Loads west from east. Null stands for PostgreSQL. */
    Sides(@Nullable MysqlRelease eastern, @Nullable MysqlRelease western, String... statements) {
        east = database(eastern);
        west = database(western);
        east.execute(
                "CREATE TABLE item (id int PRIMARY KEY, amount int NOT NULL, note varchar(40))",
                "INSERT INTO item VALUES (1, 0, 'old'), (2, 0, 'old'), (3, 0, 'old'), (4, 0, 'old')");
        east.execute(statements);
        forth = agent.pipeline(east, west);
        back = forth.reverse(west);
        if (western == null) {
            forth.targetSchema("public");
        }
        if (eastern == null) {
            back.targetSchema("public");
        }
        forth.run();
    }

    /** {@code westWins} counts where the commit times do not decide. */
    Sides bothWays(boolean byCommitTime, boolean westWins) {
        logWholeRows(west, back.beside(forth, byCommitTime, westWins));
        logWholeRows(east, forth);
        back.run();
        return settle();
    }

    /** What one applies is in the other's log, so each is waited for twice. */
    Sides settle() {
        for (int round = 0; round < 2; round++) {
            forth.awaitCaughtUp();
            back.awaitCaughtUp();
        }
        return this;
    }

    /** Has neither side hear of the other's writes until all are done. */
    void apart(Runnable writes) {
        forth.pause();
        back.pause();
        writes.run();
        forth.resume();
        back.resume();
    }

    /** The items, which are the same on both sides. */
    List<String> items() {
        assertThat(items(west)).isEqualTo(items(east));
        return items(east);
    }

    static List<String> items(Sql side) {
        return side.rows("SELECT * FROM item ORDER BY id").stream()
                .map(Object::toString)
                .toList();
    }

    static ConflictCounts conflicts(TestPipeline pipeline) {
        return pipeline.report().orElseThrow().progress().conflicts();
    }

    @Override
    public void close() {
        agent.close();
        east.drop();
        west.drop();
    }

    private static void logWholeRows(Database side, TestPipeline from) {
        from.plan().problems().stream()
                .filter(problem -> problem.fault().is(RuleFault.WHOLE_ROWS_NEEDED))
                .flatMap(problem -> problem.statements().stream())
                .forEach(side::execute);
    }

    private static Database database(@Nullable MysqlRelease release) {
        return release == null
                ? PostgresServer.shared().newDatabase()
                : MysqlServer.shared(release).newDatabase();
    }
}
