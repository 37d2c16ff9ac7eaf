package dev.tailrace.testkit.postgres;

import dev.tailrace.testkit.machine.Cleanup;
import dev.tailrace.testkit.machine.Exit;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Processes;
import dev.tailrace.testkit.machine.Tether;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.network.ServerCertificate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/**
 * A real PostgreSQL server on loopback, in a temporary folder, ready for logical replication. It ends when it is closed,
 * or else with the JVM.
 */
public final class PostgresServer implements AutoCloseable {
    public static final String SUPERUSER = "postgres";

    private static final Map<Integer, PostgresServer> SHARED = new HashMap<>();

    private final PostgresBinaries binaries;
    private final Path folder = Machine.serverFolder("tailrace-postgres-");
    private final Path data = folder.resolve("data");
    private final Path log = folder.resolve("server.log");
    private final int port;
    private final String password;
    private final @Nullable ServerCertificate certificate;
    private final Cleanup cleanup = Cleanup.of(this::remove);

    private PostgresServer(
            PostgresBinaries binaries, @Nullable ServerCertificate certificate, int port, String password) {
        this.port = port;
        this.password = password;
        this.binaries = binaries;
        this.certificate = certificate;
    }

    /** This JVM's one server of a major version. Take a {@link #newDatabase} on it, and never stop or close it. */
    public static synchronized PostgresServer shared(int version) {
        return SHARED.computeIfAbsent(
                version, absent -> builder().version(version).quickLogins().start());
    }

    /** This JVM's one server of the newest version. */
    public static PostgresServer shared() {
        return shared(PostgresBinaries.newest().version());
    }

    /** A server of one's own. */
    public static Builder builder() {
        return new Builder();
    }

    public int version() {
        return binaries.version();
    }

    public PostgresBinaries binaries() {
        return binaries;
    }

    public int port() {
        return port;
    }

    /** The superuser's password. */
    public String password() {
        return password;
    }

    public Path dataFolder() {
        return data;
    }

    public String log() {
        return Machine.read(log);
    }

    /** A database that exists, as the superuser. On a server with TLS, its connection verifies the certificate. */
    public PostgresDatabase database(String name) {
        return new PostgresDatabase(
                Machine.LOOPBACK, port, name, SUPERUSER, password, certificate == null ? null : certificate.ca());
    }

    /** Creates an empty database with a name of its own. */
    public PostgresDatabase newDatabase() {
        return database("postgres").newSibling();
    }

    public PostgresDatabase newDatabase(String name) {
        return database("postgres").newSibling(name, "");
    }

