package dev.tailrace.appliance.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.HostFault;
import dev.tailrace.host.Server;
import dev.tailrace.host.files.PrivateFiles;
import dev.tailrace.host.services.Installation;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** The folder that holds all of an appliance. While one is open, no other process can open it. */
public final class DataFolder implements AutoCloseable {
    /** Where the service listens, if it has been installed. */
    public static final String SERVING_FILE = "serving.json";

    private static final String FORMAT_FILE = "format";
    private static final String FORMAT = "tailrace-appliance 1";
    private static final String LOCK_FILE = Server.APPLIANCE.lockFile();
    private static final Set<String> HARMLESS = Set.of(LOCK_FILE, "lost+found");

    private final Path root;
    private final FileChannel lock;

    private DataFolder(Path root) throws IOException {
        this.root = root;
        PrivateFiles.restrict(root);
        this.lock = FileChannel.open(
                root.resolve(LOCK_FILE),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE,
                LinkOption.NOFOLLOW_LINKS);
        PrivateFiles.adopt(root.resolve(LOCK_FILE));
        if (!awaitLock(lock)) {
            lock.close();
            throw ApplianceFault.APPLIANCE_FOLDER_IN_USE.exception("Another appliance is using " + root + ".");
        }
    }

    /** Takes a new or empty folder. It holds an appliance only after {@link #markComplete}. */
    public static DataFolder create(Path path) {
        Path root = absolute(path);
        try {
            Files.createDirectories(root);
            requireEmpty(root);
            return new DataFolder(root);
        } catch (IOException e) {
            throw unusable(root, e);
        }
    }

    public static DataFolder open(Path path) {
        Path root = locate(path);
        try {
            return new DataFolder(root);
        } catch (IOException e) {
            throw unusable(root, e);
        }
    }

    public static boolean holdsAppliance(Path path) {
        return Files.exists(path.resolve(FORMAT_FILE));
    }

    /** Whether an appliance, or a command, has it open. */
    public static boolean isInUse(Path root) {
        try (FileChannel probe = FileChannel.open(root.resolve(LOCK_FILE), StandardOpenOption.WRITE)) {
            return !tryLock(probe);
        } catch (NoSuchFileException e) {
            return false;
        } catch (IOException e) {
            throw unusable(root, e);
        }
    }

    /** The full path of a folder that holds an appliance. It is not opened. */
    public static Path locate(Path path) {
        Path root = absolute(path);
        try {
            if (!Files.readString(root.resolve(FORMAT_FILE)).strip().equals(FORMAT)) {
                throw HostFault.STORE_TOO_NEW.exception(root + " is in a format that this release does not know.");
            }
            return root;
        } catch (NoSuchFileException e) {
            throw ApplianceFault.APPLIANCE_FOLDER_UNUSABLE.exception(
                    root + " holds no appliance.", "Check the path, or make one with tailrace-appliance init.");
        } catch (IOException e) {
            throw unusable(root, e);
        }
    }

    public void markComplete() {
        write(FORMAT_FILE, FORMAT + "\n");
    }

    public Path root() {
        return root;
    }

    public Path resolve(String name) {
        return root.resolve(name);
    }

    public String read(String name) {
        try {
            return Files.readString(resolve(name));
        } catch (IOException e) {
            throw unusable(resolve(name), e);
        }
    }

    /** Writes a new file through to the disk, for the owner alone. */
    public void write(String name, String text) {
        write(name, new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    public void write(String name, InputStream content) {
        Path file = resolve(name);
        try {
            try (OutputStream out = PrivateFiles.create(file)) {
                content.transferTo(out);
            }
            PrivateFiles.sync(file);
            PrivateFiles.adopt(file);
        } catch (IOException e) {
            throw unusable(file, e);
        }
    }

    public FaultException damaged(String name) {
        return ApplianceFault.APPLIANCE_FOLDER_UNUSABLE.exception(
                resolve(name) + " is damaged.", "Restore the appliance from a backup.");
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw unusable(root, e);
        }
    }

    private static Path absolute(Path path) {
        Path root = path.toAbsolutePath().normalize();
        // H2 reads all after a semicolon as settings, and has no way to escape one.
        if (root.toString().contains(";")) {
            throw ApplianceFault.APPLIANCE_SETTING_INVALID.exception(
                    "The path " + root + " holds a semicolon.", "Choose a data folder without one.");
        }
        return root;
    }

    private static void requireEmpty(Path root) throws IOException {
        if (Files.exists(root.resolve(FORMAT_FILE))) {
            throw ApplianceFault.APPLIANCE_FOLDER_NOT_EMPTY.exception(
                    root + " already holds an appliance.",
                    "Start it with tailrace-appliance run, or choose another folder.");
        }
        try (Stream<Path> entries = Files.list(root)) {
            if (!entries.allMatch(entry -> isHarmless(String.valueOf(entry.getFileName())))) {
                throw ApplianceFault.APPLIANCE_FOLDER_NOT_EMPTY.exception(root + " is not empty.");
            }
        }
    }

    private static boolean isHarmless(String name) {
        return HARMLESS.contains(name) || Installation.FILES.contains(name);
    }

    /** A command that asks whether the folder is in use holds it for an instant. */
    private static boolean awaitLock(FileChannel channel) throws IOException {
        if (tryLock(channel)) {
            return true;
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
        return tryLock(channel);
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException heldByThisProcess) {
            return false;
        }
    }

    /** For the file that the failure names, or else for this path. */
    public static FaultException unusable(Path path, IOException e) {
        Object file = e instanceof FileSystemException named && named.getFile() != null ? named.getFile() : path;
        return ApplianceFault.APPLIANCE_FOLDER_UNUSABLE.exception(
                "Cannot use " + file + ": " + PrivateFiles.reason(e) + ".");
    }
}
