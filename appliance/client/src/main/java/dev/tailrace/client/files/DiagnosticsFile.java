package dev.tailrace.client.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.diagnostics.Diagnostics;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.host.files.PrivateFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Diagnostics as one zip, whose {@code contents.json} names what is in it and what is missing. */
public final class DiagnosticsFile {
    private static final int FORMAT = 1;

    private record Contents(
            int format, String pipeline, Instant at, List<String> parts, List<Diagnostics.Missing> missing) {}

    private DiagnosticsFile() {}

    public static void write(Diagnostics diagnostics, Path file) {
        Map<String, String> parts = new LinkedHashMap<>();
        // An agent chose some of the names, and none may lead out of the folder that the zip is unpacked in.
        diagnostics
                .parts()
                .forEach(part -> parts.putIfAbsent(
                        part.name().replaceAll("[^\\w./-]|\\.\\.|^/|^contents\\.json$", "_"), part.text()));
        var contents = new Contents(
                FORMAT, diagnostics.pipeline(), diagnostics.at(), List.copyOf(parts.keySet()), diagnostics.missing());
        var bytes = new ByteArrayOutputStream();
        try {
            try (var zip = new ZipOutputStream(bytes)) {
                put(zip, "contents.json", Diagnostics.Part.json("", contents).text());
                for (Map.Entry<String, String> part : parts.entrySet()) {
                    put(zip, part.getKey(), part.getValue());
                }
            }
            PrivateFiles.write(file, bytes.toByteArray());
        } catch (IOException e) {
            throw ClientFault.FILE_UNUSABLE.exception(file + " cannot be written: " + PrivateFiles.reason(e) + ".");
        }
    }

    private static void put(ZipOutputStream zip, String name, String text) throws IOException {
        zip.putNextEntry(new ZipEntry(name));
        zip.write(text.getBytes(UTF_8));
    }
}
