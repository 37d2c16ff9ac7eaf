package dev.tailrace.samples.benchmark.peers;

import static java.util.Objects.requireNonNull;

import dev.tailrace.samples.stage.Polling;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** MySQL's own replica, with parallel workers that go by write sets. It has its first rows from the binlog too. */
public final class ReplicaPeer implements Peer<MysqlDatabase> {
    public static final String NAME = "replica";

    /** The default is 4. With more, more transactions share each sync. */
    private static final int WORKERS = 32;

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
                "SET GLOBAL replica_parallel_workers = " + WORKERS,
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
            String error = replica.text("SELECT last_error_message FROM performance_schema.replication_applier_status_by_coordinator");
            if (!error.isEmpty()) {
                throw new IllegalStateException("The replica has stopped: " + error);
            }
            return replica.number("SELECT GTID_SUBSET('" + executed + "', @@global.gtid_executed)") == 1;
        });
    }

    @Override
    public void pause() {
        requireNonNull(target).execute("STOP REPLICA");
    }

    @Override
    public void resume() {
        requireNonNull(target).execute("START REPLICA");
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
