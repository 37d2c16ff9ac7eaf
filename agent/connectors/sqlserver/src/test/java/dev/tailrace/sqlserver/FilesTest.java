package dev.tailrace.sqlserver;

import static dev.tailrace.sqlserver.ForgedDatabase.item;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.sqlserver.log.Block;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilesTest {
    /** Each is a begin, an insert and a commit. */
    private static final int TRANSACTIONS = 9;

    private final byte[] database = new ForgedDatabase().bytes();
    private final ForgedLog log = new ForgedLog();

    @TempDir
    Path folder;

    FilesTest() {
        // A name this long lies across a sector's stamp.
        IntStream.range(0, TRANSACTIONS)
                .forEach(id ->
                        log.begin().insert(id, item(id, 5, "ŧ".repeat(250))).commit());
    }

    @Test
    void aLogThatHasWrappedIsReadInItsOwnOrderAndNotIntoWhatItLeftBehind() {
        Printed printed = Printed.of(folder, database, log.file(3));

        assertThat(ids(printed)).containsExactly(3, 4, 5, 6, 7, 8);
        assertThat(printed.lines())
                .allSatisfy(line -> assertThat(line.at("/after/name").asText()).isEqualTo("ŧ".repeat(250)));
        assertThat(printed.fault()).isNull();
    }

    @Test
    void aTransactionWhoseBeginIsGoneIsRemarkedOn() {
        Printed printed = Printed.of(folder, database, log.file(2));

        assertThat(ids(printed)).containsExactly(5, 6, 7, 8);
        assertThat(printed.remarks()).singleElement().asString().contains("began before the files");
    }

    @Test
    void aLastBlockThatIsHalfWrittenIsTheEnd() {
        byte[] file = log.file();
        file[ForgedLog.offset(3 * TRANSACTIONS - 1) + Block.SECTOR_BYTES] = 0;

        Printed printed = Printed.of(folder, database, file);

        assertThat(ids(printed)).hasSize(TRANSACTIONS - 1);
        assertThat(printed.fault()).isNull();
    }

    /** By the record, and the byte of its block: content, stamps and LSN; in an early virtual log file and in the last. */
    @ParameterizedTest
    @CsvSource({"7, 100", "7, 0", "7, 512", "7, 16", "24, 100", "25, 0", "25, 512"})
    void damageIsNeverTakenForTheEnd(int record, int at) {
        byte[] file = log.file();
        file[ForgedLog.offset(record) + at] ^= (byte) 0xC0;

        Printed printed = Printed.of(folder, database, file);

        assertThat(ids(printed)).hasSize(record / 3);
        assertThat(printed.code()).isEqualTo("LOG_DAMAGED");
        assertThat(printed.fault().message()).contains("file2", "byte " + ForgedLog.offset(record));
    }

    /** By the byte of the header, and its value: no sequence number, a far later one, and the other parity. */
    @ParameterizedTest
    @CsvSource({"4, 0", "5, 9", "1, 128"})
    void aDamagedHeaderHidesNoPartOfTheLog(int at, int value) {
        byte[] file = log.file();
        file[ForgedLog.offset(ForgedLog.BLOCKS_PER_VLF) - 8192 + at] = (byte) value;

        assertThat(Printed.of(folder, database, file).code()).isEqualTo("LOG_DAMAGED");
    }

    @Test
    void backupsJoinEachOtherAndALogFileThatOverlapsThem() {
        Printed printed = Printed.of(folder, log.backup(0, 4), database, log.backup(4, 20), log.file(2));

        assertThat(ids(printed)).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8);
        assertThat(printed.remarks()).isEmpty();
    }

    @Test
    void aGapIsRefusedBeforeAnythingIsPrinted() {
        for (byte[] later : List.of(log.backup(7, 12), log.file(2))) {
            Printed printed = Printed.of(folder, database, log.backup(0, 6), later);

            assertThat(printed.lines()).isEmpty();
            assertThat(printed.code()).isEqualTo("LOG_GAP");
            assertThat(printed.fault().message()).contains(ForgedLog.lsn(6).toString(), "file3");
        }
    }

    @Test
    void aBackupThatLacksItsLastBlocksIsDamaged() {
        byte[] backup = log.backup(0, 6);
        byte[] blank = backup.clone();
        Arrays.fill(blank, blank.length - 24 - 2 * ForgedLog.BLOCK_BYTES, blank.length - 24, (byte) 0);

        assertThat(Printed.of(folder, Arrays.copyOf(backup, backup.length - 2000))
                        .code())
                .isEqualTo("LOG_DAMAGED");
        assertThat(Printed.of(folder, blank).fault().message()).contains("ends early");
        backup[backup.length - 24 - 2 * ForgedLog.BLOCK_BYTES] = 0;
        assertThat(Printed.of(folder, backup).fault().message()).contains("no block begins");
    }

    @Test
    void filesThatCannotBeUsedAreRefusedWithTheReason() {
        Map<String, byte[][]> cases = Map.of(
                "oldest first", new byte[][] {log.backup(6, 12), log.backup(0, 6)},
                "NO_COMPRESSION", new byte[][] {"MSSQLBAK and so on".getBytes(UTF_8)},
                "holds 2 backups",
                        new byte[][] {
                            new Le(0)
                                    .add(log.backup(0, 6))
                                    .add(log.backup(6, 12))
                                    .bytes()
                        },
                "is no log file", new byte[][] {{}},
                "holds any log", new byte[][] {database});

        cases.forEach((words, files) ->
                assertThat(Printed.of(folder, files).fault()).asString().contains(words, "FILE_UNUSABLE"));
        assertThat(Printed.of(List.of(folder.resolve("absent")), 1 << 20).code())
                .isEqualTo("FILE_UNUSABLE");
    }

    private static List<Integer> ids(Printed printed) {
        return printed.lines().stream()
                .map(line -> line.at("/after/id").asInt())
                .toList();
    }
}
