package dev.tailrace.sqlserver;

import static dev.tailrace.sqlserver.ForgedDatabase.item;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.mutation.Mutations;
import dev.tailrace.sqlserver.catalog.SystemTable;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link Printed} takes a fault, and lets anything else through. */
class LogMutationTest {
    private static final long READING_BYTES = 16 << 20;

    private final ForgedLog log = new ForgedLog();
    private final byte[] database;

    @TempDir
    Path folder;

    LogMutationTest() {
        log.begin()
                .stock(0, 5, 6)
                .insert(1, item(2, 5, "b"))
                .modifyColumns(1, 8, new byte[] {5}, new byte[] {6}, 19, new byte[] {'b'}, new byte[] {'c'})
                .delete(0, item(1, 6, "a"))
                .expunge(0)
                .on(SystemTable.SYSALLOCUNITS)
                .modify(0, 39, new byte[] {1}, new byte[] {0})
                .commit();
        database = new ForgedDatabase()
                .page(ForgedDatabase.PAGE, ForgedDatabase.UNIT, log.lsnOf(ForgedDatabase.PAGE), item(2, 6, "c"))
                .bytes();
    }

    /** Each is put in a block that passes its checks, as a log with no checksums could have it. */
    @Test
    void aDamagedRecordIsReadOrIsAFault() {
        assertThat(Printed.of(folder, database, log.file()).lines()).hasSize(5);
        for (int index = 0; index < log.records.size(); index++) {
            int damaged = index;
            byte[] whole = log.records.get(index);
            Mutations.of(whole).times(150).allocating(READING_BYTES).feed(record -> {
                log.records.set(damaged, Arrays.copyOf(record, Math.min(record.length, 900)));
                Printed.of(folder, database, log.file());
            });
            log.records.set(index, whole);
        }
    }

    @Test
    void aDamagedFileIsReadOrIsAFault() {
        byte[] file = log.file();
        Mutations.of(file, log.backup(0, log.records.size()))
                .times(500)
                .allocating(READING_BYTES)
                .feed(damaged -> Printed.of(folder, database, damaged));
        Mutations.of(database).times(500).allocating(READING_BYTES).feed(damaged -> Printed.of(folder, damaged, file));
    }
}
