package dev.tailrace.appliance.releases;

import dev.tailrace.api.Attachment;
import dev.tailrace.api.Json;
import dev.tailrace.api.UpkeepRoutes;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.releases.Download;
import dev.tailrace.api.releases.DownloadList;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.store.DataFolder;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.PublicKey;
import java.util.List;

/** The files of the bundle that was last imported. They are read from the folder at each request, so an import needs no restart. */
public final class Downloads {
    private static final String FOLDER = "downloads";

    private final Path folder;

    public Downloads(Path dataDir) {
        folder = dataDir.resolve(FOLDER);
    }

    public void bind(Router router) {
        router.bind(UpkeepRoutes.LIST_DOWNLOADS, call -> list());
        router.bind(
                UpkeepRoutes.DOWNLOAD,
                call -> list().downloads().stream()
                        .filter(download -> download.name().equals(call.name())
                                && Files.isRegularFile(folder.resolve(download.name())))
                        .findFirst()
                        .<Attachment>map(download -> new StoredFile(folder.resolve(download.name()), download.bytes()))
                        .orElseThrow(() -> Names.notFound("download", call.name())));
    }

    /** Replaces the files with those of a bundle, or else leaves them as they are. */
    public Manifest replaceWith(Path bundle, PublicKey key) {
        Path draft = folder.resolveSibling(FOLDER + ".new");
        try (InputStream in = Files.newInputStream(bundle)) {
            try {
                PrivateFiles.delete(draft);
                PrivateFiles.adopt(Files.createDirectory(draft));
                Manifest manifest = Bundle.unpack(in, key, draft);
                PrivateFiles.delete(folder);
                Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
                return manifest;
            } finally {
                PrivateFiles.delete(draft);
            }
        } catch (IOException e) {
            throw DataFolder.unusable(bundle, e);
        }
    }

    private DownloadList list() {
        Path file = folder.resolve(Manifest.NAME);
        try {
            Manifest manifest = Json.read(Files.readAllBytes(file), Manifest.class)
                    .orElseThrow(() -> ApplianceFault.APPLIANCE_FOLDER_UNUSABLE.exception(
                            file + " is damaged.", "Import the bundle again."));
            return new DownloadList(
                    manifest.version(),
                    manifest.files().stream()
                            .filter(entry -> entry.isServed() && entry.staysInside())
                            .map(entry -> new Download(
                                    entry.path(), entry.component(), entry.platform(), entry.bytes(), entry.sha256()))
                            .toList());
        } catch (NoSuchFileException none) {
            return new DownloadList(null, List.of());
        } catch (IOException e) {
            throw DataFolder.unusable(file, e);
        }
    }

    private record StoredFile(Path file, long bytes) implements Attachment {
        @Override
        public String mediaType() {
            return "application/octet-stream";
        }

        @Override
        public InputStream open() throws IOException {
            return Files.newInputStream(file);
        }
    }
}
