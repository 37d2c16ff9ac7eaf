package dev.tailrace.testkit.mysql;

import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.network.TcpProxy;
import java.security.SecureRandom;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A primary and its replica by GTID, behind one address that leads to the primary. */
public final class MysqlPair implements AutoCloseable {
    private static final String REPLICATOR = "replicator";

    private final MysqlRelease release;
    private final String password = Long.toHexString(new SecureRandom().nextLong());
    private final TcpProxy address;
    private MysqlServer primary;
    private MysqlServer replica;

    /** The release must be one that has GTIDs on. */
    public MysqlPair(MysqlRelease release) {
        this.release = release;
        CompletableFuture<MysqlServer> second = CompletableFuture.supplyAsync(this::startServer);
        primary = startServer();
        replica = second.join();
        address = TcpProxy.to(primary.port());
        replicate();
    }

    public MysqlServer primary() {
        return primary;
    }

    public MysqlServer replica() {
        return replica;
    }

    public TcpProxy address() {
        return address;
    }

    /** A database of the pair, as Tailrace is to reach it. Its administrator can log in only on the server that made it. */
    public MysqlDatabase behindAddress(MysqlDatabase database) {
        return database.at(Machine.LOOPBACK, address.port());
    }

    /** Has the replica follow the primary. */
    public void replicate() {
        String statement = release.isMariaDb()
                ? "CHANGE MASTER TO MASTER_HOST = '%s', MASTER_PORT = %d, MASTER_USER = '%s', MASTER_PASSWORD = '%s',"
                        + " MASTER_USE_GTID = current_pos"
                : "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %d, SOURCE_USER = '%s',"
                        + " SOURCE_PASSWORD = '%s', SOURCE_AUTO_POSITION = 1, GET_SOURCE_PUBLIC_KEY = 1";
        replica.database("mysql")
                .execute(statement.formatted(Machine.LOOPBACK, primary.port(), REPLICATOR, password), "START REPLICA");
    }

    /** Returns once the replica has applied all that the primary has committed. Nothing may be writing there. */
    public void awaitReplica() {
        MysqlDatabase leader = primary.database("mysql");
        MysqlDatabase follower = replica.database("mysql");
        String executed =
                leader.text(release.isMariaDb() ? "SELECT @@gtid_binlog_pos" : "SELECT @@global.gtid_executed");
        Waiting.until(
                () -> "the replica to catch up: " + follower.rows("SHOW REPLICA STATUS"),
                () -> release.isMariaDb()
                        ? List.of(follower.text("SELECT @@gtid_current_pos").split(",", -1))
                                .containsAll(List.of(executed.split(",", -1)))
                        : follower.number("SELECT GTID_SUBSET('" + executed + "', @@global.gtid_executed)") == 1);
    }

    public void stopReplicating() {
        replica.database("mysql").execute("STOP REPLICA");
    }

    /** Swaps the roles, whatever the replica has, and cuts every connection to the old primary. That does not follow until {@link #replicate}. */
    public void promote() {
        replica.database("mysql").execute("STOP REPLICA", "RESET REPLICA ALL");
        MysqlServer old = primary;
        primary = replica;
        replica = old;
        address.redirect(primary.port());
        address.cut();
    }

    @Override
    public void close() {
        address.close();
        primary.close();
        replica.close();
    }

    private MysqlServer startServer() {
        MysqlServer server = MysqlServer.builder(release)
                .setting(release.isMariaDb() ? "log_slave_updates" : "log_replica_updates", "ON")
                .setting("skip_slave_start", "ON")
                .start();
        server.database("mysql")
                .execute(
                        "SET sql_log_bin = 0",
                        "CREATE USER " + REPLICATOR + " IDENTIFIED BY '" + password + "'",
                        "GRANT REPLICATION SLAVE ON *.* TO " + REPLICATOR);
        return server;
    }
}
