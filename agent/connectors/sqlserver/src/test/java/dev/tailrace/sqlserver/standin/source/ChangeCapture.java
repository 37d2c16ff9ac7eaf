package dev.tailrace.sqlserver.standin.source;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.standin.StandInDatabase;
import dev.tailrace.sqlserver.standin.StandInSession;
import dev.tailrace.sqlserver.standin.StandInTable;
import dev.tailrace.sqlserver.standin.tds.Answer;
import dev.tailrace.sqlserver.standin.tds.ServerException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.MatchResult;
import java.util.stream.IntStream;

/** Change data capture as Microsoft documents it. Its job scans whenever somebody asks how it stands. */
public final class ChangeCapture {
    private static final String NAMING =
            "@source_schema = N'(.*)', @source_name = N'(.*)', @capture_instance = N'(\\w+)'";
    private static final List<String> TABLES = List.of(
            "change_tables (object_id INT, source_object_id INT, capture_instance VARCHAR(128), start_lsn BINARY(10), create_date TIMESTAMP(7) DEFAULT LOCALTIMESTAMP)",
            "captured_columns (object_id INT, column_name VARCHAR(128), column_id INT, column_ordinal INT, is_computed INT DEFAULT 0)",
            "lsn_time_mapping (start_lsn BINARY(10) PRIMARY KEY, tran_end_time TIMESTAMP(3))",
            "ddl_history (source_object_id INT, ddl_lsn BINARY(10), ddl_command VARCHAR(4000))");

    /** One row's change. */
    @SuppressWarnings("ArrayRecordComponent") // As H2 gives them, and never compared.
    record Change(StandInTable table, Object[] before, Object[] after) {}

    /** {@code columns} are as they were when it was enabled. */
    private record Enabled(String name, StandInTable table, StandInTable changeTable) {}

    /** Whether the capture job exists, and whether it runs. */
    public volatile boolean hasJob;

    public volatile boolean running = true;

    /** How far a secondary replica has the log, if there is one. The job finds nothing while that lags. */
    public volatile Lsn hardened;

    private final StandInDatabase database;
    private final List<Enabled> instances = new CopyOnWriteArrayList<>();
    private final List<Runnable> backlog = new ArrayList<>();
    private int session = 1;
    private int emptyScans;

    ChangeCapture(StandInSource source, StandInDatabase database) {
        this.database = database;
        source.script("sp_cdc_enable_db", (asking, found, parameters) -> {
            asking.inH2("CREATE SCHEMA cdc");
            TABLES.forEach(table -> database.define(asking, "CREATE TABLE cdc." + table));
            return asking.inH2("UPDATE sys.databases SET is_cdc_enabled = 1");
        });
        source.script(
                "sp_cdc_enable_table " + NAMING,
                (asking, found, parameters) -> enable(asking, table(found), found.group(3), source.end()));
        source.script(
                "sp_cdc_disable_table " + NAMING,
                (asking, found, parameters) -> disable(asking, table(found), found.group(3)));
        source.script("sp_cdc_drop_job @job_type = N'capture'", (asking, found, parameters) -> {
            hasJob = false;
            return Answer.DONE;
        });
        source.script("sp_cdc_drop_job @job_type = N'cleanup'", (asking, found, parameters) -> Answer.DONE);
        source.script("rdsadmin", (asking, found, parameters) -> Answer.row(0));
        source.script("sp_cdc_help_jobs", (asking, found, parameters) -> {
            if (!hasJob) {
                throw new ServerException(22988, "Change Data Capture has no jobs in this database.");
            }
            return Answer.of(2, List.of(List.of(1, "capture"), List.of(2, "cleanup")));
        });
        source.script(
                "dm_hadr_database_replica_states",
                (asking, found, parameters) -> Answer.row(hardened == null ? null : hardened.number()));
        source.script("dm_cdc_log_scan_sessions", (asking, found, parameters) -> scan());
    }

    public List<String> instances() {
        return instances.stream().map(Enabled::name).toList();
    }

    /** Removes all but the last transaction that has been captured. */
    public void cleanUp() {
        synchronized (database) {
            scan();
            byte[] mark = (byte[]) database.inH2("SELECT MAX(start_lsn) FROM cdc.lsn_time_mapping")
                    .rows()
                    .get(0)
                    .get(0);
            instances.forEach(instance -> database.inH2(
                    "DELETE FROM " + instance.changeTable().inH2() + " WHERE \"__$start_lsn\" < ?", (Object) mark));
            database.inH2("DELETE FROM cdc.lsn_time_mapping WHERE start_lsn < ?", (Object) mark);
            database.inH2("UPDATE cdc.change_tables SET start_lsn = ?", (Object) mark);
        }
    }

    boolean tracks(StandInTable table) {
        return instances.stream().anyMatch(instance -> instance.table().id() == table.id());
    }

    void committed(Lsn commit, List<Change> changes) {
        List<Enabled> enabled = List.copyOf(instances);
        if (hasJob) {
            backlog.add(() -> {
                for (int index = 0; index < changes.size(); index++) {
                    Change change = changes.get(index);
                    for (Enabled instance : enabled) {
                        if (instance.table().id() == change.table().id() && instances.contains(instance)) {
                            capture(instance, commit, index, change);
                        }
                    }
                }
                database.inH2(
                        "INSERT INTO cdc.lsn_time_mapping VALUES (?, ?)",
                        commit.binary(),
                        LocalDateTime.now(ZoneOffset.UTC));
            });
        }
    }

