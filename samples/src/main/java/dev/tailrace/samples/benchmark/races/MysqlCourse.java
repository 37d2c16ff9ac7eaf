package dev.tailrace.samples.benchmark.races;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.samples.stage.Polling;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import dev.tailrace.testkit.sql.Sql;
import dev.tailrace.testkit.sql.SqlFailure;
import dev.tailrace.testkit.sql.SqlSession;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** Two MySQL servers. The target is durable and keeps a binlog, as it does by default. */
public final class MysqlCourse implements Course<MysqlDatabase> {
    private static final MysqlRelease RELEASE = MysqlRelease.MYSQL_8_4;
    private static final String READERS = " FROM performance_schema.processlist WHERE command LIKE 'Binlog Dump%'";

    private final MysqlServer source = server().start();
    private final MysqlServer target = server().durable().start();

    public static boolean isInstalled() {
        return RELEASE.isInstalled();
    }

    @Override
    public String describe() {
        return RELEASE.toString();
    }

    @Override
    public MysqlDatabase newSource(String name) {
        return source.newDatabase(name);
    }

    @Override
    public MysqlDatabase asReached(MysqlDatabase database) {
        return database;
    }

    @Override
    public MysqlDatabase newTarget(String name) {
        return target.newDatabase(name);
    }

    @Override
    public SqlSession writer(MysqlDatabase database) {
        return database.session();
    }

    /** What the last peer left for the purge is not the next one's work. */
    @Override
    public void rest(MysqlDatabase database) {
        Polling.seldom(
                "the purge",
                () -> database.number(
                                "SELECT count FROM information_schema.innodb_metrics WHERE name = 'trx_rseg_history_len'")
                        < 1000);
    }

    /** A binlog is read from the very place that is asked for. */
    @Override
    public void moveOn(MysqlDatabase database, Runnable commitSomething) {}

    /** The server would notice that a reader has gone only when it next had something to send. */
    @Override
    public void awaitNoReader(MysqlDatabase database) {
        Polling.seldom("the source's reader to leave", () -> {
            List<String> readers = database.column("SELECT id" + READERS);
            try {
                readers.forEach(id -> database.execute("KILL " + id));
            } catch (SqlFailure e) {
                // It has noticed meanwhile.
            }
            return readers.isEmpty();
        });
    }

    /** The server counts whole seconds, so this is only as exact as it is asked often. */
    @Override
    public OptionalDouble readingFor(Sql database) {
        return database.number("SELECT count(*)" + READERS) > 0 ? OptionalDouble.of(0) : OptionalDouble.empty();
    }

    @Override
    public List<String> differences(MysqlDatabase from, MysqlDatabase to, String leftOut) {
        return from.tables().stream()
                .map(TableName::name)
                .filter(table ->
                        !table.equals(leftOut) && !checksum(from, table).equals(checksum(to, table)))
                .map(table -> table + " has another checksum on the target.")
                .toList();
    }

    @Override
    public Map<String, ProcessHandle> servers() {
        return Map.of(
                "source",
                source.process().orElseThrow(),
                "target",
                target.process().orElseThrow());
    }

    @Override
    public void close() {
        source.close();
        target.close();
    }

    private static String checksum(MysqlDatabase database, String table) {
        return requireNonNull(database.rows("CHECKSUM TABLE " + MysqlDatabase.quote(table))
                .get(0)
                .get(1));
    }

    private static MysqlServer.Builder server() {
        return MysqlServer.builder(RELEASE)
                .setting("innodb_buffer_pool_size", "2G")
                .setting("loose_innodb_redo_log_capacity", "2G");
    }
}
