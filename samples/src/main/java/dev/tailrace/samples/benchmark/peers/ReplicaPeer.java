package dev.tailrace.samples.benchmark.peers;

import static java.util.Objects.requireNonNull;

import dev.tailrace.samples.stage.Polling;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * MySQL's own replica, with its four parallel workers, which go by write sets. It has its first rows from the binlog too. While it
 * runs, the target does not sync its commits, as is usual for a replica that must keep up, and favours it.
 */
public final class ReplicaPeer implements Peer<MysqlDatabase> {
    public static final String NAME = "replica";

    private @Nullable MysqlDatabase source;
    private @Nullable MysqlDatabase target;

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void define(MysqlDatabase source, MysqlDatabase target) {
        this.source = source;
        this.target = target;
        // A replica takes no password of more than 32 characters.
        String password = UUID.randomUUID().toString().replace("-", "");
        String user = "replica_" + target.name();
        source.execute(
                "SET sql_log_bin = 0",
                "CREATE USER " + user + " IDENTIFIED BY '" + password + "'",
                "GRANT REPLICATION SLAVE ON *.* TO " + user);
        target.execute(
                """
                CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %d, SOURCE_USER = '%s', SOURCE_PASSWORD = '%s',
                  SOURCE_AUTO_POSITION = 1, GET_SOURCE_PUBLIC_KEY = 1
                """.formatted(source.host(), source.port(), user, password),
                "CHANGE REPLICATION FILTER REPLICATE_REWRITE_DB = ((%s, %s)), REPLICATE_DO_DB = (%2$s)"
                        .formatted(source.name(), target.name()));
    }

    @Override
    public void load() {
        resume();
        String executed = requireNonNull(source).text("SELECT @@global.gtid_executed");
        Polling.seldom("the replica's first copy", () -> {
            MysqlDatabase replica = requireNonNull(target);
            String error = replica.text(
                    "SELECT last_error_message FROM performance_schema.replication_applier_status_by_coordinator");
            if (!error.isEmpty()) {
                throw new IllegalStateException("The replica has stopped: " + error);
            }
            return replica.number("SELECT GTID_SUBSET('" + executed + "', @@global.gtid_executed)") == 1;
        });
    }

    @Override
    public void pause() {
        requireNonNull(target)
                .execute("STOP REPLICA", "SET GLOBAL sync_binlog = 1, GLOBAL innodb_flush_log_at_trx_commit = 1");
    }

    @Override
    public void resume() {
        requireNonNull(target)
                .execute("SET GLOBAL sync_binlog = 0, GLOBAL innodb_flush_log_at_trx_commit = 2", "START REPLICA");
    }

    @Override
    public void end() {
        pause();
    }

    @Override
    public Map<String, ProcessHandle> processes() {
        return Map.of();
    }
}
