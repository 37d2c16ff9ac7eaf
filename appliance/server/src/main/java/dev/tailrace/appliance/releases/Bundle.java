package dev.tailrace.appliance.releases;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.Json;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.HostFault;
import dev.tailrace.appliance.certificates.Pem;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.users.Tokens;
import dev.tailrace.host.files.PrivateFiles;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.HexFormat;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.jspecify.annotations.Nullable;

/** Reads an air-gap bundle, which is a tar file. Nothing is written before the signature is verified, and then only what was signed. */
public final class Bundle {
    private static final int MANIFEST_BYTES = 4 << 20;

    private record Format(int format) {}

    private Bundle() {}

    /** Reads an Ed25519 public key in PEM. */
    public static PublicKey key(Path file) {
        try {
            return KeyFactory.getInstance("Ed25519")
                    .generatePublic(new X509EncodedKeySpec(Pem.read(Files.readString(file))));
        } catch (IOException | GeneralSecurityException e) {
            throw HostFault.BUNDLE_REFUSED.exception(
                    file + " is missing, or holds no Ed25519 public key in PEM.",
                    "Name the key of the bundle's makers with --key.");
        }
    }

    /** Fills an empty folder. After a failure it may hold part of the files. */
    static Manifest unpack(InputStream bundle, PublicKey key, Path folder) throws IOException {
        var tar = new TarArchiveInputStream(new BufferedInputStream(bundle));
        byte[] text = small(tar, Manifest.NAME);
        verify(text, small(tar, Manifest.SIGNATURE), key);
        if (Json.read(text, Format.class)
                .filter(first -> first.format() > Manifest.FORMAT)
                .isPresent()) {
            throw HostFault.BUNDLE_REFUSED.exception(
                    "The bundle is in the format of a later release.", "Upgrade the appliance first.");
        }
        Manifest manifest =
                Json.read(text, Manifest.class).orElseThrow(() -> refused("has a manifest that cannot be read"));
        for (Manifest.Entry file : manifest.files()) {
            if (!file.staysInside()) {
                throw refused("names " + Names.quote(file.path()) + ", which is not a plain path inside it");
            }
            if (next(tar, file.path()).getSize() != file.bytes()
                    || !copy(tar, folder, file).equals(file.sha256())) {
                throw refused("has another " + file.path() + " than the one that was signed");
            }
        }
        if (read(tar::getNextEntry) != null) {
            throw refused("holds a file that its manifest does not name");
        }
        PrivateFiles.write(folder.resolve(Manifest.NAME), text);
        return manifest;
    }

    private static String copy(InputStream from, Path folder, Manifest.Entry entry) throws IOException {
        Path file = folder;
        for (Path step : folder.getFileSystem().getPath(entry.path())) {
            if (Files.notExists(file)) {
                PrivateFiles.adopt(Files.createDirectory(file));
            }
            file = file.resolve(step);
        }
        MessageDigest digest = Tokens.sha256();
        byte[] buffer = new byte[1 << 16];
        try (OutputStream out = PrivateFiles.create(file)) {
            for (int count; (count = requireNonNull(read(() -> from.read(buffer)))) >= 0; ) {
                digest.update(buffer, 0, count);
                out.write(buffer, 0, count);
            }
        }
        PrivateFiles.sync(file);
        PrivateFiles.adopt(file);
        return HexFormat.of().formatHex(digest.digest());
    }

    private static byte[] small(TarArchiveInputStream tar, String name) {
        if (next(tar, name).getSize() > MANIFEST_BYTES) {
            throw refused("has an overlong " + name);
        }
        return requireNonNull(read(tar::readAllBytes));
    }

    private static TarArchiveEntry next(TarArchiveInputStream tar, String name) {
        TarArchiveEntry entry = read(tar::getNextEntry);
        if (entry == null
                || !entry.getName().equals(name)
                || !entry.isFile()
                || entry.isSymbolicLink()
                || entry.isLink()) {
            throw refused("does not have the file " + name + " where it should");
        }
        return entry;
    }

    private static void verify(byte[] manifest, byte[] signature, PublicKey key) {
        try {
            Signature check = Signature.getInstance("Ed25519");
            check.initVerify(key);
            check.update(manifest);
            if (check.verify(signature)) {
                return;
            }
        } catch (GeneralSecurityException malformed) {
            // Refused below.
        }
        throw refused("is not signed with the trusted key");
    }

    private interface Reading<T> {
        @Nullable
        T get() throws IOException;
    }

    /** Tells a bundle that cannot be read from a disk that cannot be written. */
    private static <T> @Nullable T read(Reading<T> reading) {
        try {
            return reading.get();
        } catch (IOException | IllegalArgumentException | ArithmeticException e) {
            throw refused("is cut short or damaged, or is not a tar file");
        }
    }

    private static FaultException refused(String how) {
        return HostFault.BUNDLE_REFUSED.exception("The bundle " + how + ".");
    }
}
