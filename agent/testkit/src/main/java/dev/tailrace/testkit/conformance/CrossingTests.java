package dev.tailrace.testkit.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.SourceCatalog;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Crossing;
import dev.tailrace.spi.target.TableWriter;
import dev.tailrace.spi.target.TargetSession;
import dev.tailrace.testkit.sql.Database;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@link Crossing}, for a source that can also be written to. Its sessions are on the rig's source. */
public interface CrossingTests extends Suite {
    @ConcurrentTest
    default void givesEachMarkAtItsPlaceInItsTransaction() {
        rig().source().execute(Rig.ITEM);
        Watch watch = Watch.of(rig(), "item");
        String longest = "'\\\"? {x}"
                .repeat(Crossing.MAX_MARK_CHARACTERS / 8)
                .substring(watch.tagged("").length());
        try (TargetSession session = prepared(Rig.newTenure())) {
            Crossing crossing = session.crossing().orElseThrow();
            TableWriter writer = session.writer(watch.table(), rig().sourceTable("item"));
            crossing.mark(watch.tagged("first"));
            writer.insert(Rows.of(Values.row(1, "bolt", 5)));
            crossing.keep("a note");
            crossing.put(List.of(version(1, 1)));
            crossing.mark(watch.tagged(""));
            writer.delete(Rows.of(Values.row(1, "bolt", 5)));
            crossing.mark(watch.tagged("last"));
            session.commit();
            crossing.mark(watch.tagged("undone"));
            session.rollback();
            crossing.mark(watch.tagged(longest));
            session.commit();
        }
        rig().source().execute("INSERT INTO item VALUES (2, 'nut', 1)");

        assertThat(watch.read().changes())
                .containsExactly(
                        "mark first; insert item [1, bolt, 5]; mark ; delete item [1]; mark last",
                        "mark " + longest,
                        "insert item [2, nut, 1]");
    }

    @ConcurrentTest
    default void marksWithoutWaitingForAnotherSessionAndSettlesItsLocks() {
        rig().createItems(1);
        Watch watch = Watch.of(rig(), "item");
        try (TargetSession slow = prepared(Rig.newTenure());
                TargetSession quick = prepared(Rig.newTenure())) {
            slow.crossing().orElseThrow().mark(watch.tagged("slow"));
            slow.writer(watch.table(), rig().sourceTable("item")).update(Rows.of(Values.row(1, "held", 2)));
            slow.crossing().orElseThrow().settle();
            assertThat(rig().source().column("SELECT id FROM item FOR UPDATE SKIP LOCKED"))
                    .isEmpty();

            quick.crossing().orElseThrow().mark(watch.tagged("quick"));
            quick.commit();
            slow.commit();
        }

        assertThat(watch.read().changes()).containsExactly("mark quick", "mark slow; update item [1] to [1, held, 2]");
    }

    @ConcurrentTest
    default void isNoCauseForDoubtWhenAMarkedTransactionEmptiesATable() {
        rig().createItems(3);
        Source source = rig().asSource(rig().source());
        Tenure reader = Rig.newTenure();
        List<TableLayout> tables = rig().layouts("item");
        LogHold hold = source.hold(reader);
        LogHold.Taken taken = hold.take(List.of(rig().sourceTable("item")));
        Watch watch = new Watch(source, reader, tables, taken.start());
        LogHold.Inspection before = hold.inspect(tables, taken.baseline());
        try (TargetSession session = prepared(Rig.newTenure())) {
            session.crossing().orElseThrow().mark(watch.tagged("emptying"));
            session.empty(List.of(rig().sourceTable("item")));
            session.commit();
        }

        LogHold.Inspection after = hold.inspect(tables, before.baseline());
        assertThat(after.faults()).isEmpty();
        assertThat(after.doubts()).isEmpty();
        assertThat(watch.read().changes()).singleElement().asString().startsWith("mark emptying; ");
        assertThat(source.catalog().tables()).hasSize(1);
    }

    @ConcurrentTest
    default void givesWholeOldAndNewRowsOnceWhatItAsksForIsDone() {
        Database database = rig().source();
        String large = IntStream.range(0, 500)
                .mapToObj(number -> key(number).getLong(0) + "")
                .collect(joining());
        database.execute(
                "CREATE TABLE essay (id INT PRIMARY KEY, body "
                        + rig().sourceEngine().longText() + ", title VARCHAR(9), views INT)",
                "INSERT INTO essay VALUES (1, '" + large + "', NULL, 0)");
        SourceCatalog catalog = rig().asSource(database).catalog();
        List<TableName> essay = List.of(rig().sourceTable("essay"));
        catalog.wholeOldRows(essay).forEach(problem -> problem.statements().forEach(database::execute));
        assertThat(catalog.wholeOldRows(essay)).isEmpty();
        Watch watch = Watch.of(rig(), "essay");

        database.execute("UPDATE essay SET views = 1", "UPDATE essay SET id = 2", "DELETE FROM essay");

        assertThat(watch.read().rows())
                .map(row -> row.replace(large, "large"))
                .containsExactly(
                        "[1, large, null, 0]",
                        "[1, large, null, 1]",
                        "[1, large, null, 1]",
                        "[2, large, null, 1]",
                        "[2, large, null, 1]");
    }

