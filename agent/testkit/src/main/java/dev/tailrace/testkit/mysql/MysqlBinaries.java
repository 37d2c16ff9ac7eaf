package dev.tailrace.testkit.mysql;

import dev.tailrace.testkit.machine.Exit;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** One installation of the MySQL or the MariaDB server. */
record MysqlBinaries(MysqlRelease release, String version, Path server) {
    private static final Pattern VERSION = Pattern.compile("Ver (([89]|\\d\\d)\\.\\d+\\.\\d+(-MariaDB)?)");
    private static final Map<MysqlRelease, MysqlBinaries> INSTALLED = search();

    static boolean isInstalled(MysqlRelease release) {
        return INSTALLED.containsKey(release);
    }

    static MysqlBinaries of(MysqlRelease release) {
        MysqlBinaries binaries = INSTALLED.get(release);
        if (binaries == null) {
            throw new TestAbortedException(release + " is not installed. Put it on the PATH, or in a folder"
                    + " $TAILRACE_ENGINES/" + release.engine() + "-VERSION, to run this test.");
        }
        return binaries;
    }

    /** The command that starts the server with these options alone. Under root, it makes itself {@code nobody}. */
    ProcessBuilder command(List<String> options) {
        return command(server, options);
    }

    /** Fills an empty data folder. */
    void initialise(Path data) {
        List<String> options = new ArrayList<>(List.of("--datadir=" + data));
        Path program = server;
        if (release.isMariaDb()) {
            program = Stream.of("../bin", "../scripts")
                    .map(folder -> program(server.resolveSibling(folder).normalize(), "mariadb-install-db"))
                    .filter(Files::isExecutable)
                    .findFirst()
                    .orElseThrow(() -> new IllegalStateException("There is no mariadb-install-db near " + server));
            options.addAll(List.of("--skip-test-db", "--skip-name-resolve", "--innodb-log-file-size=8M"));
            // A server that starts deletes every temporary table in its folder for them, so two must not share one.
            options.add("--tmpdir=" + data);
        } else {
            options.addAll(List.of(
                    "--initialize-insecure",
                    "--auto-generate-certs=OFF",
                    "--innodb-doublewrite=OFF",
                    "--loose-innodb-redo-log-capacity=8M"));
        }
        options.add("--innodb-flush-method=nosync");
        // MariaDB's installer for Windows is another program, which takes none of these options.
        ProcessBuilder command = Machine.WINDOWS && release.isMariaDb()
                ? new ProcessBuilder(program.toString(), "--datadir=" + data)
                : command(program, options);
        Exit.of(command.directory(data.toFile()), "", Waiting.PATIENCE).succeeded();
    }

    private static ProcessBuilder command(Path program, List<String> options) {
        List<String> command = new ArrayList<>(List.of(program.toString(), "--no-defaults"));
        command.addAll(options);
        if (Machine.ROOT) {
            command.add("--user=nobody");
        }
        return new ProcessBuilder(command);
    }

    private static Path program(Path folder, String name) {
        return folder.resolve(Machine.WINDOWS ? name + ".exe" : name);
    }

    private static Map<MysqlRelease, MysqlBinaries> search() {
        Map<MysqlRelease, MysqlBinaries> found = new EnumMap<>(MysqlRelease.class);
        Stream.of(engines(), List.of(Path.of("/usr/sbin")), Machine.path())
                .flatMap(List::stream)
                .flatMap(bin -> Stream.of(program(bin, "mariadbd"), program(bin, "mysqld"))
                        .filter(Files::isExecutable)
                        .limit(1))
                .map(Path::toAbsolutePath)
                .distinct()
                .flatMap(server -> inspect(server).stream())
                .forEach(binaries -> found.putIfAbsent(binaries.release(), binaries));
        return found;
    }

    private static List<Path> engines() {
        String root = System.getenv("TAILRACE_ENGINES");
        if (root == null) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(Path.of(root))) {
            return children.sorted().map(child -> child.resolve("bin")).toList();
        } catch (IOException e) {
            return List.of();
        }
    }

    private static Optional<MysqlBinaries> inspect(Path server) {
        Matcher version = VERSION.matcher(
                Exit.of(new ProcessBuilder(server.toString(), "--no-defaults", "--version"), "", Waiting.PATIENCE)
                        .out());
        return version.find()
                ? Optional.of(new MysqlBinaries(MysqlRelease.nearest(version.group(1)), version.group(1), server))
                : Optional.empty();
    }
}
