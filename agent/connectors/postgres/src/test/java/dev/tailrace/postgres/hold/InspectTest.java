package dev.tailrace.postgres.hold;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.postgres.log.Lineage;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.SqlSession;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class InspectTest {
    /**
     * Something done to a table of its own, whose name stands for the at sign.
     *
     * @param steps an inspection follows each, and all but the last must find nothing
     * @param found a code and words of the message, or nothing
     */
    private record Case(String table, List<String> steps, List<String> found) {}

    private static final String PLAIN = "CREATE TABLE @ (id int PRIMARY KEY, n int); INSERT INTO @ VALUES (1, 1)";
    private static final String TOASTED =
            "CREATE TABLE @ (id int PRIMARY KEY, n int, v text); INSERT INTO @ VALUES (1, 1, 'a')";
    private static final String ADDED = PLAIN + "; ALTER TABLE @ ADD late int DEFAULT 5";
    private static final String SPLIT = """
            CREATE TABLE @ (id int PRIMARY KEY, n int) PARTITION BY LIST (id); CREATE TABLE @_1 PARTITION OF @ FOR VALUES IN (1);
            CREATE TABLE @_2 PARTITION OF @ FOR VALUES IN (2); INSERT INTO @ VALUES (1, 1), (2, 2)""";
    private static final String LOOSE = "CREATE TABLE @_3 (LIKE @)";
    private static final String ATTACH = "ALTER TABLE @ ATTACH PARTITION @_3 FOR VALUES IN (3)";

    private static List<Case> cases() {
        return List.of(
                harmless(
                        PLAIN,
                        "TRUNCATE @",
                        "VACUUM FULL @",
                        "CLUSTER @ USING @_pkey",
                        "CREATE INDEX ON @ (n)",
                        "REINDEX TABLE CONCURRENTLY @"),
                harmless(
                        PLAIN,
                        "ALTER TABLE @ ALTER n SET DEFAULT 1",
                        "VACUUM FULL @",
                        "ALTER TABLE @ ALTER n TYPE int",
                        "TRUNCATE @"),
                harmless(
                        TOASTED,
                        "ALTER TABLE @ ALTER n SET NOT NULL; VACUUM FULL @",
                        "BEGIN; TRUNCATE @; ALTER TABLE @ ALTER n DROP NOT NULL; COMMIT"),
                harmless(ADDED, "VACUUM FULL @"),
                harmless(ADDED + "; ALTER TABLE @ ALTER late DROP DEFAULT", "VACUUM FULL @"),
                harmless(ADDED, "ALTER TABLE @ ALTER n TYPE bigint"),
                harmless(
                        PLAIN,
                        "ALTER TABLE @ ADD r float DEFAULT random()",
                        "ALTER TABLE @ RENAME n TO m",
                        "ALTER TABLE @ DROP m"),
                harmless(SPLIT, "VACUUM FULL @", "TRUNCATE @"),
                harmless(SPLIT, "CREATE TABLE @_3 PARTITION OF @ FOR VALUES IN (3); INSERT INTO @ VALUES (3, 3)"),
                harmless(SPLIT, LOOSE + "; " + ATTACH, "INSERT INTO @ VALUES (3, 3)", "ANALYZE @"),
                one(PLAIN, "DROP TABLE @", "TABLE_REPLACED", "was dropped"),
                one(
                        PLAIN,
                        "ALTER TABLE @ RENAME TO @_old; CREATE TABLE @ (LIKE @_old INCLUDING ALL)",
                        "TABLE_REPLACED",
                        "renamed"),
                new Case(
                        PLAIN,
                        List.of("ALTER TABLE @ ALTER n TYPE bigint USING n + 1", "ALTER TABLE @ ALTER n TYPE int"),
                        List.of("TABLE_MAY_DIFFER", "Column n")),
                one(
                        PLAIN,
                        "ALTER TABLE @ ALTER n TYPE int USING n + 1; ALTER TABLE @ RENAME n TO m",
                        "TABLE_MAY_DIFFER",
                        "Column m"),
                one(
                        PLAIN,
                        "ALTER TABLE @ ALTER n TYPE int USING n + 1, ADD m int",
                        "TABLE_CHANGED_UNLOGGED",
                        "Column n"),
                one(PLAIN, "ALTER TABLE @ ALTER n TYPE int USING n + 1", "TABLE_CHANGED_UNLOGGED", "Column n"),
                one(
                        TOASTED,
                        "ALTER TABLE @ ALTER v TYPE text USING upper(v); VACUUM FULL @",
                        "TABLE_CHANGED_UNLOGGED",
                        "Column v"),
                one(
                        PLAIN,
                        "ALTER TABLE @ ALTER n TYPE int USING coalesce(n, 0), ALTER n SET NOT NULL",
                        "TABLE_CHANGED_UNLOGGED",
                        "Column n"),
                one(ADDED, "ALTER TABLE @ ALTER late TYPE int USING late + 1", "TABLE_CHANGED_UNLOGGED", "Column late"),
                one(
                        ADDED + "; ALTER TABLE @ ALTER late DROP DEFAULT",
                        "ALTER TABLE @ ALTER late TYPE int USING late + 1",
                        "TABLE_CHANGED_UNLOGGED",
                        "Column late"),
                one(SPLIT, "ALTER TABLE @ ALTER n TYPE int USING n + 1", "TABLE_CHANGED_UNLOGGED", "Column n"),
                one(SPLIT, "DROP TABLE @_1", "TABLE_CHANGED_UNLOGGED", "_1 detached or dropped"),
                one(
                        SPLIT,
                        "ALTER TABLE @ DETACH PARTITION @_1; DELETE FROM @_1; ALTER TABLE @ ATTACH PARTITION @_1 FOR VALUES IN (1)",
                        "TABLE_CHANGED_UNLOGGED",
                        "_1 detached"),
                one(SPLIT, LOOSE + "; INSERT INTO @_3 VALUES (3, 3); " + ATTACH, "TABLE_CHANGED_UNLOGGED", "with rows"),
                one(
                        SPLIT,
                        "BEGIN; " + LOOSE + "; INSERT INTO @_3 VALUES (3, 3); " + ATTACH + "; COMMIT",
                        "TABLE_CHANGED_UNLOGGED",
                        "with rows"),
                one(
                        SPLIT,
                        LOOSE
                                + " PARTITION BY LIST (id); CREATE TABLE @_4 PARTITION OF @_3 DEFAULT; INSERT INTO @_3 VALUES (3, 3); "
                                + ATTACH,
                        "TABLE_CHANGED_UNLOGGED",
                        "with rows"),
                one(
                        SPLIT,
                        LOOSE + "; " + ATTACH + "; INSERT INTO @ VALUES (3, 3)",
                        "TABLE_MAY_DIFFER",
                        "written since"),
                one(SPLIT, "TRUNCATE @_1", "TABLE_CHANGED_UNLOGGED", "_1 truncated"),
                one(SPLIT, "VACUUM FULL @_1", "TABLE_MAY_DIFFER", "_1 truncated or rewritten"),
                one(SPLIT, "TRUNCATE @_1; TRUNCATE @_2", "TABLE_CHANGED_UNLOGGED", "_2 truncated"),
                one(SPLIT, "TRUNCATE @_1; VACUUM FULL @_2", "TABLE_CHANGED_UNLOGGED", "truncated"),
                one(
                        SPLIT,
                        "CREATE TABLE @_3 PARTITION OF @ FOR VALUES IN (3); INSERT INTO @ VALUES (3, 3); TRUNCATE @_3",
                        "TABLE_MAY_DIFFER",
                        "is new, and has been truncated"),
                new Case(
                        TOASTED,
                        List.of("ALTER TABLE @ ALTER v TYPE varchar", "ALTER TABLE @ ALTER v TYPE text USING upper(v)"),
                        List.of("TABLE_MAY_DIFFER", "former type")),
                one(
                        ADDED + "; ALTER TABLE @ ALTER late DROP DEFAULT",
                        "ALTER TABLE @ ALTER late TYPE int USING late + 1; VACUUM FULL @",
                        "TABLE_CHANGED_UNLOGGED",
                        "Column late"),
                one(SPLIT, "ALTER TABLE @_1 SET UNLOGGED", "TABLE_NOT_LOGGED", "_1"),
                one(PLAIN, "ALTER PUBLICATION # DROP TABLE @", "TABLE_NOT_PUBLISHED", "taken out"),
                one(
                        PLAIN,
                        "ALTER PUBLICATION # DROP TABLE @; ALTER PUBLICATION # ADD TABLE @",
                        "TABLE_NOT_PUBLISHED",
                        "taken out"),
                one(
                        PLAIN + "; ALTER TABLE @ REPLICA IDENTITY FULL",
                        "ALTER TABLE @ DROP CONSTRAINT @_pkey",
                        "TABLE_IDENTITY_LOST",
                        "may now repeat"));
    }

    @ParameterizedTest
    @ValueSource(ints = {14, 18})
    void whatTheLogLeavesOutIsFoundAndNothingElse(int version) {
        List<Case> cases = cases();
        try (Held held = Held.of(
                        version,
                        IntStream.range(0, cases.size())
                                .mapToObj(i -> cases.get(i).table().replace("@", "t" + i))
                                .collect(joining("; ")));
                SqlSession application = held.database.session()) {
            held.take();
            List<TableLayout> all = held.layouts;
            SoftAssertions softly = new SoftAssertions();
            for (int i = 0; i < cases.size(); i++) {
                String table = "t" + i;
                Case each = cases.get(i);
                held.layouts = all.stream()
                        .filter(layout -> layout.name().name().equals(table))
                        .toList();
                List<Fault> found = found(held.inspect());
                for (String step : each.steps()) {
                    softly.assertThat(found)
                            .as("before %s in %s", step, each.steps())
                            .isEmpty();
                    application.execute(
                            step.replace("@", table).replace("#", held.name).split("; ", -1));
                    found = found(held.inspect());
                }
                softly.assertThat(found)
                        .as("%s", each.steps())
                        .hasSize(each.found().isEmpty() ? 0 : 1);
                for (Fault fault : found) {
                    softly.assertThat(fault.toString())
                            .as("%s", each.steps())
                            .contains(Stream.concat(each.found().stream(), Stream.of("public." + table))
                                    .toList());
                    softly.assertThat(found(held.inspect()))
                            .as("again after %s", each.steps())
                            .isEmpty();
                }
            }
            softly.assertAll();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            14 | ALTER TABLE t DROP CONSTRAINT t_pkey
            18 | ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (id) DEFERRABLE
            18 | ALTER TABLE t_1 REPLICA IDENTITY NOTHING
            18 | ALTER TABLE t_1 REPLICA IDENTITY FULL; ALTER TABLE t ADD g int GENERATED ALWAYS AS (n) VIRTUAL
            """)
    void aTableThatLosesItsIdentityIsWithdrawnSoThatUpdatesWorkAgain(int version, String change) {
        try (Held held = Held.of(version, SPLIT.replace("@", "t") + "; " + PLAIN.replace("@", "other"))) {
            held.take();
            held.database.execute(change);
            assertThatThrownBy(() -> held.database.execute("UPDATE t SET n = 0"))
                    .hasMessageContaining("cannot update table");

            LogHold.Inspection inspection = held.inspect();
            assertThat(inspection.faults()).isEmpty();
            assertThat(inspection.doubts())
                    .singleElement()
                    .matches(LogHold.Doubt::detached)
                    .asString()
                    .contains("TABLE_IDENTITY_LOST", "public.t", "resync", "ALTER TABLE");
            held.database.execute("UPDATE t SET n = 0");
            assertThat(held.database.column("SELECT tablename FROM pg_publication_tables"))
                    .containsExactly("other");
            assertThat(found(held.inspect())).isEmpty();
        }
    }

    @Test
    void updatesWorkAgainEvenWhileTheTableCannotBeLocked() {
        try (Held held = Held.of(18, PLAIN.replace("@", "t"));
                SqlSession indexing = held.database.session()) {
            held.take();
            indexing.execute("ALTER TABLE t DROP CONSTRAINT t_pkey", "BEGIN", "LOCK t IN SHARE UPDATE EXCLUSIVE MODE");

            assertThat(held.inspect().faults()).extracting(Fault::code).containsExactly("TABLE_IDENTITY_LOST");

            held.database.execute("UPDATE t SET n = 0");
        }
    }

    @Test
    void theSlotAndThePublicationAreWatched() {
        try (Held held = Held.of(18, PLAIN.replace("@", "t"))) {
            held.take();
            held.database.execute("ALTER PUBLICATION " + held.name + " SET (publish = 'insert')");
            assertThat(held.inspect().faults()).extracting(Fault::code).containsExactly("TABLE_NOT_PUBLISHED");

            held.database.execute(
                    "DROP PUBLICATION " + held.name, "SELECT pg_drop_replication_slot('" + held.name + "')");
            assertThat(held.inspect().faults())
                    .extracting(Fault::code)
                    .containsExactly("SLOT_MISSING", "LOG_HOLD_LOST");
        }
    }

    @Test
    void aBaselineOutlivesItsHoldAndACutSessionAndALostOneIsADoubt() {
        try (Held held = Held.of(18, PLAIN.replace("@", "t"))) {
            held.take();
            assertThat(found(held.inspect())).isEmpty();
            assertThat(
                            held.database.column(
                                    "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'tailrace%epoch%'"))
                    .contains("t");
            assertThat(found(held.inspect())).isEmpty();
            held.database.execute("ALTER TABLE t ALTER n TYPE int USING n + 1");

            PostgresHold restarted = new PostgresHold(held.connections, new Lineage(held.connections), held.tenure);
            assertThat(found(restarted.inspect(held.layouts, held.baseline)))
                    .extracting(Fault::code)
                    .containsExactly("TABLE_CHANGED_UNLOGGED");
            for (String lost : new String[] {null, "1:{\"tab", held.baseline.substring(0, 42), "2:{}"}) {
                LogHold.Inspection afresh = restarted.inspect(held.layouts, lost);
                assertThat(found(afresh)).extracting(Fault::code).containsExactly("TABLE_MAY_DIFFER");
                assertThat(found(restarted.inspect(held.layouts, afresh.baseline())))
                        .isEmpty();
            }
        }
    }

    @Test
    void anIdleServerIsAskedOneQuestionWhichShowsASlotThatGoesUnlogged() {
        try (PostgresServer server = PostgresServer.builder().start();
                Held held = new Held(server.newDatabase())) {
            held.database.execute(PLAIN.replace("@", "t"));
            held.take();
            Waiting.until("an inspection of one statement", () -> {
                long before = held.connections.statementsSent();
                assertThat(found(held.inspect())).isEmpty();
                return held.connections.statementsSent() == before + 1;
            });

            held.database.execute("SELECT pg_drop_replication_slot('" + held.name + "')");

            assertThat(found(held.inspect())).extracting(Fault::code).containsExactly("SLOT_MISSING");
        }
    }

    private static Case harmless(String table, String... steps) {
        return new Case(table, List.of(steps), List.of());
    }

    private static Case one(String table, String step, String code, String words) {
        return new Case(table, List.of(step), List.of(code, words));
    }

    private static List<Fault> found(LogHold.Inspection inspection) {
        return Stream.concat(
                        inspection.faults().stream(),
                        inspection.doubts().stream().map(LogHold.Doubt::fault))
                .toList();
    }
}
