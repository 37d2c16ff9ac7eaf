package dev.tailrace.testkit.mysql;

import dev.tailrace.testkit.machine.Cleanup;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Processes;
import dev.tailrace.testkit.machine.Tether;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.network.ServerCertificate;
import dev.tailrace.testkit.sql.SqlFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A real MySQL or MariaDB server on loopback, in a temporary folder, that logs rows. It ends when it is closed, or else with
 * the JVM.
 */
public final class MysqlServer implements AutoCloseable {
    public static final String ADMINISTRATOR = "administrator";

    private static final Map<MysqlRelease, Shared> SHARED = new ConcurrentHashMap<>();

    private final MysqlBinaries binaries;
    private final Path folder = Machine.serverFolder("tailrace-mysql-");
    private final Path data = folder.resolve("data");
    private final Path binlogs = folder.resolve("binlog");
    private final Path log = folder.resolve("server.log");
    private final int port = Machine.freePort();
    private final String password = UUID.randomUUID().toString();
    private final Map<String, String> settings = new TreeMap<>();
    private final @Nullable ServerCertificate certificate;
    private final Cleanup cleanup = Cleanup.of(this::remove);
    private volatile @Nullable Process process;

    private MysqlServer(MysqlBinaries binaries, @Nullable ServerCertificate certificate) {
        this.binaries = binaries;
        this.certificate = certificate;
    }

    /** This JVM's one server of a release. Take a {@link #newDatabase} on it, and never stop it or change its settings. */
    public static MysqlServer shared(MysqlRelease release) {
        return SHARED.computeIfAbsent(release, Shared::new).server();
    }

    /** A server of one's own, with the settings of the shared one until they are changed. */
    public static Builder builder(MysqlRelease release) {
        return new Builder(release);
    }

    public MysqlRelease release() {
        return binaries.release();
    }

    public int port() {
        return port;
    }

    /** The administrator's password. */
    public String password() {
        return password;
    }

    /** It holds {@code binlog.000001} and so on, their index, and nothing else. */
    public Path binlogFolder() {
        return binlogs;
    }

    /** The error log. */
    public String log() {
        return Machine.read(log);
    }

    /** A database that exists, for which Tailrace too is given the administrator's login. */
    public MysqlDatabase database(String name) {
        MysqlDatabase.Login login = new MysqlDatabase.Login(ADMINISTRATOR, password);
        return new MysqlDatabase(
                release(), Machine.LOOPBACK, port, name, login, login, certificate == null ? null : certificate.ca());
    }

    /** Creates an empty database and a user for it, with a name of their own. */
    public MysqlDatabase newDatabase() {
        return database("mysql").newSibling();
    }

    public MysqlDatabase newDatabase(String name) {
        return database("mysql").newSibling(name, "");
    }

    /** The server, while it runs. */
    public Optional<ProcessHandle> process() {
        return Optional.ofNullable(process).filter(Process::isAlive).map(Process::toHandle);
    }

    /** Changes a setting for the next start. */
    public synchronized void setting(String name, String value) {
        settings.put(option(name), value);
    }