    @ConcurrentTest
    default void keepsNotesAndVersionsForEachPipelineAndShowsThemOnceCommitted() {
        Tenure tenure = Rig.newTenure();
        try (TargetSession writing = prepared(tenure);
                TargetSession reading = rig().asTarget(rig().source()).open(tenure);
                TargetSession other = prepared(Rig.newTenure())) {
            Crossing writer = writing.crossing().orElseThrow();
            Crossing reader = reading.crossing().orElseThrow();
            Crossing stranger = other.crossing().orElseThrow();
            List<ByteBuffer> keys = List.of(key(1), key(2), key(3), key(4), key(1));
            reader.mark("in a transaction");
            writer.keep("first");
            writer.keep("Zażółć '🚣' \\");
            writer.put(List.of(version(1, 0x7F), version(2, 0x80), version(3, 0x100)));
            assertThat(writer.versions(keys)).hasSize(3);
            assertThat(reader.note()).isEmpty();
            assertThat(reader.versions(keys)).isEmpty();
            stranger.put(List.of(version(1, 5)));
            writing.commit();

            assertThat(reader.note()).contains("Zażółć '🚣' \\");
            assertThat(reader.versions(keys))
                    .containsExactlyInAnyOrder(version(1, 0x7F), version(2, 0x80), version(3, 0x100));
            assertThat(stranger.note()).isEmpty();

            writer.put(List.of(version(1, 0x81)));
            writer.forget(Position.of(0x80));
            writing.commit();
            assertThat(reader.versions(keys)).containsExactlyInAnyOrder(version(1, 0x81), version(3, 0x100));

            writer.forget(null);
            writing.commit();
            assertThat(reader.versions(keys)).isEmpty();
            assertThat(reader.versions(List.of())).isEmpty();
            assertThat(stranger.versions(keys)).containsExactly(version(1, 5));
        }
    }

    @ConcurrentTest
    default void putsAndFindsMoreVersionsThanAStatementTakes() {
        List<Crossing.Version> versions = IntStream.range(0, 12_000)
                .mapToObj(number -> version(number, number))
                .toList();
        try (TargetSession session = prepared(Rig.newTenure())) {
            Crossing crossing = session.crossing().orElseThrow();
            crossing.put(versions);
            session.commit();

            List<Crossing.Version> found = crossing.versions(
                    IntStream.range(0, 24_000).mapToObj(CrossingTests::key).toList());

            assertThat(found.stream()
                            .sorted(Comparator.comparing(Crossing.Version::position))
                            .toList())
                    .isEqualTo(versions);
        }
    }

    @ConcurrentTest
    default void recordsConflictsForTheDatabasesUsersAndLeavesOutARowThatIsTooLarge() {
        Instant at = Instant.parse("2026-03-01T10:20:30.123456Z");
        BiFunction<Crossing.Write, @Nullable String, Crossing.Conflict> conflict =
                (write, row) -> new Crossing.Conflict(
                        "east-to-west",
                        new TableName("shop", "it'em"),
                        "{\"id\":\"\\\\?\"}",
                        write,
                        at,
                        Crossing.Write.UPDATE,
                        at.plusSeconds(1),
                        write == Crossing.Write.INSERT,
                        row);
        try (TargetSession session = prepared(Rig.newTenure())) {
            Crossing crossing = session.crossing().orElseThrow();
            crossing.record(List.of(
                    conflict.apply(Crossing.Write.INSERT, "{\"name\":\"🚣\"}"),
                    conflict.apply(Crossing.Write.DELETE, null),
                    conflict.apply(Crossing.Write.UPDATE, "x".repeat((16 << 20) + 1))));
            session.commit();

            String common = "[east-to-west, shop, it'em, {\"id\":\"\\\\?\"}, update, ";
            assertThat(
                            rig().source()
                                    .rows(
                                            "SELECT pipeline, table_schema, table_name, row_key, local_change, incoming_change, winner, incoming_row FROM "
                                                    + crossing.conflictsTable()
                                                    + " WHERE local_at = incoming_at + INTERVAL '1' SECOND AND recorded_at > local_at ORDER BY id"))
                    .map(Object::toString)
                    .containsExactly(
                            common + "insert, incoming, {\"name\":\"🚣\"}]",
                            common + "delete, local, null]",
                            common + "update, local, null]");
            assertThat(rig().source().text("SELECT MIN(incoming_at) FROM " + crossing.conflictsTable()))
                    .contains(":20:30.123456");
        }
    }

    private TargetSession prepared(Tenure tenure) {
        TargetSession session = rig().asTarget(rig().source()).open(tenure);
        assertThat(session.ledger().claim()).isEmpty();
        session.crossing().orElseThrow().prepare();
        return session;
    }

    private static Crossing.Version version(int key, long position) {
        return new Crossing.Version(
                key(key),
                Position.of(position),
                1_700_000_000_000_000L + position,
                List.of(Crossing.Write.values()).get(key % 3));
    }

    private static ByteBuffer key(int number) {
        return ByteBuffer.allocate(Crossing.KEY_BYTES)
                .putLong(number * 0x9E3779B97F4A7C15L)
                .putLong(number)
                .flip();
    }
}
