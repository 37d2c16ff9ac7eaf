package dev.tailrace.testkit.machine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What differs from one machine to the next. */
public final class Machine {
    public static final String LOOPBACK = "127.0.0.1";
    public static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");
    public static final boolean ROOT =
            !WINDOWS && System.getProperty("user.name").equals("root");

    private static final String NOBODY = "nobody";

    /** Below the ports that Linux, Windows and macOS give by default to a socket that names none. */
    private static final int FIRST_PORT = 10_000;

    private static final int END_PORT = 32_768;
    private static final int PORTS_TRIED = 1000;

    /**
     * A server's port is free before it starts and while it is down, and no test may take it then, in this JVM or another. So the
     * UDP port of the same number is held, as a claim that ends with the JVM.
     */
    private static final List<DatagramSocket> CLAIMS = new ArrayList<>();

    private Machine() {}

    public static ServerSocket listen() throws IOException {
        return new ServerSocket(0, 256, InetAddress.getAllByName(LOOPBACK)[0]);
    }

    /** A loopback port that was free a moment ago, and that this class gives to no one else on the machine. */
    public static synchronized int freePort() {
        for (int tried = 1; ; tried++) {
            int port = ThreadLocalRandom.current().nextInt(FIRST_PORT, END_PORT);
            try (ServerSocket probe = new ServerSocket()) {
                var address = new InetSocketAddress(InetAddress.getAllByName(LOOPBACK)[0], port);

                CLAIMS.add(new DatagramSocket(address));
                probe.bind(address);
                return port;
            } catch (IOException e) {
                if (tried == PORTS_TRIED) {
                    throw new UncheckedIOException("No loopback port is free.", e);
                }
            }
        }
    }

    /** The folders on {@code PATH}. */
    public static List<Path> path() {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv().getOrDefault("PATH", ""))
                .map(folder -> folder.replace("\"", "").strip())
                .filter(folder -> !folder.isEmpty())
                .map(Path::of)
                .toList();
    }

    /** The command as it stands, or under root one that runs it as {@code nobody}: database servers refuse root. */
    public static List<String> unprivileged(List<String> command) {
        if (!ROOT) {
            return command;
        }
        List<String> wrapped =
                new ArrayList<>(List.of("su", "-s", "/bin/sh", "-c", "exec \"$0\" \"$@\"", "--", NOBODY));
        wrapped.addAll(command);
        return wrapped;
    }

    /** Makes a file or folder private to whoever {@link #unprivileged} commands run as. */
    public static Path handOver(Path path) throws IOException {
        if (!WINDOWS) {
            Files.setPosixFilePermissions(
                    path, PosixFilePermissions.fromString(Files.isDirectory(path) ? "rwx------" : "rw-------"));
        }
        if (ROOT) {
            Files.setOwner(
                    path, path.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(NOBODY));
        }
        return path;
    }

    /** A new private folder, in a place that {@link #unprivileged} commands can reach. */
    public static Path temporaryFolder(String prefix) {
        try {
            Path parent = Path.of(System.getProperty("java.io.tmpdir")).toRealPath();
            return Files.createTempDirectory(ROOT && !isOpenToAll(parent) ? Path.of("/tmp") : parent, prefix);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same for a database server's files, in {@code TAILRACE_SERVER_FOLDERS} if that is set. */
    public static Path serverFolder(String prefix) {
        String parent = System.getenv().getOrDefault("TAILRACE_SERVER_FOLDERS", "");
        try {
            return parent.isEmpty() ? temporaryFolder(prefix) : Files.createTempDirectory(Path.of(parent), prefix);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Removes a folder with all in it. Links are removed, not followed. */
    public static void delete(Path folder) {
        if (!Files.exists(folder)) {
            return;
        }
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A file's text so far, whatever bytes it holds; empty when there is no such file. */
    public static String read(Path file) {
        try {
            return Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isOpenToAll(Path folder) throws IOException {
        for (Path step = folder; step != null; step = step.getParent()) {
            if (!Files.getPosixFilePermissions(step).contains(PosixFilePermission.OTHERS_EXECUTE)) {
                return false;
            }
        }
        return true;
    }
}
