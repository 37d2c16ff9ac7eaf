package dev.tailrace.sqlserver.marking;

import dev.tailrace.api.engines.Field;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.connectors.jdbc.Refusal;
import dev.tailrace.connectors.jdbc.Wording;
import dev.tailrace.sqlserver.connection.Connections;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.database.CaptureMode;
import dev.tailrace.sqlserver.database.DatabaseOptions;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.tables.Table;
import dev.tailrace.sqlserver.tables.TableColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What it takes to enable tables for change data capture, as the database stands. The same statements are run, or printed for a DBA. */
public final class Marking {
    public static final Field FIELD = new Field(
            "marking",
            "Marking",
            Field.Kind.CHOICE,
            false,
            "script",
            List.of("script", "automatic"),
            false,
            "Modes cdc and directlog need tables enabled for change data capture, after which the server refuses TRUNCATE on them. "
                    + "script: Tailrace prints the statements for a DBA. automatic: it runs them, as db_owner.");

    static final String PREFIX = "tailrace_";

    private static final String ON_AMAZON = "SELECT ISNULL(DB_ID(N'rdsadmin'), 0)";
    private static final String JOBS = "EXEC sys.sp_cdc_help_jobs";
    private static final String INSTANCES = "SELECT capture_instance FROM cdc.change_tables";
    private static final String FOR_DIRECTLOG = "_log";

    /** What the server says when there are no jobs, and when it has never had any. */
    private static final Set<Integer> NO_JOBS = Set.of(208, 22988);

    private static final String ENABLE =
            "EXEC sys.sp_cdc_enable_table %s, @role_name = NULL, @supports_net_changes = 0, @allow_partition_switch = 0";
    private static final String DISABLE = "EXEC sys.sp_cdc_disable_table %s";
    private static final String DROP_JOB = "EXEC sys.sp_cdc_drop_job @job_type = %s";
    private static final String IF_JOB =
            "IF EXISTS (SELECT 1 FROM msdb.dbo.cdc_jobs WHERE database_id = DB_ID() AND job_type = %s) ";

    private final CaptureMode mode;
    private final DatabaseOptions database;
    private final Map<Integer, List<Instance>> instances;
    private final boolean amazons;
    private final boolean hasOtherReader;

    public Marking(Session session, CaptureMode mode, DatabaseOptions database, Collection<Table> tables)
            throws SQLException {
        this.mode = mode;
        this.database = database;
        instances = mode.needsMarks() ? Instance.of(session, tables) : Map.of();
        amazons = mode.needsMarks() && !session.server().isHosted() && Sql.number(session, ON_AMAZON) != 0;
        hasOtherReader = mode == CaptureMode.DIRECTLOG && hasOtherReader(session, database);
    }

    public static boolean isAutomatic(Connections connections) {
        return connections.choice(FIELD).equals("automatic");
    }

    /**
     * Whether a capture job or transactional replication reads the log, and so owns its truncation point. Somebody else's instance counts even
     * with no job, as on a replica that has just taken over.
     */
    public static boolean hasOtherReader(Session session, DatabaseOptions database) throws SQLException {
        return database.published()
                || (database.tracked()
                        && (!Sql.list(session, INSTANCES, row -> row.getString(1)).stream()
                                        .allMatch(Marking::isDirectLogs)
                                || jobs(session).contains("capture")));
    }

    /** Whether there are change tables that nothing fills. The login is a {@code db_owner}. */
    public static boolean lacksJob(Session session, DatabaseOptions database) throws SQLException {
        return database.tracked()
                && !database.published()
                && !Sql.list(session, INSTANCES, row -> true).isEmpty()
                && !jobs(session).contains("capture");
    }

    /** The statement that only a {@code sysadmin} may run, where one is needed. */
    public Optional<String> forSysadmin(Session session) {
        return database.tracked() || amazons || session.server().isSingleDatabase()
                ? Optional.empty()
                : Optional.of(enablingDatabase());
    }

    public List<Instance> instances(Table table) {
        return instances.getOrDefault(table.id(), List.of());
    }

    /** Why the mode cannot read a table until it is marked, or marked anew. */
    public Optional<Refusal> lack(Table table) {
        List<Instance> own = instances(table);
        if (!mode.needsMarks()
                || (mode == CaptureMode.DIRECTLOG && (!own.isEmpty() || table.is(Table.Trait.PUBLISHED)))) {
            return Optional.empty();
        }
        if (own.isEmpty()) {
            return refusal(
                    "is not enabled for change data capture, which also has the server refuse TRUNCATE on it", table);
        }
        List<String> missing = own.get(own.size() - 1).lacks(table);
        return missing.isEmpty()
                ? Optional.empty()
                : refusal("needs a new capture instance for " + Wording.named("column", missing), table);
    }

