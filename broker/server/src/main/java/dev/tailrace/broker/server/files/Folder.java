package dev.tailrace.broker.server.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Set;

/**
 * An open folder that may be served. Where the platform can, as Linux does, each step is taken from the folder's own handle
 * and follows no link, so nothing that happens to its path meanwhile leads elsewhere. On every platform a file is examined
 * before and after it is opened.
 */
public final class Folder implements AutoCloseable {
    private static final Set<OpenOption> READ_NO_LINK = Set.of(StandardOpenOption.READ, NOFOLLOW_LINKS);

    private final Path path;
    private final DirectoryStream<Path> stream;

    /** Takes the regular files of a folder one by one, so that their number costs no memory. */
    public interface Listener {
        void file(String name, long bytes) throws IOException;
    }

    /** A file that was fit to be served when it was examined. */
    record Checked(Path name, Object identity, long bytes) {}

    private Folder(Path path, DirectoryStream<Path> stream) {
        this.path = path;
        this.stream = stream;
    }

    @SuppressWarnings("StreamResourceLeak") // The folder closes it.
    static Folder root(Path path, Object identity) {
        try {
            if (identity(path).equals(identity)) {
                Folder folder = new Folder(path, Files.newDirectoryStream(path));
                if (!(folder.stream instanceof SecureDirectoryStream<Path> secure)
                        || identity(secure.getFileAttributeView(BasicFileAttributeView.class)
                                        .readAttributes())
                                .equals(identity)) {
                    return folder;
                }
                folder.close();
            }
        } catch (IOException e) {
            throw unreadable(path, e);
        }
        throw BrokerFault.BROKER_PATH_REFUSED.exception(
                path + " is no longer the folder that was there when the broker started.",
                "Restart the broker, if that is as it should be.");
    }

    @SuppressWarnings("StreamResourceLeak") // The folder closes it.
    Folder child(Path name) {
        Path child = path.resolve(name);
        try {
            BasicFileAttributes found = attributes(name);
            // A junction on Windows is both a folder and "other".
            if (!found.isDirectory() || found.isOther()) {
                throw refused(child, "is a link, or is no folder");
            }
            return new Folder(
                    child,
                    stream instanceof SecureDirectoryStream<Path> secure
                            ? secure.newDirectoryStream(name, NOFOLLOW_LINKS)
                            : Files.newDirectoryStream(child));
        } catch (IOException e) {
            throw unreadable(child, e);
        }
    }

    /** Only the listener's exceptions come out as they are. */
    public void list(Listener listener) throws IOException {
        try {
            for (Path entry : stream) {
                Path name = requireNonNull(entry.getFileName());
                BasicFileAttributes found;
                try {
                    found = attributes(name);
                } catch (NoSuchFileException removedMeanwhile) {
                    continue;
                } catch (IOException e) {
                    throw unreadable(path.resolve(name), e);
                }
                if (found.isRegularFile()) {
                    listener.file(name.toString(), found.size());
                }
            }
        } catch (DirectoryIteratorException e) {
            throw unreadable(path, requireNonNull(e.getCause()));
        }
    }

    public FollowedFile open(String name, long offset) {
        return open(check(name), offset);
    }

    Checked check(String name) {
        try {
            // A colon names a drive or a hidden stream on Windows.
            if (name.matches("(?s)[. ]*|.*[/\\\\:].*")) {
                throw refused(name, "is not the bare name of a file");
            }
            return check(Path.of(name));
        } catch (InvalidPathException e) {
            throw refused(name, "is not a name on this host");
        } catch (IOException e) {
            throw unopened(path.resolve(name), e);
        }
    }

    FollowedFile open(Checked before, long offset) {
        Path file = path.resolve(before.name());
        try {
            SeekableByteChannel channel = stream instanceof SecureDirectoryStream<Path> secure
                    ? secure.newByteChannel(before.name(), READ_NO_LINK)
                    : Files.newByteChannel(file, READ_NO_LINK);
            try {
                // Java cannot ask an open file who it is. Its size has to fit what stood there before and after.
                long bytes = channel.size();
                Checked after = check(before.name());
                if (!after.identity().equals(before.identity()) || bytes < before.bytes() || bytes > after.bytes()) {
                    throw BrokerFault.BROKER_FILE_CHANGED.exception(file + " was replaced while it was being opened.");
                }
                if (offset < 0 || offset > bytes) {
                    throw BrokerFault.BROKER_FILE_CHANGED.exception(
                            file + " has " + bytes + " bytes, so there is no offset " + offset + ".");
                }
                return new FollowedFile(file, before.identity(), channel.position(offset));
            } catch (IOException | RuntimeException e) {
                channel.close();
                throw e;
            }
        } catch (IOException e) {
            throw unopened(file, e);
        }
    }

    private Checked check(Path name) throws IOException {
        Path file = path.resolve(name);
        BasicFileAttributes found = attributes(name);
        if (!found.isRegularFile() || !path.toRealPath().equals(path)) {
            throw refused(file, "is a link, or is not a regular file");
        }
        if (file.getFileSystem().supportedFileAttributeViews().contains("unix")
                && (int) Files.getAttribute(file, "unix:nlink", NOFOLLOW_LINKS) > 1) {
            throw BrokerFault.BROKER_PATH_REFUSED.exception(
                    file + " is a hard link, so it may be a file from elsewhere.",
                    "Remove its other names. A backup should copy it.");
        }
        return new Checked(name, identity(found), found.size());
    }

    private BasicFileAttributes attributes(Path name) throws IOException {
        return stream instanceof SecureDirectoryStream<Path> secure
                ? secure.getFileAttributeView(name, BasicFileAttributeView.class, NOFOLLOW_LINKS)
                        .readAttributes()
                : Files.readAttributes(path.resolve(name), BasicFileAttributes.class, NOFOLLOW_LINKS);
    }

    @Override
    public void close() {
        try {
            stream.close();
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    /** What tells a file from another that takes its name. */
    static Object identity(Path path) throws IOException {
        return identity(Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS));
    }

    // Java has no key for a file on Windows.
    private static Object identity(BasicFileAttributes attributes) {
        return Objects.requireNonNullElse(attributes.fileKey(), attributes.creationTime());
    }

    static FaultException refused(Object path, String why) {
        return BrokerFault.BROKER_PATH_REFUSED.exception(path + " " + why + ".");
    }

    static FaultException unreadable(Path path, IOException failure) {
        return BrokerFault.BROKER_PATH_UNREADABLE.exception(
                path + " cannot be read: " + PrivateFiles.reason(failure) + ".");
    }

    /** A database removes old logs as it runs, so a file that was listed a moment ago may be gone. */
    private static FaultException unopened(Path file, IOException failure) {
        return failure instanceof NoSuchFileException
                ? BrokerFault.BROKER_FILE_CHANGED.exception(file + " is not there.")
                : unreadable(file, failure);
    }
}