    void altered(Lsn commit, StandInTable table, String statement) {
        backlog.add(() ->
                database.inH2("INSERT INTO cdc.ddl_history VALUES (?, ?, ?)", table.id(), commit.binary(), statement));
        committed(commit, List.of());
    }

    private Answer scan() {
        if (hardened != null) {
            emptyScans++;
        } else if (running) {
            session += backlog.isEmpty() == (emptyScans > 0) ? 0 : 1;
            emptyScans = backlog.isEmpty() ? emptyScans + 1 : 0;
            backlog.forEach(Runnable::run);
            backlog.clear();
        }
        return Answer.row(session, emptyScans, LocalDateTime.of(2026, 1, 1, 0, 0));
    }

    /** The sequence values run against the order of the commands, as they may. A change of the key is a delete and an insert. */
    private void capture(Enabled instance, Lsn commit, int command, Change change) {
        boolean updates = change.before() != null
                && change.after() != null
                && (!change.table().columns().get(0).name().equals("id")
                        || change.before()[0].equals(change.after()[0]));
        List<StandInTable.Field> columns = instance.table().columns();
        int mask = IntStream.range(0, columns.size())
                .filter(index -> !updates
                        || !Objects.equals(
                                value(change, change.before(), columns.get(index)),
                                value(change, change.after(), columns.get(index))))
                .map(index -> 1 << index)
                .sum();
        for (int operation = 1; operation <= 2; operation++) {
            Object[] row = operation == 1 ? change.before() : change.after();
            if (row != null) {
                List<Object> values = new ArrayList<>(List.of(
                        commit.binary(),
                        command,
                        new Lsn(commit.vlf(), Integer.MAX_VALUE - command, 1).binary(),
                        updates ? operation + 2 : operation,
                        new byte[] {(byte) (mask >> 8), (byte) mask}));
                IntStream.range(0, columns.size())
                        .forEach(index -> values.add(
                                columns.get(index).length() < 0 && (mask >> index & 1) == 0
                                        ? null
                                        : value(change, row, columns.get(index))));
                database.inH2(
                        "INSERT INTO " + instance.changeTable().inH2() + " VALUES (?" + ", ?".repeat(values.size() - 1)
                                + ")",
                        values.toArray());
            }
        }
    }

    private static Object value(Change change, Object[] row, StandInTable.Field field) {
        int index = change.table().columns().stream()
                .map(StandInTable.Field::id)
                .toList()
                .indexOf(field.id());
        return index < 0 ? null : row[index];
    }

    private Answer enable(StandInSession asking, StandInTable table, String name, Lsn start) {
        if (instances.stream()
                                .filter(instance -> instance.table().id() == table.id())
                                .count()
                        == 2
                || instances().contains(name)) {
            throw new ServerException(22962, "Two capture instances already exist, or one of that name does.");
        }
        database.define(asking, """
                CREATE TABLE cdc.[%s_CT] AS SELECT CAST(NULL AS BINARY(10)) [__$start_lsn], 0 [__$command_id], CAST(NULL AS BINARY(10)) [__$seqval],
                    0 [__$operation], CAST(NULL AS VARBINARY(128)) [__$update_mask], t.* FROM %s t WHERE FALSE""".formatted(name, table.inH2()));
        asking.inH2("CREATE INDEX ON cdc.\"" + name + "_CT\" (\"__$start_lsn\")");
        StandInTable changeTable = database.views.table(new TableName("cdc", name + "_CT"));
        asking.inH2(
                "INSERT INTO cdc.change_tables (object_id, source_object_id, capture_instance, start_lsn) VALUES (?, ?, ?, ?)",
                changeTable.id(),
                table.id(),
                name,
                start.binary());
        for (int index = 0; index < table.columns().size(); index++) {
            StandInTable.Field field = table.columns().get(index);
            asking.inH2(
                    "INSERT INTO cdc.captured_columns VALUES (?, ?, ?, ?, 0)",
                    changeTable.id(),
                    field.name(),
                    field.id(),
                    index + 1);
        }
        instances.add(new Enabled(name, table, changeTable));
        hasJob = true;
        return tracked(asking, table);
    }

    private Answer disable(StandInSession asking, StandInTable table, String name) {
        instances.removeIf(instance -> instance.name().equals(name));
        asking.inH2("DELETE FROM cdc.change_tables WHERE capture_instance = ?", name);
        database.define(asking, "DROP TABLE cdc.[" + name + "_CT]");
        return tracked(asking, table);
    }

    private Answer tracked(StandInSession asking, StandInTable table) {
        asking.inH2(
                "UPDATE sys.tables SET is_tracked_by_cdc = ?, modify_date = LOCALTIMESTAMP WHERE object_id = ?",
                tracks(table) ? 1 : 0,
                table.id());
        return asking.inH2("COMMIT");
    }

    private StandInTable table(MatchResult naming) {
        return database.views.table(new TableName(
                naming.group(1).replace("''", "'"), naming.group(2).replace("''", "'")));
    }
}
