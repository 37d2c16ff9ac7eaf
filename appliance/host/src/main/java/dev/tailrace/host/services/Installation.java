package dev.tailrace.host.services;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.HostFault;
import dev.tailrace.host.Server;
import dev.tailrace.host.files.PrivateFiles;
import dev.tailrace.host.logs.RotatingLog;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps of {@code install} and {@code uninstall}, which are the same on every system. */
public final class Installation {
    /** The file in the data folder from which a service on Windows takes further options for its JVM. */
    public static final String JAVA_OPTIONS = "java.options";

    /** What installing leaves in a data folder, beside what the server does. */
    public static final Set<String> FILES = Set.of(JAVA_OPTIONS, RotatingLog.FOLDER);

    public static final String DATA_DIR_HELP =
            "Default: the one that the service has, or else /var/lib/PROGRAM or %%ProgramData%%\\PROGRAM.";

    private final Server server;
    private final Service service;

    public Installation(Server server) {
        this(server, Service.of(server));
    }

    Installation(Server server, Service service) {
        this.server = server;
        this.service = service;
    }

    /** Readies a data folder, while the server is not running on it. */
    @FunctionalInterface
    public interface Setup {
        void run(Path dataDir) throws IOException, InterruptedException;
    }

    /** Returns a sentence on how things stand. A server that was running runs again, whatever comes of it. */
    public String install(@Nullable Path chosen, Setup setup) throws InterruptedException {
        Path former = service.dataDir();
        Path dataDir = chosen == null ? former : chosen.toAbsolutePath().normalize();
        requireOwn(dataDir);
        boolean wasRegistered = service.isRegistered();
        boolean wasRunning = service.stop();
        try {
            try {
                service.register(dataDir);
                setup.run(dataDir);
            } catch (IOException | RuntimeException e) {
                if (wasRunning) {
                    service.register(former);
                    service.start(former);
                } else if (!wasRegistered && service.isRegistered()) {
                    service.unregister();
                }
                throw e;
            }
        } catch (IOException e) {
            throw failed(e);
        }
        return service.start(dataDir);
    }

    /** Returns a sentence on what is left. */
    public String uninstall(boolean purge) {
        Path dataDir = service.dataDir();
        if (purge) {
            requireOwn(dataDir);
        }
        service.stop();
        try {
            service.unregister();
            if (purge) {
                service.purge(dataDir);
            }
        } catch (IOException e) {
            throw failed(e);
        }
        return "Removed the service " + server.program()
                + (purge ? ", and its data." : ". Its data stays in " + dataDir + ".");
    }

    /** The folder is handed to the service whole, and may be deleted whole, so it must hold nothing of anyone else's. */
    private void requireOwn(Path dataDir) {
        if (Files.notExists(dataDir) || (Files.exists(dataDir.resolve(server.lockFile())) && isClosed(dataDir))) {
            return;
        }
        try (Stream<Path> entries = Files.list(dataDir)) {
            if (!entries.map(entry -> String.valueOf(entry.getFileName()))
                    .allMatch(name -> FILES.contains(name) || name.equals("lost+found"))) {
                throw HostFault.SERVICE_NOT_CHANGED.exception(
                        dataDir + " holds files, and is not the data folder of the " + server.noun() + ".",
                        "Choose a new or empty folder.");
            }
        } catch (IOException e) {
            throw failed(e);
        }
    }

    /** A server closes a folder to others only when all in it is its own. */
    private boolean isClosed(Path dataDir) {
        try {
            return Files.getPosixFilePermissions(dataDir).stream()
                    .allMatch(right -> right.name().startsWith("OWNER"));
        } catch (UnsupportedOperationException windows) {
            return true;
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private FaultException failed(IOException e) {
        String where = e instanceof FileSystemException named ? named.getFile() : "a file";
        return HostFault.SERVICE_NOT_CHANGED.exception("Cannot use " + where + ": " + PrivateFiles.reason(e) + ".");
    }
}
