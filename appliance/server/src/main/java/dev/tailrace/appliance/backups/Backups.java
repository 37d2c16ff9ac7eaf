package dev.tailrace.appliance.backups;

import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.HostFault;
import dev.tailrace.appliance.audit.Deed;
import dev.tailrace.appliance.certificates.CertificateAuthority;
import dev.tailrace.appliance.connections.PasswordKey;
import dev.tailrace.appliance.letterbox.Letterbox;
import dev.tailrace.appliance.letterbox.Order;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.store.DataFolder;
import dev.tailrace.appliance.store.Store;
import dev.tailrace.host.files.PrivateFiles;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** A backup is a zip of the store and the keys, in an {@link Envelope}. Downloads and logs are left out. */
public final class Backups {
    /** They never change after init. */
    private static final List<String> KEYS =
            List.of(CertificateAuthority.CERTIFICATE_FILE, CertificateAuthority.KEY_FILE, PasswordKey.FILE);

    private static final List<String> NEEDED =
            Stream.concat(KEYS.stream(), Stream.of(Store.FILE)).toList();

    private Backups() {}

    /** Works whether or not the appliance is running. An earlier file of that name is replaced only by a whole backup. */
    public static void write(Path dataDir, Path out, Secret passphrase) throws InterruptedException {
        Path root = DataFolder.locate(dataDir);
        var letterbox = new Letterbox(root);
        var deed = new Deed("backup", out.toAbsolutePath().toString(), "");
        try {
            if (DataFolder.isInUse(root)) {
                Letterbox.Posted posted = letterbox.post(Order.toSnapshot(deed));
                try {
                    if (letterbox.await(posted)) {
                        try (var snapshot =
                                new ZipInputStream(new BufferedInputStream(Files.newInputStream(posted.snapshot())))) {
                            snapshot.getNextEntry();
                            seal(root, snapshot, out, passphrase);
                        }
                        return;
                    }
                } finally {
                    Files.deleteIfExists(posted.order());
                    Files.deleteIfExists(posted.snapshot());
                }
            }
            try (DataFolder stopped = DataFolder.open(root);
                    InputStream store = Files.newInputStream(stopped.resolve(Store.FILE))) {
                seal(root, store, out, passphrase);
            }
            letterbox.post(Order.toRecord(deed));
        } catch (IOException e) {
            throw DataFolder.unusable(out, e);
        }
    }

    /** Makes an appliance in a new or empty folder, which is left empty if that fails. */
    public static void restore(Path dataDir, Path from, Secret passphrase) {
        try (InputStream file = new BufferedInputStream(Files.newInputStream(from));
                DataFolder folder = DataFolder.create(dataDir)) {
            List<Path> written = new ArrayList<>();
            try {
                unpack(Envelope.opening(file, Envelope.Lock.of(passphrase)), folder, written);
                Store.check(folder);
                new Letterbox(folder.root())
                        .post(Order.toRecord(
                                new Deed("restore", from.toAbsolutePath().toString(), "")));
                folder.markComplete();
                written.clear();
            } finally {
                for (Path part : written) {
                    Files.deleteIfExists(part);
                }
            }
        } catch (IOException e) {
            throw DataFolder.unusable(from, e);
        }
    }

    private static void seal(Path root, InputStream store, Path out, Secret passphrase) throws IOException {
        if (Files.isDirectory(out) || out.toAbsolutePath().normalize().startsWith(root)) {
            throw ApplianceFault.APPLIANCE_SETTING_INVALID.exception(
                    out + " is a folder, or lies in the data folder.", "Name a file in another place.");
        }
        Path draft = out.resolveSibling(
                out.getFileName() + "." + ProcessHandle.current().pid() + ".part");
        try {
            try (var zip =
                    new ZipOutputStream(Envelope.sealing(PrivateFiles.create(draft), Envelope.Lock.of(passphrase)))) {
                for (String name : KEYS) {
                    zip.putNextEntry(new ZipEntry(name));
                    Files.copy(root.resolve(name), zip);
                }
                if (Files.exists(root.resolve(DataFolder.SERVING_FILE))) {
                    zip.putNextEntry(new ZipEntry(DataFolder.SERVING_FILE));
                    Files.copy(root.resolve(DataFolder.SERVING_FILE), zip);
                }
                zip.putNextEntry(new ZipEntry(Store.FILE));
                store.transferTo(zip);
            }
            PrivateFiles.sync(draft);
            Files.move(draft, out, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static void unpack(InputStream plain, DataFolder folder, List<Path> written) throws IOException {
        var zip = new ZipInputStream(plain);
        for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
            String name = entry.getName();
            if (!NEEDED.contains(name) && !name.equals(DataFolder.SERVING_FILE)) {
                throw HostFault.STORE_TOO_NEW.exception(
                        "The backup holds " + Names.quote(name) + ", which this release does not know.",
                        "Restore it with the release that made it.");
            }
            written.add(folder.resolve(name));
            folder.write(name, zip);
        }
        plain.transferTo(OutputStream.nullOutputStream());
        if (!NEEDED.stream().map(folder::resolve).allMatch(written::contains)) {
            throw HostFault.BACKUP_UNREADABLE.exception("The backup lacks a file.", "Use another.");
        }
    }
}
