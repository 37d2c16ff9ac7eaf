package dev.tailrace.mysql.twoway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.SqlFailure;
import dev.tailrace.testkit.sql.Traffic;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConvergenceTest {
    private static final int KEYS = 25;
    private static final int STEPS = Integer.getInteger("tailrace.conflictSteps", 250);

    @ParameterizedTest(name = "{0} and {1}, by commit time: {2}, west wins: {3}")
    @CsvSource({
        ",,true,false",
        ",,false,true",
        ",MYSQL_8_4,false,false",
        "MARIADB,,true,true",
        "MYSQL_8_4,MARIADB,true,false"
    })
    void randomConflictingWritesConvergeAndThenGoQuiet(
            @Nullable MysqlRelease east, @Nullable MysqlRelease west, boolean byCommitTime, boolean westWins) {
        try (Sides sides = new Sides(east, west).bothWays(byCommitTime, westWins)) {
            try (Traffic eastern = writes(sides.east, "east");
                    Traffic western = writes(sides.west, "west")) {
                eastern.awaitSteps(STEPS);
                sides.agent.restart();
                western.awaitSteps(STEPS);
                sides.settle().forth.assertComparesEqual();
                eastern.awaitSteps(STEPS);
                western.awaitSteps(STEPS);
            }
            List<String> items = sides.settle().items();
            sides.forth.assertComparesEqual();
            sides.back.assertComparesEqual();
            for (TestPipeline pipeline : List.of(sides.forth, sides.back)) {
                assertThat(Sides.conflicts(pipeline).total()).isPositive();
            }
            assertThat(sides.west.number("SELECT count(*) FROM "
                            + Sides.conflicts(sides.forth).recordedIn()))
                    .isEqualTo(Sides.conflicts(sides.forth).total());

            List<Long> applied = applied(sides);
            assertThat(sides.settle().items()).isEqualTo(items);
            assertThat(applied(sides)).isEqualTo(applied);
        }
    }

    private static List<Long> applied(Sides sides) {
        return Stream.of(sides.forth, sides.back)
                .map(pipeline -> pipeline.progress("target").changesApplied())
                .toList();
    }

    /** Both sides write the same few keys, which move on with the time, so that later writes do not hide a divergence. */
    private static Traffic writes(Database side, String name) {
        Random random = new Random();
        return new Traffic(side, (sql, step) -> {
            long first = System.currentTimeMillis() / 40 % 1_000_000;
            try {
                sql.execute("BEGIN");
                for (int left = random.nextInt(3); left >= 0; left--) {
                    sql.execute(write(random, () -> first + random.nextInt(KEYS), "'" + name + " " + step + "'"));
                }
                sql.execute("COMMIT");
            } catch (SqlFailure e) {
                // A key that is taken, or a deadlock.
                sql.execute("ROLLBACK");
            }
        });
    }

    private static String write(Random random, LongSupplier key, String note) {
        return switch (random.nextInt(8)) {
            case 0, 1, 2 -> "INSERT INTO item VALUES (" + key.getAsLong() + ", 0, " + note + ")";
            case 3, 4 -> "DELETE FROM item WHERE id = " + key.getAsLong();
            case 5 -> "UPDATE item SET id = " + key.getAsLong() + " WHERE id = " + key.getAsLong();
            default -> "UPDATE item SET amount = amount + 1, note = " + note + " WHERE id = " + key.getAsLong();
        };
    }
}