    /** Starts it again after {@link #stop} or {@link #crash}, on the same port. */
    public synchronized void start() {
        List<String> options = new ArrayList<>();
        settings.forEach((name, value) -> options.add("--" + name + (value.isEmpty() ? "" : "=" + value)));
        if (settings.containsKey("skip-log-bin")) {
            options.removeIf(option -> option.startsWith("--log-bin="));
        }
        Process started;
        try {
            started = binaries.command(options)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        process = started;
        Tether.tie(started.toHandle());
        Waiting.until(() -> release() + " to start.\n" + log(), () -> !started.isAlive() || answers());
        if (!started.isAlive()) {
            throw new IllegalStateException(release() + " did not start.\n" + log());
        }
        // Run again, it would be refused by a server that has been made read-only.
        settings.remove("init-file");
    }

    /** Shuts down cleanly, ending every session. */
    public synchronized void stop() {
        try {
            database("mysql").execute("SHUTDOWN");
        } catch (SqlFailure e) {
            // The server may end the session before it answers.
        }
        Waiting.until(release() + " to stop", () -> process().isEmpty());
    }

    /** Ends at once, so that the next start recovers from the log. */
    public void crash() {
        process().ifPresent(Processes::kill);
    }

    public void restart() {
        stop();
        start();
    }

    @Override
    public void close() {
        cleanup.close();
    }

    private boolean answers() {
        try (Connection connection = database("mysql").connect()) {
            return true;
        } catch (SQLException e) {
            return false;
        }
    }

    private synchronized void initialise(Map<String, String> chosen) throws IOException {
        Machine.handOver(folder);
        DataTemplate.of(binaries).copyTo(data);
        setting("port", Integer.toString(port));
        setting("server-id", Integer.toString(port));
        setting("datadir", data.toString());
        setting(
                "tmpdir",
                Machine.handOver(Files.createDirectory(folder.resolve("tmp"))).toString());
        setting(
                "log-bin",
                Machine.handOver(Files.createDirectory(binlogs))
                        .resolve("binlog")
                        .toString());
        setting("socket", folder.resolve("socket").toString());
        setting("pid-file", folder.resolve("pid").toString());
        setting("init-file", write("init.sql", """
                SET sql_log_bin = 0;
                CREATE USER %1$s IDENTIFIED BY '%2$s';
                GRANT ALL ON *.* TO %1$s WITH GRANT OPTION;
                """.formatted(ADMINISTRATOR, password)));
        if (certificate != null) {
            setting("ssl-cert", write("server.crt", certificate.certificate()));
            setting("ssl-key", write("server.key", certificate.key()));
        } else if (release().isMariaDb()) {
            setting("skip-ssl", "");
        }
        settings.putAll(chosen);
    }

    private String write(String name, String text) throws IOException {
        return Machine.handOver(Files.writeString(folder.resolve(name), text)).toString();
    }

    private void remove() {
        crash();
        Machine.delete(folder);
    }

    private static String option(String name) {
        return name.replace('_', '-');
    }

    /** It has a lock of its own, so that different releases start side by side. */
    private static final class Shared {
        private final MysqlRelease release;
        private @Nullable MysqlServer server;

        Shared(MysqlRelease release) {
            this.release = release;
        }

        synchronized MysqlServer server() {
            if (server == null) {
                server = builder(release).start();
            }
            return server;
        }
    }

    /** The choices for a new server. */
    public static final class Builder {
        private final MysqlRelease release;
        private final Map<String, String> settings = new TreeMap<>();
        private boolean tls;

        private Builder(MysqlRelease release) {
            this.release = release;
            setting("bind_address", Machine.LOOPBACK);
            setting("skip_name_resolve", "ON");
            setting("max_connections", "500");
            setting("max_connect_errors", "1000000");
            setting("max_allowed_packet", "1G");
            setting("local_infile", "ON");
            setting("character_set_server", "utf8mb4");
            // Not UTC, so that a time which is read in the server's zone comes out wrong.
            setting("default_time_zone", "+05:30");
            setting("binlog_format", "ROW");
            setting("binlog_row_metadata", "FULL");
            setting("sync_binlog", "0");
            setting("innodb_flush_log_at_trx_commit", "2");
            setting("innodb_flush_method", "nosync");
            setting("innodb_doublewrite", "OFF");
            setting("innodb_use_native_aio", "OFF");
            setting("innodb_buffer_pool_size", "128M");
            if (release.isMariaDb()) {
                setting("gtid_strict_mode", "ON");
                setting("innodb_log_file_size", "64M");
            } else {
                // Between them, the releases have both kinds of position.
                String gtids = release == MysqlRelease.MYSQL_8_0 ? "OFF" : "ON";
                setting("gtid_mode", gtids);
                setting("enforce_gtid_consistency", gtids);
                setting("mysqlx", "OFF");
                setting("auto_generate_certs", "OFF");
                setting("loose_innodb_redo_log_capacity", "128M");
            }
        }

        /** An option of the server's command line. With an empty value it stands alone, as {@code skip_log_bin} does. */
        public Builder setting(String name, String value) {
            settings.put(option(name), value);
            return this;
        }

        /** Syncs to disk, as a production server does. */
        public Builder durable() {
            settings.keySet().removeAll(Set.of("innodb-flush-method", "innodb-doublewrite"));
            return setting("sync_binlog", "1").setting("innodb_flush_log_at_trx_commit", "1");
        }

        /** Offers TLS, with a {@link ServerCertificate}. */
        public Builder tls() {
            tls = true;
            return this;
        }

        public MysqlServer start() {
            MysqlServer server = new MysqlServer(MysqlBinaries.of(release), tls ? ServerCertificate.generate() : null);
            try {
                server.initialise(settings);
                server.start();
                return server;
            } catch (IOException | RuntimeException e) {
                server.close();
                throw new IllegalStateException(release + " did not start: " + e.getMessage(), e);
            }
        }
    }
}
