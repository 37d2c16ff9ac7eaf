package dev.tailrace.broker.server.files;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.tailrace.api.Json;
import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Who asked for which file, as JSON lines in ASCII, so that no name can forge a line or drive a terminal. */
public final class AuditLog {
    public static final String NAME = "audit.log";

    private static final int FORMAT = 1;
    private static final long FULL_BYTES = 10 << 20;
    private static final int OLDER_FILES = 9;
    private static final ObjectWriter JSON = Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);

    private final Path file;

    /** A request. One to list a folder has no file and no offset. */
    public record Request(
            String agent,
            String address,
            String folder,
            @Nullable String file,
            @Nullable Long offset) {}

    private record Line(int format, Instant at, String outcome, Request request) {}

    public AuditLog(Path folder) {
        file = folder.resolve(NAME);
    }

    public Path file() {
        return file;
    }

    /**
     * Returns only when the line is written.
     *
     * @param outcome {@code opened}, or the code of the refusal
     */
    public synchronized void record(Request request, String outcome) {
        try {
            if (Files.exists(file) && Files.size(file) >= FULL_BYTES) {
                rotate();
            }
            if (!Files.exists(file)) {
                PrivateFiles.write(file, new byte[0]);
            }
            String line = JSON.writeValueAsString(new Line(FORMAT, Instant.now(), outcome, request));
            Files.writeString(file, line + "\n", StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw BrokerFault.BROKER_AUDIT_FAILED.exception(
                    file + " cannot be written: " + PrivateFiles.reason(e) + ".");
        }
    }

    private void rotate() throws IOException {
        for (int age = OLDER_FILES; age > 0; age--) {
            Path newer = age == 1 ? file : file.resolveSibling(NAME + "." + (age - 1));
            if (Files.exists(newer)) {
                Files.move(newer, file.resolveSibling(NAME + "." + age), StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }
}
