package dev.tailrace.client.files;

import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.HostFault;
import dev.tailrace.api.releases.Download;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.DigestOutputStream;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.function.Consumer;

/** Saves a download, which takes its name only once it has proved to be whole. */
public final class DownloadFile {
    private DownloadFile() {}

    /** {@code fetch} writes it to the stream that it is given. */
    public static void save(Download download, Path file, Consumer<OutputStream> fetch) {
        Path draft = file.resolveSibling(file.getFileName() + ".part");
        try {
            try {
                MessageDigest digest = MessageDigest.getInstance("SHA-256");
                Files.deleteIfExists(draft);
                try (OutputStream out =
                        new DigestOutputStream(Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW), digest)) {
                    fetch.accept(out);
                }
                if (!HexFormat.of().formatHex(digest.digest()).equals(download.sha256())) {
                    throw HostFault.BUNDLE_REFUSED.exception(
                            download.name() + " is not the file that was signed, so it was not saved.",
                            "Import the bundle again on the appliance.");
                }
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } catch (UncheckedIOException e) {
                throw e.getCause();
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw ClientFault.FILE_UNUSABLE.exception(file + " cannot be written: " + PrivateFiles.reason(e) + ".");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime has SHA-256", e);
        }
    }
}
