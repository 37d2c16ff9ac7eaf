package dev.tailrace.installers.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/** An image as an archive with one folder at its top. That has no version in its name, so a service's path outlasts an upgrade. */
final class Archives {
    private static final int BUFFER_BYTES = 1 << 16;

    private Archives() {}

    static Artifact of(Workshop workshop, Component component, Platform platform, Path image) throws IOException {
        Path file = workshop.out(component.packageName() + "-" + workshop.version() + "-" + platform
                + (platform.windows() ? ".zip" : ".tar.gz"));
        Path top = Path.of(component.packageName());
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), BUFFER_BYTES)) {
            if (platform.windows()) {
                zip(image, top, out);
            } else {
                try (TarArchiveOutputStream tar = tar(new GZIPOutputStream(out, BUFFER_BYTES))) {
                    for (Path path : Workshop.tree(image)) {
                        put(tar, top.resolve(image.relativize(path)).toString(), path);
                    }
                }
            }
        }
        return new Artifact(file, component, platform);
    }

    static TarArchiveOutputStream tar(OutputStream out) {
        var tar = new TarArchiveOutputStream(out, UTF_8.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
        return tar;
    }

    /** As root's. */
    static void put(TarArchiveOutputStream tar, String name, Path path) throws IOException {
        TarArchiveEntry entry;
        if (Files.isSymbolicLink(path)) {
            entry = new TarArchiveEntry(name, TarConstants.LF_SYMLINK);
            entry.setLinkName(Files.readSymbolicLink(path).toString());
        } else {
            entry = new TarArchiveEntry(Files.isDirectory(path) ? name + "/" : name);
            entry.setSize(Files.isDirectory(path) ? 0 : Files.size(path));
        }
        entry.setMode(Files.isExecutable(path) ? 0755 : 0644);
        entry.setNames("root", "root");
        entry.setModTime(Files.getLastModifiedTime(path).toMillis() / 1000 * 1000);
        tar.putArchiveEntry(entry);
        if (entry.getSize() > 0) {
            Files.copy(path, tar);
        }
        tar.closeArchiveEntry();
    }

    private static void zip(Path image, Path top, OutputStream out) throws IOException {
        try (var zip = new ZipOutputStream(out)) {
            for (Path path : Workshop.tree(image)) {
                if (Files.isRegularFile(path)) {
                    zip.putNextEntry(
                            new ZipEntry(top.resolve(image.relativize(path)).toString()));
                    Files.copy(path, zip);
                }
            }
        }
    }
}