    /** The postmaster, while it runs. */
    public Optional<ProcessHandle> process() {
        return Machine.read(data.resolve("postmaster.pid"))
                .lines()
                .findFirst()
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid.strip())));
    }

    /** Starts it again after {@link #stop} or {@link #crash}, on the same port. */
    public synchronized void start() {
        Exit exit = run("pg_ctl", "start", "-w", "-t", "80", "-D", data.toString(), "-l", log.toString());
        if (exit.code() != 0) {
            throw new IllegalStateException(exit + log());
        }
        process().ifPresent(Tether::tie);
    }

    /** Shuts down cleanly, ending every session. */
    public synchronized void stop() {
        shutDown("fast").succeeded();
    }

    /** Ends without a checkpoint, so that the next start recovers from the log. */
    public synchronized void crash() {
        shutDown("immediate").succeeded();
    }

    /** As {@link #crash}, by SIGKILL to each of its processes. */
    public synchronized void kill() {
        process().ifPresent(Processes::killAtOnce);
        try {
            // The id in it may be given to another process, which must get no signal of ours.
            Files.deleteIfExists(data.resolve("postmaster.pid"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void restart() {
        stop();
        start();
    }

    /**
     * Starts a streaming standby from a base backup, on a new physical slot of this name.
     *
     * @param settings lines of its postgresql.conf
     */
    public PostgresServer standby(String slot, Map<String, String> settings) {
        if (!Files.isExecutable(binaries.program("pg_basebackup"))) {
            throw new TestAbortedException(
                    "This PostgreSQL has no pg_basebackup. Put a whole one in $TAILRACE_ENGINES.");
        }
        return derive(Machine.freePort(), standby -> {
            Path passwords =
                    Machine.handOver(Files.writeString(standby.folder.resolve("pgpass"), "*:*:*:*:" + password));
            String primary = "host=%s port=%d user=%s dbname=postgres passfile='%s'"
                    .formatted(
                            Machine.LOOPBACK,
                            port,
                            SUPERUSER,
                            passwords.toString().replace('\\', '/'));
            standby.run(
                            "pg_basebackup",
                            "-d",
                            primary,
                            "-D",
                            standby.data.toString(),
                            "-RC",
                            "-S",
                            slot,
                            "-c",
                            "fast",
                            "--no-sync")
                    .succeeded();
            standby.configure(settings);
            standby.start();
        });
    }

    /** Copies the files of a server that is stopped, as a disk snapshot does. The copy is not started. */
    public PostgresServer coldCopy(int port) {
        return derive(port, copy -> {
            try (Stream<Path> files = Files.walk(data)) {
                for (Path file : files.toList()) {
                    Machine.handOver(Files.copy(file, copy.data.resolve(data.relativize(file))));
                }
            }
            copy.configure(Map.of());
        });
    }

    /** Makes a standby the primary. */
    public synchronized void promote() {
        run("pg_ctl", "promote", "-w", "-D", data.toString()).succeeded();
    }

    @Override
    public void close() {
        cleanup.close();
    }

    private PostgresServer derive(int port, Filling filling) {
        PostgresServer server = new PostgresServer(binaries, certificate, port, password);
        try {
            Machine.handOver(server.folder);
            filling.fill(server);
            return server;
        } catch (IOException | RuntimeException e) {
            server.close();
            throw new IllegalStateException("The server could not be copied: " + e.getMessage(), e);
        }
    }

    private synchronized void initialise(Map<String, String> settings, String authentication) throws IOException {
        Machine.handOver(folder);
        Path passwordFile = Machine.handOver(Files.writeString(folder.resolve("password"), password));
        run(
                        "initdb",
                        "-D",
                        data.toString(),
                        "-U",
                        SUPERUSER,
                        "--pwfile=" + passwordFile,
                        "--auth=" + authentication,
                        "--encoding=UTF8",
                        "--no-locale",
                        "--no-sync")
                .succeeded();
        Files.delete(passwordFile);
        configure(settings);
    }

    private void configure(Map<String, String> settings) throws IOException {
        StringBuilder lines = new StringBuilder("port = " + port + "\n");
        if (certificate != null) {
            Machine.handOver(Files.writeString(data.resolve("server.crt"), certificate.certificate()));
            Machine.handOver(Files.writeString(data.resolve("server.key"), certificate.key()));
            lines.append("ssl = on\n");
        }
        settings.forEach((name, value) -> lines.append(name + " = " + PostgresDatabase.literal(value) + "\n"));
        Files.writeString(data.resolve("postgresql.conf"), lines, StandardOpenOption.APPEND);
    }

    private Exit shutDown(String mode) {
        return run("pg_ctl", "stop", "-w", "-D", data.toString(), "-m", mode);
    }

    private synchronized void remove() {
        if (process().isPresent() && shutDown("immediate").code() != 0) {
            process().ifPresent(Processes::kill);
        }
        Machine.delete(folder);
    }

    private Exit run(String program, String... arguments) {
        List<String> command = new ArrayList<>(List.of(binaries.program(program).toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(Machine.unprivileged(command)).directory(folder.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
        return Exit.of(builder, "", Waiting.PATIENCE);
    }

    private interface Filling {
        void fill(PostgresServer server) throws IOException;
    }

    /** The choices for a new server. */
    public static final class Builder {
        private final Map<String, String> settings = new TreeMap<>(Map.of(
                "listen_addresses", Machine.LOOPBACK,
                "unix_socket_directories", "",
                "wal_level", "logical",
                "max_slot_wal_keep_size", "8GB",
                "max_replication_slots", "64",
                "max_wal_senders", "64",
                "max_connections", "300",
                "timezone", "UTC",
                "fsync", "off"));
        private @Nullable PostgresBinaries binaries;
        private boolean tls;
        private String authentication = "scram-sha-256";

        private Builder() {}

        /** A major version, in place of the newest. Without it, the calling test is skipped with the reason. */
        public Builder version(int version) {
            return binaries(PostgresBinaries.of(version));
        }

        public Builder binaries(PostgresBinaries binaries) {
            this.binaries = binaries;
            return this;
        }

        /** A line of postgresql.conf. */
        public Builder setting(String name, String value) {
            settings.put(name, value);
            return this;
        }

        /** Syncs to disk, as a production server does. */
        public Builder durable() {
            return setting("fsync", "on");
        }

        /** Offers TLS, with a {@link ServerCertificate}. */
        public Builder tls() {
            tls = true;
            return this;
        }

        /** SCRAM costs both sides more than most tests' statements do. A server of one's own keeps it. */
        private Builder quickLogins() {
            authentication = "md5";
            return this;
        }

        public PostgresServer start() {
            PostgresServer server = new PostgresServer(
                    binaries == null ? PostgresBinaries.newest() : binaries,
                    tls ? ServerCertificate.generate() : null,
                    Machine.freePort(),
                    UUID.randomUUID().toString());
            try {
                server.initialise(settings, authentication);
                server.start();
                return server;
            } catch (IOException | RuntimeException e) {
                server.close();
                throw new IllegalStateException(
                        "PostgreSQL " + server.version() + " did not start: " + e.getMessage(), e);
            }
        }
    }
}
