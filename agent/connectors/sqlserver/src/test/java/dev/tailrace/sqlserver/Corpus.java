package dev.tailrace.sqlserver;

import dev.tailrace.sqlserver.catalog.Catalog;
import dev.tailrace.sqlserver.catalog.Partition;
import dev.tailrace.sqlserver.catalog.SystemTable;
import dev.tailrace.sqlserver.files.Dossier;
import dev.tailrace.sqlserver.log.LogRecord;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.pages.Pages;
import dev.tailrace.sqlserver.rows.StoredTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Files that real servers wrote, from the folder that {@code TAILRACE_CORPUS} names. */
final class Corpus {
    private static final int MEMORY = 256 << 20;

    /** A user's table, as a data file or a full backup has it. */
    record Table(long partition, long unit, StoredTable stored, List<Span> rows) {}

    private Corpus() {}

    static List<Path> files(String names) {
        return Stream.of(names.split(" ", -1))
                .map(name -> Path.of(System.getenv("TAILRACE_CORPUS"), "sqlserver", name))
                .toList();
    }

    static List<Table> tables(List<Path> files) {
        try (Dossier dossier = Dossier.open(files, MEMORY)) {
            Pages system = new Pages(dossier.pages(), SystemTable.units(), MEMORY);
            Catalog catalog = new Catalog(system, null);
            List<Table> tables = new ArrayList<>();
            for (Span unit : system.rows(SystemTable.SYSALLOCUNITS.unit())
                    .filter(row -> row.u8(12) == 1)
                    .toList()) {
                if (catalog.partition(unit.i64(13)) instanceof Partition.Table partition) {
                    Pages pages = new Pages(dossier.pages(), Set.of(unit.i64(4)), MEMORY);
                    tables.add(new Table(
                            unit.i64(13),
                            unit.i64(4),
                            partition.table(),
                            pages.rows(unit.i64(4)).toList()));
                }
            }
            return tables;
        }
    }

    static List<LogRecord> records(List<Path> files) {
        List<LogRecord> records = new ArrayList<>();
        try (Dossier dossier = Dossier.open(files, MEMORY)) {
            dossier.forwards(records::add);
        }
        return records;
    }
}
