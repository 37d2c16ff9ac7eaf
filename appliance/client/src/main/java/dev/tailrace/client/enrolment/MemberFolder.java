package dev.tailrace.client.enrolment;

import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.host.files.PrivateFiles;
import dev.tailrace.host.services.Installation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The data folder of an agent or a broker, held against every other process until it is closed. */
public final class MemberFolder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MemberFolder.class);
    private static final String IDENTITY = "identity";
    private static final String APPLICATION = "joining";

    private final Member member;
    private final Path root;
    private final FileChannel lock;

    private MemberFolder(Member member, Path root, FileChannel lock) {
        this.member = member;
        this.root = root;
        this.lock = lock;
    }

    /**
     * Opens a folder, making it if need be.
     *
     * @param subfolders made too
     * @param isOwn tells the names of the program's other files from those of strangers
     */
    public static MemberFolder open(Member member, Path path, List<String> subfolders, Predicate<String> isOwn) {
        Path root = path.toAbsolutePath();
        String lock = member.server().lockFile();
        try {
            PrivateFiles.createFolder(root);
            for (String subfolder : subfolders) {
                PrivateFiles.createFolder(root.resolve(subfolder));
            }
            restrict(
                    root,
                    isOwn.or(subfolders::contains)
                            .or(Installation.FILES::contains)
                            .or(Set.of(lock, IDENTITY, APPLICATION, "lost+found")::contains));
            FileChannel channel = lock(root.resolve(lock))
                    .orElseThrow(() -> member.folderInUse()
                            .exception("Another " + member.noun() + " is running on " + root + "."));
            return new MemberFolder(member, root, channel);
        } catch (IOException e) {
            throw ClientFault.FILE_UNUSABLE.exception(
                    "The data folder " + root + " cannot be used: " + PrivateFiles.reason(e) + ".");
        }
    }

    // A folder that holds other things may be /tmp or a home, and a mounted volume may belong to someone else.
    // Either keeps its permissions; what the program makes in it is private all the same.
    private static void restrict(Path root, Predicate<String> expected) {
        try (Stream<Path> entries = Files.list(root)) {
            if (entries.allMatch(entry -> expected.test(String.valueOf(entry.getFileName())))) {
                PrivateFiles.restrict(root);
            } else {
                LOG.warn("The data folder {} holds other files too, so its permissions are left as they are.", root);
            }
        } catch (IOException e) {
            LOG.warn("The data folder {} cannot be closed to other users: {}.", root, PrivateFiles.reason(e));
        }
    }

    private static Optional<FileChannel> lock(Path file) throws IOException {
        FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        boolean held = false;
        try {
            held = channel.tryLock() != null;
            return held ? Optional.of(channel) : Optional.empty();
        } catch (OverlappingFileLockException e) {
            return Optional.empty();
        } finally {
            if (!held) {
                channel.close();
            }
        }
    }

    public Path root() {
        return root;
    }

    public StoredFile file(String name) {
        return new StoredFile(member, root.resolve(name));
    }

    Member member() {
        return member;
    }

    StoredFile identity() {
        return file(IDENTITY);
    }

    /** The key of a request to join that has had no answer yet. */
    StoredFile application() {
        return file(APPLICATION);
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
