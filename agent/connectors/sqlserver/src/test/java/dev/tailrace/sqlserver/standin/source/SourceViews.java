package dev.tailrace.sqlserver.standin.source;

import dev.tailrace.sqlserver.database.DatabaseFiles;
import dev.tailrace.sqlserver.log.LogRecord;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.standin.StandInDatabase;
import dev.tailrace.sqlserver.standin.tds.Answer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.stream.Stream;

/** What a source is asked beside its tables and its log: who the login is, the options, and the files. */
public final class SourceViews {
    private static final List<String> DEFINITIONS = List.of(
            "ALTER TABLE sys.databases ADD IF NOT EXISTS collation_name VARCHAR DEFAULT 'Latin1_General_CI_AS'",
            "ALTER TABLE sys.partitions ADD hobt_id BIGINT GENERATED ALWAYS AS (partition_id)",
            "CREATE TABLE sys.allocation_units (allocation_unit_id BIGINT, container_id BIGINT, type INT)",
            """
            CREATE TABLE sys.system_internals_partition_columns (partition_id BIGINT, partition_column_id INT, leaf_offset INT, leaf_null_bit INT,
                leaf_bit_position INT, is_dropped INT, has_default INT, default_value VARCHAR)""",
            "CREATE TABLE sys.database_files (file_id INT, type INT, state INT, physical_name VARCHAR)",
            "CREATE TABLE sys.database_recovery_status (database_id INT, recovery_fork_guid UUID, last_log_backup_lsn NUMERIC(25))",
            "INSERT INTO sys.database_recovery_status VALUES (5, RANDOM_UUID(), 1)",
            "CREATE TABLE sys.configurations (name VARCHAR, value_in_use INT)",
            "INSERT INTO sys.configurations VALUES ('max text repl size (B)', -1)",
            "CREATE TABLE sys.dm_db_log_space_usage (used_log_space_in_percent REAL)",
            "INSERT INTO sys.dm_db_log_space_usage VALUES (10)");

    private static final int LONGEST_COLUMN = 8000;
    private static final int DUMP_LINE_BYTES = 20;

    private SourceViews() {}

    /** The login has the roles {@code sysadmin} and {@code db_owner} unless they are among the permissions that it lacks. */
    public static void addTo(StandInDatabase database, Path dataFile, Path logFile) {
        DEFINITIONS.forEach(database::inH2);

        database.inH2(
                "INSERT INTO sys.database_files VALUES (1, 0, 0, ?), (2, 1, 0, ?)",
                dataFile.toString(),
                logFile.toString());
        database.script(
                "IS_SRVROLEMEMBER",
                (session, found, parameters) -> Answer.row(
                        database.denied.contains("sysadmin") ? 0 : 1,
                        database.denied.contains("db_owner") ? 0 : 1,
                        StandInDatabase.USER,
                        StandInDatabase.USER));
        database.script("FROM msdb.dbo.backupset|dm_tran_", (session, found, parameters) -> Answer.of(6, List.of()));
        database.script(
                "MIN\\(database_transaction_begin_lsn\\)", (session, found, parameters) -> Answer.row((Object) null));
    }

    public static Answer logStats(Lsn oldest, Lsn end, Lsn checkpoint) {
        return Answer.row(
                oldest.toString().toUpperCase(Locale.ROOT),
                end.toString(),
                checkpoint.toString(),
                WrittenLog.VLF_BYTES,
                OffsetDateTime.now(ZoneOffset.UTC).withNano(0));
    }

    /** The list is read anew for each question. */
    public static void addBackups(StandInDatabase database, List<DatabaseFiles.LogBackup> backups) {
        database.script("FROM msdb.dbo.backupset\\s+WHERE", (session, found, parameters) -> Answer.row(backups.size()));
        database.script(
                "FROM msdb.dbo.backupset b.*ORDER BY b.(first|last)",
                (session, found, parameters) -> Answer.of(
                        7,
                        backups.stream()
                                .filter(backup -> Lsn.of(new BigDecimal((String) parameters.get(0)))
                                        .isBefore(backup.end()))
                                .reduce((earlier, later) -> found.group(1).equals("first") ? earlier : later)
                                .map(backup -> List.of(
                                        backup.first().number(),
                                        backup.end().number(),
                                        backup.position(),
                                        backup.path(),
                                        backup.stripes(),
                                        backup.compressed(),
                                        backup.onDisk()))
                                .stream()
                                .toList()));
    }

    /** The first argument of {@code fn_dblog}. */
    public static Lsn start(List<Object> parameters) {
        long[] parts = Stream.of(((String) parameters.get(0)).split(":", -1))
                .mapToLong(Long::parseLong)
                .toArray();
        return new Lsn(parts[0], parts[1], (int) parts[2]);
    }

    /** As {@code fn_dblog} gives them, and as many as the statement asks for. */
    public static Answer records(Stream<Map.Entry<Lsn, byte[]>> records, MatchResult statement) {
        long most = statement.groupCount() == 0 ? Long.MAX_VALUE : Long.parseLong(statement.group(1));
        return Answer.of(
                5,
                records.limit(most)
                        .map(entry -> {
                            byte[] record = entry.getValue();
                            List<Span> elements = record.length > LONGEST_COLUMN
                                    ? LogRecord.parse(entry.getKey(), Span.of(record))
                                            .elements()
                                    : List.of();
                            return Arrays.asList(
                                    entry.getKey().toString(),
                                    Arrays.copyOf(record, Math.min(record.length, LONGEST_COLUMN)),
                                    record.length,
                                    elements.size() < 2 ? null : elements.get(0).copy(),
                                    elements.size() < 2 ? null : elements.get(1).copy());
                        })
                        .toList());
    }

    /** As {@code DBCC PAGE} gives it. */
    public static Answer page(byte[] page) {
        List<List<String>> lines =
                new ArrayList<>(List.of(List.of("PAGE HEADER:", "Page @0x000001A2", "m_lsn", "(42:16:1)")));
        for (int at = 0; at < page.length; at += DUMP_LINE_BYTES) {
            String words = HexFormat.of()
                    .formatHex(page, at, Math.min(page.length, at + DUMP_LINE_BYTES))
                    .replaceAll(".{8}", "$0 ");
            lines.add(List.of(
                    "DATA:",
                    "Memory Dump @0x000001A2",
                    "",
                    "%016X:   %-45s abcdef01............".formatted(at, words)));
        }
        return Answer.of(4, lines);
    }
}
