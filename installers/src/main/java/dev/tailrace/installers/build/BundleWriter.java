package dev.tailrace.installers.build;

import dev.tailrace.api.Json;
import dev.tailrace.appliance.releases.Manifest;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Writes the air-gap bundle: a manifest, its signature, the installers and the docs. */
final class BundleWriter {
    private BundleWriter() {}

    static Path write(Workshop workshop, List<Artifact> artifacts, SigningKey key)
            throws IOException, GeneralSecurityException {
        Map<Manifest.Entry, Path> files = new LinkedHashMap<>();
        for (Artifact artifact : artifacts) {
            files.put(entry(String.valueOf(artifact.file().getFileName()), artifact), artifact.file());
        }
        for (String part : List.of("README.md", "LICENSE", "NOTICE", "docs")) {
            for (Path file : Workshop.tree(workshop.distribution().resolve(part))) {
                if (Files.isRegularFile(file)) {
                    files.put(
                            entry("manual/" + workshop.distribution().relativize(file), new Artifact(file, null, null)),
                            file);
                }
            }
        }
        byte[] manifest = Json.MAPPER
                .writerWithDefaultPrettyPrinter()
                .writeValueAsBytes(new Manifest(Manifest.FORMAT, workshop.version(), List.copyOf(files.keySet())));
        Path bundle = workshop.out("tailrace-" + workshop.version() + "-bundle.tar");
        try (TarArchiveOutputStream tar = Archives.tar(new BufferedOutputStream(Files.newOutputStream(bundle)))) {
            Archives.put(tar, Manifest.NAME, Files.write(workshop.scratch(Manifest.NAME), manifest));
            Archives.put(
                    tar, Manifest.SIGNATURE, Files.write(workshop.scratch(Manifest.SIGNATURE), key.sign(manifest)));
            for (Map.Entry<Manifest.Entry, Path> file : files.entrySet()) {
                Archives.put(tar, file.getKey().path(), file.getValue());
            }
        }
        return bundle;
    }

    private static Manifest.Entry entry(String path, Artifact artifact) throws IOException, GeneralSecurityException {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        try (InputStream in = new DigestInputStream(Files.newInputStream(artifact.file()), digest)) {
            long bytes = in.transferTo(OutputStream.nullOutputStream());
            return new Manifest.Entry(
                    path,
                    artifact.component() == null ? null : artifact.component().noun(),
                    artifact.platform() == null ? null : artifact.platform().toString(),
                    bytes,
                    HexFormat.of().formatHex(digest.digest()));
        }
    }
}