    /** Whether marking it would take nothing from anyone: an instance that it replaces is Tailrace's, and has been read to its end. */
    public boolean isFreeToMark(Table table, @Nullable Lsn read) {
        List<Instance> own = instances(table);
        Lsn successor = own.size() < 2 ? null : own.get(1).start();
        return own.size() < 2
                || (own.get(0).isTailraces() && read != null && successor != null && !read.isBefore(successor));
    }

    /** Marks those that lack it. */
    public void mark(Session session, Collection<Table> tables) throws SQLException {
        List<Table> lacking =
                tables.stream().filter(table -> lack(table).isPresent()).toList();
        if (lacking.isEmpty()) {
            return;
        }
        if (!database.tracked()) {
            Sql.execute(session, enablingDatabase());
        }
        for (String statement :
                lacking.stream().flatMap(table -> enabling(table).stream()).toList()) {
            Sql.execute(session, statement);
        }
        for (String job : dropsJobs() ? jobs(session) : List.<String>of()) {
            Sql.execute(session, DROP_JOB.formatted(Sql.literal(job)));
        }
    }

    /** Removes those of a table's instances that are DirectLog's. */
    public void unmark(Session session, Table table) throws SQLException {
        for (Instance instance : instances(table)) {
            if (isDirectLogs(instance.name())) {
                Sql.execute(session, DISABLE.formatted(naming(table, instance.name())));
            }
        }
    }

    private Optional<Refusal> refusal(String reason, Table table) {
        List<String> statements = new ArrayList<>();
        if (!database.tracked()) {
            statements.add(enablingDatabase());
        }
        statements.addAll(enabling(table));
        if (dropsJobs()) {
            Stream.of("capture", "cleanup")
                    .map(Sql::literal)
                    .forEach(job -> statements.add((IF_JOB + DROP_JOB).formatted(job, job)));
        }
        return Optional.of(new Refusal(TableFault.TABLE_NOT_LOGGED, reason, statements));
    }

    private List<String> enabling(Table table) {
        List<Instance> own = instances(table);
        String name = PREFIX + table.id() + "_"
                + table.stored().get(table.stored().size() - 1).id()
                + (mode == CaptureMode.DIRECTLOG ? FOR_DIRECTLOG : "");
        String enable =
                ENABLE.formatted(naming(table, name)) + (mode == CaptureMode.DIRECTLOG ? capturedColumns(table) : "");
        return own.size() < 2
                ? List.of(enable)
                : List.of(DISABLE.formatted(naming(table, own.get(0).name())), enable);
    }

    /** Marking the first table makes them. DirectLog has no use for change tables, and moves the truncation point itself. */
    private boolean dropsJobs() {
        return mode == CaptureMode.DIRECTLOG && !hasOtherReader;
    }

    /** The server logs whole rows whichever columns are captured, so DirectLog names only the key, which it must, or else any one. */
    private static String capturedColumns(Table table) {
        List<String> names = (table.key().isEmpty()
                        ? table.stored().stream()
                                .filter(column -> column.key() == null)
                                .limit(1)
                        : table.key().stream())
                .map(TableColumn::name)
                .toList();
        return names.isEmpty() ? "" : ", @captured_column_list = " + Sql.literal(Sql.quote(names));
    }

    private static boolean isDirectLogs(String instance) {
        return instance.startsWith(PREFIX) && instance.endsWith(FOR_DIRECTLOG);
    }

    private static List<String> jobs(Session session) throws SQLException {
        try {
            return Sql.list(session, JOBS, row -> row.getString(2));
        } catch (SQLException e) {
            if (NO_JOBS.contains(e.getErrorCode())) {
                return List.of();
            }
            throw e;
        }
    }

    private String enablingDatabase() {
        return amazons
                ? "EXEC msdb.dbo.rds_cdc_enable_db " + Sql.literal(database.name())
                : "EXEC sys.sp_cdc_enable_db";
    }

    private static String naming(Table table, String instance) {
        return "@source_schema = %s, @source_name = %s, @capture_instance = %s"
                .formatted(
                        Sql.literal(table.name().schema()),
                        Sql.literal(table.name().name()),
                        Sql.literal(instance));
    }
}
