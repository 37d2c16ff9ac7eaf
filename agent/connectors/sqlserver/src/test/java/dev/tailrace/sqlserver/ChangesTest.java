package dev.tailrace.sqlserver;

import static dev.tailrace.sqlserver.ForgedDatabase.PAGE;
import static dev.tailrace.sqlserver.ForgedDatabase.UNIT;
import static dev.tailrace.sqlserver.ForgedDatabase.item;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.sqlserver.catalog.SystemTable;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.Operation;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangesTest {
    private final ForgedDatabase database = new ForgedDatabase();
    private final ForgedLog log = new ForgedLog();

    @TempDir
    Path folder;

    @Test
    void aLineHasItsTableItsCommitAndItsColumnsByName() {
        Lsn commit = log.begin().format().insert(0, item(1, 5, "Grüße")).commit();

        Printed printed = printed();

        assertThat(printed.lines()).singleElement().hasToString("""
                {"op":"insert","table":"shop.item","position":"%s","committed":"2026-03-01T09:30:00.003Z",\
                "before":null,"after":{"id":1,"stock":5,"name":"Grüße"}}""".formatted(commit));
        assertThat(printed.remarks()).isEmpty();
    }

    @Test
    void partialUpdatesGiveWholeRowsWhereverLaterInsertsAndCleanUpsMoveThem() {
        log.begin()
                .format()
                .insert(0, item(2, 5, "nut"))
                .insert(0, item(1, 5, null))
                .stock(1, 5, 4)
                .commit();
        log.begin().delete(0, item(1, 5, null)).commit();
        log.begin("GhostCleanupTask", 1).expunge(0).commit();
        log.begin()
                .modifyColumns(
                        0,
                        17,
                        new byte[] {25, 0},
                        new Le(0).add(2, 27).add(utf16("p")).bytes(),
                        21,
                        utf16("u"),
                        utf16("o"))
                .commit();

        assertThat(printed().changes())
                .containsExactly(
                        "insert [2, 5, nut]",
                        "insert [1, 5, null]",
                        "update [2, 5, nut] [2, 4, nut]",
                        "delete [1, 5, null]",
                        "update [2, 4, nut] [2, 4, pnot]");
    }

    @Test
    void transactionsComeInTheOrderOfTheirCommitsLessWhatTheyRolledBack() {
        ForgedLog.Transaction first = log.begin().format().insert(0, item(1, 5, "a"));
        log.begin().insert(1, item(2, 5, "b")).commit();
        Lsn savepoint = first.savepoint();
        first.stock(0, 5, 6)
                .undo(savepoint, back -> back.stock(0, 6, 5))
                .stock(0, 5, 7)
                .commit();
        log.begin().insert(2, item(3, 5, "aborted")).log(Operation.ABORT_XACT.code());
        log.begin().insert(3, item(4, 5, "open"));

        assertThat(printed().changes())
                .containsExactly("insert [2, 5, b]", "insert [1, 5, a]", "update [1, 5, a] [1, 7, a]");
    }

    @Test
    void aRowThatIsOlderThanTheLogIsTakenBackFromItsPageThroughARollbackAndASplit() {
        log.begin().stock(1, 5, 6).commit();
        ForgedLog.Transaction undone = log.begin();
        Lsn start = undone.savepoint();
        undone.stock(1, 6, 9).undo(start, back -> back.stock(1, 9, 6)).log(Operation.ABORT_XACT.code());
        log.begin("SplitPage", 3)
                .on(9)
                .format()
                .insert(0, item(2, 6, "b"))
                .on(PAGE)
                .split(1, 9)
                .commit();
        log.begin().on(9).stock(0, 6, 7).commit();
        database.page(PAGE, UNIT, log.lsnOf(PAGE), item(1, 5, "a")).page(9, UNIT, log.lsnOf(9), item(2, 7, "b"));

        assertThat(printed().changes()).containsExactly("update [2, 5, b] [2, 6, b]", "update [2, 6, b] [2, 7, b]");
    }

    @Test
    void aPageThatIsOlderThanTheLogIsBroughtForward() {
        database.page(PAGE, UNIT, ForgedDatabase.LONG_AGO, item(1, 5, "a"));
        log.begin().stock(0, 5, 6).commit();

        assertThat(printed().changes()).containsExactly("update [1, 5, a] [1, 6, a]");
    }

    @Test
    void aPageFromAnyOtherTimeLendsNoValue() {
        log.begin().stock(0, 5, 6).commit();

        for (Lsn other : List.of(new Lsn(1, 15, 1), new Lsn(99, 16, 1))) {
            database.page(PAGE, UNIT, other, item(1, other.vlf() == 1 ? 5 : 6, "wrong"));
            Printed printed = printed();

            assertThat(printed.changes()).containsExactly("update [0x05 at 8] [0x06 at 8]");
            assertThat(printed.remarks())
                    .singleElement()
                    .asString()
                    .contains("shop.item", "the rest of an updated row");
        }
    }

    @Test
    void aSplitsNewPageLendsNoRowOfItsEarlierUse() {
        log.begin().stock(1, 5, 6).commit();
        log.begin("SplitPage", 3)
                .on(9)
                .format()
                .insert(0, item(2, 6, "b"))
                .on(PAGE)
                .split(1, 9)
                .commit();
        database.page(PAGE, UNIT, log.lsnOf(PAGE), item(1, 5, "a"))
                .page(9, UNIT, ForgedDatabase.LONG_AGO, item(77, 6, "wrong"));

        assertThat(printed().changes()).containsExactly("update [0x05 at 8] [0x06 at 8]");
    }

    @Test
    void aCatalogFromAnotherTimeIsRemarkedOnAndDropsNoColumn() {
        database.page(9, 0, ForgedDatabase.LONG_AGO);
        log.begin()
                .format()
                .insert(0, ForgedDatabase.row(new Le(12), 4, 0, "b", "added"))
                .commit();

        Printed printed = printed();

        assertThat(printed.lines().get(0).get("after").has("stored row")).isTrue();
        assertThat(printed.remarks())
                .satisfiesExactly(
                        first -> assertThat(first).contains("not from the time"),
                        second -> assertThat(second).contains("more columns"));
    }

    @Test
    void aTableThatIsMarkedForReplicationNeedsNoPage() {
        log.begin()
                .modify(0, 0, item(1, 5, "a"), item(1, 6, "ab"))
                .stock(0, 6, 7)
                .commit();

        assertThat(printed().changes()).containsExactly("update [1, 5, a] [1, 6, ab]", "update [1, 6, ab] [1, 7, ab]");
    }

    @Test
    void eachRowHasTheColumnsOfItsOwnMoment() {
        log.begin().format().insert(0, item(1, 5, "a")).commit();
        log.begin()
                .on(SystemTable.SYSCOLPARS)
                .insert(3, ForgedDatabase.column(4, 231, "note"))
                .on(SystemTable.SYSRSCOLS)
                .insert(3, ForgedDatabase.storedColumn(4, 231, -2))
                .commit();
        log.begin()
                .stock(0, 5, 6)
                .insert(1, ForgedDatabase.row(new Le(12).put(4, 4, 2), 4, 0, "b", "new"))
                .commit();

        assertThat(printed().changes())
                .containsExactly("insert [1, 5, a]", "update [1, 5, a, null] [1, 6, a, null]", "insert [2, 0, b, new]");
    }

    @Test
    void aTruncateIsToldByItsAllocationUnit() {
        log.begin("TRUNCATE TABLE", 1)
                .on(SystemTable.SYSALLOCUNITS)
                .modify(0, 39, new Le(0).add(4, 148).add(2, 1).bytes(), new byte[6])
                .commit();

        assertThat(printed().of("shop.item", "truncate")).hasSize(1);
    }

    @Test
    void changesThatHaveNoRowsAreRemarkedOn() {
        log.begin("SELECT INTO", 1).format().commit();
        log.begin("TRUNCATE TABLE", 1).commit();
        log.begin().log(Operation.BULK_EXT_ALLOCATION.code()).commit();

        assertThat(printed().remarks())
                .satisfiesExactly(
                        first -> assertThat(first).contains("SELECT INTO"),
                        second -> assertThat(second).contains("TRUNCATE"),
                        third -> assertThat(third).contains("BULK_EXT_ALLOCATION"));
    }

    @Test
    void withNoCatalogARowIsShownAsItIsStored() {
        log.begin().format().insert(0, item(1, 5, null)).commit();

        Printed printed = Printed.of(folder, log.file());

        assertThat(printed.of("partition." + ForgedDatabase.PARTITION, "insert"))
                .map(Printed::brief)
                .containsExactly("insert [0x10000c000100000005000000030004]");
        assertThat(printed.remarks()).singleElement().asString().contains("no catalog");
    }

    @Test
    void readingStopsRightBeforeAnUnknownOperation() {
        log.begin().format().insert(0, item(1, 5, "a")).commit();
        ForgedLog.Transaction second = log.begin().insert(1, item(2, 5, "b")).log(0x7A);
        Lsn unknown = second.savepoint();
        second.commit();

        Printed printed = printed();

        assertThat(printed.changes()).containsExactly("insert [1, 5, a]");
        assertThat(printed.code()).isEqualTo("LOG_RECORD_UNKNOWN");
        assertThat(printed.fault().message()).contains(unknown.toString(), "0x7A");
    }

    @Test
    void readingStopsBeforeRowsOfAnUnknownKind() {
        log.begin().format().insert(0, item(1, 5, "a")).commit();
        log.records.get(2)[23] = 0x55;

        assertThat(printed().fault().message()).contains("context 0x55");
    }

    @Test
    void pagesAreBoundedInBytesAndATransactionBeyondThatIsSpilled() {
        ForgedLog.Transaction large = log.begin().format();
        IntStream.range(0, 400).forEach(slot -> large.insert(slot, item(slot, 5, "x".repeat(300))));
        large.commit();
        List<Path> files = Printed.write(folder, database.bytes(), log.file());

        assertThat(Printed.of(files, 64 << 10).fault().message()).contains("pages");
        assertThat(Printed.of(files, 128 << 10).lines())
                .hasSize(400)
                .isEqualTo(Printed.of(files, 1 << 20).lines());
    }

    private Printed printed() {
        return Printed.of(folder, database.bytes(), log.file());
    }

    private static byte[] utf16(String text) {
        return text.getBytes(StandardCharsets.UTF_16LE);
    }
}
