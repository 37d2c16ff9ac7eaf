package dev.tailrace.sqlserver;

import dev.tailrace.spi.tables.Extent;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.log.Block;
import dev.tailrace.sqlserver.log.LogRecord;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.Operation;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.pages.PageImage;
import dev.tailrace.sqlserver.rows.ColumnType;
import dev.tailrace.sqlserver.rows.StoredColumn;
import dev.tailrace.sqlserver.standin.StandInDatabase;
import dev.tailrace.sqlserver.standin.source.SourceViews;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A real database's files, with a stand-in for the server that wrote them. It says what the data file's catalog does, has no rows, and lets
 * the log appear a block at a time.
 */
final class RecordedSource implements AutoCloseable {
    final StandInDatabase database = new StandInDatabase();
    final List<Corpus.Table> tables;
    final NavigableMap<Lsn, LogRecord> records = new TreeMap<>();

    private final Path logFile;
    private final byte[] log;

    /** Of each block that the log file has, and has records. */
    private final NavigableMap<Lsn, Integer> offsets = new TreeMap<>();

    private volatile Lsn end;

    /** The log is hidden. With no {@code logName}, it is only in backups. */
    RecordedSource(Path folder, String data, String logName, String logs) throws IOException {
        List<Path> files = Corpus.files(data + " " + logs);
        tables = Corpus.tables(files);
        Corpus.records(files).forEach(record -> records.put(record.lsn(), record));
        end = records.firstKey();
        logFile = folder.resolve("db.ldf");
        log = logName == null
                ? new byte[8192]
                : Files.readAllBytes(Corpus.files(logName).get(0));
        for (int at = 8192; at < log.length; at += Block.SECTOR_BYTES) {
            Span sector = Span.of(log).slice(at, Block.SECTOR_BYTES);
            if (Block.size(sector) > 0 && records.containsKey(Block.lsn(sector))) {
                offsets.put(Block.lsn(sector), at);
            }
        }
        Files.write(logFile, log);
        offsets.values().forEach(at -> write(at, new byte[size(at)]));
        SourceViews.addTo(database, Files.copy(files.get(0), folder.resolve("db.mdf")), logFile);

        tables.forEach(this::describe);
        database.script(
                "dm_db_log_stats",
                (session, found, parameters) -> SourceViews.logStats(records.firstKey(), end, records.firstKey()));
        database.script(
                "TOP \\((\\d+)\\).*fn_dblog",
                (session, found, parameters) -> SourceViews.records(
                        records.tailMap(SourceViews.start(parameters)).entrySet().stream()
                                .map(entry -> Map.entry(
                                        entry.getKey(), entry.getValue().bytes().copy())),
                        found));
        byte[] pages = Files.readAllBytes(files.get(0));
        database.script(
                "^DBCC PAGE \\(0, 1, (\\d+), 2\\)",
                (session, found, parameters) -> SourceViews.page(Span.of(pages)
                        .slice(Integer.parseInt(found.group(1)) * PageImage.BYTES, PageImage.BYTES)
                        .copy()));
    }

    /** Of the block that has the first change of a user's row, but for the framework's own. */
    Lsn firstChange() {
        Set<Long> partitions = tables.stream()
                .filter(table -> !table.stored().layout().name().name().startsWith("__"))
                .map(Corpus.Table::partition)
                .collect(Collectors.toSet());
        return records.values().stream()
                .filter(record -> record.operation().reach() == Operation.Reach.ROWS
                        && record.bytes().u16(2) == 62
                        && partitions.contains(record.partition()))
                .findFirst()
                .orElseThrow()
                .lsn()
                .first();
    }

    /** Where each block begins that is still hidden, and where the last ends. */
    List<Lsn> hidden() {
        Lsn last = offsets.lastKey();
        Lsn after = new Lsn(last.vlf(), last.block() + size(offsets.get(last)) / Block.SECTOR_BYTES, 1);
        return Stream.concat(offsets.tailMap(end, false).keySet().stream(), Stream.of(after))
                .toList();
    }

    /** A block's last sector comes a moment after the rest, as it may on a disk. */
    void revealUpTo(Lsn until) {
        offsets.subMap(end, until).values().forEach(at -> {
            int last = at + size(at) - Block.SECTOR_BYTES;
            write(at, Arrays.copyOfRange(log, at, last));
            write(last, Arrays.copyOfRange(log, last, at + size(at)));
        });
        end = until;
    }

    void revealAll() {
        revealUpTo(Collections.max(hidden()));
    }

    @Override
    public void close() {
        database.close();
    }

    private int size(int at) {
        return Block.size(Span.of(log).from(at));
    }

    private void write(int at, byte[] bytes) {
        try (RandomAccessFile file = new RandomAccessFile(logFile.toFile(), "rw")) {
            file.seek(at);
            file.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void describe(Corpus.Table table) {
        TableLayout layout = table.stored().layout();
        int id = Integer.parseInt(layout.id());
        database.inH2(
                "INSERT INTO sys.tables (object_id, schema_id, name, is_ms_shipped) VALUES (?, 1, ?, 0)",
                id,
                layout.name().name());
        database.inH2(
                "INSERT INTO sys.partitions (object_id, partition_id, index_id, rows) VALUES (?, ?, 1, 0)",
                id,
                table.partition());
        database.inH2("INSERT INTO sys.allocation_units VALUES (?, ?, 1)", table.unit(), table.partition());
        if (layout.hasKey()) {
            database.inH2(
                    "INSERT INTO sys.indexes (object_id, index_id, name, is_primary_key) VALUES (?, 1, ?, 1)",
                    id,
                    "PK_" + id);
        }
        StringJoiner names = new StringJoiner(", ");
        for (int number = 1; number <= layout.columns().size(); number++) {
            StoredColumn column = table.stored().columns().get(number - 1);
            Extent extent = column.type().extent();
            int type = column.type().id();
            database.inH2(
                    "INSERT INTO sys.columns (object_id, column_id, name, system_type_id, max_length, precision, scale, is_nullable) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    id,
                    number,
                    column.name(),
                    type,
                    extent.size() * (type == ColumnType.NVARCHAR && extent.size() > 0 ? 2 : 1),
                    extent.size(),
                    extent.scale(),
                    column.inKey() ? 0 : 1);
            database.inH2(
                    "INSERT INTO sys.system_internals_partition_columns VALUES (?, ?, ?, ?, ?, 0, 0, NULL)",
                    table.partition(),
                    number,
                    column.offset(),
                    column.nullBit(),
                    column.bit());
            if (column.inKey()) {
                database.inH2("INSERT INTO sys.index_columns VALUES (?, 1, ?, ?)", id, number, number);
            }
            names.add('"' + column.name() + "\" VARCHAR");
        }
        database.inH2("CREATE TABLE \"" + layout.name().name() + "\" (" + names + ")");
    }
}
